//! A tree of boxes, with eight to a node.
//!
//! It is no part of the state. What it finds is exactly what overlaps, so its own shape decides
//! only how long that takes, and in which order things are found.

use crate::aabb::Aabb;
use crate::bodies::touch::ShapeKey;
use crate::lanes::{LANES, Lanes, Mask, set_bits};
use std::ops::Range;
use tickwright_sim::Vec2;

/// Stands in [`Tree::leaves`] for an item that has gone.
const NO_ITEM: u32 = u32::MAX;
/// The items are sorted again once so many nodes have been visited for each. That takes a few
/// times as long as the sort, and comes the sooner the worse the tree has become.
const VISITS_PER_SORT: usize = 32;
/// They are also sorted again when more than one in so many are new or gone.
const CHURN_PER_SORT: usize = 8;

/// For each side of an [`Aabb`], that of eight boxes.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Node([[f32; LANES]; 4]);

impl Node {
    /// A bit for each of its boxes that touches `area`.
    #[inline(always)]
    fn overlaps<L: Lanes>(&self, area: Aabb) -> u8 {
        let Aabb([min_x, min_y, minus_max_x, minus_max_y]) = area;
        let Self(sides) = self;
        let along_x = L::load(&sides[0]).is_at_most(-L::splat(minus_max_x))
            & L::load(&sides[2]).is_at_most(-L::splat(min_x));
        let along_y = L::load(&sides[1]).is_at_most(-L::splat(minus_max_y))
            & L::load(&sides[3]).is_at_most(-L::splat(min_y));
        (along_x & along_y).bits()
    }

    /// For each of its boxes, a byte with a bit for each box of `other` that it touches.
    #[inline(always)]
    fn overlaps_each<L: Lanes>(&self, other: &Self) -> u64 {
        let Self([a, b, c, d]) = self;
        let mut bits = 0;
        for lane in 0..LANES {
            let touched = other.overlaps::<L>(Aabb([a[lane], b[lane], c[lane], d[lane]]));
            bits |= u64::from(touched) << (LANES * lane);
        }
        bits
    }
}

/// Finds items by their boxes. An item is an index into the lists that it was last given.
#[derive(Default)]
pub struct Tree {
    keys: Vec<ShapeKey>,
    boxes: Vec<Aabb>,
    /// The items, in which every run of eight is a leaf.
    leaves: Vec<u32>,
    /// The leaves, and then level by level a node for every eight below. The last is the root.
    nodes: Vec<Node>,
    /// The box around each node.
    bounds: Vec<Aabb>,
    /// The index of each level's first node.
    levels: Vec<usize>,
    /// Whether nothing has changed since the items were sorted.
    is_sorted: bool,
    /// Since then, the items that have come or gone, and the nodes that have been visited.
    churn: usize,
    visits: usize,

    // Kept for their memory.
    renumbered: Vec<u32>,
    centres: Vec<(Vec2, u32)>,
}

impl Tree {
    /// Takes on the items with these keys, which ascend, and these boxes.
    pub fn update<L: Lanes>(&mut self, keys: &[ShapeKey], boxes: &[Aabb]) {
        if self.keys != keys {
            self.follow(keys);
        }
        self.boxes.clear();
        self.boxes.extend_from_slice(boxes);

        self.is_sorted = false;
        if self.churn * CHURN_PER_SORT > keys.len() {
            self.sort::<L>();
        } else {
            self.refit::<L>();
        }
    }

    /// Leaves the items that stay where they are, and puts new ones last.
    fn follow(&mut self, keys: &[ShapeKey]) {
        let known_leaves = self.leaves.len();
        self.renumbered.clear();
        self.renumbered.resize(self.keys.len(), NO_ITEM);
        let mut old = 0;
        for (item, key) in (0..).zip(keys) {
            while self.keys.get(old).is_some_and(|known| known < key) {
                old += 1;
            }
            if self.keys.get(old) == Some(key) {
                self.renumbered[old] = item;
            } else {
                self.leaves.push(item);
            }
        }

        let new_count = self.leaves.len() - known_leaves;
        let gone_count = self.keys.len() + new_count - keys.len();
        self.churn += new_count + gone_count;
        for item in &mut self.leaves[..known_leaves] {
            *item = self.renumbered.get(*item as usize).copied().unwrap_or(NO_ITEM);
        }
        self.keys.clear();
        self.keys.extend_from_slice(keys);
    }

