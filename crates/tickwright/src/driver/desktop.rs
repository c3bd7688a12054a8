//! What a match has on a desktop: sockets, a thread to sleep on, the LAN and a terminal.

use super::{Driver, Frontend};
use crate::lan::Presence;
use crate::network;
use crate::process::Progress;
use std::io;
use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::sync::Arc;
use tickwright_net::tunnel::Tunnel;
use tickwright_net::{CodeError, Status};
use tickwright_runtime::network::{Network, Pipe};
use tickwright_runtime::{Error, Launcher, Match, Summary};
use tickwright_sim::parallel;
pub use tickwright_udp::Waker;
use tickwright_udp::{EventLoop, Registry, Socket};

/// How many threads simulate a large world, unless the run says or there are fewer cores.
const DEFAULT_THREADS: NonZeroUsize = NonZeroUsize::new(2).unwrap();

pub struct Platform {
    event_loop: EventLoop,
    threads: NonZeroUsize,
    /// `None` offline, and with the LAN turned off.
    presence: Option<Presence>,
    progress: Option<Progress>,
    download_progress: Option<Progress>,
}

impl Platform {
    pub fn new(threads: Option<NonZeroUsize>) -> Result<Self, Error> {
        let event_loop =
            EventLoop::new().map_err(|error| Error::about("cannot wait for packets", error))?;
        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let threads = threads.unwrap_or(cores.min(DEFAULT_THREADS));
        Ok(Self { event_loop, threads, presence: None, progress: None, download_progress: None })
    }

    pub fn network(&self) -> Arc<dyn Network> {
        let registry = self.event_loop.registry().clone();
        Arc::new(NativeNetwork { registry, waker: self.waker() })
    }

    pub fn waker(&self) -> Waker {
        self.event_loop.waker()
    }

    /// Has the LAN hear of the match whenever this process hosts it.
    pub fn announce(&mut self, launcher: &Launcher, is_locked: bool) {
        self.presence = Presence::new(launcher, is_locked);
    }

    pub fn show_progress(&mut self, label: &str, last_tick: Option<u64>) {
        self.progress = Some(Progress::ticks(label, last_tick));
    }

    /// Call it after each poll.
    pub fn follow(&mut self, game: &Match, status: &Status) {
        if let Some(presence) = &mut self.presence {
            presence.follow_match(game, status);
        }
        if let Some(progress) = &self.progress {
            progress.set(status.confirmed.0);
        }

        let Some(download) = &status.download else {
            self.download_progress = None;
            return;
        };
        let new_bar = || Progress::bytes("Downloading", download.total);
        let bar = self.download_progress.get_or_insert_with(new_bar);
        bar.set_with_total(download.received, download.total);
    }

    pub fn finish(self) {
        if let Some(presence) = self.presence {
            presence.finish();
        }
    }
}

impl Driver {
    /// Runs the match to its end, on this thread.
    pub fn run(mut self, frontend: &mut dyn Frontend) -> Summary {
        parallel::set_threads(self.platform.threads);
        while let Some(sleep) = self.turn(frontend) {
            if !sleep.is_zero() {
                self.platform.event_loop.wait(sleep);
            }
        }
        self.finish()
    }
}

/// Opens sockets and tunnels whose packets wake one event loop.
struct NativeNetwork {
    registry: Registry,
    waker: Waker,
}

impl Network for NativeNetwork {
    fn bind(&self, address: SocketAddr) -> io::Result<Box<dyn Pipe>> {
        Ok(Box::new(Socket::bind(address, &self.registry)?))
    }

    fn tunnel(&self, game: &str, relays: &[String]) -> Result<Box<dyn Tunnel>, CodeError> {
        let waker = self.waker.clone();
        network::tunnel(game, relays, move || waker.wake())
    }
}
