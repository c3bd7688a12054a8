use tickwright_physics::towers::Towers;
use tickwright_sim::{Rng, State, StateHasher, Vec2, math};

/// The hash of a short run of maths and physics. Peers compare it when joining, so that a build
/// that computes differently is refused instead of desyncing later. Lua has no part in it: it
/// runs on the host alone, which sends its results.
pub fn probe() -> u64 {
    let (mut hasher, mut rng) = (StateHasher::default(), Rng::new(1));
    let (mut truss, nodes, terrain, environment) = Towers::new(1).build();
    for &node in nodes.iter().step_by(3) {
        let (a, b) = (rng.range(0.1..9.0), rng.normal());
        hasher.value(&[
            math::tan(a),
            math::atan2(b, a),
            math::exp(b),
            math::pow(a, b),
            a * b + a,
            a % b,
        ]);
        truss.push(node, Vec2::from_angle(a) * 500.0);
        truss.step(&terrain, &environment);
    }
    truss.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_probe_is_the_same_on_every_platform() {
        assert_eq!(super::probe(), 6_855_897_911_993_073_092);
    }
}