    /// Puts items that are near each other into the same nodes.
    fn sort<L: Lanes>(&mut self) {
        self.centres.clear();
        let centres = self.boxes.iter().map(|bounds| bounds.min() + bounds.max());
        self.centres.extend(centres.zip(0..));
        split_at_medians(&mut self.centres);
        self.leaves.clear();
        self.leaves.extend(self.centres.iter().map(|&(_, item)| item));

        self.is_sorted = true;
        self.churn = 0;
        self.visits = 0;
        self.refit::<L>();
    }

    fn is_worth_sorting(&self) -> bool {
        !self.is_sorted && self.visits > VISITS_PER_SORT * self.boxes.len()
    }

    /// Makes the nodes for the leaves as they are.
    fn refit<L: Lanes>(&mut self) {
        self.nodes.clear();
        self.bounds.clear();
        self.levels.clear();
        self.levels.push(0);
        L::vectorize(
            #[inline(always)]
            || {
                for first in (0..self.leaves.len()).step_by(LANES) {
                    let items = self.leaves[first..].iter();
                    let mut boxes = [Aabb::EMPTY; LANES];
                    for (bounds, &item) in boxes.iter_mut().zip(items) {
                        *bounds = *self.boxes.get(item as usize).unwrap_or(&Aabb::EMPTY);
                    }
                    self.push_node::<L>(&boxes);
                }

                let mut below = 0..self.nodes.len();
                while below.len() > 1 {
                    self.push_level::<L>(below.clone());
                    below = below.end..self.nodes.len();
                }
            },
        );
    }

    #[inline(always)]
    fn push_level<L: Lanes>(&mut self, below: Range<usize>) {
        self.levels.push(below.end);
        for first in below.clone().step_by(LANES) {
            let children = &self.bounds[first..below.end.min(first + LANES)];
            let mut boxes = [Aabb::EMPTY; LANES];
            boxes[..children.len()].copy_from_slice(children);
            self.push_node::<L>(&boxes);
        }
    }

    #[inline(always)]
    fn push_node<L: Lanes>(&mut self, boxes: &[Aabb; LANES]) {
        let [a, b, c, d] = L::from_quads(|lane| &boxes[lane].0);
        self.nodes.push(Node([a.store(), b.store(), c.store(), d.store()]));
        self.bounds.push(boxes.iter().copied().fold(Aabb::EMPTY, Aabb::union));
    }

    /// Adds to `found` each item whose box touches `area`.
    pub fn find<L: Lanes>(&mut self, area: Aabb, found: &mut Vec<u32>) {
        if self.is_worth_sorting() {
            self.sort::<L>();
        }
        L::vectorize(
            #[inline(always)]
            || {
                let mut walk = Walk::new(self);
                while let Some(leaf) = walk.next_leaf::<L>(area, 0) {
                    for lane in set_bits(self.nodes[leaf].overlaps::<L>(area)) {
                        found.push(self.leaves[leaf * LANES + lane]);
                    }
                }
                self.visits += walk.visits;
            },
        );
    }

    /// Lists each two items whose boxes touch, with the greater first.
    pub fn find_pairs<L: Lanes>(&mut self, pairs: &mut Vec<[u32; 2]>) {
        pairs.clear();
        let mut leaf = 0;
        while leaf * LANES < self.leaves.len() {
            if self.is_worth_sorting() {
                self.sort::<L>();
                pairs.clear();
                leaf = 0;
            }
            self.visits += L::vectorize(
                #[inline(always)]
                || self.add_pairs_of::<L>(leaf, pairs),
            );
            leaf += 1;
        }
    }

    /// Adds the pairs within a leaf, and between it and later ones. Returns the nodes visited.
    #[inline(always)]
    fn add_pairs_of<L: Lanes>(&self, leaf: usize, pairs: &mut Vec<[u32; 2]>) -> usize {
        /// Of [`Node::overlaps_each`] with itself, the bits for a box and a later one.
        const EACH_PAIR_ONCE: u64 = 0x0080_c0e0_f0f8_fcfe;

        let mut walk = Walk::new(self);
        while let Some(other) = walk.next_leaf::<L>(self.bounds[leaf], leaf) {
            let mut bits = self.nodes[leaf].overlaps_each::<L>(&self.nodes[other]);
            if other == leaf {
                bits &= EACH_PAIR_ONCE;
            }
            for bit in set_bits(bits) {
                let a = self.leaves[leaf * LANES + bit / LANES];
                let b = self.leaves[other * LANES + bit % LANES];
                pairs.push([a.max(b), a.min(b)]);
            }
        }
        walk.visits
    }
}

