//! A check that rigid bodies move alike in two builds.

use super::{Bodies, Body, Collider, Form};
use crate::towers::{TowerScene, Towers};
use std::sync::LazyLock;
use tickwright_sim::{State, StateHasher, Vec2};

const STEPS: u32 = 20;

/// Feeds `hasher` where a few blocks end that are dropped on one another.
pub fn hash_fallen_blocks(hasher: &mut StateHasher) {
    static FALLEN: LazyLock<u64> = LazyLock::new(drop_blocks);
    hasher.value(&*FALLEN);
}

fn drop_blocks() -> u64 {
    let TowerScene { terrain, environment, .. } = Towers::new(1).build();
    let mut bodies = Bodies::default();
    for number in 0..4_u8 {
        let at = Vec2::new(-5.0 + 0.3 * f32::from(number), -0.5 - f32::from(number));
        let block = Collider::new(Form::Box(Vec2::ZERO, Vec2::ONE), 10.0);
        bodies.add(Body::new(at, [block])).expect("the numbers are in range");
    }
    for _ in 0..STEPS {
        bodies.step(&terrain, &environment);
    }

    let mut hasher = StateHasher::default();
    bodies.hash(&mut hasher);
    hasher.finish()
}
