//! The relays that a tunnel may use.

use crate::task::time_until;
use crate::trust;
use iroh::{RelayUrl, SecretKey};
use iroh_relay::client::{ClientBuilder, ConnectError, DialError};
use iroh_relay::tls::CaTlsConfig;
use n0_future::task::JoinSet;
use n0_future::time::{Instant, sleep_until, timeout};
use rustls::pki_types::CertificateDer;
use std::error::Error;
#[cfg(not(target_family = "wasm"))]
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;
use tickwright_net::parts::clean_line;
use tickwright_net::{CodeError, MAX_RELAYS};

/// How much longer an endpoint has to connect to a relay that has answered a probe. A few lost
/// packets hold a TCP connection up for seconds.
const LOSSY_LINK_GRACE: Duration = Duration::from_secs(8);

/// Where a relay is, and how it is authenticated.
#[derive(Clone)]
pub struct Relay {
    pub url: RelayUrl,
    pub trust: CaTlsConfig,
}

/// The relays with these URLs, or the default ones if there are none.
pub fn parse_list(urls: &[String]) -> Result<Vec<Relay>, CodeError> {
    if urls.is_empty() {
        return Ok(default_list());
    }
    if let Some(surplus) = urls.get(MAX_RELAYS) {
        return Err(bad_relay(surplus, &format!("a game can have at most {MAX_RELAYS} relays")));
    }
    urls.iter().map(|url| Relay::parse(url)).collect()
}

/// A code holds its relay's index, so this order must never change.
fn default_list() -> Vec<Relay> {
    use iroh::defaults::prod;
    vec![
        Relay::new(prod::default_na_east_relay().url),
        Relay::new(prod::default_na_west_relay().url),
        Relay::new(prod::default_eu_relay().url),
        Relay::new(prod::default_ap_relay().url),
    ]
}

/// The one of `relays` that a peer means by `url`.
pub fn find<'a>(relays: &'a [Relay], url: &str) -> Result<&'a Relay, CodeError> {
    if let Ok(wanted) = Relay::parse(url)
        && let Some(relay) = relays.iter().find(|relay| relay.url == wanted.url)
    {
        return Ok(relay);
    }
    Err(CodeError::ForeignRelay { relay: clean_line(url) })
}

