use crate::{Entity, Layers, State, StateHasher, Vec2};
use serde::{Deserialize, Serialize};

/// A box that covers more cells than this is tested against every other instead.
const MOST_CELLS: i64 = 1024;

/// A uniform grid that finds overlapping boxes, in time that grows with their number.
///
/// It keeps nothing from tick to tick but its memory. Register it with
/// `rules.state::<Grid>("grid")` to reuse that.
#[derive(Default, Serialize, Deserialize)]
pub struct Grid {
    #[serde(skip)]
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    boxes: Vec<Entry>,
    /// For each bucket of cells, where its part of `listed` ends.
    ends: Vec<u32>,
    listed: Vec<Listing>,
    found: Vec<[u32; 2]>,
}

#[derive(Clone, Copy)]
struct Entry {
    entity: Entity,
    min: Vec2,
    max: Vec2,
    layers: u32,
    mask: u32,
    /// The first and the last cell that it covers.
    cells: [[i32; 2]; 2],
}

/// A box in one of its cells. With its corners here, finding pairs reads memory in order.
#[derive(Clone, Copy, Default)]
struct Listing {
    cell: [i32; 2],
    number: u32,
    min: Vec2,
    max: Vec2,
    /// A bit for each axis, set if this is the first cell that it covers along that.
    begins: u8,
}

impl Entry {
    #[inline]
    fn meets(&self, other: &Self) -> bool {
        (self.mask & other.layers) | (other.mask & self.layers) != 0
            && self.min.cmplt(other.max).all()
            && other.min.cmplt(self.max).all()
    }

    fn area(&self) -> i64 {
        let side = |axis: usize| {
            (i64::from(self.cells[1][axis]) - i64::from(self.cells[0][axis]) + 1).max(0)
        };
        side(0).saturating_mul(side(1))
    }

    #[inline]
    fn each_cell(&self, mut visit: impl FnMut([i32; 2])) {
        let [low, high] = self.cells;
        if self.area() <= MOST_CELLS {
            (low[1]..=high[1]).for_each(|y| (low[0]..=high[0]).for_each(|x| visit([x, y])));
        }
    }
}

impl Grid {
    /// Adds a box for the next [`pairs`](Self::pairs). Two boxes meet if the `mask` of either has
    /// one of the other's `layers`.
    pub fn insert<N>(
        &mut self,
        entity: Entity,
        centre: Vec2,
        size: Vec2,
        layers: Layers<N>,
        mask: Layers<N>,
    ) {
        let (min, max) = (centre - size.abs() / 2.0, centre + size.abs() / 2.0);
        self.scratch.boxes.push(Entry {
            entity,
            min,
            max,
            layers: layers.0,
            mask: mask.0,
            cells: [[0; 2]; 2],
        });
    }

    /// Replaces `pairs` with each two boxes that overlap, once, in the order in which they were
    /// inserted, and empties the grid. `cell` is best about the size of a usual box, or twice that.
    pub fn pairs(&mut self, cell: f32, pairs: &mut Vec<[Entity; 2]>) {
        let scratch = &mut self.scratch;
        scratch.sort_into_cells(cell);
        scratch.find_pairs();
        pairs.clear();
        pairs.extend(
            scratch.found.iter().map(|pair| pair.map(|at| scratch.boxes[at as usize].entity)),
        );
        scratch.boxes.clear();
    }
}

impl Scratch {
    /// A counting sort, into about as many buckets as there are entries.
    fn sort_into_cells(&mut self, cell: f32) {
        let mut count = 0;
        for entry in &mut self.boxes {
            entry.cells = [entry.min, entry.max]
                .map(|corner| (corner / cell).floor().to_array().map(|side| side as i32));
            entry.each_cell(|_| count += 1);
        }
        let buckets = usize::next_power_of_two(count);
        // Cells side by side get buckets side by side, which spares the cache.
        let bucket = |[x, y]: [i32; 2]| {
            (x as usize).wrapping_add((y as usize).wrapping_mul(0x9e37_79b1)) & (buckets - 1)
        };
        self.ends.clear();
        self.ends.resize(buckets, 0);
        self.boxes.iter().for_each(|entry| entry.each_cell(|cell| self.ends[bucket(cell)] += 1));
        self.ends.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        self.listed.resize(count, Default::default());
        for (number, entry) in (0..).zip(&self.boxes) {
            entry.each_cell(|cell| {
                let end = &mut self.ends[bucket(cell)];
                let [x, y] = [0, 1].map(|axis| u8::from(cell[axis] == entry.cells[0][axis]));
                let (min, max, begins) = (entry.min, entry.max, x | y << 1);
                self.listed[*end as usize] = Listing { cell, number, min, max, begins };
                *end += 1;
            });
        }
    }

    fn find_pairs(&mut self) {
        self.found.clear();
        let mut start = 0;
        for &end in &self.ends {
            let bucket = &self.listed[std::mem::replace(&mut start, end as usize)..end as usize];
            for (at, a) in bucket.iter().enumerate() {
                for b in &bucket[at + 1..] {
                    // Of the cells that both cover, the first reports them.
                    let reports = (a.cell == b.cell) & (a.begins | b.begins == 3);
                    if reports & a.min.cmplt(b.max).all() & b.min.cmplt(a.max).all() {
                        self.found.push([a.number, b.number]);
                    }
                }
            }
        }
        self.found.retain(|pair| self.boxes[pair[0] as usize].meets(&self.boxes[pair[1] as usize]));
        for (first, large) in (0..).zip(&self.boxes).filter(|(_, entry)| entry.area() > MOST_CELLS)
        {
            let is_new =
                |&(second, other): &(u32, &Entry)| second > first || other.area() <= MOST_CELLS;
            let met = (0..).zip(&self.boxes).filter(is_new).filter(|(_, other)| large.meets(other));
            self.found.extend(met.map(|(second, _)| [first.min(second), first.max(second)]));
        }
        self.found.sort_unstable();
    }
}

impl State for Grid {
    fn copy_from(&mut self, _: &Self) {
        self.scratch.boxes.clear();
    }

    fn hash(&self, _: &mut StateHasher) {}
}
