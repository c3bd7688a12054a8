//! Once its buffers have their sizes, a tick allocates nothing.

use crate::*;
use tickwright::physics::Bodies;
use tickwright_testkit::{TrackingAllocator, warm_allocations};

#[global_allocator]
static ALLOCATOR: TrackingAllocator = TrackingAllocator;

#[track_caller]
fn assert_no_allocations(backtraces: &[String]) {
    if let Some(first) = backtraces.first() {
        panic!("{} allocations, first:\n{first}", backtraces.len());
    }
}

#[test]
fn a_warm_battle_is_stepped_saved_and_restored_without_allocating() {
    let mut table = on_map("siege-600", 4, 1);
    add_bots(&mut table, 1);
    table.run(400);
    // Some beams are about to burn through.
    table.world.edit(|world| {
        for (entity, _) in world.query::<(Entity, &Beam)>().iter().step_by(40) {
            world.insert(entity, Burning { since: Tick(0) });
            world.get_mut::<Condition>(entity).unwrap().health = 0.05;
        }
    });

    let (backtraces, end) = warm_allocations(table.program.clone(), &table.world, 400);
    assert_no_allocations(&backtraces);

    let before = stats(&table.world);
    let after = stats(&end);
    assert!(after.links_broken > before.links_broken);
    assert!(after.shots_fired > before.shots_fired);
    assert!(after.fires_started > 0);
}

#[test]
fn building_does_not_allocate() {
    let mut table = cliffs();
    table.run(1);

    let (backtraces, end) = warm_allocations(table.program.clone(), &table.world, 3000);
    assert_no_allocations(&backtraces);
    assert!(stats(&end).links_built > 0);
}

#[test]
fn in_a_collapse_only_rapier_allocates() {
    let mut table = on_map("siege-200", 2, 1);
    table.run(1);
    table.world.edit(|world| {
        for (beam, condition) in &mut world.query::<(&Beam, &mut Condition)>() {
            let [a, b] = world.resource::<Truss>().segment(beam.link);
            let is_high_floor = a.y < -350.0 && a.y == b.y;
            let is_in_right_fort = a.x > 0.0;
            if is_high_floor && is_in_right_fort {
                condition.health = 0.0;
            }
        }
    });

    let (mut backtraces, end) = warm_allocations(table.program.clone(), &table.world, 32);
    assert!(end.resource::<Bodies>().iter().count() > 1);
    backtraces.retain(|calls| !calls.contains("rapier2d") && !calls.contains("parry2d"));
    assert_no_allocations(&backtraces);
}
