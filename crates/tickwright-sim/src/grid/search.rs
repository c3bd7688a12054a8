//! Finding the pairs, in levels of ever coarser cells.
//!
//! A box that reaches no further than the next cell is *small* at that level, and is listed once,
//! in the cell of its top left corner. Rows of cells lie end to end, wrapped around a number of
//! buckets. A *large* box is compared with the small ones, and goes on to the next level.

use super::boxes::{Cell, Entry, Pair, Sides};
use super::buckets::{Buckets, LANES, Slot};
use crate::Entity;

/// Each level's cells are this many times as wide as the last one's.
const LEVEL_SCALE: f32 = 4.0;
/// After so many levels, what is left shares one cell.
const LEVELS: usize = 8;
/// More boxes than this are sorted by their layers, so that those that cannot meet are skipped.
const CROWD: usize = 32;

#[derive(Default)]
pub(super) struct Search {
    /// In the order of insertion, which gives each its number.
    pub boxes: Vec<Entry>,
    small: Vec<SmallBox>,
    /// The numbers of the boxes that no level so far has listed.
    large: Vec<u32>,
    /// Cells from one row to the next.
    stride: u32,
    buckets: Buckets,
    found: Vec<Pair>,
}

#[derive(Clone, Copy)]
struct SmallBox {
    number: u32,
    cell: Cell,
}

impl Search {
    /// What [`Grid::pairs`](super::Grid::pairs) does.
    pub fn run(&mut self, cell_size: f32, pairs: &mut Vec<[Entity; 2]>) {
        let mut cells_per_unit = 1.0 / cell_size.abs();
        self.large.extend(0..self.boxes.len() as u32);
        for level in 0..=LEVELS {
            if level == LEVELS || !cells_per_unit.is_finite() {
                cells_per_unit = 0.0;
            }
            self.search_level(cells_per_unit);
            cells_per_unit /= LEVEL_SCALE;
        }

        // Where rows wrap onto each other, a pair is found twice.
        self.found.sort_unstable();
        self.found.dedup();

        let boxes = self.boxes.as_slice();
        let entities = |pair: Pair| [boxes[pair.first()].entity, boxes[pair.second()].entity];
        pairs.clear();
        pairs.extend(self.found.drain(..).map(entities));
        self.boxes.clear();
    }

    fn search_level(&mut self, cells_per_unit: f32) {
        self.take_small_boxes(cells_per_unit);
        if self.small.is_empty() {
            return;
        }

        self.fill_buckets();
        if self.buckets.run_ends.is_empty() {
            self.pair_small::<false>();
        } else {
            self.pair_small::<true>();
        }
        self.pair_large(cells_per_unit);
    }

    /// Moves the boxes that fit this level from `large` to `small`, and chooses the stride.
    fn take_small_boxes(&mut self, cells_per_unit: f32) {
        let mut first_column = i32::MAX;
        let mut last_column = i32::MIN;
        self.small.clear();
        self.large.retain(|&number| {
            let cells = self.boxes[number as usize].cells(cells_per_unit);
            let fits = (cells.right.abs_diff(cells.left) | cells.bottom.abs_diff(cells.top)) <= 1;
            if fits {
                self.small.push(SmallBox { number, cell: Cell { x: cells.left, y: cells.top } });
                first_column = first_column.min(cells.left);
                last_column = last_column.max(cells.left);
            }
            !fits
        });

        // Odd, so that a column of cells is spread over every bucket.
        self.stride = last_column.abs_diff(first_column).wrapping_add(2) | 1;
    }

