//! Devices that have come loose.

use crate::*;
use tickwright::physics::{Bodies, Thing};

/// Destroys the left seat's beam at `point`, in the next tick.
fn knock_out(table: &mut Table, point: Vec2) {
    let beam = beam_near(&table.world, LEFT, point);
    set_health(table, beam, 0.0);
}

/// What bodies have touched in the last tick.
fn touched_things(world: &World) -> Vec<Thing> {
    world.resource::<Bodies>().contacts().iter().map(|contact| contact.other).collect()
}

/// Runs for `ticks`, and returns everything that a body touched meanwhile.
fn run_and_collect_touches(table: &mut Table, ticks: u64) -> Vec<Thing> {
    let mut touched = Vec::new();
    for _ in 0..ticks {
        table.run(1);
        touched.extend(touched_things(&table.world));
    }
    touched
}

/// Gives a loose barrel this velocity.
fn throw(table: &mut Table, device: Entity, velocity: Vec2) {
    let Mount::Loose(id) = table.world.get::<Device>(device).unwrap().mount else {
        panic!("it is not loose")
    };
    table.world.edit(|world| {
        let mut bodies = world.resource_mut::<Bodies>();
        let body = bodies.get(id).unwrap().clone();
        let centre = body.to_world(at(0, -24));
        let impulse = (velocity - body.velocity) * body.colliders()[0].mass;
        bodies.push(id, centre, impulse);
    });
}

#[test]
fn a_weapon_that_loses_its_floor_tumbles_onto_the_beams_below_and_crumbles() {
    let mut table = firing_range();
    let gun = build(&mut table, LEFT, "machinegun", at(-1250, -230));

    knock_out(&mut table, at(-1250, -200));
    let touched = run_and_collect_touches(&mut table, 180);
    assert!(touched.iter().any(|thing| matches!(thing, Thing::Link(_))));
    let centre = centre_of(&table.world, gun);
    assert!((-215.0..-105.0).contains(&centre.y), "{centre}");
    assert_eq!(can_fire(&table.world, LEFT, gun).err(), Some(Refusal::NotYours));

    table.run(900);
    assert!(!table.world.is_alive(gun));
    assert_eq!(table.world.resource::<Bodies>().iter().count(), 0);
}

#[test]
fn loose_barrels_hit_each_other_and_the_ground_and_explode_after_a_long_drop() {
    let mut table = firing_range();
    let back_barrel = build(&mut table, LEFT, "barrel", at(-1350, -230));
    let front_barrel = build(&mut table, LEFT, "barrel", LEFT_ROOF);
    knock_out(&mut table, at(-1350, -200));
    knock_out(&mut table, at(-1150, -200));
    table.run(1);

    // At each other.
    throw(&mut table, back_barrel, at(220, -420));
    throw(&mut table, front_barrel, at(-220, -420));
    let touched = run_and_collect_touches(&mut table, 30);
    assert!(touched.iter().any(|thing| matches!(thing, Thing::Body(_))));
    assert!(health(&table.world, back_barrel) > 0.9);
    assert!(health(&table.world, front_barrel) > 0.9);

    // Over the edge of the cliff.
    throw(&mut table, front_barrel, at(650, -500));
    assert!(table.run_until(300, |world| !world.is_alive(front_barrel)));
    assert!(touched_things(&table.world).contains(&Thing::Ground));
    assert!(table.world.is_alive(back_barrel));
}
