//! The delay and the loss.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};
use tickwright_sim::Rng;

const ONE_WAY_DELAY: Duration = Duration::from_millis(75);
const LOSS: f32 = 0.1;
/// More than any packet.
pub const MAX_PACKET_BYTES: usize = 2048;

#[derive(Clone, Copy)]
pub enum Side {
    Host,
    Guest,
}

pub struct Packet {
    pub from: Side,
    pub bytes: Vec<u8>,
    /// With its headers, from IP's on.
    pub size_on_wire: usize,
}

/// The two ends of a link, where packets are taken from one player and given to the other.
pub trait Ends {
    /// The next packet that either has sent. It does not wait for one.
    fn take(&mut self) -> Option<Packet>;

    fn deliver(&mut self, packet: &Packet) -> io::Result<()>;
}

/// Headers and lost packets included.
#[derive(Clone, Copy, Default)]
pub struct BytesSent {
    pub by_host: usize,
    pub by_guest: usize,
}

pub struct BadLink {
    pub sent: BytesSent,
    in_flight: VecDeque<DelayedPacket>,
    rng: Rng,
}

struct DelayedPacket {
    due: Instant,
    packet: Packet,
}

impl BadLink {
    pub fn new() -> Self {
        Self { sent: BytesSent::default(), in_flight: VecDeque::new(), rng: Rng::new(1) }
    }

    /// Counts each new packet and either loses it or delays it. Then delivers those that are due.
    pub fn carry(&mut self, now: Instant, ends: &mut dyn Ends) -> io::Result<()> {
        while let Some(packet) = ends.take() {
            match packet.from {
                Side::Host => self.sent.by_host += packet.size_on_wire,
                Side::Guest => self.sent.by_guest += packet.size_on_wire,
            }
            if !self.rng.chance(LOSS) {
                self.in_flight.push_back(DelayedPacket { due: now + ONE_WAY_DELAY, packet });
            }
        }
        while let Some(delayed) = self.in_flight.pop_front_if(|delayed| delayed.due <= now) {
            ends.deliver(&delayed.packet)?;
        }
        Ok(())
    }
}
