//! A check that two builds compute alike.

use std::sync::LazyLock;
use tickwright_physics::towers::{TowerScene, Towers};
use tickwright_physics::{Bodies, Body, Collider, Form};
use tickwright_sim::{Rng, State, StateHasher, Vec2, math};

/// The hash of a short run of maths, physics and Lua. Peers compare it when joining, so that a build
/// that computes differently is refused instead of desyncing later.
pub fn probe() -> u64 {
    static HASH: LazyLock<u64> = LazyLock::new(run);
    *HASH
}

fn run() -> u64 {
    let mut hasher = StateHasher::default();
    let mut rng = Rng::new(1);
    let TowerScene { mut truss, nodes, terrain, environment } = Towers::new(1).build();
    let mut bodies = Bodies::default();
    for number in 0..4_u8 {
        let at = Vec2::new(-5.0 + 0.3 * f32::from(number), -0.5 - f32::from(number));
        let block = Collider::new(Form::Box(Vec2::ZERO, Vec2::ONE), 10.0);
        bodies.add(Body::new(at, [block])).expect("the numbers are in range");
    }
    for &node in nodes.iter().step_by(3) {
        let a = rng.range(0.1..9.0);
        let b = rng.normal();
        hasher.value(&[
            math::tan(a),
            math::atan2(b, a),
            math::exp(b),
            math::pow(a, b),
            a * b + a,
            a % b,
        ]);
        truss.push(node, Vec2::from_angle(a) * 500.0);
        bodies.step(&terrain, &environment);
        truss.step(&terrain, &environment);
    }
    truss.hash(&mut hasher);
    bodies.hash(&mut hasher);
    tickwright_mods::probe(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_probe_is_the_same_on_every_platform() {
        assert_eq!(super::probe(), 11_104_774_880_980_620_595);
    }
}
