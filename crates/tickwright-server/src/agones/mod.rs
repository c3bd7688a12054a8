//! Following a game server's state in Agones, and reporting to it.

mod allocations;
mod sidecar;

use crate::{Config, Error, lock, log::Log, metrics::Metrics};
use allocations::Allocations;
use sidecar::{Counter, GameServer, Sidecar};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use tickwright_net::Fingerprint;

/// Whatever has failed is tried again at each look, since the sidecar may start after us.
const INTERVAL: Duration = Duration::from_millis(250);
const HEALTH_INTERVAL: Duration = Duration::from_secs(1);
const SHUTDOWN_TRIES: u32 = 3;

/// Dropping it reports the shutdown.
pub struct Agones {
    thread: Option<(Sender<()>, JoinHandle<()>)>,
    is_retired: Arc<AtomicBool>,
}

struct Reporter {
    sidecar: Sidecar,
    log: Log,
    metrics: Arc<Mutex<Metrics>>,
    capacity: usize,
    fingerprint: Fingerprint,
    allocations: Allocations,
    /// Whether Agones knows that the server has started.
    has_started: bool,
    /// The last that was logged.
    invite: Option<String>,
    is_retired: Arc<AtomicBool>,
}

impl Agones {
    pub fn start(
        port: u16,
        config: &Config,
        metrics: Arc<Mutex<Metrics>>,
        log: Log,
    ) -> Result<Self, Error> {
        let is_retired = Arc::new(AtomicBool::new(false));
        let reporter = Reporter {
            sidecar: Sidecar::new(port, log.clone()),
            log,
            metrics,
            capacity: config.rooms,
            fingerprint: config.key.fingerprint(),
            allocations: Allocations::new(config.patience.allocation),
            has_started: false,
            invite: None,
            is_retired: is_retired.clone(),
        };
        let (alive, dropped) = channel();
        let thread = crate::spawn("agones", move || reporter.run(&dropped))?;
        Ok(Self { thread: Some((alive, thread)), is_retired })
    }

    /// Whether the Fleet wants this server gone, and nobody is in it or on the way.
    pub fn is_retired(&self) -> bool {
        self.is_retired.load(Ordering::Relaxed)
    }
}

impl Drop for Agones {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.thread.take() {
            drop(alive);
            let _ = thread.join();
        }
    }
}

impl Reporter {
    fn run(mut self, dropped: &Receiver<()>) {
        let mut next_health = Instant::now();
        while dropped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let is_healthy = lock(&self.metrics).health().is_ok();
            if Instant::now() >= next_health && is_healthy && self.sidecar.post("health") {
                next_health = Instant::now() + HEALTH_INTERVAL;
            }
            if let Some(server) = self.sidecar.game_server() {
                self.follow(&server);
            }
        }
        for _ in 0..SHUTDOWN_TRIES {
            if self.sidecar.post("shutdown") {
                break;
            }
            std::thread::sleep(INTERVAL);
        }
    }

    fn follow(&mut self, server: &GameServer) {
        self.log_invite(server);
        let mut counter = None;
        if server.has_counter() {
            let Some(read) = self.sidecar.counter() else { return };
            counter = Some(read);
        }
        // After the counter, so that no room is seen before the allocation that it answers.
        let metrics = lock(&self.metrics).clone();
        let count = counter.map_or(0, |counter| counter.count);
        self.allocations.update(Instant::now(), server.last_allocated(), count, metrics.opened);

        let is_closed = metrics.draining || server.is_overflow();
        if let Some(counter) = counter {
            self.count_rooms(counter, metrics.rooms, is_closed);
        }
        if !metrics.draining {
            self.report_state(server, metrics.rooms > 0 || self.allocations.are_pending());
        }
    }

    /// The pod's own address and port are of no use outside the cluster.
    fn log_invite(&mut self, server: &GameServer) {
        let Some(address) = server.address() else { return };
        let invite = format!("invite: {address}#{}", self.fingerprint);
        if self.invite.as_ref() != Some(&invite) {
            self.log.always(Ok(invite.clone()));
            self.invite = Some(invite);
        }
    }

    fn count_rooms(&mut self, counter: Counter, rooms: usize, is_closed: bool) {
        let most = self.capacity as i64;
        let count = ((rooms + self.allocations.counted()) as i64).min(most);
        let wanted = Counter { count, capacity: if is_closed { count } else { most } };
        if wanted != counter && self.sidecar.change_counter(counter, wanted) {
            self.allocations.expect(count);
        }
    }

    /// Agones scales down and updates only servers that are not allocated.
    fn report_state(&mut self, server: &GameServer, is_busy: bool) {
        match server.state() {
            "Allocated" if is_busy => self.has_started = true,
            "Allocated" | "Ready" if !is_busy && server.is_overflow() => {
                self.is_retired.store(true, Ordering::Relaxed);
            }
            "Allocated" => self.has_started |= self.sidecar.post("ready"),
            _ if !self.has_started => self.has_started = self.sidecar.post("ready"),
            // This also undoes a `ready` that has crossed an allocation.
            "Ready" if is_busy => _ = self.sidecar.post("allocate"),
            _ => {}
        }
    }
}
