//! How the grid's time grows with the number of colliders, at one density.

use crate::race::Comparison;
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
    let (mut rng, side) = (Rng::new(1), (count as f32 * ROOM).sqrt());
    let mut point =
        |range: std::ops::Range<f32>| Vec2::new(rng.range(range.clone()), rng.range(range));
    let boxes: Vec<_> = (0..count * scenes).map(|_| (point(0.0..side), point(8.0..40.0))).collect();
    let (mut grid, mut pairs, all) = (Grid::default(), Vec::new(), Layers::<One>::named("all"));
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

/// Were the time exactly linear, each ratio would be 1.
pub fn run() -> [Comparison; 2] {
    [10_000, 100_000].map(|count| {
        let (name, split) = (format!("{count} colliders"), contender(BASE, count / BASE));
        Comparison::measure(name, "as many in thousands", 3, contender(count, 1), split)
    })
}
