//! The references that queries hand out. Each test holds many at once and uses them late, which is
//! how Miri finds one that a later one has invalidated.

use crate::*;

const COUNT: u32 = 4;

/// Of no size, so that all its values have one address.
#[derive(Clone, Serialize, Deserialize)]
struct Tag;

/// [`COUNT`] entities, each with its number as its health and its x. Both columns list them in the
/// same order, so a query walks them side by side.
fn aligned_world() -> World {
    let game = Match::with_rules(|rules| {
        rules.component::<Health>("health");
        rules.component::<Place>("place");
        rules.component::<Tag>("tag");
        rules.component::<Log>("log");
    });
    let mut world = game.world;
    world.edit(|world| {
        for points in 0..COUNT {
            world.spawn((Health { points }, Place(Vec2::X * points as f32)));
        }
    });
    world
}

/// The same, but that the first entity has lost its place. A query has to look up each of those.
fn unaligned_world() -> World {
    let mut world = aligned_world();
    let first = world.living()[0];
    world.edit(|world| world.remove::<Place>(first));
    world
}

fn healths(world: &World) -> Vec<u32> {
    world.query::<&Health>().iter().map(|health| health.points).collect()
}

/// Takes the items one at a time, as a `for` loop does.
fn collect_by_next<I: Iterator>(items: I) -> Vec<I::Item> {
    let mut all = Vec::new();
    for item in items {
        all.push(item);
    }
    all
}

/// Takes the items by `fold`, as `for_each` and `sum` do, which has loops of its own.
fn collect_by_fold<I: Iterator>(items: I) -> Vec<I::Item> {
    items.fold(Vec::new(), |mut all, item| {
        all.push(item);
        all
    })
}

/// Checks that each pair is of one entity, and adds 10 to both.
fn raise(pairs: Vec<(&mut Health, &mut Place)>) {
    for (health, Place(at)) in pairs {
        assert_eq!(at.x, health.points as f32);
        health.points += 10;
        at.x += 10.0;
    }
}

fn raise_by_next_and_by_fold(world: &mut World) {
    world.edit(|world| {
        let mut query = world.query::<(&mut Health, &mut Place)>();
        raise(collect_by_next(query.iter()));
        raise(collect_by_fold(query.iter()));
    });
}

#[test]
fn all_the_mutable_items_of_aligned_columns_can_be_held_at_once() {
    let mut world = aligned_world();
    raise_by_next_and_by_fold(&mut world);
    assert_eq!(healths(&world), [20, 21, 22, 23]);
}

#[test]
fn all_the_mutable_items_of_unaligned_columns_can_be_held_at_once() {
    let mut world = unaligned_world();
    raise_by_next_and_by_fold(&mut world);
    assert_eq!(healths(&world), [0, 21, 22, 23]);
}

#[test]
fn columns_of_one_length_in_different_orders_are_not_taken_for_aligned() {
    let mut world = unaligned_world();
    let first = world.living()[0];
    world.edit(|world| world.insert(first, Place(Vec2::ZERO)));
    raise_by_next_and_by_fold(&mut world);
    assert_eq!(healths(&world), [20, 21, 22, 23]);
}

#[test]
fn a_fold_goes_on_from_where_next_has_stopped() {
    aligned_world().edit(|world| {
        let mut query = world.query::<&mut Health>();
        let mut items = query.iter();
        let first = items.next().unwrap();
        for health in collect_by_fold(items) {
            first.points += health.points;
        }
        assert_eq!(first.points, 1 + 2 + 3);
    });
}

#[test]
fn optional_terms_can_be_changed_and_excluded_ones_are_skipped() {
    let mut world = unaligned_world();
    let last = world.living()[3];
    world.edit(|world| {
        world.insert(last, Tag);
        let mut query = world.query::<(Option<&mut Place>, &mut Health, Without<Tag>)>();
        for (place, health, ()) in collect_by_fold(query.iter()) {
            match place {
                Some(Place(at)) => at.y = 1.0,
                None => health.points = 50,
            }
        }
    });

    assert_eq!(healths(&world), [50, 1, 2, 3]);
    let heights: f32 = world.query::<&Place>().iter().map(|Place(at)| at.y).sum();
    assert_eq!(heights, 2.0);
}

#[test]
fn shared_items_stay_valid_while_the_column_is_read_in_other_ways() {
    let world = unaligned_world();
    let mut query = world.query::<(Entity, &Health, &Health)>();
    let items = collect_by_next(query.iter());

    let copy = world.clone();
    assert_eq!(healths(&world), healths(&copy));
    for (entity, health, same_health) in items {
        assert_eq!(*health, *world.get::<Health>(entity).unwrap());
        assert_eq!(health, same_health);
    }
}

#[test]
fn items_stay_valid_while_the_world_is_changed() {
    let mut world = aligned_world();
    world.edit(|world| {
        let mut query = world.query::<(Entity, &mut Health)>();
        for (entity, health) in collect_by_next(query.iter()) {
            // Enough to move the column's memory, if they were not deferred.
            world.spawn_all([(Health { points: 7 },); 2]);
            world.remove::<Health>(entity);
            world.insert(entity, Tag);
            health.points += 1;
        }
    });
    assert_eq!(healths(&world), [7; 2 * COUNT as usize]);
}

#[test]
fn a_query_takes_empty_columns_and_components_of_no_size_or_with_memory_of_their_own() {
    aligned_world().edit(|world| {
        assert_eq!(world.query::<(&mut Tag, &mut Log)>().iter().count(), 0);

        world.spawn_all([(Tag, Log::default()), (Tag, Log::default())]);
        let mut query = world.query::<(&mut Tag, &mut Log)>();
        for (tag, log) in collect_by_next(query.iter()) {
            *tag = Tag;
            log.add("tagged");
        }
        assert_eq!(query.iter().filter(|(_, log)| log.lines() == ["tagged"]).count(), 2);
    });
}

#[test]
#[should_panic(expected = "Health` is borrowed twice")]
fn a_query_cannot_alias_a_component() {
    empty_world().edit(|world| world.query::<(&mut Health, &Health)>().iter().count());
}

#[test]
#[should_panic(expected = "Health` is borrowed twice")]
fn a_component_cannot_be_read_while_a_query_changes_it() {
    aligned_world().edit(|world| {
        for (entity, _) in &mut world.query::<(Entity, &mut Health)>() {
            world.get::<Health>(entity);
        }
    });
}

#[test]
fn a_fold_over_long_aligned_columns_gives_the_bits_that_a_loop_does() {
    let mut folded = aligned_world();
    folded.edit(|world| {
        for points in COUNT..37 {
            world.spawn((Health { points }, Place(Vec2::splat(0.1 * points as f32))));
        }
    });
    let mut looped = folded.clone();
    // A fused multiply and add would round otherwise.
    let push = |(health, Place(at)): (&Health, &mut Place)| *at = *at * 1.1 + health.points as f32;

    folded.edit(|world| world.query::<(&Health, &mut Place)>().iter().for_each(push));
    looped.edit(|world| {
        for item in &mut world.query::<(&Health, &mut Place)>() {
            push(item);
        }
    });
    assert_eq!(folded.hash(), looped.hash());
}
