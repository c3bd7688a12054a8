//! Each weapon, against what is meant to stop it.

use crate::*;
use redoubt::data::ProjectileId;

/// The front wall of the right fort's upper storey.
const RIGHT_WALL: Vec2 = at(1100, -150);

/// The health that the seat's beams and devices have lost, in all.
fn total_damage(world: &World, seat: Seat) -> f32 {
    let mut conditions = world.query::<&Condition>();
    let owned = conditions.iter().filter(|condition| condition.owner == Some(seat));
    owned.map(Condition::damage).sum()
}

/// Whether shots pass a door or a shield.
fn is_open(world: &World, beam: Entity) -> bool {
    world.get::<Beam>(beam).unwrap().is_open(world.tick())
}

/// The world after one burst of `weapon` at the right fort.
fn after_attack(weapon: &str, defence: Option<&str>) -> World {
    let mut table = firing_range();
    let weapon = build(&mut table, LEFT, weapon, LEFT_ROOF);
    if let Some(defence) = defence {
        build(&mut table, RIGHT, defence, RIGHT_ROOF);
    }
    shoot(&mut table, LEFT, weapon, at(1350, -200));
    table.world
}

#[test]
fn flak_stops_a_mortar_shell_and_thins_a_missile_swarm() {
    for weapon in ["mortar", "missile"] {
        let undefended = after_attack(weapon, None);
        let defended = after_attack(weapon, Some("flak"));

        assert_eq!(stats(&undefended).shells_shot_down, 0, "{weapon}");
        assert!(stats(&defended).shells_shot_down > 0, "{weapon}");
        assert!(total_damage(&defended, RIGHT) < total_damage(&undefended, RIGHT), "{weapon}");
    }
}

/// Whether `sniper` hurts a mortar that stands behind a wall of `material`.
fn hurts_through(sniper: &str, material: &str) -> bool {
    let mut table = firing_range();
    convert(&mut table, RIGHT, "backbracing", &[at(1140, -140)]);
    convert(&mut table, RIGHT, material, &[RIGHT_WALL]);
    let sniper = build(&mut table, LEFT, sniper, LEFT_ROOF);
    let mortar = build(&mut table, RIGHT, "mortar", at(1150, -130));

    let target = centre_of(&table.world, mortar);
    shoot(&mut table, LEFT, sniper, target);
    health(&table.world, mortar) < 1.0
}

#[test]
fn back_wood_stops_no_sniper_wood_stops_the_plain_one_and_a_door_stops_both() {
    assert!(hurts_through("sniper", "backbracing"));
    assert!(hurts_through("sniper2", "backbracing"));

    assert!(!hurts_through("sniper", "bracing"));
    assert!(hurts_through("sniper2", "bracing"));

    assert!(!hurts_through("sniper", "door"));
    assert!(!hurts_through("sniper2", "door"));
}

#[test]
fn a_door_opens_for_the_weapon_behind_it_and_shuts_again() {
    let mut table = firing_range();
    convert(&mut table, LEFT, "backbracing", &[at(-1140, -160)]);
    let door = convert(&mut table, LEFT, "door", &[at(-1100, -150)])[0];
    let sniper = build(&mut table, LEFT, "sniper", at(-1150, -130));

    shoot(&mut table, LEFT, sniper, RIGHT_WALL);
    assert!(is_open(&table.world, door));
    assert_eq!(health(&table.world, door), 1.0);
    assert!(total_damage(&table.world, RIGHT) > 0.0);

    table.run(120);
    assert!(!is_open(&table.world, door));
}

#[test]
fn a_laser_cuts_and_ignites_wood() {
    let mut table = firing_range();
    let laser = build(&mut table, LEFT, "laser", LEFT_ROOF);
    let wall = beam_near(&table.world, RIGHT, at(1100, -50));

    shoot(&mut table, LEFT, laser, at(1100, -40));
    assert!(!table.world.is_alive(wall));
    assert!(stats(&table.world).fires_started > 0);
}

#[test]
fn a_shield_sends_a_laser_back() {
    let mut table = firing_range();
    let laser = build(&mut table, LEFT, "laser", LEFT_ROOF);
    convert(&mut table, RIGHT, "shield", &[RIGHT_WALL]);
    table.run(61);

    order(&mut table, LEFT, Command::Fire { weapon: laser, aim: Aim::raised(-0.04, true, 1.0) });
    let Ray(corners) = *table.world.get::<Ray>(laser).unwrap();
    assert!((corners[1].x - 1092.0).abs() < 5.0, "it turns at the shield: {corners:?}");
    assert!(corners[2].x < 0.0, "it ends on the left: {corners:?}");

    table.run(100);
    assert!(table.world.get::<Ray>(laser).is_none());
    assert_eq!(total_damage(&table.world, RIGHT), 0.0);
    assert!(total_damage(&table.world, LEFT) > 0.0, "it hits its own fort");
}

