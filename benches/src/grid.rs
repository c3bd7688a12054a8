//! Finding all pairs among boxes at one density: against a tree, and as their number grows.

use crate::Failure;
use crate::comparison::Comparison;
use crate::format::Format;
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::partitioning::{Bvh, BvhWorkspace};
use std::hint::black_box;
use std::ops::Range;
use tickwright_sim::{Entity, Grid, LayerNames, Layers, Rng, Vec2};

/// How many boxes are in each of the small scenes that a large one is compared with.
const SMALL_SCENE: u32 = 1000;
/// The area that each box has to itself.
const AREA_PER_BOX: f32 = 4000.0;
const BOX_SIDES: Range<f32> = 8.0..40.0;
/// Along each axis, in units a tick.
const SPEEDS: Range<f32> = -2.0..2.0;
const CELL_SIZE: f32 = 64.0;

struct OneLayer;

impl LayerNames for OneLayer {
    const NAMES: &[&str] = &["all"];
}

pub fn run(format: Format) -> Result<(), Failure> {
    let growths = [growth(10_000), growth(100_000)];
    against_parry(10_000)?.print(format);
    for comparison in growths {
        comparison.print(format);
    }
    Ok(())
}

/// The side of the square that holds `count` boxes.
fn field_side(count: u32) -> f32 {
    (count as f32 * AREA_PER_BOX).sqrt()
}

/// A vector with both its coordinates in `range`.
fn random_vector(rng: &mut Rng, range: Range<f32>) -> Vec2 {
    let x = rng.range(range.clone());
    let y = rng.range(range);
    Vec2::new(x, y)
}

struct StillBox {
    centre: Vec2,
    size: Vec2,
}

/// Returns work that finds all pairs in each of `scenes` different scenes of `count` boxes.
fn pair_search(count: u32, scenes: u32) -> impl FnMut() {
    let mut rng = Rng::new(1);
    let side = field_side(count);
    let random_box = |_| StillBox {
        centre: random_vector(&mut rng, 0.0..side),
        size: random_vector(&mut rng, BOX_SIDES),
    };
    let boxes: Vec<StillBox> = (0..count * scenes).map(random_box).collect();

    let mut grid = Grid::default();
    let mut pairs = Vec::new();
    let all = Layers::<OneLayer>::named("all");
    move || {
        for scene in boxes.chunks(count as usize) {
            for (index, still) in (0_u32..).zip(scene) {
                grid.insert(Entity::from((index, 1)), still.centre, still.size, all, all);
            }
            grid.pairs(CELL_SIZE, &mut pairs);
            black_box(&pairs);
        }
    }
}

/// One scene of `count` boxes against as many boxes in small scenes. Were the time exactly linear,
/// the ratio would be 1.
fn growth(count: u32) -> Comparison {
    let small_scenes = pair_search(SMALL_SCENE, count / SMALL_SCENE);
    let one_scene = pair_search(count, 1);
    let name = format!("growth_{count}");
    Comparison::measure(name, "as many in thousands", 3, one_scene, small_scenes)
}

#[derive(Clone)]
struct MovingBox {
    centre: Vec2,
    size: Vec2,
    velocity: Vec2,
}

impl MovingBox {
    /// Moves for a tick, and turns back at the edges of a field with this side.
    #[inline]
    fn advance(&mut self, side: f32) {
        let direction =
            |coordinate: f32| if (0.0..side).contains(&coordinate) { 1.0 } else { -1.0 };
        self.centre += self.velocity;
        self.velocity *= self.centre.map(direction);
    }
}

/// The tree is updated as Rapier's broad phase does it, which is faster than building it anew.
fn against_parry(count: u32) -> Result<Comparison, Failure> {
    let mut rng = Rng::new(1);
    let side = field_side(count);
    let random_box = |_| MovingBox {
        centre: random_vector(&mut rng, 0.0..side),
        size: random_vector(&mut rng, BOX_SIDES),
        velocity: random_vector(&mut rng, SPEEDS),
    };
    let mut their_boxes: Vec<MovingBox> = (0..count).map(random_box).collect();
    let mut our_boxes = their_boxes.clone();

    let mut grid = Grid::default();
    let mut our_pairs = Vec::new();
    let mut our_total: usize = 0;
    let all = Layers::<OneLayer>::named("all");
    let ours = || {
        for (index, moving) in (0_u32..).zip(&mut our_boxes) {
            moving.advance(side);
            grid.insert(Entity::from((index, 1)), moving.centre, moving.size, all, all);
        }
        our_pairs.clear();
        grid.pairs(CELL_SIZE, &mut our_pairs);
        our_total += our_pairs.len();
    };

    let mut tree = Bvh::new();
    let mut workspace = BvhWorkspace::default();
    let mut their_pairs = Vec::new();
    let mut their_total: usize = 0;
    let theirs = || {
        for (index, moving) in (0_u32..).zip(&mut their_boxes) {
            moving.advance(side);
            let bounds = Aabb::from_half_extents(moving.centre, moving.size / 2.0);
            tree.insert_or_update_partially(bounds, index, 0.0);
        }
        tree.optimize_incremental(&mut workspace);
        tree.refit(&mut workspace);
        their_pairs.clear();
        tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| {
            their_pairs.push([a, b])
        });
        their_total += their_pairs.len();
    };

    let comparison = Comparison::measure(format!("grid_{count}"), "parry", 10, ours, theirs);

    // Boxes that only touch are a pair for the tree alone, so the totals may differ a little.
    let agrees = our_total > 0 && our_total.abs_diff(their_total) < our_total / 10_000;
    if !agrees {
        return Err(format!("the two found other pairs: [{our_total}, {their_total}]").into());
    }
    Ok(comparison)
}
