//! The numbers in blueprints and stages.

use serde::{Deserialize, Serialize};
use std::fmt;
use tickwright::{TICK_RATE, Vec2};

const LIMIT: f32 = 100_000.0;

/// A number that is small enough for no mix of them to give an infinity or a NaN.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "f32")]
pub struct Number(pub f32);

impl Number {
    pub fn clamped(number: f32) -> Self {
        Self(number.clamp(-LIMIT, LIMIT))
    }

    /// Takes it as seconds, and rounds those to ticks.
    pub fn ticks(self) -> u64 {
        (self.0 * TICK_RATE as f32).round() as u64
    }
}

impl TryFrom<f32> for Number {
    type Error = OutOfRange;

    fn try_from(number: f32) -> Result<Self, OutOfRange> {
        if number.abs() <= LIMIT { Ok(Self(number)) } else { Err(OutOfRange { number }) }
    }
}

#[derive(Debug)]
pub struct OutOfRange {
    number: f32,
}

impl fmt::Display for OutOfRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} is not from -{LIMIT} to {LIMIT}", self.number)
    }
}

pub fn vector([x, y]: [Number; 2]) -> Vec2 {
    Vec2::new(x.0, y.0)
}
