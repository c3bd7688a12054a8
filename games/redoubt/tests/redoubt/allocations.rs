use crate::*;
use tickwright::physics::Bodies;
use tickwright_testkit::{Watchful, warm_allocations};

#[global_allocator]
static ALLOCATOR: Watchful = Watchful;

#[test]
fn a_warm_battle_is_stepped_saved_and_restored_without_allocating() {
    let mut table = on_map("siege-600", 4, 1);
    table.world.seats().for_each(|seat| table.add_bot(seat, 1));
    table.run(400);
    table.world.edit(|world| {
        for (entity, _) in world.query::<(Entity, &Beam)>().iter().step_by(40) {
            world.insert(entity, Burning { since: Tick(0) });
            world.get_mut::<Condition>(entity).unwrap().health = 0.05;
        }
    });
    let (made, end) = warm_allocations(table.program.clone(), &table.world, 400);
    assert!(made.is_empty(), "{} allocations, first:\n{}", made.len(), made[0]);
    let before = stats(&table.world);
    let after = stats(&end);
    assert!(after.links_broken > before.links_broken);
    assert!(after.shots_fired > before.shots_fired && after.fires_started > 0);
}

#[test]
fn nor_does_building_allocate() {
    let mut table = on_map("cliffs", 2, 1);
    table.run(1);
    let (made, end) = warm_allocations(table.program.clone(), &table.world, 3000);
    assert!(made.is_empty(), "{} allocations, first:\n{}", made.len(), made[0]);
    assert!(stats(&end).links_built > 0);
}

#[test]
fn in_a_collapse_only_rapier_allocates() {
    let mut table = on_map("siege-200", 2, 1);
    table.run(1);
    table.world.edit(|world| {
        for (beam, condition) in &mut world.query::<(&Beam, &mut Condition)>() {
            let [a, b] = world.resource::<Truss>().segment(beam.link);
            if a.y < -350.0 && a.x > 0.0 && a.y == b.y {
                condition.health = 0.0;
            }
        }
    });
    let (made, end) = warm_allocations(table.program.clone(), &table.world, 32);
    assert!(end.resource::<Bodies>().iter().count() > 1);
    let is_ours = |calls: &&String| !["rapier2d", "parry2d"].iter().any(|it| calls.contains(it));
    let ours = made.iter().find(is_ours);
    assert!(ours.is_none(), "{}", ours.unwrap());
}