/// Orders items so that each run of a power of two, from eight up, lies close together.
fn split_at_medians(items: &mut [(Vec2, u32)]) {
    if items.len() <= LANES {
        return;
    }
    let boxes = items.iter().map(|&(centre, _)| Aabb::of_point(centre));
    let bounds = boxes.fold(Aabb::EMPTY, Aabb::union);
    let size = bounds.max() - bounds.min();

    let middle = items.len().next_power_of_two() / 2;
    if size.x > size.y {
        items.select_nth_unstable_by(middle, |(a, _), (b, _)| a.x.total_cmp(&b.x));
    } else {
        items.select_nth_unstable_by(middle, |(a, _), (b, _)| a.y.total_cmp(&b.y));
    }
    let (first, second) = items.split_at_mut(middle);
    split_at_medians(first);
    split_at_medians(second);
}

/// A depth-first walk to the leaves that touch some area.
struct Walk<'a> {
    tree: &'a Tree,
    /// The level that it is among, where the leaves' is 0.
    level: usize,
    /// The place of their parent in the level above.
    parent: usize,
    /// A byte for each level from here up, with a bit for each node that is still to be visited.
    waiting: u128,
    visits: usize,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    fn new(tree: &'a Tree) -> Self {
        let level = tree.levels.len().saturating_sub(1);
        Self { tree, level, parent: 0, waiting: (!tree.nodes.is_empty()).into(), visits: 0 }
    }

    /// It leaves out those before `first_leaf`.
    #[inline(always)]
    fn next_leaf<L: Lanes>(&mut self, area: Aabb, first_leaf: usize) -> Option<usize> {
        while self.waiting != 0 {
            if self.waiting as u8 == 0 {
                self.waiting >>= LANES;
                self.level += 1;
                self.parent /= LANES;
                continue;
            }
            let place = self.parent * LANES + (self.waiting as u8).trailing_zeros() as usize;
            self.waiting &= self.waiting - 1;
            self.visits += 1;
            if self.level == 0 {
                return Some(place);
            }

            let node = &self.tree.nodes[self.tree.levels[self.level] + place];
            self.level -= 1;
            self.parent = place;
            let first_child = first_leaf >> (LANES.ilog2() as usize * self.level);
            let wanted = u8::MAX << first_child.saturating_sub(place * LANES);
            self.waiting = self.waiting << LANES | u128::from(node.overlaps::<L>(area) & wanted);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bodies::BodyId;
    use crate::lanes::Portable;
    use tickwright_sim::Rng;

    /// Mostly small, and now and then huge or very far away.
    fn random_box(rng: &mut Rng) -> Aabb {
        let distance = if rng.chance(0.01) { 1e9 } else { 15.0 };
        let size = if rng.chance(0.02) { 20.0 } else { 1.0 };
        let centre = Vec2::new(rng.range(-distance..distance), rng.range(-15.0..15.0));
        Aabb::of_point(centre).padded(rng.range(0.0..size))
    }

    #[test]
    fn it_finds_just_what_overlaps_while_items_come_move_and_go() {
        let mut rng = Rng::new(1);
        let mut tree = Tree::default();
        let mut items: Vec<Option<Aabb>> = vec![None; 700];
        for round in 0..60 {
            let chance_of_change = if round % 20 == 0 { 1.0 } else { 0.03 };
            let share_present = [0.9, 0.01, 0.3][round / 20];
            for item in items.iter_mut() {
                if rng.chance(chance_of_change) {
                    *item = rng.chance(share_present).then(|| random_box(&mut rng));
                }
            }
            let present = (0..).zip(&items).filter_map(|(id, item)| Some((id, (*item)?)));
            let (keys, boxes): (Vec<_>, Vec<_>) =
                present.map(|(id, bounds)| (ShapeKey::of_part(BodyId(id), 0), bounds)).unzip();
            tree.update::<Portable>(&keys, &boxes);

            let touching = |area: Aabb, end: u32| {
                let boxes = &boxes;
                (0..end).filter(move |&item| boxes[item as usize].overlaps(area))
            };
            let mut pairs = Vec::new();
            tree.find_pairs::<Portable>(&mut pairs);
            pairs.sort_unstable();
            let expected =
                (0..).zip(&boxes).flat_map(|(a, &area)| touching(area, a).map(move |b| [a, b]));
            assert!(expected.eq(pairs), "round {round}");

            let area = random_box(&mut rng).padded(3.0);
            let mut found = Vec::new();
            tree.find::<Portable>(area, &mut found);
            found.sort_unstable();
            assert!(touching(area, boxes.len() as u32).eq(found), "round {round}");
        }
    }
}
