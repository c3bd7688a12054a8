use crate::*;
use std::collections::BTreeMap;

#[test]
fn queries_agree_with_a_plain_map_through_random_changes() {
    for seed in 0..20 {
        let mut world = start::<Churn>(0).1;
        let mut rng = Rng::new(seed);
        let mut model: BTreeMap<Entity, (Option<Place>, Option<Health>)> = BTreeMap::new();
        let mut ever = Vec::new();
        for round in 0..300 {
            let place = Place(Vec2::splat(round as f32));
            let health = Health { points: round };
            let target = ever.get(rng.below(ever.len() as u32) as usize).copied();
            // Low seeds only spawn and despawn, which keeps the two columns lined up.
            world.edit(|world| match (rng.below(if seed < 5 { 3 } else { 6 }), target) {
                (2, Some(entity)) => {
                    world.despawn(entity);
                    model.remove(&entity);
                }
                (3, Some(entity)) => {
                    world.remove::<Health>(entity);
                    model.entry(entity).and_modify(|both| both.1 = None);
                }
                (4, Some(entity)) => {
                    world.remove::<Place>(entity);
                    model.entry(entity).and_modify(|both| both.0 = None);
                }
                (5, Some(entity)) => {
                    world.insert(entity, health);
                    model.entry(entity).and_modify(|both| both.1 = Some(health));
                }
                _ => {
                    ever.push(world.spawn((place, health)));
                    model.insert(ever[ever.len() - 1], (Some(place), Some(health)));
                }
            });

            let placed: BTreeMap<_, _> =
                model.iter().filter_map(|(e, (p, h))| Some((*e, ((*p)?, *h)))).collect();
            let mut optional = world.query::<(Entity, &Place, Option<&Health>)>();
            let found: BTreeMap<_, _> =
                optional.iter().map(|(e, p, h)| (e, (*p, h.copied()))).collect();
            assert_eq!(found, placed, "seed {seed}");
            let mut both = world.query::<(Entity, &Health, &Place)>();
            let mut found: BTreeMap<_, _> =
                both.iter().map(|(e, h, p)| (e, (*p, Some(*h)))).collect();
            let mut only = world.query::<(Entity, &Place, Without<Health>)>();
            only.iter().for_each(|(e, p, ())| assert_eq!(found.insert(e, (*p, None)), None));
            assert_eq!(found, placed, "seed {seed}");
            assert_eq!(world.entity_count(), model.len());
        }
    }
}

#[test]
fn the_id_of_a_despawned_entity_does_not_reach_its_successor() {
    let mut world = start::<Churn>(0).1;
    let old = world.edit(|world| world.spawn((Health { points: 1 },)));
    world.edit(|world| [old, old].map(|entity| world.despawn(entity)));
    let new = world.edit(|world| world.spawn((Health { points: 2 },)));
    world.edit(|world| (world.insert(old, Health { points: 3 }), world.despawn(old)));
    assert_eq!(old.index(), new.index());
    assert!(world.get::<Health>(old).is_none());
    assert_eq!(world.get::<Health>(new).unwrap().points, 2);
}

#[test]
fn what_is_spawned_in_the_middle_of_a_query_appears_afterwards() {
    let mut world = start::<Churn>(0).1;
    world.edit(|world| {
        world.spawn((Health { points: 1 },));
        for health in &mut world.query::<&mut Health>() {
            world.spawn((Health { points: health.points + 1 },));
        }
    });
    assert_eq!(
        world.query::<&Health>().iter().map(|health| health.points).collect::<Vec<_>>(),
        [1, 2]
    );
}

#[test]
#[should_panic(expected = "`u64` is not registered")]
fn nothing_unregistered_can_enter_the_world() {
    start::<Churn>(0).1.edit(|world| world.spawn((7_u64,)));
}

#[test]
#[should_panic(expected = "Health` is borrowed twice")]
fn a_query_cannot_alias_a_component() {
    start::<Churn>(0).1.edit(|world| world.query::<(&mut Health, &Health)>().iter().count());
}

#[test]
fn spawning_many_at_once_is_the_same_as_one_by_one_even_within_a_query() {
    let (program, mut singly) = start::<Churn>(3);
    let mut at_once = singly.clone();
    for (round, count) in [0, 5, 40, 1, 7, 300].into_iter().enumerate() {
        let things = || (0..count).map(|points| (Place(Vec2::X), Health { points }));
        let [first, second] =
            [(&mut singly, false), (&mut at_once, true)].map(|(world, is_batch)| {
                run(&program, world, 25);
                let spawned: Vec<_> = world.edit(|world| {
                    let _walking = (round % 3 == 1).then(|| world.query::<&Health>());
                    match is_batch {
                        true => world.spawn_all(things()).to_vec(),
                        false => things().map(|it| world.spawn(it)).collect(),
                    }
                });
                let points = spawned.iter().map(|&it| world.get::<Health>(it).unwrap().points);
                assert!(points.eq(0..count));
                (spawned, world.hash())
            });
        assert_eq!(first, second);
    }
}
