//! Crowds. What they cost is counted beside the grid and the search for prey.

use crate::*;
use tickwright::Rng;
use voidlance::data::parts::Velocity;

#[test]
fn each_of_a_crowd_of_homing_shots_turns_to_its_nearest_target() {
    let mut table = calm(1);
    let mut rng = Rng::new(1);
    let mut place = |left: f32| Vec2::new(rng.range(left..left + 300.0), rng.range(50.0..670.0));
    let targets: Vec<Vec2> = (0..300).map(|_| place(900.0)).collect();
    for &target in &targets {
        put(&mut table, "drone", target, None);
    }
    let mut shots = Vec::new();
    for from in (0..300).map(|_| place(400.0)) {
        shots.push((put(&mut table, "missile", from, Some(Vec2::X * 100.0)), from));
    }
    table.run(1);

    for (shot, from) in shots {
        let offsets = targets.iter().map(|&target| target - from);
        let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
        let most = 260_f32.to_radians() / 60.0;
        let heading = table.world.get::<Velocity>(shot).unwrap().get().to_angle();
        assert!((heading - nearest.to_angle().clamp(-most, most)).abs() < 1e-4, "from {from}");
    }
}

#[test]
fn a_shot_finds_a_heap_of_drones_that_came_all_at_once() {
    let stage = r#"{"order": 0, "waves": [{"spawn": "drone", "count": 1000, "every": 0}]}"#;
    let mut table = modded(1, &[("stages/heap.json", stage)]).unwrap();
    table.run(60);
    let (_, heap) = all(&table.world, "drone")[0];
    put(&mut table, "missile", heap, Some(Vec2::X));
    table.run(1);
    assert_eq!(stats(&table.world).kills, 3);
    assert_eq!(all(&table.world, "drone").len(), 997);
}