/// The index of the relay that answers first. If all fail, the error is the last one's.
pub async fn nearest(relays: &[Relay]) -> Result<usize, CodeError> {
    if relays.len() == 1 {
        return Ok(0);
    }
    let mut probes = JoinSet::new();
    for (index, relay) in relays.iter().cloned().enumerate() {
        probes.spawn(async move { relay.probe().await.map(|()| index) });
    }
    let mut failure = relays[0].silent();
    while let Some(Ok(answer)) = probes.join_next().await {
        match answer {
            Ok(index) => return Ok(index),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

/// Asks the system's name servers. iroh's default one would go on to ask public ones.
#[cfg(not(target_family = "wasm"))]
pub fn resolver() -> iroh::dns::DnsResolver {
    iroh::dns::DnsResolver::builder().with_system_defaults().disable_fallback().build()
}

fn bad_relay(url: &str, detail: &str) -> CodeError {
    CodeError::BadRelay { relay: url.into(), detail: detail.into() }
}

/// The causes above the last one name only layers of iroh.
pub fn root_cause(mut error: &dyn Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    clean_line(&error.to_string())
}

impl Relay {
    fn new(url: RelayUrl) -> Self {
        let is_plain = url.scheme() == "http";
        // A browser checks the certificate itself, so a page need not carry the authorities'.
        let is_unchecked = is_plain || cfg!(target_family = "wasm");
        let trust = if is_unchecked { trust::any_certificate() } else { CaTlsConfig::embedded() };
        Self { url, trust }
    }

    fn parse(text: &str) -> Result<Self, CodeError> {
        let lower_case = text.trim().to_ascii_lowercase();
        if !lower_case.starts_with("http://") && !lower_case.starts_with("https://") {
            let advice = "write https://HOST, or http://HOST:PORT if it has no certificate";
            return Err(bad_relay(text, advice));
        }
        let url: RelayUrl = text.parse().map_err(|error| bad_relay(text, &root_cause(&error)))?;
        if url.as_str() != url.origin().ascii_serialization() + "/" {
            return Err(bad_relay(text, "a relay's URL has only a scheme, a host and a port"));
        }
        if url.port() == Some(0) {
            return Err(bad_relay(text, "0 is not a port"));
        }
        Ok(Self::new(url))
    }

    /// Also accepts certificates that `authority` has signed.
    pub fn trust_also(&mut self, authority: CertificateDer<'static>) {
        self.trust = self.trust.clone().with_extra_roots([authority]);
    }

    /// Its URL, as players and peers see it.
    pub fn name(&self) -> String {
        self.url.as_str().trim_end_matches('/').into()
    }

    /// The UDP port at which it tells a client its public address.
    #[cfg(not(target_family = "wasm"))]
    pub fn discovery_port(&self) -> u16 {
        match self.url.port() {
            None | Some(80 | 443) => iroh_relay::defaults::DEFAULT_RELAY_QUIC_PORT,
            Some(port) => port,
        }
    }

    /// The loopback address of its family, if it is on this machine.
    #[cfg(not(target_family = "wasm"))]
    pub fn loopback(&self) -> Option<IpAddr> {
        let host = self.url.host_str()?.trim_matches(['[', ']']);
        if host.trim_end_matches('.').rsplit('.').next() == Some("localhost") {
            return Some(Ipv4Addr::LOCALHOST.into());
        }
        let address = host.parse::<IpAddr>().ok()?.to_canonical();
        if !address.is_loopback() && !address.is_unspecified() {
            return None;
        }
        match address {
            IpAddr::V4(_) => Some(Ipv4Addr::LOCALHOST.into()),
            IpAddr::V6(_) => Some(Ipv6Addr::LOCALHOST.into()),
        }
    }

    /// Connects once under a throwaway key, since an endpoint would try again for ever and not say
    /// why. It never returns while the relay is silent.
    pub async fn probe(&self) -> Result<(), CodeError> {
        let client = self.client()?;
        loop {
            match client.connect().await {
                Ok(_) => return Ok(()),
                Err(ConnectError::Dial { source: DialError::Timeout { .. }, .. }) => {}
                Err(error) => return Err(self.unreachable(root_cause(&error))),
            }
        }
    }

    #[cfg(not(target_family = "wasm"))]
    fn client(&self) -> Result<ClientBuilder, CodeError> {
        let tls = self.trust.client_config(iroh_relay::tls::default_provider());
        let tls = tls.map_err(|error| self.unreachable(root_cause(&error)))?;
        let client = ClientBuilder::new(self.url.clone(), SecretKey::generate(), resolver());
        Ok(client.tls_client_config(tls))
    }

    /// The browser looks the name up, and checks the certificate.
    #[cfg(target_family = "wasm")]
    fn client(&self) -> Result<ClientBuilder, CodeError> {
        Ok(ClientBuilder::new(self.url.clone(), SecretKey::generate()))
    }

    /// Waits for an endpoint to be `online` here, or for a probe to show why it will not be.
    pub async fn reach(
        &self,
        online: impl Future<Output = ()>,
        deadline: Instant,
    ) -> Result<(), CodeError> {
        tokio::select! {
            () = online => Ok(()),
            error = self.give_up(deadline) => Err(error),
        }
    }

    async fn give_up(&self, deadline: Instant) -> CodeError {
        match timeout(time_until(deadline), self.probe()).await {
            Ok(Ok(())) => {
                sleep_until(deadline + LOSSY_LINK_GRACE).await;
                self.silent()
            }
            Ok(Err(error)) => error,
            Err(_) => self.silent(),
        }
    }

    /// The error for a relay that has not answered in time.
    pub fn silent(&self) -> CodeError {
        self.unreachable("it does not answer".into())
    }

    fn unreachable(&self, detail: String) -> CodeError {
        CodeError::RelayUnreachable { relay: self.name(), detail }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_endpoint_is_waited_for_only_at_a_relay_that_has_answered() {
        let any_port = (Ipv4Addr::LOCALHOST, 0).into();
        let server = tickwright_relay::Relay::start(tickwright_relay::RelayConfig::new(any_port));
        let server = server.unwrap();
        let black_hole = std::net::TcpListener::bind(any_port).unwrap();
        let answering = Relay::parse(&server.url()).unwrap();
        let silent = Relay::parse(&format!("http://{}", black_hole.local_addr().unwrap())).unwrap();

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let outcomes = runtime.block_on(async {
            let deadline = Instant::now() + Duration::from_secs(3);
            let late = || sleep_until(deadline + Duration::from_secs(1));
            tokio::join!(answering.reach(late(), deadline), silent.reach(late(), deadline))
        });
        assert_eq!(outcomes, (Ok(()), Err(silent.silent())));
    }
}
