//! Lists of x and y, in rows of eight that are each one line of the cache.
#![expect(unsafe_code)]

use crate::lanes::{LANES, Lanes, Pair};

/// Eight pairs.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Row([[f32; LANES]; 2]);

impl Row {
    #[inline(always)]
    pub fn of<L: Lanes>([first, second]: [L; 2]) -> Self {
        Self([first.store(), second.store()])
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self) -> [L; 2] {
        [L::load(&self.0[0]), L::load(&self.0[1])]
    }

    #[inline(always)]
    pub fn pairs(&self) -> &[Pair] {
        self.0.as_flattened().as_chunks().0
    }
}

/// The pairs of some rows, one after the other.
#[inline(always)]
pub fn as_pairs(rows: &[Row]) -> &[Pair] {
    // SAFETY: a row is exactly `LANES` pairs, with no padding.
    unsafe { std::slice::from_raw_parts(rows.as_ptr().cast(), rows.len() * LANES) }
}

#[inline(always)]
pub fn as_pairs_mut(rows: &mut [Row]) -> &mut [Pair] {
    // SAFETY: as in `as_pairs`.
    unsafe { std::slice::from_raw_parts_mut(rows.as_mut_ptr().cast(), rows.len() * LANES) }
}

/// The pairs at these indices.
///
/// # Safety
/// Each of `indices` is less than the number of pairs in `rows`.
#[inline(always)]
pub unsafe fn gather_unchecked<L: Lanes>(rows: &[Row], indices: &[u32; LANES]) -> [L; 2] {
    let pairs = as_pairs(rows);
    // SAFETY: the caller's promise.
    L::gather(|index| unsafe { *pairs.get_unchecked(indices[index] as usize) })
}

/// The eight pairs from the index `first` on.
///
/// # Safety
/// `rows` has all of them.
#[inline(always)]
pub unsafe fn sequence_unchecked<L: Lanes>(rows: &[Row], first: u32) -> [L; 2] {
    let first = first as usize;
    // SAFETY: the caller's promise.
    let pairs = unsafe { as_pairs(rows).get_unchecked(first..first + LANES) };
    let halves = pairs.as_flattened().as_chunks().0;
    [L::load(&halves[0]), L::load(&halves[1])]
}
