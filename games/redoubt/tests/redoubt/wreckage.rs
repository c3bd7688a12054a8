//! Devices that have come loose.

use crate::*;
use tickwright::physics::{Bodies, Thing};

fn knock_out(table: &mut Table, places: &[Vec2]) {
    let beams: Vec<_> = places.iter().map(|&place| beam(&table.world, LEFT, place)).collect();
    table.world.edit(|world| {
        beams.iter().for_each(|&it| world.get_mut::<Condition>(it).unwrap().health = 0.0)
    });
}

/// Runs for `ticks`, and returns every kind of thing that a body met.
fn watch(table: &mut Table, ticks: u64) -> Vec<Thing> {
    let mut met = Vec::new();
    table.run_until(ticks, |world| {
        met.extend(world.resource::<Bodies>().contacts().iter().map(|contact| contact.other));
        false
    });
    met
}

fn throw(table: &mut Table, device: Entity, velocity: Vec2) {
    let Mount::Loose(id) = table.world.get::<Device>(device).unwrap().mount else {
        panic!("it is not loose")
    };
    table.world.edit(|world| {
        let mut bodies = world.resource_mut::<Bodies>();
        let body = bodies.get(id).unwrap().clone();
        bodies.push(
            id,
            body.to_world(at(0, -24)),
            (velocity - body.velocity) * body.colliders()[0].mass,
        );
    });
}

#[test]
fn a_weapon_that_loses_its_floor_tumbles_onto_the_beams_below_and_crumbles() {
    let mut table = modded(&RANGE).unwrap();
    let gun = build(&mut table, LEFT, "machinegun", at(-1250, -230));
    knock_out(&mut table, &[at(-1250, -200)]);
    let met = watch(&mut table, 180);
    let centre = table.world.get::<Device>(gun).unwrap().centre(&table.world).unwrap();
    assert!(
        met.iter().any(|it| matches!(it, Thing::Link(_))) && (-215.0..-105.0).contains(&centre.y),
        "{centre}"
    );
    assert_eq!(can_fire(&table.world, LEFT, gun).err(), Some(Refusal::NotYours));
    table.run(900);
    assert!(!table.world.is_alive(gun) && table.world.resource::<Bodies>().iter().next().is_none());
}

#[test]
fn loose_barrels_hit_each_other_and_the_ground_and_explode_after_a_long_drop() {
    let mut table = modded(&RANGE).unwrap();
    let barrels = [-1350, -1150].map(|x| build(&mut table, LEFT, "barrel", at(x, -230)));
    knock_out(&mut table, &[at(-1350, -200), at(-1150, -200)]);
    table.run(1);
    [at(220, -420), at(-220, -420)]
        .into_iter()
        .zip(barrels)
        .for_each(|(velocity, barrel)| throw(&mut table, barrel, velocity));
    assert!(watch(&mut table, 30).iter().any(|it| matches!(it, Thing::Body(_))));
    assert!(barrels.iter().all(|&barrel| health(&table.world, barrel) > 0.9));

    // Over the edge of the cliff.
    throw(&mut table, barrels[1], at(650, -500));
    assert!(table.run_until(300, |world| !world.is_alive(barrels[1])));
    assert!(table.world.resource::<Bodies>().contacts().iter().any(|it| it.other == Thing::Ground));
    assert!(table.world.is_alive(barrels[0]));
}
