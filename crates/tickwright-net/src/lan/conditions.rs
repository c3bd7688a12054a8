//! The faults of a simulated link.

use std::ops::Range;
use std::time::Duration;
use tickwright_sim::Rng;

/// How a simulated link treats packets, in each direction.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    loss: f32,
    duplication: f32,
    delay_ms: Range<u32>,
    bytes_per_second: Option<u32>,
}

impl Conditions {
    /// Loses this share of packets.
    pub fn loss(self, loss: f32) -> Self {
        Self { loss, ..self }
    }

    /// Delivers this share of packets twice.
    pub fn duplication(self, duplication: f32) -> Self {
        Self { duplication, ..self }
    }

    /// Delays each packet, one way, by a time in this range. A wide one reorders them.
    pub fn delay_ms(self, delay_ms: Range<u32>) -> Self {
        Self { delay_ms, ..self }
    }

    /// Caps what the station can send, headers included. The rest queues, up to a second's worth.
    pub fn uplink(self, bytes_per_second: u32) -> Self {
        Self { bytes_per_second: Some(bytes_per_second), ..self }
    }

    /// Decides how long each copy of a packet takes. A lost packet has no copies.
    pub(super) fn draw_delays(&self, rng: &mut Rng) -> Vec<Duration> {
        if rng.chance(self.loss) {
            return Vec::new();
        }
        let copies = if rng.chance(self.duplication) { 2 } else { 1 };
        (0..copies).map(|_| self.draw_delay(rng)).collect()
    }

    fn draw_delay(&self, rng: &mut Rng) -> Duration {
        let least_micros = self.delay_ms.start * 1000;
        let jitter_micros = rng.below(self.delay_ms.len() as u32 * 1000);
        Duration::from_micros((least_micros + jitter_micros).into())
    }

    /// How long the uplink is busy with `bytes`.
    pub(super) fn sending_time(&self, bytes: u64) -> Duration {
        match self.bytes_per_second {
            Some(rate) => Duration::from_secs(bytes) / rate,
            None => Duration::ZERO,
        }
    }
}
