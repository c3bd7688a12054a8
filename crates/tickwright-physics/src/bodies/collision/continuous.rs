//! Continuous collision: a fast body stops where it first meets something.
//!
//! It keeps its velocity, and the next tick's contact deals with that.

use super::scene::Scene;
use super::shapes::{Role, Shapes};
use super::sweep::{Movement, Moving, Outline, Sweeper};
use crate::Terrain;
use crate::aabb::Aabb;
use crate::bodies::solver::{Mover, Movers};
use crate::bodies::touch::ShapeKey;
use crate::bodies::tuning::Tuning;
use crate::lanes::Lanes;
use std::ops::Range;
use tickwright_sim::{Vec2, math};

/// A body that moves too far in this tick for its contacts alone to stop it.
pub struct FastBody {
    pub mover: Mover,
    /// Indices of the scene's shapes.
    pub shapes: Range<u32>,
    pub inner_radius: f32,
    pub is_bullet: bool,
}

#[derive(Default)]
pub struct Continuous {
    pub fast_bodies: Vec<FastBody>,

    // Kept for their memory.
    sweeper: Sweeper,
    found: Vec<u32>,
    edges: Shapes,
    swept_boxes: Vec<Aabb>,
}

/// The first thing that a bullet meets among those that move.
struct BulletHit {
    time: f32,
    obstacle: ShapeKey,
    /// How far the obstacle pushes it in the rest of the tick.
    carried: Vec2,
}

impl Continuous {
    /// Shortens the movements of the fast bodies.
    pub fn stop_fast_bodies<L: Lanes>(
        &mut self,
        scene: &mut Scene,
        terrain: &Terrain,
        tuning: &Tuning,
    ) {
        let fast_bodies = std::mem::take(&mut self.fast_bodies);
        for body in fast_bodies.iter().filter(|body| !body.is_bullet) {
            self.stop_at_rest::<L>(body, scene, terrain, tuning);
        }

        // Bullets come last, when it is known where all else goes.
        if fast_bodies.iter().any(|body| body.is_bullet) {
            self.sweep_moving_obstacles::<L>(scene);
        }
        for bullet in fast_bodies.iter().filter(|body| body.is_bullet) {
            self.stop_at_moving::<L>(bullet, scene, tuning);
            self.stop_at_rest::<L>(bullet, scene, terrain, tuning);
        }
        self.fast_bodies = fast_bodies;
    }

    /// Has the scene's tree find them wherever they are during the tick.
    fn sweep_moving_obstacles<L: Lanes>(&mut self, scene: &mut Scene) {
        self.swept_boxes.clone_from(&scene.shapes.boxes);
        for (index, shape) in (0..).zip(&scene.shapes.list) {
            if is_moving_obstacle(shape.role) {
                self.swept_boxes[index as usize] = swept_box(&scene.shapes, &scene.movers, index);
            }
        }
        scene.candidates.tree.update::<L>(&scene.shapes.keys, &self.swept_boxes);
    }

    /// Stops a body at the ground and at fixed bodies, and a bullet also at those that sleep.
    fn stop_at_rest<L: Lanes>(
        &mut self,
        body: &FastBody,
        scene: &mut Scene,
        terrain: &Terrain,
        tuning: &Tuning,
    ) {
        let mut time = 1.0;
        for index in body.shapes.clone() {
            let area = swept_box(&scene.shapes, &scene.movers, index);
            self.list_edges(area, terrain, tuning);
            self.list_resting::<L>(area, scene, index);

            let edges =
                (0..self.edges.list.len() as u32).map(|edge| Outline::of(&self.edges, edge));
            let resting = self.found.iter().map(|&shape| Outline::of(&scene.resting.shapes, shape));
            let shape = moving(&scene.shapes, &scene.movers, index);
            for outline in edges.chain(resting) {
                let obstacle = Moving { outline, movement: Movement::default() };
                if let Some(impact) =
                    self.sweeper.impact(obstacle, shape, body.inner_radius, tuning)
                {
                    time = math::min(time, impact.time);
                }
            }
        }
        scene.movers.cut_short(body.mover, time, Vec2::ZERO);
    }

