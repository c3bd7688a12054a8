//! Finding what a homing shot steers to, without looking at every target for every shot.

use super::{FIELD, Place};
use crate::data::components::{Collider, Health};
use crate::data::layers::Layers;
use std::ops::Range;
use tickwright::{Scratch, Vec2, World};

/// For each mask that has been asked about, a k-d tree of the places of what it can hit.
#[derive(Default)]
pub struct TargetIndex {
    /// A tree is a slice of these. Its root is in the middle, with a tree on either side.
    nodes: Scratch<Node>,
    trees: Scratch<Tree>,
}

struct Tree {
    mask: Layers,
    nodes: Range<usize>,
}

#[derive(Clone, Copy)]
struct Node {
    at: Vec2,
    /// Its position in the world's query. Of two that are equally near, the earlier is chosen.
    order: u32,
    /// The corners of the box around the tree that it is the root of.
    min: Vec2,
    max: Vec2,
}

#[derive(Clone, Copy)]
struct Candidate {
    node: Node,
    distance_squared: f32,
}

impl Candidate {
    fn beats(&self, other: &Self) -> bool {
        let by_distance = self.distance_squared.total_cmp(&other.distance_squared);
        by_distance.then(self.node.order.cmp(&other.node.order)).is_lt()
    }
}

impl TargetIndex {
    /// The place of the nearest entity on the field that has health and one of these layers.
    /// Nothing may have moved since the first call.
    pub fn nearest(&mut self, world: &World, mask: Layers, to: Vec2) -> Option<Vec2> {
        let nodes = match self.trees.iter().find(|tree| tree.mask == mask) {
            Some(tree) => tree.nodes.clone(),
            None => self.add_tree(world, mask),
        };
        nearest_in(&self.nodes[nodes], to)
    }

    fn add_tree(&mut self, world: &World, mask: Layers) -> Range<usize> {
        let mut targets = world.query::<(&Health, &Collider, &Place)>();
        let places = targets
            .iter()
            .filter(|(_, collider, place)| mask.meets(collider.layer) && place.at.x < FIELD.x)
            .map(|(_, _, place)| place.at);

        let start = self.nodes.len();
        self.nodes.extend_from_slice(&build_tree(places));
        let nodes = start..self.nodes.len();
        self.trees.push(Tree { mask, nodes: nodes.clone() });
        nodes
    }
}

fn build_tree(places: impl Iterator<Item = Vec2>) -> Scratch<Node> {
    let mut nodes: Scratch<Node> =
        (0..).zip(places).map(|(order, at)| Node { at, order, min: at, max: at }).collect();

    // Of several in one place, only the first can be chosen.
    let place_bits = |node: &Node| node.at.to_array().map(f32::to_bits);
    nodes.sort_unstable_by_key(|node| (place_bits(node), node.order));
    nodes.dedup_by_key(|node| place_bits(node));

    arrange(&mut nodes);
    nodes
}

/// Puts the median along the longer axis in the middle, and does the same on either side of it.
fn arrange(nodes: &mut [Node]) {
    if nodes.len() <= 1 {
        return;
    }
    let min = nodes.iter().map(|node| node.at).fold(Vec2::INFINITY, Vec2::min);
    let max = nodes.iter().map(|node| node.at).fold(Vec2::NEG_INFINITY, Vec2::max);
    let axis = (max - min).max_position();

    let (before, root, after) =
        nodes.select_nth_unstable_by(nodes.len() / 2, |a, b| a.at[axis].total_cmp(&b.at[axis]));
    root.min = min;
    root.max = max;
    arrange(before);
    arrange(after);
}

fn nearest_in(tree: &[Node], to: Vec2) -> Option<Vec2> {
    let mut best = None;
    search(tree, to, &mut best);
    best.map(|best| best.node.at)
}

/// Replaces `best` with any node of the tree that beats it.
fn search(tree: &[Node], to: Vec2, best: &mut Option<Candidate>) {
    let middle = tree.len() / 2;
    let Some(&node) = tree.get(middle) else { return };
    if let Some(best) = best
        && least_distance_squared(tree, to) > best.distance_squared
    {
        return;
    }
    #[cfg(test)]
    tests::count_visit();

    let candidate = Candidate { node, distance_squared: node.at.distance_squared(to) };
    if best.is_none_or(|best| candidate.beats(&best)) {
        *best = Some(candidate);
    }

    // The nearer side goes first, which may rule out the other.
    let before = &tree[..middle];
    let after = &tree[middle + 1..];
    if least_distance_squared(after, to) < least_distance_squared(before, to) {
        search(after, to, best);
        search(before, to, best);
    } else {
        search(before, to, best);
        search(after, to, best);
    }
}

/// Nothing in the tree is nearer than this, even after rounding.
fn least_distance_squared(tree: &[Node], to: Vec2) -> f32 {
    let Some(root) = tree.get(tree.len() / 2) else { return f32::INFINITY };
    let nearest_in_box = to.max(root.min).min(root.max);
    nearest_in_box.distance_squared(to)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;
    use tickwright::Rng;

    thread_local!(static VISITS: Cell<u64> = const { Cell::new(0) });

    pub(super) fn count_visit() {
        VISITS.set(VISITS.get() + 1);
    }

    fn anywhere(rng: &mut Rng) -> Vec2 {
        Vec2::new(rng.unit(), rng.unit()) * FIELD
    }

    fn in_a_column(rng: &mut Rng) -> Vec2 {
        Vec2::new(1200.0, anywhere(rng).y)
    }

    fn in_a_heap(_: &mut Rng) -> Vec2 {
        FIELD / 2.0
    }

    /// How many nodes are visited for `count` shots among `count` targets.
    fn visits(count: u32, place_target: fn(&mut Rng) -> Vec2) -> u64 {
        let mut rng = Rng::new(1);
        let tree = build_tree((0..count).map(|_| place_target(&mut rng)));
        VISITS.set(0);
        for _ in 0..count {
            nearest_in(&tree, anywhere(&mut rng));
        }
        VISITS.get()
    }

    #[test]
    fn the_tree_chooses_what_looking_at_every_target_would() {
        // On a coarse grid, many are equally near.
        let grains = [0.01, 40.0, 320.0].into_iter().cycle();
        for (seed, grain) in (0..100).zip(grains) {
            let mut rng = Rng::new(seed);
            let mut random_place = || (anywhere(&mut rng) / grain).round() * grain;
            let targets: Vec<Vec2> = (0..seed).map(|_| random_place()).collect();
            let tree = build_tree(targets.iter().copied());

            for _ in 0..30 {
                let to = random_place();
                let expected = targets
                    .iter()
                    .min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to)));
                assert_eq!(nearest_in(&tree, to), expected.copied(), "seed {seed}");
            }
        }
    }

    #[test]
    fn as_many_shots_as_targets_cost_little_more_than_in_proportion() {
        for place_target in [anywhere, in_a_column, in_a_heap] {
            let few = visits(975, place_target);
            let many = visits(3900, place_target);
            assert!(many < 6 * few, "{few} for a quarter of {many}");
        }
    }
}
