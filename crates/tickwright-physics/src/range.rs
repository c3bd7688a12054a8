//! Checks on numbers that come from a game or a file.

use crate::Error;
use std::ops::RangeInclusive;
use tickwright_sim::Vec2;

/// No position, velocity or other quantity may be larger, which keeps their squares finite.
pub const HUGE: f32 = 1e15;

pub fn within(what: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<(), Error> {
    if range.contains(&value) { Ok(()) } else { Err(Error::OutOfRange(what)) }
}

pub fn moderate(what: &'static str, vector: Vec2) -> Result<(), Error> {
    within(what, vector.x, -HUGE..=HUGE).and(within(what, vector.y, -HUGE..=HUGE))
}
