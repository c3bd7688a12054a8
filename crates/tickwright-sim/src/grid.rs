use crate::{Entity, Layers, State, StateHasher, Vec2};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Boxes too large for one grid go into another, with cells this many times as wide.
const COARSER: f32 = 4.0;
/// After so many grids, what is left shares one cell.
const LEVELS: usize = 8;
/// Boxes are compared this many at a time.
const LANES: usize = 4;
/// More boxes than this are sorted by their layers, so that those that cannot meet are passed over.
const CROWD: usize = 32;

/// A uniform grid that finds overlapping boxes, in time that grows with their number.
///
/// It keeps nothing from tick to tick but its memory. Register it with
/// `rules.state::<Grid>("grid")` to reuse that.
#[derive(Default, Serialize, Deserialize)]
pub struct Grid {
    #[serde(skip)]
    search: Search,
}

/// A box that reaches no further than the next cell is listed once, in the cell of its least
/// corner. Rows of cells lie end to end, wrapped around a number of buckets.
#[derive(Default)]
struct Search {
    boxes: Vec<Entry>,
    /// The boxes that this grid can list, with their cells, and the numbers of those too large.
    small: Vec<(u32, [i32; 2])>,
    large: Vec<u32>,
    /// Cells from one row to the next.
    stride: u32,
    /// Where each bucket's part of the lists begins, and where the last ends.
    starts: Vec<u32>,
    /// Least x and y, and greatest x and y.
    sides: [Vec<f32>; 4],
    /// Each listed box's number and bucket.
    listed: Vec<[u32; 2]>,
    /// For each listed box, where the run of those with its layers and mask ends. It is empty
    /// unless a bucket is crowded, or a crowd of boxes is too large.
    run_ends: Vec<u32>,
    /// The numbers of two boxes, the lesser in the upper half.
    found: Vec<u64>,
}

#[derive(Clone, Copy)]
struct Entry {
    entity: Entity,
    sides: [f32; 4],
    layers: u32,
    mask: u32,
}

impl Entry {
    /// The first and the last cell that it covers. Rounding towards zero keeps them in order.
    #[inline]
    fn cells(&self, per_unit: f32) -> [i32; 4] {
        self.sides.map(|side| (side * per_unit) as i32)
    }

    #[inline]
    fn can_meet(&self, other: &Self) -> bool {
        (self.mask & other.layers) | (other.mask & self.layers) != 0
    }

    fn kind(&self) -> (u32, u32) {
        (self.layers, self.mask)
    }
}

impl Grid {
    /// Adds a box for the next [`pairs`](Self::pairs). Two boxes meet if the `mask` of either has
    /// one of the other's `layers`.
    #[inline]
    pub fn insert<N>(
        &mut self,
        entity: Entity,
        centre: Vec2,
        size: Vec2,
        layers: Layers<N>,
        mask: Layers<N>,
    ) {
        let min = centre - size.abs() / 2.0;
        let max = centre + size.abs() / 2.0;
        if min.cmple(max).all() {
            let sides = [min.x, min.y, max.x, max.y];
            self.search.boxes.push(Entry { entity, sides, layers: layers.0, mask: mask.0 });
        }
    }

    /// Replaces `pairs` with each two boxes that overlap, once, in the order in which they were
    /// inserted, and empties the grid. `cell` is best about the size of a usual box, or twice that.
    pub fn pairs(&mut self, cell: f32, pairs: &mut Vec<[Entity; 2]>) {
        let search = &mut self.search;
        let mut per_unit = 1.0 / cell.abs();
        search.large.extend(0..search.boxes.len() as u32);
        for level in 0..=LEVELS {
            per_unit = if level < LEVELS && per_unit.is_finite() { per_unit } else { 0.0 };
            if search.list_small(per_unit) {
                if search.run_ends.is_empty() {
                    search.pair_small::<false>();
                } else {
                    search.pair_small::<true>();
                }
                search.pair_large(per_unit);
            }
            per_unit /= COARSER;
        }
        let Search { boxes, found, .. } = search;
        let both = |pair: u64| [pair >> 32, pair].map(|at| boxes[at as u32 as usize].entity);
        // Where rows wrap onto each other, a pair is found twice.
        found.sort_unstable();
        found.dedup();
        pairs.clear();
        pairs.extend(found.drain(..).map(both));
        boxes.clear();
    }
}

