//! The thread that speaks multicast DNS.

use crate::error::Error;
use mdns_sd::{Metrics, Receiver, ServiceDaemon};
use std::time::{Duration, Instant};

/// `mdns-sd` keeps most of what it hears for as long as the sender asks, with no limit of its own.
/// A daemon with more records and timers than this is to be replaced.
const CACHE_LIMIT: i64 = 50_000;
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// The longest wait for the goodbyes to be sent.
const STOP_TIMEOUT: Duration = Duration::from_millis(250);

/// Dropping it withdraws what it has announced, and ends its thread.
pub struct Daemon {
    pub mdns: ServiceDaemon,
    /// The answer to the last question about its size.
    metrics: Option<Receiver<Metrics>>,
    checked_at: Instant,
}

impl Daemon {
    pub fn start() -> Result<Self, Error> {
        Ok(Self { mdns: ServiceDaemon::new()?, metrics: None, checked_at: Instant::now() })
    }

    /// Whether it has been flooded. Call it regularly: each answer is to an earlier call's question.
    pub fn is_overfull(&mut self) -> bool {
        if self.checked_at.elapsed() < CHECK_INTERVAL {
            return false;
        }
        self.checked_at = Instant::now();
        if let Some(answer) = &self.metrics {
            match answer.try_recv() {
                Ok(metrics) if cache_size(&metrics) > CACHE_LIMIT => return true,
                Err(mdns_sd::TryRecvError::Empty) => return false,
                _ => {}
            }
        }
        self.metrics = self.mdns.get_metrics().ok();
        false
    }

    /// Waits until the goodbyes are sent, which a process that is about to exit has to.
    pub fn stop(self) {
        if let Ok(stopped) = self.mdns.shutdown() {
            let _ = stopped.recv_timeout(STOP_TIMEOUT);
        }
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // It fails if the thread has ended already.
        let _ = self.mdns.shutdown();
    }
}

fn cache_size(metrics: &Metrics) -> i64 {
    let mut size = 0;
    for (name, count) in metrics {
        if name.starts_with("cached-") || name == "timer" {
            size += count;
        }
    }
    size
}
