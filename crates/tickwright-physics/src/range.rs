//! The range that the numbers of a simulation are kept in.

use crate::Error;
use std::ops::RangeInclusive;
use tickwright_sim::Vec2;

/// No position, velocity or other quantity may be larger, which keeps their squares finite.
pub const MAX_MAGNITUDE: f32 = 1e15;
/// A smaller velocity, spin or residue becomes 0. Left to decay, it would become denormal and very slow
/// to compute with.
pub const NEGLIGIBLE: f32 = 1e-12;

/// `name` is what the error calls the value. A NaN is in no range.
pub fn check_range(
    name: &'static str,
    value: f32,
    range: RangeInclusive<f32>,
) -> Result<(), Error> {
    if range.contains(&value) { Ok(()) } else { Err(Error::OutOfRange(name)) }
}

/// Fails unless the vector [`is_bounded`].
pub fn check_vector(name: &'static str, vector: Vec2) -> Result<(), Error> {
    if is_bounded(vector) { Ok(()) } else { Err(Error::OutOfRange(name)) }
}

/// Whether x and y are both numbers within [`MAX_MAGNITUDE`].
#[inline(always)]
pub fn is_bounded(vector: Vec2) -> bool {
    vector.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all()
}

/// 0 for a value that is [`NEGLIGIBLE`].
#[inline]
pub fn flush_to_zero(value: f32) -> f32 {
    if value.abs() < NEGLIGIBLE { 0.0 } else { value }
}