#[test]
fn a_blast_knocks_a_shield_out() {
    let mut table = firing_range();
    let shield = convert(&mut table, RIGHT, "shield", &[RIGHT_WALL])[0];
    let mortar = build(&mut table, LEFT, "mortar2", LEFT_ROOF);

    shoot(&mut table, LEFT, mortar, at(1130, -200));
    assert!(is_open(&table.world, shield));
}

#[test]
fn a_shield_drains_energy_and_drops_without_it() {
    let mut table = modded(&[
        SHIELD_UNLOCKED,
        ("devices/reactor.lua", "EnergyProductionRate = 0"),
        ("db/rules.lua", "StartingEnergy = 630"),
    ]);
    let shield = convert(&mut table, LEFT, "shield", &[at(-1100, -150)])[0];

    table.run(70);
    assert!(!is_open(&table.world, shield));
    assert_eq!(Treasury::of(&table.world, LEFT).income.energy, -6.0);
    assert!(table.run_until(400, |world| is_open(world, shield)));
}

#[test]
fn a_shield_that_is_turned_into_wood_costs_no_more_energy() {
    let mut table = firing_range();
    let income = |table: &Table| Treasury::of(&table.world, LEFT).income.energy;
    table.run(1);
    let usual_income = income(&table);

    convert(&mut table, LEFT, "shield", &[at(-1100, -150)]);
    table.run(1);
    assert_eq!(income(&table), usual_income - 6.0);
    convert(&mut table, LEFT, "bracing", &[at(-1100, -150)]);
    table.run(1);
    assert_eq!(income(&table), usual_income);
}

/// Puts a shot of `name` into the air for the left team.
fn launch(table: &mut Table, name: &str, from: Vec2, velocity: Vec2) -> Entity {
    const LEFT_TEAM: u16 = 1;
    let cannon = device_id(table, "cannon");

    table.world.edit(|world| {
        let data = world.data::<Data>();
        let index = data.projectiles.iter().position(|kind| kind.save_name == name).unwrap();
        let kind = ProjectileId(index as u16);

        let gun = data.device(cannon).gun.as_ref().unwrap();
        let mut flight = Flight::leaving(gun, from, Aim::raised(0.0, true, 1.0));
        flight.at = from;
        flight.velocity = velocity;
        world.spawn((Shot::new(world, kind, LEFT_TEAM, flight),))
    })
}

#[test]
fn a_cannon_shell_glances_off_armour_at_a_shallow_angle_but_not_off_wood() {
    for (material, glances) in [("armour", true), ("bracing", false)] {
        let mut table = firing_range();
        let roof = convert(&mut table, RIGHT, material, &[at(1150, -200)])[0];
        let shell = launch(&mut table, "cannon", at(950, -270), at(4400, 1380));
        table.run(6);

        let is_rising =
            table.world.get::<Shot>(shell).is_some_and(|shot| shot.flight.velocity.y < 0.0);
        assert_eq!(is_rising, glances, "{material}");
        assert_eq!(health(&table.world, roof) > 0.8, glances, "{material}");
    }
}

#[test]
fn sandbags_soak_up_a_cannon_shell() {
    let mut table = firing_range();
    let sandbags = build(&mut table, RIGHT, "sandbags", RIGHT_ROOF);
    let behind = build(&mut table, RIGHT, "mortar", at(1350, -230));

    launch(&mut table, "cannon", at(900, -232), at(4600, 0));
    table.run(20);
    assert!((0.1..0.5).contains(&health(&table.world, sandbags)));
    assert_eq!(health(&table.world, behind), 1.0);
}

#[test]
fn nothing_tunnels_at_the_highest_speed_that_a_gun_may_have() {
    for step in 0..40 {
        let mut table = firing_range();
        let wall = convert(&mut table, RIGHT, "armour", &[RIGHT_WALL])[0];
        let from = at(-700 + 41 * step, -180 + step);
        let bullet = launch(&mut table, "sniper", from, at(1_000_000, 0));
        table.run(2);

        let wall_health = health(&table.world, wall);
        assert!(!table.world.is_alive(bullet), "from {from}");
        assert!(wall_health < 1.0, "from {from}");
        assert_eq!(total_damage(&table.world, RIGHT), 1.0 - wall_health, "only the wall is hit");
    }
}

#[test]
fn a_destroyed_battery_wrecks_and_ignites_what_is_around_it() {
    let mut table = firing_range();
    let battery = build(&mut table, RIGHT, "battery", RIGHT_ROOF);

    set_health(&mut table, battery, 0.0);
    table.run(2);
    assert!(total_damage(&table.world, RIGHT) > 1.0);
    assert!(stats(&table.world).fires_started > 0);
}