    fn list_edges(&mut self, area: Aabb, terrain: &Terrain, tuning: &Tuning) {
        self.found.clear();
        terrain.visit_edge_indices(area.min(), area.max(), |edge| {
            let [a, b] = terrain.edge(edge).ends;
            if Aabb::of_segment(a, b).overlaps(area) {
                self.found.push(edge);
            }
        });
        self.found.sort_unstable();
        self.found.dedup();

        self.edges.clear();
        for &edge in &self.found {
            self.edges.add_edge(terrain, edge, tuning);
        }
    }

    /// Lists the shapes at rest in `area` that stop the scene's shape with this index.
    fn list_resting<L: Lanes>(&mut self, area: Aabb, scene: &mut Scene, index: u32) {
        let is_bullet = scene.shapes.list[index as usize].role == Role::Bullet;
        let body = scene.shapes.keys[index as usize].body();
        self.found.clear();
        scene.resting.find::<L>(area, &mut self.found);
        self.found.retain(|&other| {
            let thing = scene.resting.shapes.keys[other as usize].thing();
            (is_bullet || !scene.resting.is_asleep(other))
                && !scene.candidates.passes_through(body, thing)
        });
    }

    /// Stops a bullet at links, and at bodies that are awake and no bullets.
    fn stop_at_moving<L: Lanes>(&mut self, bullet: &FastBody, scene: &mut Scene, tuning: &Tuning) {
        let mut first: Option<BulletHit> = None;
        for index in bullet.shapes.clone() {
            self.found.clear();
            let area = swept_box(&scene.shapes, &scene.movers, index);
            scene.candidates.tree.find::<L>(area, &mut self.found);

            let shape = moving(&scene.shapes, &scene.movers, index);
            for &other in self.found.iter().filter(|&&other| stops_bullet(scene, other, index)) {
                let obstacle = moving(&scene.shapes, &scene.movers, other);
                let impact = self.sweeper.impact(obstacle, shape, bullet.inner_radius, tuning);
                let Some(impact) = impact else { continue };

                let key = scene.shapes.keys[other as usize];
                let is_first = |hit: &BulletHit| (impact.time, key) < (hit.time, hit.obstacle);
                if first.as_ref().is_none_or(is_first) {
                    let approach = math::max(0.0, impact.normal.dot(obstacle.movement.shift));
                    let carried = impact.normal * approach * (1.0 - impact.time);
                    first = Some(BulletHit { time: impact.time, obstacle: key, carried });
                }
            }
        }
        if let Some(hit) = first {
            scene.movers.cut_short(bullet.mover, hit.time, hit.carried);
        }
    }
}

fn is_moving_obstacle(role: Role) -> bool {
    matches!(role, Role::Awake | Role::Link)
}

fn stops_bullet(scene: &Scene, obstacle: u32, bullet: u32) -> bool {
    let other = scene.shapes.keys[obstacle as usize].thing();
    let bullet = scene.shapes.keys[bullet as usize].body();
    is_moving_obstacle(scene.shapes.list[obstacle as usize].role)
        && !scene.candidates.passes_through(bullet, other)
}

fn moving<'a>(shapes: &'a Shapes, movers: &Movers, index: u32) -> Moving<'a> {
    let movement = movers.movement(shapes.list[index as usize].mover);
    Moving { outline: Outline::of(shapes, index), movement }
}

/// A box that a shape does not leave in this tick.
fn swept_box(shapes: &Shapes, movers: &Movers, index: u32) -> Aabb {
    let shape = moving(shapes, movers, index);
    shapes.boxes[index as usize].swept(shape.movement.shift).padded(shape.swing())
}
