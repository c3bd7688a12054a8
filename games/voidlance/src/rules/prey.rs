//! Finding what a homing shot steers to, without looking at every target for every shot.

use super::{FIELD, Place};
use crate::data::parts::{Collider, Health, Layers};
use std::ops::Range;
use tickwright::{Scratch, Vec2, World};

/// For each mask that has been asked about, a k-d tree of the places of what it can hit.
#[derive(Default)]
pub struct Prey {
    /// A tree is a slice of these. Its root is in the middle, with a tree on either side.
    nodes: Scratch<Node>,
    trees: Scratch<(Layers, Range<usize>)>,
}

#[derive(Clone, Copy)]
struct Node {
    at: Vec2,
    /// Its turn in a query. Of two that are equally near, the earlier is chosen.
    turn: u32,
    /// The corners of the box around the tree that it is the root of.
    min: Vec2,
    max: Vec2,
}

#[derive(Clone, Copy)]
struct Nearest {
    node: Node,
    distance_squared: f32,
}

impl Prey {
    /// The place of the nearest thing on the field that has health and one of these layers.
    /// Nothing may have moved since the first call.
    pub fn nearest(&mut self, world: &World, mask: Layers, to: Vec2) -> Option<Vec2> {
        let tree = match self.trees.iter().find(|(known, _)| *known == mask) {
            Some((_, tree)) => tree.clone(),
            None => self.add_tree(world, mask),
        };
        let mut nearest = None;
        search(&self.nodes[tree], to, &mut nearest);
        nearest.map(|it| it.node.at)
    }

    fn add_tree(&mut self, world: &World, mask: Layers) -> Range<usize> {
        let mut targets = world.query::<(&Health, &Collider, &Place)>();
        let reachable =
            targets.iter().filter(|(_, it, place)| mask.meets(it.layer) && place.at.x < FIELD.x);
        let tree = tree_of(reachable.map(|(.., place)| place.at));
        let range = self.nodes.len()..self.nodes.len() + tree.len();
        self.nodes.extend_from_slice(&tree);
        self.trees.push((mask, range.clone()));
        range
    }
}

fn tree_of(places: impl Iterator<Item = Vec2>) -> Scratch<Node> {
    let mut nodes: Scratch<Node> =
        (0..).zip(places).map(|(turn, at)| Node { at, turn, min: at, max: at }).collect();
    // Of a heap in one place, only the first can be chosen.
    let place = |node: &Node| node.at.to_array().map(f32::to_bits);
    nodes.sort_unstable_by_key(|node| (place(node), node.turn));
    nodes.dedup_by_key(|node| place(node));
    arrange(&mut nodes);
    nodes
}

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

/// Nothing in the tree is nearer than this, even after rounding.
fn least_distance_squared(tree: &[Node], to: Vec2) -> f32 {
    let Some(root) = tree.get(tree.len() / 2) else { return f32::INFINITY };
    to.max(root.min).min(root.max).distance_squared(to)
}

fn search(tree: &[Node], to: Vec2, nearest: &mut Option<Nearest>) {
    let middle = tree.len() / 2;
    let Some(&node) = tree.get(middle) else { return };
    if nearest.is_some_and(|it| least_distance_squared(tree, to) > it.distance_squared) {
        return;
    }
    #[cfg(test)]
    tests::count_work();
    let distance_squared = node.at.distance_squared(to);
    let is_nearer = |old: Nearest| {
        distance_squared
            .total_cmp(&old.distance_squared)
            .then(node.turn.cmp(&old.node.turn))
            .is_lt()
    };
    if nearest.is_none_or(is_nearer) {
        *nearest = Some(Nearest { node, distance_squared });
    }
    let mut sides = [&tree[..middle], &tree[middle + 1..]];
    if least_distance_squared(sides[1], to) < least_distance_squared(sides[0], to) {
        sides.reverse();
    }
    for side in sides {
        search(side, to, nearest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;
    use tickwright::Rng;

    thread_local!(static WORK: Cell<u64> = const { Cell::new(0) });

    pub(super) fn count_work() {
        WORK.set(WORK.get() + 1);
    }

    fn nearest_in(tree: &[Node], to: Vec2) -> Option<Vec2> {
        let mut nearest = None;
        search(tree, to, &mut nearest);
        nearest.map(|it| it.node.at)
    }

    fn anywhere(rng: &mut Rng) -> Vec2 {
        Vec2::new(rng.unit(), rng.unit()) * FIELD
    }

    #[test]
    fn the_tree_chooses_what_looking_at_every_target_would() {
        for seed in 0..100 {
            let mut rng = Rng::new(seed);
            // On a coarse grid, many are equally near.
            let grain = [0.01, 40.0, 320.0][seed as usize % 3];
            let mut place = || (anywhere(&mut rng) / grain).round() * grain;
            let targets: Vec<Vec2> = (0..seed).map(|_| place()).collect();
            let tree = tree_of(targets.iter().copied());
            for to in (0..30).map(|_| place()) {
                let first = targets
                    .iter()
                    .min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to)));
                assert_eq!(nearest_in(&tree, to), first.copied(), "seed {seed}");
            }
        }
    }

    #[test]
    fn as_many_shots_as_targets_cost_little_more_than_in_proportion() {
        let scattered: fn(&mut Rng) -> Vec2 = anywhere;
        let in_a_column = |rng: &mut Rng| Vec2::new(1200.0, anywhere(rng).y);
        let in_a_heap = |_: &mut Rng| FIELD / 2.0;
        for place in [scattered, in_a_column, in_a_heap] {
            let [few, many] = [975, 3900].map(|count| {
                let mut rng = Rng::new(1);
                let tree = tree_of((0..count).map(|_| place(&mut rng)));
                WORK.set(0);
                for _ in 0..count {
                    nearest_in(&tree, anywhere(&mut rng));
                }
                WORK.get()
            });
            assert!(many < 6 * few, "{few} for a quarter of {many}");
        }
    }
}
