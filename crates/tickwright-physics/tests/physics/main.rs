//! The physics crate's tests. They are in metres and kilograms, with y up.

mod bodies;
mod contacts;
mod heaps;
mod joints;
mod sleep;
mod statics;
mod terrain;
mod truss;

use tickwright_physics::{Bodies, Body, Collider, Environment, Form, NodeId, Terrain, Truss};
use tickwright_sim::{Rng, State, StateHasher, Vec2};

const GRAVITY: f32 = 10.0;

const fn xy(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

fn free_node(truss: &mut Truss, x: f32, y: f32) -> NodeId {
    truss.add_node(xy(x, y), false, None).unwrap()
}

fn pinned_node(truss: &mut Truss, x: f32, y: f32) -> NodeId {
    truss.add_node(xy(x, y), true, None).unwrap()
}

fn block(position: Vec2, size: Vec2, mass: f32) -> Body {
    Body::new(position, [Collider::new(Form::Box(Vec2::ZERO, size), mass)])
}

fn ball(position: Vec2, radius: f32, mass: f32) -> Body {
    Body::new(position, [Collider::new(Form::Circle(Vec2::ZERO, radius), mass)])
}

fn earth(drag: f32) -> Environment {
    let mut environment = Environment::new(xy(0.0, -GRAVITY), 0.1);
    environment.drag = drag;
    environment
}

fn ground(points: &[[f32; 2]]) -> Terrain {
    let outline: Vec<Vec2> = points.iter().copied().map(Vec2::from).collect();
    Terrain::new([&outline[..]]).unwrap()
}

/// Level ground at a height of 0.
fn floor() -> Terrain {
    ground(&[[-30.0, 0.0], [30.0, 0.0], [30.0, -5.0], [-30.0, -5.0]])
}

fn run(truss: &mut Truss, terrain: &Terrain, environment: &Environment, ticks: u32) {
    for _ in 0..ticks {
        truss.step(terrain, environment);
    }
}

/// Steps bodies over the [`floor`], with enough drag to bring them to rest.
fn settle(bodies: &mut Bodies, ticks: u32) {
    let floor = floor();
    for _ in 0..ticks {
        bodies.step(&floor, &earth(2.0));
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len() as u32) as usize]
}

fn hash(state: &impl State) -> u64 {
    let mut hasher = StateHasher::default();
    state.hash(&mut hasher);
    hasher.finish()
}

#[track_caller]
fn assert_close(actual: f32, expected: f32, tolerance: f32) {
    let is_close = (actual - expected).abs() < tolerance;
    assert!(is_close, "{actual} is not within {tolerance} of {expected}");
}
