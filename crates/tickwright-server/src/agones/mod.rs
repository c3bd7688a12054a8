//! Following a game server's state in Agones, and reporting to it.

mod allocations;
mod sidecar;

use crate::config::Config;
use crate::error::Error;
use crate::log::one_line;
use crate::metrics::{Metrics, ServerStats};
use crate::threads::ChannelThread;
use allocations::Allocations;
use sidecar::{Counter, GameServer, Sidecar};
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use tickwright_net::Fingerprint;
use tracing::info;

/// Whatever has failed is tried again at each poll, since the sidecar may start after us.
const POLL_INTERVAL: Duration = Duration::from_millis(250);
const HEALTH_INTERVAL: Duration = Duration::from_secs(1);
const SHUTDOWN_TRIES: u32 = 3;

/// The handle of the `agones` thread. Dropping it reports the shutdown.
pub struct Agones {
    /// Nothing is ever sent to it. Closing its channel tells it to stop.
    thread: ChannelThread<Infallible>,
    should_drain: Arc<AtomicBool>,
}

/// The state of the `agones` thread.
struct Reporter {
    sidecar: Sidecar,
    metrics: Arc<Metrics>,
    max_rooms: usize,
    fingerprint: Fingerprint,
    allocations: Allocations,
    /// Whether Agones knows that the server has started.
    has_started: bool,
    logged_invite: Option<String>,
    should_drain: Arc<AtomicBool>,
}

impl Agones {
    pub fn start(port: u16, config: &Config, metrics: Arc<Metrics>) -> Result<Self, Error> {
        let should_drain = Arc::new(AtomicBool::new(false));
        let reporter = Reporter {
            sidecar: Sidecar::new(port),
            metrics,
            max_rooms: config.rooms,
            fingerprint: config.key.fingerprint(),
            allocations: Allocations::new(config.timeouts.allocation),
            has_started: false,
            logged_invite: None,
            should_drain: should_drain.clone(),
        };
        let thread = ChannelThread::spawn("agones", move |stop| reporter.run(stop))?;
        Ok(Self { thread, should_drain })
    }

    /// Whether the Fleet wants this server gone, and nobody is in it or on the way.
    pub fn should_drain(&self) -> bool {
        self.should_drain.load(Ordering::Relaxed)
    }
}

impl Drop for Agones {
    fn drop(&mut self) {
        self.thread.join();
    }
}

impl Reporter {
    fn run(mut self, stop: &Receiver<Infallible>) {
        let mut next_health = Instant::now();
        while stop.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            if Instant::now() >= next_health && self.metrics.health().is_healthy() {
                let is_accepted = self.sidecar.post("health");
                if is_accepted {
                    next_health = Instant::now() + HEALTH_INTERVAL;
                }
            }
            if let Some(server) = self.sidecar.game_server() {
                self.reconcile(&server);
            }
        }

        for _ in 0..SHUTDOWN_TRIES {
            if self.sidecar.post("shutdown") {
                break;
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// Brings Agones' view of the server into line with the rooms that it has and expects.
    fn reconcile(&mut self, server: &GameServer) {
        self.log_invite(server);

        let counter = if server.has_counter() {
            let Some(counter) = self.sidecar.counter() else { return };
            Some(counter)
        } else {
            None
        };
        // After the counter, so that no room is seen before the allocation that it answers.
        let stats = self.metrics.stats();
        let count = counter.map_or(0, |counter| counter.count);
        self.allocations.update(Instant::now(), server.last_allocated(), count, stats.rooms_opened);

        if let Some(counter) = counter {
            self.report_rooms(server, counter, &stats);
        }
        if !stats.is_draining {
            self.report_state(server, &stats);
        }
    }

    /// The pod's own address and port are of no use outside the cluster.
    fn log_invite(&mut self, server: &GameServer) {
        let Some(address) = server.address() else { return };
        let invite = format!("{address}#{}", self.fingerprint);
        if self.logged_invite.as_ref() != Some(&invite) {
            info!("invite: {}", one_line(&invite));
            self.logged_invite = Some(invite);
        }
    }

    fn report_rooms(&mut self, server: &GameServer, counter: Counter, stats: &ServerStats) {
        let rooms = stats.rooms + self.allocations.pending_rooms();
        let count = rooms.min(self.max_rooms) as i64;
        let takes_no_more = stats.is_draining || server.is_overflow();
        let capacity = if takes_no_more { count } else { self.max_rooms as i64 };

        let wanted = Counter { count, capacity };
        if wanted == counter {
            return;
        }
        if self.sidecar.change_counter(counter, wanted) {
            self.allocations.expect_count(count);
        }
    }

    /// Agones scales down and updates only servers that are not allocated.
    fn report_state(&mut self, server: &GameServer, stats: &ServerStats) {
        let is_busy = stats.rooms > 0 || self.allocations.are_pending();
        match server.state() {
            "Allocated" if is_busy => self.has_started = true,
            "Allocated" | "Ready" if !is_busy && server.is_overflow() => {
                self.should_drain.store(true, Ordering::Relaxed);
            }
            "Allocated" => self.report_ready(),
            _ if !self.has_started => self.report_ready(),
            // This also undoes a `ready` that has crossed an allocation.
            "Ready" if is_busy => {
                self.sidecar.post("allocate");
            }
            _ => {}
        }
    }

    fn report_ready(&mut self) {
        if self.sidecar.post("ready") {
            self.has_started = true;
        }
    }
}
