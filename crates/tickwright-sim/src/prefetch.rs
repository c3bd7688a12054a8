//! Asking for memory before it is needed.
//!
//! A server has more rooms and connections than its cache holds, so it meets each of them cold. Misses
//! that come one after another cost 100 ns or more each, and many that are asked for together cost
//! little more than one.

use crate::World;

const CACHE_LINE_BYTES: usize = 64;

/// Starts to bring `value` into the cache, but not what it points to. It has no other effect.
#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    let start: *const u8 = std::ptr::from_ref(value).cast();
    let offset_in_line = start.addr() % CACHE_LINE_BYTES;
    let mut line = start.wrapping_sub(offset_in_line);
    let end = start.wrapping_add(size_of_val(value));
    while line < end {
        prefetch_line(line);
        line = line.wrapping_add(CACHE_LINE_BYTES);
    }
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code)]
#[inline]
fn prefetch_line(address: *const u8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 has the instruction, and it never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

/// Stable Rust has no such instruction for other processors.
#[cfg(not(target_arch = "x86_64"))]
#[inline]
fn prefetch_line(_address: *const u8) {}

impl World {
    /// Starts to bring what every tick looks at into the cache: the head of each column, and each
    /// resource.
    #[doc(hidden)]
    pub fn prefetch(&self) {
        for column in &self.columns {
            prefetch(&**column);
        }
        for resource in &self.resources {
            prefetch(&**resource);
        }
    }
}
