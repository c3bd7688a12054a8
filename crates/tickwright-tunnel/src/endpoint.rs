//! A key's presence at one relay.

use crate::relays::{Relay, root_cause};
use crate::transport;
use iroh::endpoint::{Connection, Incoming, PortmapperConfig, presets};
use iroh::{EndpointAddr, NetReportConfig, PublicKey, RelayConfig, RelayMode, SecretKey, Watcher};
use n0_future::time::{sleep, timeout};
use std::time::Duration;
use tickwright_net::CodeError;
use tokio::sync::watch;

/// Starting afresh keeps the gaps between retransmissions to about a second.
const DIAL_TIMEOUT: Duration = Duration::from_secs(3);
/// Between one dial of a peer and the next.
pub const DIAL_PAUSE: Duration = Duration::from_millis(200);

/// What an endpoint is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It carries the match's packets, directly where it can.
    Packets,
    /// It answers to a code. It has no UDP socket, so that whoever guesses learns no address.
    Code,
}

impl Purpose {
    fn protocol(self) -> &'static [u8] {
        match self {
            Self::Packets => b"tickwright/packets/1",
            Self::Code => b"tickwright/code/1",
        }
    }
}

/// An iroh endpoint with one relay, which can be replaced while it is in use.
pub struct Endpoint {
    pub relay: Relay,
    pub purpose: Purpose,
    current: watch::Sender<iroh::Endpoint>,
}

impl Endpoint {
    /// Opens its sockets, and does not wait for the relay.
    pub async fn bind(relay: &Relay, key: SecretKey, purpose: Purpose) -> Result<Self, CodeError> {
        let current = watch::Sender::new(bind(relay, key, purpose).await?);
        Ok(Self { relay: relay.clone(), purpose, current })
    }

    /// Starts again under the same key, with new sockets. All its connections are lost.
    pub async fn replace(&self) -> Result<(), CodeError> {
        let key = self.current.borrow().secret_key().clone();
        self.current.send_replace(bind(&self.relay, key, self.purpose).await?);
        Ok(())
    }

    /// Tells its peers that it is going, and waits for them.
    pub async fn close(&self) {
        let endpoint = self.current.borrow().clone();
        endpoint.close().await;
    }

    /// Whether it is connected to its relay, as far as it knows.
    pub fn is_online(&self) -> bool {
        let statuses = self.current.borrow().home_relay_status().get();
        statuses.iter().any(|status| status.is_connected())
    }

    /// Waits until it is connected to its relay.
    pub async fn online(&self) {
        self.with_current(|endpoint| async move { endpoint.online().await }).await;
    }

    /// The next connection that somebody starts, or `None` once it is closed.
    pub async fn accept(&self) -> Option<Incoming> {
        self.with_current(|endpoint| async move { endpoint.accept().await }).await
    }

    /// Tries once to connect to a peer at the same relay.
    pub async fn dial(&self, peer: PublicKey, purpose: Purpose) -> Option<Connection> {
        let address = &EndpointAddr::new(peer).with_relay_url(self.relay.url.clone());
        let attempt = self.with_current(|endpoint| async move {
            endpoint.connect(address.clone(), purpose.protocol()).await.ok()
        });
        timeout(DIAL_TIMEOUT, attempt).await.ok()?
    }

    /// Dials until the peer answers.
    pub async fn keep_dialling(&self, peer: PublicKey, purpose: Purpose) -> Connection {
        loop {
            if let Some(connection) = self.dial(peer, purpose).await {
                return connection;
            }
            sleep(DIAL_PAUSE).await;
        }
    }

    /// Turns address discovery on, once the relay has been found without it. With it on from the
    /// start, iroh would not connect to the relay for three seconds wherever UDP is blocked.
    /// It never returns, since each replacement needs the same.
    #[cfg(not(target_family = "wasm"))]
    pub async fn discover_addresses(&self) {
        self.with_current(|endpoint| async move {
            let mut statuses = endpoint.home_relay_status();
            while statuses.get().is_empty() && statuses.updated().await.is_ok() {}
            let discovery = iroh_relay::RelayQuicConfig::new(self.relay.discovery_port());
            let config = RelayConfig::new(self.relay.url.clone(), Some(discovery));
            endpoint.insert_relay(self.relay.url.clone(), config.into()).await;
            std::future::pending::<()>().await;
        })
        .await;
    }

    /// Runs `work`, and starts it again whenever the endpoint is replaced. So nothing holds on to
    /// an old one, which leaves the relay when its last handle is dropped.
    async fn with_current<F: Future>(&self, work: impl Fn(iroh::Endpoint) -> F) -> F::Output {
        let mut current = self.current.subscribe();
        loop {
            let endpoint = current.borrow_and_update().clone();
            tokio::select! {
                output = work(endpoint) => return output,
                _ = current.changed() => {}
            }
        }
    }
}

async fn bind(
    relay: &Relay,
    key: SecretKey,
    purpose: Purpose,
) -> Result<iroh::Endpoint, CodeError> {
    // iroh connects only to a relay that has answered a probe. The probe goes to that relay.
    let mut probes = NetReportConfig::minimal();
    probes.https_probes = true;

    let builder = iroh::Endpoint::builder(presets::Minimal)
        .secret_key(key)
        .alpns(vec![purpose.protocol().to_vec()])
        .relay_mode(RelayMode::Custom(RelayConfig::new(relay.url.clone(), None).into()))
        .ca_tls_config(relay.trust.clone())
        .net_report_config(probes)
        .portmapper_config(PortmapperConfig::Disabled)
        .transport_config(transport::config());
    #[cfg(not(target_family = "wasm"))]
    let builder = choose_sockets(builder, relay, purpose)?;
    builder.bind().await.map_err(|error| system_error(&error))
}

/// A page has no sockets, and always goes through the relay.
#[cfg(not(target_family = "wasm"))]
fn choose_sockets(
    builder: iroh::endpoint::Builder,
    relay: &Relay,
    purpose: Purpose,
) -> Result<iroh::endpoint::Builder, CodeError> {
    let builder = builder.dns_resolver(crate::relays::resolver());
    if purpose == Purpose::Code {
        return Ok(builder.clear_ip_transports());
    }
    let Some(loopback) = relay.loopback() else { return Ok(builder) };
    builder.clear_ip_transports().bind_addr((loopback, 0)).map_err(|error| system_error(&error))
}

fn system_error(error: &dyn std::error::Error) -> CodeError {
    CodeError::System { detail: root_cause(error) }
}