    /// Sorts the small boxes into buckets, by counting.
    fn fill_buckets(&mut self) {
        let count = self.small.len();
        let bucket_count = count.next_power_of_two();
        let stride = self.stride;
        let bucket_of = |cell: Cell| cell.position(stride) & (bucket_count as u32 - 1);

        self.buckets.starts.clear();
        self.buckets.starts.resize(bucket_count + 1, 0);
        let starts = self.buckets.starts.as_mut_slice();
        for small in &self.small {
            starts[bucket_of(small.cell) as usize] += 1;
        }

        // Each count becomes its bucket's end, and filling the bucket moves that back to its start.
        let mut total = 0;
        let mut largest_crowd = self.large.len();
        for start in starts.iter_mut() {
            largest_crowd = largest_crowd.max(*start as usize);
            total += *start;
            *start = total;
        }

        let is_crowded = largest_crowd > CROWD;
        if is_crowded {
            self.small.sort_unstable_by_key(|small| self.boxes[small.number as usize].layer_key());
        }

        self.buckets.slots.resize(count, Slot::default());
        let Sides { left, top, right, bottom } = &mut self.buckets.sides;
        let left = resize_padded(left, count);
        let top = resize_padded(top, count);
        let right = resize_padded(right, count);
        let bottom = resize_padded(bottom, count);
        for &SmallBox { number, cell } in &self.small {
            let bucket = bucket_of(cell);
            starts[bucket as usize] -= 1;
            let slot = starts[bucket as usize] as usize;
            self.buckets.slots[slot] = Slot { number, bucket };

            let sides = self.boxes[number as usize].sides;
            left[slot] = sides.left;
            top[slot] = sides.top;
            right[slot] = sides.right;
            bottom[slot] = sides.bottom;
        }

        self.buckets.run_ends.clear();
        if is_crowded {
            self.find_runs();
        }
    }

    fn find_runs(&mut self) {
        let Buckets { slots, run_ends, .. } = &mut self.buckets;
        let key = |slot: &Slot| self.boxes[slot.number as usize].layer_key();
        for run in slots.chunk_by(|one, next| key(one) == key(next)) {
            let end = run_ends.len() + run.len();
            run_ends.resize(end, end as u32);
        }
    }

    /// Compares each small box with the rest of its cell, the cell to its right, and the three
    /// below. It is compiled twice, since asking about crowds in this loop costs a sixth of a
    /// search.
    fn pair_small<const IS_CROWDED: bool>(&mut self) {
        let buckets = self.buckets.view(&self.boxes);
        let found = &mut self.found;
        for (slot, &Slot { number, bucket }) in buckets.slots.iter().enumerate() {
            let sides = buckets.sides.map(|side| side[slot]);
            let beside = buckets.span(bucket, 2);
            let below_left = bucket.wrapping_add(self.stride).wrapping_sub(1);
            let below = buckets.span(below_left, 3);

            buckets.compare::<IS_CROWDED>(number, sides, slot + 1..beside.direct.end, found);
            buckets.compare::<IS_CROWDED>(number, sides, below.direct, found);
            if beside.wrapped.end | below.wrapped.end > 0 {
                let wrapped = 0..beside.wrapped.end.max(below.wrapped.end);
                buckets.compare::<IS_CROWDED>(number, sides, wrapped, found);
            }
        }
    }

    /// Compares each large box with the small ones that can reach it: those in its own cells, and
    /// in the column to its left and the row above.
    fn pair_large(&mut self, cells_per_unit: f32) {
        let buckets = self.buckets.view(&self.boxes);
        let small_count = buckets.slots.len();
        for &number in &self.large {
            let entry = &self.boxes[number as usize];
            let mut compare = |slots| {
                buckets.compare::<true>(number, entry.sides, slots, &mut self.found);
            };

            let cells = entry.cells(cells_per_unit);
            let columns = cells.right.abs_diff(cells.left).saturating_add(2);
            let rows = cells.bottom.abs_diff(cells.top).saturating_add(2);
            if u64::from(columns) * u64::from(rows) >= small_count as u64 {
                compare(0..small_count);
                continue;
            }

            for y in cells.top.saturating_sub(1)..=cells.bottom {
                let first = Cell { x: cells.left.wrapping_sub(1), y };
                let span = buckets.span(first.position(self.stride), columns);
                compare(span.direct);
                compare(span.wrapped);
            }
        }
    }
}

/// Makes room for `count` values and their padding, and returns the room for the values.
#[inline]
fn resize_padded(side: &mut Vec<f32>, count: usize) -> &mut [f32] {
    side.resize(count + LANES, 0.0);
    &mut side[..count]
}
