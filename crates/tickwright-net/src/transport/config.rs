//! QUIC's settings, chosen for a game rather than for downloads.

use super::link::CHANNELS;
use super::tls;
use crate::disconnect::IDLE_TIMEOUT;
use crate::{Error, HostKey};
use quinn_proto::congestion::{Controller, ControllerFactory, Cubic, CubicConfig};
use quinn_proto::{
    AckFrequencyConfig, ClientConfig, Endpoint, EndpointConfig, RandomConnectionIdGenerator,
    RttEstimator, ServerConfig, TransportConfig, VarInt,
};
use std::any::Any;
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;

/// The least that the congestion window shrinks to, in bytes.
const WINDOW_FLOOR: u64 = 128 << 10;

/// `seed` makes QUIC's own random choices repeatable. Keys are random regardless.
pub fn endpoint(server: Option<ServerConfig>, seed: Option<u64>) -> Endpoint {
    let rng_seed = seed.map(|seed| std::array::from_fn(|index| seed.to_le_bytes()[index % 8]));
    let allows_mtu_discovery = false;
    // quinn's default ids have only 24 random bits, and it does not check that the id in a retry is
    // unused. A guest that is given another's never connects.
    let mut config = EndpointConfig::default();
    config.cid_generator(|| Box::new(RandomConnectionIdGenerator::default()));
    Endpoint::new(Arc::new(config), server.map(Arc::new), allows_mtu_discovery, rng_seed)
}

pub fn server(key: &HostKey) -> Result<ServerConfig, Error> {
    let mut config = ServerConfig::with_crypto(tls::server(key)?);
    config.transport_config(transport());
    Ok(config)
}

pub fn client() -> Result<ClientConfig, Error> {
    let mut config = ClientConfig::new(tls::client()?);
    config.transport_config(transport());
    Ok(config)
}

fn transport() -> Arc<TransportConfig> {
    // Acknowledgements ride on the datagrams that go out anyway, instead of costing packets.
    // Snapshots are the rarest of those, at one in 50 ms.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(VarInt::from_u32(10))
        .reordering_threshold(VarInt::from_u32(0))
        .max_ack_delay(Some(Duration::from_millis(60)));

    let mut config = TransportConfig::default();
    config
        .ack_frequency_config(Some(acks))
        .congestion_controller_factory(Arc::new(FlooredCubicFactory))
        .max_idle_timeout(IDLE_TIMEOUT.try_into().ok())
        .keep_alive_interval(Some(Duration::from_millis(250)))
        .initial_rtt(Duration::from_millis(50))
        // Packets stay at 1,200 bytes, which every path carries.
        .mtu_discovery_config(None)
        .max_concurrent_bidi_streams(VarInt::from_u32(0))
        .max_concurrent_uni_streams(VarInt::from_u32(CHANNELS))
        .stream_receive_window(VarInt::from_u32(1 << 20))
        .receive_window(VarInt::from_u32(2 << 20))
        // A datagram that has to queue is stale by the time that it leaves.
        .datagram_send_buffer_size(16 << 10)
        .datagram_receive_buffer_size(Some(64 << 10));
    Arc::new(config)
}

/// Cubic with a floor under its window. Without one, ordinary wireless loss shrinks the window
/// until inputs queue for most of a second. The pacer keeps bulk data from abusing the floor.
struct FlooredCubic {
    cubic: Cubic,
}

struct FlooredCubicFactory;

impl ControllerFactory for FlooredCubicFactory {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        let cubic = Cubic::new(Arc::new(CubicConfig::default()), now, mtu);
        Box::new(FlooredCubic { cubic })
    }
}

impl Controller for FlooredCubic {
    fn on_ack(
        &mut self,
        now: Instant,
        sent: Instant,
        bytes: u64,
        app_limited: bool,
        rtt: &RttEstimator,
    ) {
        self.cubic.on_ack(now, sent, bytes, app_limited, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, persistent: bool, lost: u64) {
        self.cubic.on_congestion_event(now, sent, persistent, lost);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.cubic.on_mtu_update(mtu);
    }

    fn window(&self) -> u64 {
        self.cubic.window().max(WINDOW_FLOOR)
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self { cubic: self.cubic.clone() })
    }

    fn initial_window(&self) -> u64 {
        WINDOW_FLOOR
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

#[cfg(test)]
mod tests {
    use crate::HostKey;
    use crate::transport::{Limits, Transport};
    use std::collections::BTreeSet;
    use std::net::SocketAddr;
    use std::time::Duration;

    /// After the flags, the version, the guest's id and the two lengths.
    const ID_IN_A_RETRY: std::ops::Range<usize> = 15..23;

    /// With 24 random bits, about 12 of these would repeat.
    #[test]
    fn no_two_retries_name_the_same_connection() {
        let now = Duration::ZERO;
        let address = SocketAddr::from(([127, 0, 0, 1], 1));
        let limits = Limits { always_retry: true, ..Limits::FOR_A_PLAYER };
        let mut host = Transport::listen(&HostKey::of(&[1; 32]), limits, None).unwrap();
        let mut first_packet = Vec::new();
        Transport::connect(now, address, None).unwrap().transmit(now, &mut first_packet).unwrap();

        let mut ids = BTreeSet::new();
        let mut retry = Vec::new();
        for _ in 0..20_000 {
            host.handle(now, address.into(), &first_packet);
            host.transmit(now, &mut retry).unwrap();
            assert!(ids.insert(retry[ID_IN_A_RETRY].to_vec()), "after {}", ids.len());
        }
    }
}
