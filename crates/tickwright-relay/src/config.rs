//! How a relay is set up.

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

/// What a relay is started with.
#[derive(Clone, Debug)]
pub struct RelayConfig {
    /// Its TCP address. It takes the same port for UDP, or 7842 if this is 80 or 443. With port 0
    /// it finds one that is free for both.
    pub listen: SocketAddr,
    /// With none, it speaks plain HTTP.
    pub tls: Option<TlsFiles>,
    /// Where Prometheus can read its metrics, over HTTP.
    pub metrics: Option<SocketAddr>,
    /// How much it takes on.
    pub limits: Limits,
}

impl RelayConfig {
    /// A relay with the default limits, and with neither TLS nor metrics.
    pub fn new(listen: SocketAddr) -> Self {
        Self { listen, tls: None, metrics: None, limits: Limits::default() }
    }
}

/// A relay's certificate.
#[derive(Clone, Debug)]
pub struct TlsFiles {
    /// The chain in PEM, with the relay's own certificate first.
    pub certificate: PathBuf,
    /// Its private key in PEM.
    pub key: PathBuf,
    /// How often both are read again, to pick up a renewal.
    pub reload_interval: Duration,
}

impl TlsFiles {
    /// Files that are read again every minute.
    pub fn new(certificate: PathBuf, key: PathBuf) -> Self {
        Self { certificate, key, reload_interval: Duration::from_secs(60) }
    }
}

/// How much a relay takes on.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Clients that are connected at once. A guest is one, and a host with a code is two.
    pub connections: NonZeroU32,
    /// New TCP connections in a second. A join takes about four.
    pub connection_rate: NonZeroU32,
    /// What one client may send, in KiB a second. What it sends beyond that is delayed.
    pub client_rate: NonZeroU32,
}

impl Default for Limits {
    fn default() -> Self {
        let limit = |number| NonZeroU32::new(number).expect("it is not 0");
        Self { connections: limit(4096), connection_rate: limit(500), client_rate: limit(8192) }
    }
}
