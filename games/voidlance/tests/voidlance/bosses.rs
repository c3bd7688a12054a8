//! Bosses and their weak points.

use crate::*;
use voidlance::data::components::Health;

fn health(world: &World, entity: Entity) -> u32 {
    world.get::<Health>(entity).unwrap().points
}

#[test]
fn a_boss_is_hurt_through_its_open_shutter_alone_and_goes_through_three_phases() {
    let mut table = Table::new(MapChoice::Named("forge".into()), 1, 1).unwrap();
    skip_to_boss(&mut table);
    table.add_bot(FIRST, 1);

    let mut phases = vec![1];
    let mut last_health = 100;
    for _ in 0..20_000 {
        table.run(1);
        let progress = *table.world.resource::<Progress>();
        if let [shutter] = &all(&table.world, "shutter")[..]
            && let [core] = &all(&table.world, "forge_core")[..]
        {
            if progress.boss < last_health {
                assert!(shutter.at.y < core.at.y, "it was hurt while the shutter was shut");
            }
            last_health = progress.boss;
            phases.push(progress.phase());
        }
    }

    phases.dedup();
    assert_eq!(phases, [1, 2, 3]);
    assert_eq!(table.world.outcome().unwrap().winner, Some(1));
}

#[test]
fn a_weak_point_has_its_health_once_for_each_seat_and_the_meter_shows_the_share_left() {
    for seats in [1, 2, 4] {
        let mut table = at_boss(seats);
        let core = all(&table.world, "drift_core")[0].entity;
        let arm = all(&table.world, "drift_arm")[0].entity;
        let full_health = 300 * u32::from(seats);
        assert_eq!(health(&table.world, core), full_health);
        assert_eq!(health(&table.world, arm), 60);

        table.world.edit(|world| world.insert(core, Health { points: full_health / 2 }));
        table.run(1);
        assert_eq!(table.world.resource::<Progress>().boss, 50);
    }
}
