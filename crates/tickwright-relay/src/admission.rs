//! The limits on connections. iroh's server has fields for some, and does not read them.

use crate::config::Limits;
use iroh_base::EndpointId;
use iroh_metrics::{Counter, Gauge, MetricsGroup};
use iroh_relay::server::{Access, AccessControl, ClientRequest, ConnectionId};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How near the relay is to its limits.
#[derive(Debug, Default, MetricsGroup)]
#[metrics(name = "relay")]
pub struct LimitMetrics {
    /// Clients that are connected.
    pub clients: Gauge,
    /// Clients that were refused because the relay was full.
    pub refused_full: Counter,
    /// TCP connections that were closed because too many came in one second.
    pub refused_rate: Counter,
}

#[derive(Debug)]
pub struct Admission {
    limits: Limits,
    pub metrics: Arc<LimitMetrics>,
    counts: Mutex<Counts>,
}

#[derive(Debug)]
struct Counts {
    clients: u32,
    second_began: Instant,
    connections_this_second: u32,
}

impl Admission {
    pub fn new(limits: Limits) -> Self {
        let counts =
            Counts { clients: 0, second_began: Instant::now(), connections_this_second: 0 };
        Self { limits, metrics: Arc::default(), counts: Mutex::new(counts) }
    }

    /// Counts a new TCP connection. False if there have been too many in this second.
    pub fn allows_connection(&self) -> bool {
        let mut counts = self.counts();
        if counts.second_began.elapsed() >= Duration::from_secs(1) {
            counts.second_began = Instant::now();
            counts.connections_this_second = 0;
        }
        if counts.connections_this_second >= self.limits.connection_rate.get() {
            self.metrics.refused_rate.inc();
            return false;
        }
        counts.connections_this_second += 1;
        true
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl AccessControl for Admission {
    async fn on_connect(&self, _request: &ClientRequest) -> Access {
        let mut counts = self.counts();
        if counts.clients >= self.limits.connections.get() {
            self.metrics.refused_full.inc();
            return Access::Deny { reason: Some("the relay is full".into()) };
        }
        counts.clients += 1;
        self.metrics.clients.inc();
        Access::Allow
    }

    /// Called once for each client that was allowed.
    fn on_disconnect(&self, _key: EndpointId, _connection: ConnectionId) {
        self.counts().clients -= 1;
        self.metrics.clients.dec();
    }
}
