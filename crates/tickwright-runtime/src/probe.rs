//! A check that two builds compute alike.

use std::sync::LazyLock;
use tickwright_physics::towers::{TowerScene, Towers};
use tickwright_sim::{GameInfo, Rng, State, StateHasher, Vec2, math};

/// The hash of a short run of maths, physics and Lua, and of the game's [`State::probe`]s. Peers
/// compare it when joining, so that a build that computes differently is refused instead of
/// desyncing later.
pub fn probe(game: &GameInfo) -> u64 {
    static COMMON: LazyLock<u64> = LazyLock::new(run_common);

    let mut hasher = StateHasher::default();
    hasher.value(&*COMMON);
    for state_probe in &game.state_probes {
        state_probe(&mut hasher);
    }
    hasher.finish()
}

/// The part that is the same for every game.
fn run_common() -> u64 {
    let mut hasher = StateHasher::default();
    let mut rng = Rng::new(1);
    let TowerScene { mut truss, nodes, terrain, environment } = Towers::new(1).build();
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
        truss.step(&terrain, &environment);
    }
    truss.hash(&mut hasher);
    tickwright_mods::probe(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::probe;
    use tickwright_physics::Bodies;
    use tickwright_sim::{Game, Rules, program};

    #[derive(Default)]
    struct Yard<const HAS_BODIES: bool>;

    impl<const HAS_BODIES: bool> Game for Yard<HAS_BODIES> {
        const NAME: &str = "yard";
        type Input = ();
        type Command = ();

        fn rules(rules: &mut Rules<Self>) {
            if HAS_BODIES {
                rules.state::<Bodies>("bodies");
            }
        }
    }

    #[test]
    fn the_probe_is_the_same_on_every_platform() {
        assert_eq!(probe(program::<Yard<false>>().info()), 7_077_996_096_246_366_295);
        assert_eq!(probe(program::<Yard<true>>().info()), 11_231_475_945_994_260_013);
    }
}
