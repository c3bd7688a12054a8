//! Boxes sorted by their cells, and comparing one box with a span of them.

use super::boxes::{Entry, Pair, Sides};
use std::ops::Range;

/// Boxes are compared this many at a time.
pub(super) const LANES: usize = 4;

/// The boxes of one level, sorted by bucket. A *slot* is a position in that order.
#[derive(Default)]
pub(super) struct Buckets {
    /// The first slot of each bucket, and then the end of the last. The number of buckets is a
    /// power of two.
    pub starts: Vec<u32>,
    pub slots: Vec<Slot>,
    /// The sides of each slot's box, and [`LANES`] more so that the last can be read in a group.
    pub sides: Sides<Vec<f32>>,
    /// For each slot, where the run of boxes with its layers and mask ends. It is empty unless a
    /// bucket is crowded, or a crowd of boxes is too large for this level.
    pub run_ends: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    /// The box's position in the order of insertion.
    pub number: u32,
    pub bucket: u32,
}

impl Buckets {
    #[inline]
    pub fn view<'a>(&'a self, boxes: &'a [Entry]) -> BucketsView<'a> {
        let padded_len = self.slots.len() + LANES;
        BucketsView {
            starts: &self.starts,
            slots: &self.slots,
            sides: self.sides.map(|side| &side[..padded_len]),
            run_ends: &self.run_ends,
            boxes,
        }
    }
}

/// The slots of some buckets side by side.
pub(super) struct Span {
    /// Those up to the last bucket.
    pub direct: Range<usize>,
    /// Those that go on from the first bucket; usually none.
    pub wrapped: Range<usize>,
}

/// [`Buckets`] as slices, which the inner loops can keep in registers. All four sides have one
/// length, so one bounds check serves for them.
#[derive(Clone, Copy)]
pub(super) struct BucketsView<'a> {
    starts: &'a [u32],
    pub slots: &'a [Slot],
    pub sides: Sides<&'a [f32]>,
    run_ends: &'a [u32],
    boxes: &'a [Entry],
}

impl BucketsView<'_> {
    /// The slots of `count` buckets, from that of the cell at `position`.
    #[inline(always)]
    pub fn span(&self, position: u32, count: u32) -> Span {
        let bucket_count = self.starts.len() - 1;
        let start_of = |bucket: usize| self.starts[bucket] as usize;
        let first = position as usize & (bucket_count - 1);
        let end = first + count as usize;
        if end <= bucket_count {
            Span { direct: start_of(first)..start_of(end), wrapped: 0..0 }
        } else {
            Span {
                direct: start_of(first)..start_of(bucket_count),
                wrapped: 0..start_of(first.min(end - bucket_count)),
            }
        }
    }

    /// Adds to `found` each box in `slots` that meets the box `number`, which has these `sides`.
    #[inline(always)]
    pub fn compare<const MAY_BE_CROWDED: bool>(
        &self,
        number: u32,
        sides: Sides<f32>,
        slots: Range<usize>,
        found: &mut Vec<Pair>,
    ) {
        if !MAY_BE_CROWDED || self.run_ends.is_empty() || slots.len() <= LANES {
            self.compare_each(number, sides, slots, found);
        } else {
            self.compare_runs(number, sides, slots, found);
        }
    }

    /// Skips each run of boxes whose layers cannot meet this box.
    #[inline(never)]
    fn compare_runs(
        &self,
        number: u32,
        sides: Sides<f32>,
        slots: Range<usize>,
        found: &mut Vec<Pair>,
    ) {
        let entry = &self.boxes[number as usize];
        let mut start = slots.start;
        while start < slots.end {
            #[cfg(test)]
            super::tests::count_work();

            let end = slots.end.min(self.run_ends[start] as usize);
            let first_of_run = &self.boxes[self.slots[start].number as usize];
            if entry.can_meet(first_of_run) {
                self.compare_each(number, sides, start..end, found);
            }
            start = end;
        }
    }

    #[inline(always)]
    fn compare_each(
        &self,
        number: u32,
        sides: Sides<f32>,
        mut slots: Range<usize>,
        found: &mut Vec<Pair>,
    ) {
        // Once even for no slots, since testing for that would be a branch that is hard to predict.
        loop {
            #[cfg(test)]
            super::tests::count_work();

            let mut overlapping = self.overlapping_lanes(sides, slots.start);
            let lanes_in_range = (1 << slots.len().min(LANES)) - 1;
            overlapping &= lanes_in_range;

            while overlapping != 0 {
                let lane = overlapping.trailing_zeros() as usize;
                let other = self.slots[slots.start + lane].number;
                let can_meet = self.boxes[number as usize].can_meet(&self.boxes[other as usize]);
                if can_meet && number != other {
                    found.push(Pair::new(number, other));
                }
                // Clears the lowest bit.
                overlapping &= overlapping - 1;
            }

            slots.start += LANES;
            if slots.is_empty() {
                return;
            }
        }
    }

    /// A bit for each of the [`LANES`] slots from `first`, set if its box overlaps `ours`. It has
    /// no branches, so that it compiles to SIMD.
    #[inline(always)]
    fn overlapping_lanes(&self, ours: Sides<f32>, first: usize) -> u32 {
        let theirs = Sides {
            left: lanes(self.sides.left, first),
            top: lanes(self.sides.top, first),
            right: lanes(self.sides.right, first),
            bottom: lanes(self.sides.bottom, first),
        };
        let mut overlapping = 0;
        for lane in 0..LANES {
            let across = (theirs.left[lane] < ours.right) & (ours.left < theirs.right[lane]);
            let down = (theirs.top[lane] < ours.bottom) & (ours.top < theirs.bottom[lane]);
            overlapping |= u32::from(across & down) << lane;
        }
        overlapping
    }
}

#[inline(always)]
fn lanes(side: &[f32], first: usize) -> [f32; LANES] {
    <[f32; LANES]>::try_from(&side[first..][..LANES]).unwrap_or_default()
}
