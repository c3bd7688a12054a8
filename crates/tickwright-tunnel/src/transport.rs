//! How iroh's QUIC is set up to be a plain pipe under ours.

use iroh::endpoint::{Controller, ControllerFactory, QuicTransportConfig, VarInt};
use std::any::Any;
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;

/// It leaves 1,212 bytes for a datagram, and our packets have at most 1,200.
const MTU: u16 = 1250;
/// A first packet is sent again after three times this, and then at doubling intervals.
const INITIAL_ROUND_TRIP: Duration = Duration::from_millis(100);
const KEEP_ALIVE: Duration = Duration::from_secs(1);
/// After this much silence, a direct path gives way to the relay.
const PATH_TIMEOUT: Duration = Duration::from_secs(3);
/// After this much silence on all its paths, a connection is dead.
const CONNECTION_TIMEOUT_MS: u32 = 4000;
/// For each connection and direction, in bytes.
pub const DATAGRAM_BUFFER: usize = 1 << 20;
/// Streams carry only a few short messages.
const STREAM_BUFFER: u32 = 1024;
/// A window that does not fit 32 bits also turns pacing off.
const WINDOW: u64 = 1 << 32;

pub fn config() -> QuicTransportConfig {
    QuicTransportConfig::builder()
        .initial_mtu(MTU)
        .min_mtu(MTU)
        .mtu_discovery_config(None)
        .congestion_controller_factory(Arc::new(FixedWindow))
        .initial_rtt(INITIAL_ROUND_TRIP)
        .keep_alive_interval(KEEP_ALIVE)
        .default_path_keep_alive_interval(KEEP_ALIVE)
        .default_path_max_idle_timeout(PATH_TIMEOUT)
        .max_idle_timeout(Some(VarInt::from_u32(CONNECTION_TIMEOUT_MS).into()))
        .datagram_send_buffer_size(DATAGRAM_BUFFER)
        .datagram_receive_buffer_size(Some(DATAGRAM_BUFFER))
        .max_concurrent_bidi_streams(VarInt::from_u32(1))
        .max_concurrent_uni_streams(VarInt::from_u32(1))
        .stream_receive_window(VarInt::from_u32(STREAM_BUFFER))
        .build()
}

/// Never holds a packet back. The QUIC inside sees the same losses, and slows down by itself.
#[derive(Debug)]
struct FixedWindow;

impl ControllerFactory for FixedWindow {
    fn build(self: Arc<Self>, _now: Instant, _mtu: u16) -> Box<dyn Controller> {
        Box::new(Self)
    }
}

impl Controller for FixedWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: bool, _: u64, _: u64) {}

    fn on_mtu_update(&mut self, _mtu: u16) {}

    fn window(&self) -> u64 {
        WINDOW
    }

    fn initial_window(&self) -> u64 {
        WINDOW
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self)
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
