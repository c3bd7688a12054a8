//! The physics crate's tests.

mod bodies;
mod statics;
mod terrain;
mod truss;

use tickwright_physics::{Environment, NodeId, Terrain, Truss};
use tickwright_sim::{State, StateHasher, Vec2};

fn node(truss: &mut Truss, x: f32, y: f32, pinned: bool) -> NodeId {
    truss.add_node(Vec2::new(x, y), pinned, None).unwrap()
}

/// Metres, with y up.
fn earth(drag: f32) -> Environment {
    let mut environment = Environment::new(Vec2::new(0.0, -10.0), 0.1);
    environment.drag = drag;
    environment
}

fn ground(points: &[[f32; 2]]) -> Terrain {
    let outline: Vec<Vec2> = points.iter().copied().map(Vec2::from).collect();
    Terrain::new([&outline[..]]).unwrap()
}

fn run(truss: &mut Truss, terrain: &Terrain, environment: &Environment, ticks: u32) {
    for _ in 0..ticks {
        truss.step(terrain, environment);
    }
}

fn hash(state: &impl State) -> u64 {
    let mut hasher = StateHasher::default();
    state.hash(&mut hasher);
    hasher.finish()
}