impl Search {
    /// Takes from `large` what fits this grid, and sorts that by counting. False if nothing does.
    fn list_small(&mut self, per_unit: f32) -> bool {
        let mut left = i32::MAX;
        let mut right = i32::MIN;
        self.small.clear();
        self.large.retain(|&number| {
            let [x, y, far_x, far_y] = self.boxes[number as usize].cells(per_unit);
            let fits = (far_x.abs_diff(x) | far_y.abs_diff(y)) <= 1;
            if fits {
                self.small.push((number, [x, y]));
                left = left.min(x);
                right = right.max(x);
            }
            !fits
        });
        let count = self.small.len();
        if count == 0 {
            return false;
        }
        let buckets = count.next_power_of_two();
        // Odd, so that a column of cells is spread over every bucket.
        self.stride = right.abs_diff(left).wrapping_add(2) | 1;
        let stride = self.stride;
        let mask = buckets as u32 - 1;
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        let starts = &mut self.starts[..];
        self.small.iter().for_each(|&(_, cell)| starts[(place(cell, stride) & mask) as usize] += 1);
        let mut total = 0;
        let mut largest_crowd = self.large.len();
        for start in starts.iter_mut() {
            largest_crowd = largest_crowd.max(*start as usize);
            total += *start;
            *start = total;
        }
        let is_crowded = largest_crowd > CROWD;
        if is_crowded {
            self.small.sort_unstable_by_key(|&(number, _)| self.boxes[number as usize].kind());
        }
        self.listed.resize(count, [0; 2]);
        self.sides.iter_mut().for_each(|side| side.resize(count + LANES, 0.0));
        let mut sides = self.sides.each_mut().map(|side| &mut side[..count]);
        for &(number, cell) in &self.small {
            let bucket = place(cell, stride) & mask;
            starts[bucket as usize] -= 1;
            let at = starts[bucket as usize] as usize;
            self.listed[at] = [number, bucket];
            sides
                .iter_mut()
                .zip(self.boxes[number as usize].sides)
                .for_each(|(all, it)| all[at] = it);
        }
        self.run_ends.clear();
        if is_crowded {
            self.find_runs();
        }
        true
    }

    fn find_runs(&mut self) {
        let kind = |[number, _]: [u32; 2]| self.boxes[number as usize].kind();
        for run in self.listed.chunk_by(|&a, &b| kind(a) == kind(b)) {
            let end = self.run_ends.len() + run.len();
            self.run_ends.resize(end, end as u32);
        }
    }

    /// Compares each with the rest of its cell, the cell to its right, and the three below.
    /// It is compiled twice, since asking about crowds in this loop costs a sixth of a search.
    fn pair_small<const IS_CROWDED: bool>(&mut self) {
        let lists =
            Lists::new(&self.starts, &self.sides, &self.listed, &self.run_ends, &self.boxes);
        for (at, &[number, bucket]) in lists.listed.iter().enumerate() {
            let sides = lists.sides.map(|side| side[at]);
            let found = &mut self.found;
            let [beside, far_beside] = lists.rows(bucket, 2);
            let [below, far_below] =
                lists.rows(bucket.wrapping_add(self.stride).wrapping_sub(1), 3);
            lists.compare::<IS_CROWDED>(number, sides, at + 1..beside.end, found);
            lists.compare::<IS_CROWDED>(number, sides, below, found);
            if far_beside.end | far_below.end > 0 {
                let wrapped = 0..far_beside.end.max(far_below.end);
                lists.compare::<IS_CROWDED>(number, sides, wrapped, found);
            }
        }
    }

    fn pair_large(&mut self, per_unit: f32) {
        let lists =
            Lists::new(&self.starts, &self.sides, &self.listed, &self.run_ends, &self.boxes);
        for &number in &self.large {
            let entry = &self.boxes[number as usize];
            let [x, y, far_x, far_y] = entry.cells(per_unit);
            let [wide, high] =
                [far_x.abs_diff(x), far_y.abs_diff(y)].map(|it| it.saturating_add(2));
            let mut compare =
                |rows| lists.compare::<true>(number, entry.sides, rows, &mut self.found);
            if u64::from(wide) * u64::from(high) >= lists.listed.len() as u64 {
                compare(0..lists.listed.len());
                continue;
            }
            for row in y.saturating_sub(1)..=far_y {
                let first = place([x.wrapping_sub(1), row], self.stride);
                lists.rows(first, wide).into_iter().for_each(&mut compare);
            }
        }
    }
}

#[inline]
fn place([x, y]: [i32; 2], stride: u32) -> u32 {
    x.cast_unsigned().wrapping_add(y.cast_unsigned().wrapping_mul(stride))
}

/// The sorted part of a [`Search`].
#[derive(Clone, Copy)]
struct Lists<'a> {
    starts: &'a [u32],
    sides: [&'a [f32]; 4],
    listed: &'a [[u32; 2]],
    run_ends: &'a [u32],
    boxes: &'a [Entry],
}

impl<'a> Lists<'a> {
    #[inline]
    fn new(
        starts: &'a [u32],
        sides: &'a [Vec<f32>; 4],
        listed: &'a [[u32; 2]],
        run_ends: &'a [u32],
        boxes: &'a [Entry],
    ) -> Self {
        Self {
            starts,
            sides: sides.each_ref().map(|side| &side[..listed.len() + LANES]),
            listed,
            run_ends,
            boxes,
        }
    }

