//! Entities, columns and queries. These tests reach all of the crate's unsafe code, and also run
//! under Miri, where they do fewer rounds.

mod aliasing;
mod model;
mod unwinding;

use crate::*;

#[test]
fn the_id_of_a_despawned_entity_does_not_reach_its_successor() {
    let mut world = empty_world();
    let old = world.edit(|world| world.spawn((Health { points: 1 },)));
    world.edit(|world| {
        world.despawn(old);
        world.despawn(old);
    });

    let new = world.edit(|world| world.spawn((Health { points: 2 },)));
    world.edit(|world| {
        world.insert(old, Health { points: 3 });
        world.despawn(old);
    });

    assert_eq!(old.index(), new.index());
    assert!(world.get::<Health>(old).is_none());
    assert_eq!(world.get::<Health>(new).unwrap().points, 2);
}

#[test]
fn what_is_spawned_in_the_middle_of_a_query_appears_afterwards() {
    let mut world = empty_world();
    world.edit(|world| {
        world.spawn((Health { points: 1 },));
        for health in &mut world.query::<&mut Health>() {
            world.spawn((Health { points: health.points + 1 },));
        }
    });

    let points: Vec<u32> = world.query::<&Health>().iter().map(|health| health.points).collect();
    assert_eq!(points, [1, 2]);
}

#[test]
#[should_panic(expected = "`u64` is not registered")]
fn nothing_unregistered_can_enter_the_world() {
    empty_world().edit(|world| world.spawn((7_u64,)));
}

#[test]
fn skipping_through_a_query_counts_only_what_matches() {
    fn check<Q: ReadOnly>(world: &World) {
        let mut query = world.query::<(Entity, Q)>();
        let all: Vec<Entity> = query.iter().map(|(entity, _)| entity).collect();
        for (first, stride) in [(0, 1), (1, 3), (4, 2), (30, 1)] {
            let picked = query.iter().skip(first).step_by(stride).map(|(entity, _)| entity);
            let picked: Vec<Entity> = picked.collect();
            assert!(picked.iter().eq(all.iter().skip(first).step_by(stride)));
        }
    }

    let mut world = empty_world();
    world.edit(|world| {
        for points in 0..20 {
            let entity = world.spawn((Health { points },));
            if points % 3 == 0 {
                world.insert(entity, Place(Vec2::ZERO));
            }
        }
    });
    check::<&Health>(&world);
    check::<(&Health, &Place)>(&world);
    check::<(&Health, Option<&Place>)>(&world);
    check::<(&Health, Without<Place>)>(&world);
}

/// Edits `world` while a query holds its healths, if `is_within_query`.
fn edit<R>(world: &mut World, is_within_query: bool, change: impl FnOnce(&WorldMut) -> R) -> R {
    world.edit(|world| {
        let _query = if is_within_query { Some(world.query::<&Health>()) } else { None };
        change(world)
    })
}

#[test]
fn spawning_many_at_once_is_the_same_as_one_by_one_even_within_a_query() {
    let ticks_between = if cfg!(miri) { 4 } else { 25 };
    let counts: &[u32] = if cfg!(miri) { &[0, 5, 12] } else { &[0, 5, 40, 1, 7, 300] };

    let mut singly = Match::of::<Churn>(3);
    let mut at_once = Match { program: singly.program.clone(), world: singly.world.clone() };
    for (round, &count) in counts.iter().enumerate() {
        singly.run(ticks_between);
        at_once.run(ticks_between);

        let bundles = || (0..count).map(|points| (Place(Vec2::X), Health { points }));
        let is_within_query = round % 3 == 1;
        let spawned_singly: Vec<Entity> = edit(&mut singly.world, is_within_query, |world| {
            bundles().map(|bundle| world.spawn(bundle)).collect()
        });
        let spawned_at_once =
            edit(&mut at_once.world, is_within_query, |world| world.spawn_all(bundles()).to_vec());

        assert_eq!(spawned_singly, spawned_at_once);
        assert_eq!(singly.world.hash(), at_once.world.hash());
        for world in [&singly.world, &at_once.world] {
            let points_of = |&entity: &Entity| world.get::<Health>(entity).unwrap().points;
            assert!(spawned_at_once.iter().map(points_of).eq(0..count));
        }
    }
}
