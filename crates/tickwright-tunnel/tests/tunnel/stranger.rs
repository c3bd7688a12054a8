//! Somebody who speaks the wire format of docs/relay.md without a tunnel, and so can depart from it.

use crate::*;
use iroh::endpoint::{Connection, RecvStream, SendStream, presets};
use iroh::{Endpoint, EndpointAddr, NetReportConfig, PublicKey, RelayMode, RelayUrl, SecretKey};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tickwright_net::parts::{Confirmations, PasswordExchange, Secret, Side};
use tickwright_net::tunnel::TunnelKey;

pub const CODE_PROTOCOL: &[u8] = b"tickwright/code/1";
pub const PACKETS_PROTOCOL: &[u8] = b"tickwright/packets/1";
pub const RIGHT: u8 = 0;
pub const WRONG: u8 = 1;
pub const TOO_MANY_GUESSES: u8 = 2;

pub fn run<F: Future>(future: F) -> F::Output {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async { tokio::time::timeout(TIME_LIMIT, future).await.unwrap() })
}

pub fn code_key(code: JoinCode) -> SecretKey {
    SecretKey::from_bytes(&code.locator_seed(GAME))
}

pub struct Stranger {
    pub endpoint: Endpoint,
    relay: RelayUrl,
}

impl Stranger {
    pub async fn new(relay: &str) -> Self {
        Self::with_key(relay, SecretKey::generate()).await
    }

    pub async fn with_key(relay: &str, key: SecretKey) -> Self {
        let relay: RelayUrl = relay.parse().unwrap();
        let mut probes = NetReportConfig::minimal();
        probes.https_probes = true;
        let builder = Endpoint::builder(presets::Minimal)
            .secret_key(key)
            .alpns(vec![CODE_PROTOCOL.to_vec()])
            .relay_mode(RelayMode::custom([relay.clone()]))
            .dns_resolver(iroh::dns::DnsResolver::builder().disable_fallback().build())
            .net_report_config(probes)
            .clear_ip_transports();
        Self { endpoint: builder.bind().await.unwrap(), relay }
    }

    pub async fn dial(&self, key: PublicKey, protocol: &[u8]) -> Connection {
        let address = EndpointAddr::new(key).with_relay_url(self.relay.clone());
        self.endpoint.connect(address, protocol).await.unwrap()
    }

    pub async fn dial_peer(&self, key: TunnelKey) -> Connection {
        self.dial(PublicKey::from_bytes(&key.0).unwrap(), PACKETS_PROTOCOL).await
    }

    /// Goes as far as the point where it would confirm its guess.
    pub async fn start_guess(&self, code: JoinCode) -> Exchange {
        let connection = self.dial(code_key(code).public(), CODE_PROTOCOL).await;
        let (output, input) = connection.open_bi().await.unwrap();
        Exchange::start(Side::Guest, code, connection, output, input).await
    }

    /// Tells one guest that its code is right, and that its host is one that does not exist.
    pub async fn pose_as_host(&self, code: JoinCode) {
        let connection = self.endpoint.accept().await.unwrap().await.unwrap();
        let (output, input) = connection.accept_bi().await.unwrap();
        let mut exchange = Exchange::start(Side::Host, code, connection, output, input).await;
        let _: Secret = read(&mut exchange.input).await;
        let host = TunnelKey(*SecretKey::generate().public().as_bytes());
        let invitation = Invitation { host, fingerprint: fingerprint(1) };
        let verdict = (RIGHT, exchange.confirmations.host, Secret::random(), invitation);
        write(&mut exchange.output, &verdict).await;
        exchange.connection.closed().await;
    }
}

pub struct Exchange {
    connection: Connection,
    output: SendStream,
    input: RecvStream,
    confirmations: Confirmations,
}

impl Exchange {
    async fn start(
        side: Side,
        code: JoinCode,
        connection: Connection,
        mut output: SendStream,
        mut input: RecvStream,
    ) -> Self {
        let mut binding = [0; 32];
        connection.export_keying_material(&mut binding, b"tickwright code", b"").unwrap();
        let (exchange, ours) = PasswordExchange::start(side, &code.secret(), &binding);
        write(&mut output, &ours).await;
        let theirs: Vec<u8> = read(&mut input).await;
        Self { connection, output, input, confirmations: exchange.finish(&theirs).unwrap() }
    }

    pub async fn confirm(&mut self) {
        write(&mut self.output, &self.confirmations.guest).await;
    }

    pub async fn verdict(&mut self) -> u8 {
        read(&mut self.input).await
    }
}

pub async fn write(stream: &mut SendStream, message: &impl Serialize) {
    let mut bytes = postcard::to_stdvec(message).unwrap();
    bytes.insert(0, bytes.len() as u8);
    stream.write_all(&bytes).await.unwrap();
}

pub async fn read<T: DeserializeOwned>(stream: &mut RecvStream) -> T {
    let mut length = [0];
    stream.read_exact(&mut length).await.unwrap();
    let mut bytes = vec![0; usize::from(length[0])];
    stream.read_exact(&mut bytes).await.unwrap();
    postcard::from_bytes(&bytes).unwrap()
}
