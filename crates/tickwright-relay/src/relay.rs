//! A running relay.

use crate::admission::Admission;
use crate::certificate::Certificate;
use crate::config::{Limits, RelayConfig};
use crate::error::RelayError;
use crate::listener::{self, Listener};
use iroh_metrics::Registry;
use iroh_metrics::service::MetricsServer;
use iroh_relay::KeyCache;
use iroh_relay::defaults::DEFAULT_RELAY_QUIC_PORT;
use iroh_relay::server::{ClientRateLimit, QuicConfig, RelayService, Server, ServerConfig};
use std::error::Error;
use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

/// How long clients get to take what is queued for them, when the relay stops.
const STOP_TIMEOUT: Duration = Duration::from_secs(1);
/// How many free TCP ports are tried, for one that is also free for UDP.
const PORT_ATTEMPTS: u32 = 16;
const KIB: NonZeroU32 = NonZeroU32::new(1024).expect("it is not 0");

/// A relay on threads of its own, which stops when it is dropped.
///
/// Starting and dropping it block, so neither may be done in async code.
pub struct Relay {
    address: SocketAddr,
    has_tls: bool,
    service: RelayService,
    accepting: JoinHandle<()>,
    _discovery: Server,
    metrics: Option<MetricsServer>,
    runtime: Runtime,
}

struct Ports {
    address: SocketAddr,
    tcp: TcpListener,
    discovery: Server,
}

impl Relay {
    /// Returns once it is listening.
    pub fn start(config: RelayConfig) -> Result<Self, RelayError> {
        let certificate = Arc::new(match &config.tls {
            Some(files) => Certificate::load(files)?,
            None => Certificate::self_signed(),
        });
        let tls_config = certificate.clone().server_config();
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .thread_name("relay")
            .enable_all()
            .build()
            .map_err(RelayError::Threads)?;

        let ports = runtime.block_on(open_ports(config.listen, &tls_config))?;
        let admission = Arc::new(Admission::new(config.limits));
        let traffic = ports.discovery.metrics().server.clone();
        let mut metrics = None;
        if let Some(address) = config.metrics {
            let mut registry = Registry::default();
            registry.register(admission.metrics.clone());
            registry.register(traffic.clone());
            let server = runtime.block_on(MetricsServer::spawn(address, Arc::new(registry)));
            metrics = Some(server.map_err(|source| RelayError::ListenMetrics { address, source })?);
        }

        let service = RelayService::new(
            listener::pages(),
            hyper::HeaderMap::new(),
            Some(client_rate_limit(config.limits)),
            KeyCache::new(config.limits.connections.get() as usize),
            admission.clone(),
            traffic,
        );
        let mut tls = None;
        if let Some(files) = config.tls {
            tls = Some(TlsAcceptor::from(Arc::new(tls_config)));
            runtime.spawn(certificate.keep_reloading(files));
        }
        let has_tls = tls.is_some();
        let listener = Listener { service: service.clone(), tls, admission };
        Ok(Self {
            address: ports.address,
            has_tls,
            service,
            accepting: runtime.spawn(listener.accept_all(ports.tcp)),
            _discovery: ports.discovery,
            metrics,
            runtime,
        })
    }

    /// `http://ADDR:PORT`, or `https://ADDR:PORT` with a certificate.
    pub fn url(&self) -> String {
        let scheme = if self.has_tls { "https" } else { "http" };
        format!("{scheme}://{}", self.address)
    }

    /// The TCP address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The UDP address at which it tells clients their own.
    pub fn discovery_address(&self) -> SocketAddr {
        discovery_address(self.address)
    }

    /// Where it serves its metrics, if it does.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.metrics.as_ref().map(MetricsServer::local_addr)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.accepting.abort();
        self.runtime.block_on(async {
            let _ = timeout(STOP_TIMEOUT, self.service.shutdown()).await;
        });
    }
}

/// A client may send a second's worth at once.
fn client_rate_limit(limits: Limits) -> ClientRateLimit {
    let bytes_per_second = limits.client_rate.saturating_mul(KIB);
    let mut limit = ClientRateLimit::new(bytes_per_second);
    limit.max_burst_bytes = Some(bytes_per_second);
    limit
}

/// Clients work it out from the URL, in which 80 and 443 are left out.
fn discovery_address(tcp: SocketAddr) -> SocketAddr {
    match tcp.port() {
        80 | 443 => SocketAddr::new(tcp.ip(), DEFAULT_RELAY_QUIC_PORT),
        _ => tcp,
    }
}

async fn open_ports(listen: SocketAddr, tls: &rustls::ServerConfig) -> Result<Ports, RelayError> {
    if listen.port() == 0 {
        for _ in 1..PORT_ATTEMPTS {
            if let Ok(ports) = try_ports(listen, tls).await {
                return Ok(ports);
            }
        }
    }
    try_ports(listen, tls).await
}

async fn try_ports(listen: SocketAddr, tls: &rustls::ServerConfig) -> Result<Ports, RelayError> {
    let tcp_error = |source| RelayError::ListenTcp { address: listen, source };
    let tcp = TcpListener::bind(listen).await.map_err(tcp_error)?;
    let address = tcp.local_addr().map_err(tcp_error)?;

    let udp_address = discovery_address(address);
    let mut quic = QuicConfig::new(udp_address);
    quic.server_config = Some(tls.clone());
    let mut only_discovery = ServerConfig::default();
    only_discovery.quic = Some(quic);
    match Server::spawn(only_discovery).await {
        Ok(discovery) => Ok(Ports { address, tcp, discovery }),
        Err(error) => {
            Err(RelayError::ListenUdp { address: udp_address, detail: root_cause(&error) })
        }
    }
}

fn root_cause(mut error: &dyn Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
