//! Ships, pods, pick-ups and lives.

use crate::*;
use tickwright::Game;
use voidlance::data::components::{Health, WaveMotion};

/// Where a lone ship starts.
const START: Vec2 = Vec2::new(180.0, 360.0);

fn put_on_ship(table: &mut Table, blueprint: &str) {
    let at = first_ship(&table.world).at;
    put(table, blueprint, at);
}

fn move_to(table: &mut Table, entity: Entity, at: Vec2) {
    table.world.edit(|world| world.insert(entity, Place { at }));
}

fn lives(world: &World) -> Vec<u8> {
    world.resource::<Crew>().pilots().iter().map(|pilot| pilot.lives).collect()
}

fn clock(world: &World) -> f32 {
    world.resource::<Progress>().clock
}

fn pod_stations(world: &World) -> Vec<Station> {
    world.query::<&Pod>().iter().map(|pod| pod.station).collect()
}

fn pod_place(world: &World) -> Vec2 {
    all(world, "pod")[0].at
}

#[test]
fn a_tap_kills_one_and_each_level_of_lance_pierces_further() {
    for (held_ticks, health, kills) in [(1, 1, 1), (30, 3, 2), (60, 3, 4), (200, 3, 8)] {
        let mut table = calm(1);
        for number in 0..10 {
            let place = at(500 + 70 * number, 360);
            let enemy = put_moving(&mut table, "serpent_tail", place, Vec2::ZERO);
            table.world.edit(|world| {
                world.remove::<WaveMotion>(enemy);
                world.insert(enemy, Health { points: health });
            });
        }

        hold(&mut table, FIRE, held_ticks);
        table.run(90);
        assert_eq!(stats(&table.world).kills, kills, "held for {held_ticks}");
        assert_eq!(Voidlance::score(&table.world, FIRST), Some(80 * kills as i64));
    }
}

#[test]
fn the_pod_docks_eats_bullets_rams_and_comes_back_to_either_end() {
    let mut table = calm(1);
    put_on_ship(&mut table, "pickup_pod");
    table.run(10);
    assert_eq!(pod_stations(&table.world), [Station::Nose]);
    assert_eq!(pod_place(&table.world), at(230, 360));

    let bullet = put_moving(&mut table, "orb", at(600, 360), at(-300, 0));
    let turret = put_moving(&mut table, "turret", at(900, 360), Vec2::ZERO);
    table.run(80);
    assert!(!table.world.is_alive(bullet));
    assert_eq!(stats(&table.world).deaths, 0);

    move_to(&mut table, turret, at(1090, 360));
    hold(&mut table, POD, 100);
    assert_eq!(pod_stations(&table.world), [Station::Ahead]);
    assert_eq!(pod_place(&table.world), at(1020, 360));
    assert!(!table.world.is_alive(turret));

    // Past it, so that it comes to the tail.
    hold(&mut table, Stick::pushed(Vec2::X), 240);
    hold(&mut table, POD, 60);
    assert_eq!(pod_stations(&table.world), [Station::Tail]);
}

#[test]
fn a_new_pod_is_at_the_nose_whichever_way_the_ship_flies_into_it() {
    for direction in [Vec2::X, Vec2::NEG_X, Vec2::Y] {
        let mut table = calm(1);
        put(&mut table, "pickup_pod", at(200, 360) + 80.0 * direction);
        hold(&mut table, Stick::pushed(direction), 30);
        assert_eq!(pod_stations(&table.world), [Station::Nose], "{direction}");
    }
}

#[test]
fn carriers_leave_the_pod_and_then_weapons_missiles_and_speed_and_a_hit_costs_them_all() {
    let mut table = calm(1);
    for expected in ["pod", "ripple", "missile", "prism", "speed", "rail"] {
        put(&mut table, "carrier", at(420, 360));
        while count(&table.world, "carrier") > 0 {
            hold(&mut table, FIRE, 3);
        }
        let pickups = all(&table.world, &format!("pickup_{expected}"));
        assert_eq!(pickups.len(), 1, "{expected}");
        move_to(&mut table, pickups[0].entity, START);
        table.run(120);
    }
    table.run(300);

    let high_mine = put(&mut table, "mine", at(700, 120));
    hold(&mut table, FIRE, 1);
    assert_eq!(count(&table.world, "pulse"), 1);
    assert_eq!(count(&table.world, "rail"), 1);
    assert_eq!(count(&table.world, "missile"), 2);
    assert!(table.run_until(100, |world| !world.is_alive(high_mine)), "missiles find it");
    assert_eq!(first_ship(&table.world).ship.speed(&table.world), 320.0);

    put(&mut table, "orb", START);
    table.run(200);
    let ship = first_ship(&table.world).ship;
    assert_eq!(ship.weapon, None);
    assert!(!ship.missiles);
    assert_eq!(ship.boosts, 0);
    assert_eq!(count(&table.world, "pod"), 0);
    assert_eq!(lives(&table.world), [2]);
}

#[test]
fn terrain_kills_and_alone_you_restart_at_the_checkpoint_until_the_game_is_over() {
    let mut table = calm(1);
    table.run(600);
    put(&mut table, "tower", at(300, 360));
    assert!(table.run_until(60, |world| !is_flying(world)));
    assert!(table.run_until(200, is_flying));
    assert_eq!(clock(&table.world), 301.0);
    assert_eq!(count(&table.world, "tower"), 0);

    for _ in 0..2 {
        table.run(160);
        put(&mut table, "block", START);
        table.run(160);
    }
    assert_eq!(table.world.outcome().unwrap().winner, None);
    assert_eq!(stats(&table.world).deaths, 3);
}

#[test]
fn a_checkpoint_that_passes_while_you_are_down_is_not_reached() {
    let mut table = calm(1);
    assert!(table.run_until(300, |world| clock(world) == 260.0));
    put_on_ship(&mut table, "block");
    assert!(table.run_until(30, |world| !is_flying(world)));
    assert!(table.run_until(60, |world| clock(world) > 300.0), "the checkpoint passes");
    assert!(table.run_until(200, is_flying));
    assert_eq!(clock(&table.world), 1.0);
}

#[test]
fn together_you_return_while_a_friend_flies() {
    let mut table = calm(2);
    put_on_ship(&mut table, "orb");
    table.run(200);
    assert_eq!(lives(&table.world), [2, 3]);
    assert_eq!(clock(&table.world), 360.0);
    assert!(first_ship(&table.world).ship.safe > 0.0);
}
