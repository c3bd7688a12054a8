//! Crowds of entities. What they cost is tested beside the grid and the index of targets.

use crate::*;
use tickwright::Rng;
use voidlance::data::components::Velocity;

/// 300 places in a band of the field that starts at `left`.
fn scatter(rng: &mut Rng, left: f32) -> Vec<Vec2> {
    (0..300).map(|_| Vec2::new(rng.range(left..left + 300.0), rng.range(50.0..670.0))).collect()
}

#[test]
fn each_of_a_crowd_of_homing_shots_turns_to_its_nearest_target() {
    let mut table = calm(1);
    let mut rng = Rng::new(1);
    let targets = scatter(&mut rng, 900.0);
    for &target in &targets {
        put(&mut table, "drone", target);
    }
    let mut shots = Vec::new();
    for from in scatter(&mut rng, 400.0) {
        shots.push((put_moving(&mut table, "missile", from, Vec2::X * 100.0), from));
    }
    table.run(1);

    let max_turn = 260_f32.to_radians() / 60.0;
    for (shot, from) in shots {
        let offsets = targets.iter().map(|&target| target - from);
        let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
        let expected = nearest.to_angle().clamp(-max_turn, max_turn);
        let heading = table.world.get::<Velocity>(shot).unwrap().get().to_angle();
        assert!((heading - expected).abs() < 1e-4, "from {from}");
    }
}

#[test]
fn a_shot_finds_a_heap_of_drones_that_came_all_at_once() {
    let stage = r#"{"order": 0, "waves": [{"spawn": "drone", "count": 1000, "every": 0}]}"#;
    let mut table = modded(1, &[("stages/heap.json", stage)]).unwrap();
    table.run(60);

    let heap = all(&table.world, "drone")[0].at;
    put_moving(&mut table, "missile", heap, Vec2::X);
    table.run(1);
    assert_eq!(stats(&table.world).kills, 3);
    assert_eq!(count(&table.world, "drone"), 997);
}
