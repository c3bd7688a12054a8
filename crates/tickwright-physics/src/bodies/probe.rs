//! A check that rigid bodies move alike in two builds.

use super::{Bodies, Body, Collider, Form};
use crate::towers::{TowerScene, Towers};
use tickwright_sim::{State, StateHasher, Vec2};

const STEPS: u32 = 20;

/// Drops a few blocks on one another, and feeds `hasher` where they end.
pub fn drop_blocks(hasher: &mut StateHasher) {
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
    bodies.hash(hasher);
}
