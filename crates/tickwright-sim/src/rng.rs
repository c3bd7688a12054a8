use crate::math;
use rand_pcg::{Pcg32, rand_core::Rng as _};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A PCG generator. Everything is derived here from its raw output, so that no dependency's
/// update can change a match.
///
/// ```
/// # use tickwright_sim::*;
/// let mut rng = Rng::new(7);
/// let roll = 1 + rng.below(6);
/// assert!((1..=6).contains(&roll));
///
/// // The same seed gives the same numbers on every machine.
/// assert_eq!(1 + Rng::new(7).below(6), roll);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredRng", into = "StoredRng")]
pub struct Rng(Pcg32);

#[derive(Serialize, Deserialize)]
struct StoredRng {
    state: u64,
    stream: u64,
}

impl From<StoredRng> for Rng {
    fn from(stored: StoredRng) -> Self {
        Self(Pcg32::from_state(stored.state, stored.stream))
    }
}

impl From<Rng> for StoredRng {
    fn from(rng: Rng) -> Self {
        Self { state: rng.0.state(), stream: rng.0.stream() }
    }
}

impl Rng {
    /// A generator whose numbers depend on `seed` alone.
    pub fn new(seed: u64) -> Self {
        Self::with_stream(seed, 0)
    }

    pub(crate) fn with_stream(seed: u64, stream: u64) -> Self {
        Self(Pcg32::new(seed, stream))
    }

    /// 32 random bits.
    pub fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// A whole number from 0 up to, not including, `bound`; 0 when `bound` is 0.
    pub fn below(&mut self, bound: u32) -> u32 {
        // Lemire's method. A product whose low half is under 2^32 mod `bound` would bias the
        // result.
        let threshold = bound.wrapping_neg().checked_rem(bound).unwrap_or(0);
        loop {
            let product = u64::from(self.bits()) * u64::from(bound);
            if product as u32 >= threshold {
                return (product >> 32) as u32;
            }
        }
    }

    /// A number from 0 up to, not including, 1.
    pub fn unit(&mut self) -> f32 {
        // As many bits as an `f32` holds exactly.
        const BITS: u32 = f32::MANTISSA_DIGITS;
        (self.bits() >> (u32::BITS - BITS)) as f32 / (1 << BITS) as f32
    }

    /// A number between the ends of `range`.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.unit()
    }

    /// True with the given probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// A normally distributed number with mean 0 and standard deviation 1.
    pub fn normal(&mut self) -> f32 {
        // The Box-Muller transform.
        let radius = (-2.0 * math::ln(1.0 - self.unit())).sqrt();
        let angle = std::f32::consts::TAU * self.unit();
        radius * math::cos(angle)
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            let chosen = self.below(last as u32 + 1) as usize;
            items.swap(last, chosen);
        }
    }
}
