//! Finding all pairs among boxes at one density: against a tree, and as their number grows.

use crate::{Failure, race::Comparison};
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::partitioning::{Bvh, BvhWorkspace};
use std::hint::black_box;
use tickwright_sim::{Entity, Grid, LayerNames, Layers, Rng, Vec2};

const BASE: u32 = 1000;
/// The area that each collider has to itself.
const ROOM: f32 = 4000.0;

struct One;

impl LayerNames for One {
    const NAMES: &[&str] = &["all"];
}

/// Finds all pairs among `count` boxes. Each call does so for `scenes` different sets.
fn contender(count: u32, scenes: u32) -> impl FnMut() {
    let mut rng = Rng::new(1);
    let side = (count as f32 * ROOM).sqrt();
    let mut point =
        |range: std::ops::Range<f32>| Vec2::new(rng.range(range.clone()), rng.range(range));
    let boxes: Vec<_> = (0..count * scenes).map(|_| (point(0.0..side), point(8.0..40.0))).collect();
    let mut grid = Grid::default();
    let mut pairs = Vec::new();
    let all = Layers::<One>::named("all");
    move || {
        for scene in boxes.chunks(count as usize) {
            for (index, &(centre, size)) in (0..).zip(scene) {
                grid.insert(Entity::from((index, 1)), centre, size, all, all);
            }
            grid.pairs(64.0, &mut pairs);
            black_box(&pairs);
        }
    }
}

/// Boxes that move at up to two units a tick, and turn back at the edges.
#[derive(Clone)]
struct Swarm {
    side: f32,
    /// Centre, size and velocity.
    boxes: Vec<[Vec2; 3]>,
}

impl Swarm {
    fn advance(&mut self) -> impl Iterator<Item = (u32, Vec2, Vec2)> {
        let side = self.side;
        (0..).zip(&mut self.boxes).map(move |(index, [centre, size, velocity])| {
            *centre += *velocity;
            *velocity *= centre.map(|it| if (0.0..side).contains(&it) { 1.0 } else { -1.0 });
            (index, *centre, *size)
        })
    }
}

/// The tree is updated as Rapier's broad phase does it, which is faster than building it anew.
fn against_parry(count: u32) -> Result<Comparison, Failure> {
    let mut rng = Rng::new(1);
    let side = (count as f32 * ROOM).sqrt();
    let mut point =
        |range: std::ops::Range<f32>| Vec2::new(rng.range(range.clone()), rng.range(range));
    let swarm = Swarm {
        side,
        boxes: (0..count).map(|_| [0.0..side, 8.0..40.0, -2.0..2.0].map(&mut point)).collect(),
    };
    let [mut ours, mut theirs] = [swarm.clone(), swarm];
    let mut found = [0; 2];
    let mut grid = Grid::default();
    let mut pairs = Vec::new();
    let all = Layers::<One>::named("all");
    let mut tree = Bvh::new();
    let mut workspace = BvhWorkspace::default();
    let mut their_pairs = Vec::new();
    let [our_count, their_count] = &mut found;
    let our_turn = || {
        ours.advance().for_each(|(index, centre, size)| {
            grid.insert(Entity::from((index, 1)), centre, size, all, all)
        });
        pairs.clear();
        grid.pairs(64.0, &mut pairs);
        *our_count += pairs.len();
    };
    let result = Comparison::measure(format!("grid_{count}"), "parry", 10, our_turn, || {
        for (index, centre, size) in theirs.advance() {
            tree.insert_or_update_partially(
                Aabb::from_half_extents(centre, size / 2.0),
                index,
                0.0,
            );
        }
        tree.optimize_incremental(&mut workspace);
        tree.refit(&mut workspace);
        their_pairs.clear();
        tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| {
            their_pairs.push([a, b])
        });
        *their_count += their_pairs.len();
    });
    // Boxes that only touch are a pair for the tree alone.
    let agrees = found[0] > 0 && found[0].abs_diff(found[1]) < found[0] / 10_000;
    Ok(agrees.then_some(result).ok_or(format!("the two found other pairs: {found:?}"))?)
}

pub fn run() -> Result<Vec<Comparison>, Failure> {
    // Were the time exactly linear, each of these ratios would be 1.
    let growth = [10_000, 100_000].map(|count| {
        let name = format!("growth_{count}");
        let split = contender(BASE, count / BASE);
        Comparison::measure(name, "as many in thousands", 3, contender(count, 1), split)
    });
    Ok([against_parry(10_000)?].into_iter().chain(growth).collect())
}
