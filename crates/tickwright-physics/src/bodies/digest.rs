//! Hashes of single bodies, joints and contacts, for which a [`StateHasher`] is too large.

use serde::Serialize;
use tickwright_sim::StateHasher;
use xxhash_rust::xxh3::xxh3_64;

/// The most bytes that [`digest`] takes.
const MAX_BYTES: usize = 96;

/// The XXH3 of these numbers, in little-endian order.
#[inline]
pub fn digest(integers: &[u64], floats: &[f32]) -> u64 {
    let mut bytes = [0; MAX_BYTES];
    let (integer_bytes, float_bytes) = bytes.split_at_mut(size_of_val(integers));
    for (place, integer) in integer_bytes.as_chunks_mut().0.iter_mut().zip(integers) {
        *place = integer.to_le_bytes();
    }
    for (place, float) in float_bytes.as_chunks_mut().0.iter_mut().zip(floats) {
        *place = float.to_le_bytes();
    }
    xxh3_64(&bytes[..size_of_val(integers) + size_of_val(floats)])
}

/// For what is hashed only once.
pub fn digest_of_fields(value: &impl Serialize) -> u64 {
    let mut hasher = StateHasher::default();
    hasher.value(value);
    hasher.finish()
}