    /// What is in `count` buckets side by side: up to the last bucket, and on from the first.
    #[inline(always)]
    fn rows(&self, first: u32, count: u32) -> [Range<usize>; 2] {
        let buckets = self.starts.len() - 1;
        let start = |at: usize| self.starts[at] as usize;
        let first = first as usize & (buckets - 1);
        match first + count as usize {
            end if end <= buckets => [start(first)..start(end), 0..0],
            end => [start(first)..start(buckets), 0..start(first.min(end - buckets))],
        }
    }

    #[inline(always)]
    fn compare<const MAY_BE_CROWDED: bool>(
        &self,
        number: u32,
        ours: [f32; 4],
        rows: Range<usize>,
        found: &mut Vec<u64>,
    ) {
        if !MAY_BE_CROWDED || self.run_ends.is_empty() || rows.len() <= LANES {
            self.compare_each(number, ours, rows, found);
        } else {
            self.compare_runs(number, ours, rows, found);
        }
    }

    #[inline(never)]
    fn compare_runs(&self, number: u32, ours: [f32; 4], rows: Range<usize>, found: &mut Vec<u64>) {
        let entry = &self.boxes[number as usize];
        let mut start = rows.start;
        while start < rows.end {
            #[cfg(test)]
            tests::count_work();
            let end = rows.end.min(self.run_ends[start] as usize);
            let [first, _] = self.listed[start];
            if entry.can_meet(&self.boxes[first as usize]) {
                self.compare_each(number, ours, start..end, found);
            }
            start = end;
        }
    }

    #[inline(always)]
    fn compare_each(
        &self,
        number: u32,
        ours: [f32; 4],
        mut rows: Range<usize>,
        found: &mut Vec<u64>,
    ) {
        // Once even for no rows, since testing for that would be a branch that is hard to predict.
        loop {
            #[cfg(test)]
            tests::count_work();
            let [left, top, right, bottom] = self.sides.map(|side| {
                <[f32; LANES]>::try_from(&side[rows.start..][..LANES]).unwrap_or_default()
            });
            let mut overlapping = 0_u32;
            for lane in 0..LANES {
                let across = (left[lane] < ours[2]) & (ours[0] < right[lane]);
                let down = (top[lane] < ours[3]) & (ours[1] < bottom[lane]);
                overlapping |= u32::from(across & down) << lane;
            }
            overlapping &= (1 << rows.len().min(LANES)) - 1;
            while overlapping != 0 {
                let other = self.listed[rows.start + overlapping.trailing_zeros() as usize][0];
                let [a, b] = [number, other].map(|at| &self.boxes[at as usize]);
                if a.can_meet(b) && number != other {
                    found.push(u64::from(number.min(other)) << 32 | u64::from(number.max(other)));
                }
                overlapping &= overlapping - 1;
            }
            rows.start += LANES;
            if rows.is_empty() {
                return;
            }
        }
    }
}

impl State for Grid {
    fn copy_from(&mut self, _: &Self) {
        self.search.boxes.clear();
    }

    fn hash(&self, _: &mut StateHasher) {}
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LayerNames;
    use std::cell::Cell;

    thread_local!(static WORK: Cell<u64> = const { Cell::new(0) });

    pub(super) fn count_work() {
        WORK.set(WORK.get() + 1);
    }

    struct Sides;

    impl LayerNames for Sides {
        const NAMES: &[&str] = &["ship", "drone", "shot"];
    }

    /// Drones and their shots, all in one place, which meet only the one ship there.
    fn work_for_a_heap(count: u32) -> u64 {
        let [ship, drone, shot] = ["ship", "drone", "shot"].map(Layers::<Sides>::named);
        let mut grid = Grid::default();
        grid.insert((0, 1).into(), Vec2::ZERO, Vec2::ONE, ship, drone.and(shot));
        for index in 1..=count {
            let layer = if index % 2 == 0 { drone } else { shot };
            let size = Vec2::splat(if index % 3 == 0 { 900.0 } else { 30.0 });
            grid.insert((index, 1).into(), Vec2::ZERO, size, layer, Layers::default());
        }
        let mut pairs = Vec::new();
        WORK.set(0);
        grid.pairs(64.0, &mut pairs);
        assert_eq!(pairs.len(), count as usize);
        WORK.get()
    }

    #[test]
    fn a_heap_of_boxes_that_cannot_meet_costs_in_proportion() {
        let few = work_for_a_heap(1500);
        let many = work_for_a_heap(6000);
        assert!(many < 5 * few, "{few} for a quarter of {many}");
    }
}
