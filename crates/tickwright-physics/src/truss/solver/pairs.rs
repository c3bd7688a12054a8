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

/// The indices of eight pairs that are read together. They are 0 at first.
#[derive(Clone, Copy, Default)]
pub struct Gather {
    indices: [u32; LANES],
    /// Whether each is one more than the last, as they often are in a regular structure.
    is_sequence: bool,
}

impl Gather {
    pub fn index(&self, place: usize) -> usize {
        self.indices[place] as usize
    }

    pub fn set_index(&mut self, place: usize, index: usize) {
        self.indices[place] = index as u32;
        self.is_sequence = self.indices.is_sorted_by(|&last, &next| last + 1 == next);
    }

    /// # Safety
    /// Each index is less than the number of pairs in `rows`.
    #[inline(always)]
    pub unsafe fn read_unchecked<L: Lanes>(&self, rows: &[Row]) -> [L; 2] {
        let pairs = as_pairs(rows);
        if self.is_sequence {
            let first = self.index(0);
            // SAFETY: the caller's promise.
            let sequence = unsafe { pairs.get_unchecked(first..first + LANES) };
            let halves = sequence.as_flattened().as_chunks().0;
            return [L::load(&halves[0]), L::load(&halves[1])];
        }
        // SAFETY: the caller's promise.
        L::gather(|place| unsafe { *pairs.get_unchecked(self.index(place)) })
    }
}
