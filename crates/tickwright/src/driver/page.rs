//! What a match has in a page: a tunnel, and timers. It runs between the page's events.

use super::{Driver, Frontend};
use crate::network;
use n0_future::time::timeout;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tickwright_net::tunnel::Tunnel;
use tickwright_net::{CodeError, Status};
use tickwright_runtime::network::{Network, Pipe};
use tickwright_runtime::{Error, Launcher, Match, Summary};
use tokio::sync::Notify;
use web_time::Instant;

/// How long a match that is behind, or runs flat out, goes on before the page gets its turn.
const TIME_SLICE: Duration = Duration::from_millis(10);

#[derive(Clone, Default)]
pub struct Waker(Arc<Notify>);

impl Waker {
    pub fn wake(&self) {
        self.0.notify_one();
    }

    /// Waits until it is woken, or for `duration`.
    pub async fn sleep(&self, duration: Duration) {
        // A page's timers count whole milliseconds, and would otherwise end just too soon.
        let milliseconds = duration.as_micros().div_ceil(1000) as u64;
        let _ = timeout(Duration::from_millis(milliseconds), self.0.notified()).await;
    }
}

/// It has no LAN to announce a match on, and no terminal for a progress bar.
pub struct Platform {
    waker: Waker,
}

impl Platform {
    /// A page has one thread, whatever is asked for.
    pub fn new(_threads: Option<std::num::NonZeroUsize>) -> Result<Self, Error> {
        Ok(Self { waker: Waker::default() })
    }

    pub fn network(&self) -> Arc<dyn Network> {
        Arc::new(PageNetwork { waker: self.waker() })
    }

    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    pub fn announce(&mut self, _: &Launcher, _is_locked: bool) {}

    pub fn show_progress(&mut self, _label: &str, _last_tick: Option<u64>) {}

    pub fn follow(&mut self, _: &Match, _: &Status) {}

    pub fn finish(self) {}
}

impl Driver {
    /// Runs the match to its end, for as long as the page has nothing else to do.
    pub async fn run(mut self, frontend: &mut dyn Frontend) -> Summary {
        while let Some(sleep) = self.run_slice(frontend) {
            self.platform.waker.sleep(sleep).await;
        }
        self.finish()
    }

    /// Takes [turns](Self::turn) until it would sleep, or the page is due one.
    pub fn run_slice(&mut self, frontend: &mut dyn Frontend) -> Option<Duration> {
        let start = Instant::now();
        loop {
            let sleep = self.turn(frontend)?;
            if !sleep.is_zero() || start.elapsed() >= TIME_SLICE {
                return Some(sleep);
            }
        }
    }
}

struct PageNetwork {
    waker: Waker,
}

impl Network for PageNetwork {
    fn has_sockets(&self) -> bool {
        false
    }

    fn bind(&self, _: SocketAddr) -> io::Result<Box<dyn Pipe>> {
        Err(io::Error::new(ErrorKind::Unsupported, "a page has no sockets"))
    }

    fn tunnel(&self, game: &str, relays: &[String]) -> Result<Box<dyn Tunnel>, CodeError> {
        let waker = self.waker.clone();
        network::tunnel(game, relays, move || waker.wake())
    }
}
