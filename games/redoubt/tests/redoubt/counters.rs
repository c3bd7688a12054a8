//! Each weapon, against what is meant to stop it.

use crate::*;

const ROOF: Vec2 = Vec2::new(-1150.0, -230.0);

fn centre(world: &World, device: Entity) -> Vec2 {
    world.get::<Device>(device).unwrap().centre(world).unwrap()
}

fn harm(world: &World, seat: Seat) -> f32 {
    world
        .query::<&Condition>()
        .iter()
        .filter(|it| it.owner == Some(seat))
        .map(Condition::damage)
        .sum()
}

#[test]
fn flak_stops_a_mortar_shell_and_thins_a_missile_swarm() {
    for weapon in ["mortar", "missile"] {
        let [open, guarded] = [false, true].map(|guarded| {
            let mut table = modded(&RANGE).unwrap();
            let weapon = build(&mut table, LEFT, weapon, ROOF);
            guarded.then(|| build(&mut table, RIGHT, "flak", at(1150, -230)));
            shoot(&mut table, LEFT, weapon, at(1350, -200));
            (stats(&table.world).shells_shot_down, harm(&table.world, RIGHT))
        });
        assert!(
            open.0 == 0 && guarded.0 > 0 && guarded.1 < open.1,
            "{weapon}: {open:?} and {guarded:?}"
        );
    }
}

#[test]
fn back_wood_stops_no_sniper_wood_stops_the_plain_one_and_a_door_stops_both() {
    for (wall, expected) in
        [("backbracing", [true, true]), ("bracing", [false, true]), ("door", [false, false])]
    {
        let hurts = ["sniper", "sniper2"].map(|sniper| {
            let mut table = modded(&RANGE).unwrap();
            convert(&mut table, RIGHT, "backbracing", &[at(1140, -140)]);
            convert(&mut table, RIGHT, wall, &[at(1100, -150)]);
            let sniper = build(&mut table, LEFT, sniper, ROOF);
            let victim = build(&mut table, RIGHT, "mortar", at(1150, -130));
            let target = centre(&table.world, victim);
            shoot(&mut table, LEFT, sniper, target);
            health(&table.world, victim) < 1.0
        });
        assert_eq!(hurts, expected, "{wall}");
    }
}

#[test]
fn a_door_opens_for_the_weapon_behind_it_and_shuts_again() {
    let mut table = modded(&RANGE).unwrap();
    convert(&mut table, LEFT, "backbracing", &[at(-1140, -160)]);
    let door = convert(&mut table, LEFT, "door", &[at(-1100, -150)])[0];
    let sniper = build(&mut table, LEFT, "sniper", at(-1150, -130));
    let is_open = |world: &World| world.get::<Beam>(door).unwrap().is_open(world.tick());
    shoot(&mut table, LEFT, sniper, at(1100, -150));
    assert!(
        is_open(&table.world)
            && health(&table.world, door) == 1.0
            && harm(&table.world, RIGHT) > 0.0
    );
    table.run(120);
    assert!(!is_open(&table.world));
}

#[test]
fn a_laser_cuts_and_ignites_wood_but_a_shield_sends_it_back_until_a_blast_knocks_that_out() {
    let mut table = modded(&RANGE).unwrap();
    let laser = build(&mut table, LEFT, "laser", ROOF);
    convert(&mut table, RIGHT, "shield", &[at(1100, -150)]);
    table.run(61);
    order(&mut table, LEFT, Command::Fire { weapon: laser, aim: Aim::raised(-0.04, true, 1.0) });
    let Ray(corners) = *table.world.get::<Ray>(laser).unwrap();
    assert!((corners[1].x - 1092.0).abs() < 5.0 && corners[2].x < 0.0, "{corners:?}");
    table.run(100);
    assert!(harm(&table.world, RIGHT) == 0.0 && table.world.get::<Ray>(laser).is_none());

    assert!(harm(&table.world, LEFT) > 0.0, "it comes home");

    let mut table = modded(&RANGE).unwrap();
    let laser = build(&mut table, LEFT, "laser", ROOF);
    let wall = beam(&table.world, RIGHT, at(1100, -50));
    shoot(&mut table, LEFT, laser, at(1100, -40));
    assert!(!table.world.is_alive(wall) && stats(&table.world).fires_started > 0);

    let mut table = modded(&RANGE).unwrap();
    let shield = convert(&mut table, RIGHT, "shield", &[at(1100, -150)])[0];
    let mortar = build(&mut table, LEFT, "mortar2", ROOF);
    shoot(&mut table, LEFT, mortar, at(1130, -200));
    assert!(table.world.get::<Beam>(shield).unwrap().is_open(table.world.tick()));
}

#[test]
fn a_shield_drains_energy_and_drops_without_it() {
    let mut table = modded(&[
        RANGE[2],
        ("devices/reactor.lua", "EnergyProductionRate = 0"),
        ("db/rules.lua", "StartingEnergy = 630"),
    ])
    .unwrap();
    let shield = convert(&mut table, LEFT, "shield", &[at(-1100, -150)])[0];
    let is_down = |world: &World| world.get::<Beam>(shield).unwrap().is_open(world.tick());
    table.run(70);
    assert!(!is_down(&table.world) && Treasury::of(&table.world, LEFT).income.energy == -6.0);
    assert!(table.run_until(400, is_down));
}

/// Puts a shot of `name` into the air for the left team.
fn launch(table: &mut Table, name: &str, from: Vec2, velocity: Vec2) -> Entity {
    let cannon = kind(table, "cannon");
    table.world.edit(|world| {
        let data = world.data::<Data>();
        let kind = redoubt::data::ProjectileId(
            data.projectiles.iter().position(|kind| kind.save_name == name).unwrap() as u16,
        );
        let mut flight = Flight::leaving(
            data.device(cannon).gun.as_ref().unwrap(),
            from,
            Aim::raised(0.0, true, 1.0),
        );
        flight.at = from;
        flight.velocity = velocity;
        world.spawn((Shot::new(world, kind, 1, flight),))
    })
}

#[test]
fn a_cannon_shell_glances_off_armour_at_a_shallow_angle_but_not_off_wood() {
    for (roof, glances) in [("armour", true), ("bracing", false)] {
        let mut table = modded(&RANGE).unwrap();
        let roof = convert(&mut table, RIGHT, roof, &[at(1150, -200)])[0];
        let shell = launch(&mut table, "cannon", at(950, -270), at(4400, 1380));
        table.run(6);
        assert_eq!(
            table.world.get::<Shot>(shell).is_some_and(|shot| shot.flight.velocity.y < 0.0),
            glances
        );
        assert_eq!(health(&table.world, roof) > 0.8, glances);
    }
}

#[test]
fn sandbags_soak_up_a_cannon_shell() {
    let mut table = modded(&RANGE).unwrap();
    let [bags, behind] = [("sandbags", 1150), ("mortar", 1350)]
        .map(|(name, x)| build(&mut table, RIGHT, name, at(x, -230)));
    launch(&mut table, "cannon", at(900, -232), at(4600, 0));
    table.run(20);
    assert!(
        (0.1..0.5).contains(&health(&table.world, bags)) && health(&table.world, behind) == 1.0
    );
}

#[test]
fn nothing_tunnels_at_the_highest_speed_that_a_gun_may_have() {
    for step in 0..40 {
        let mut table = modded(&RANGE).unwrap();
        let wall = convert(&mut table, RIGHT, "armour", &[at(1100, -150)])[0];
        let bullet =
            launch(&mut table, "sniper", at(-700 + 41 * step, -180 + step), at(1_000_000, 0));
        table.run(2);
        assert!(
            !table.world.is_alive(bullet)
                && harm(&table.world, RIGHT) == 1.0 - health(&table.world, wall)
                && health(&table.world, wall) < 1.0
        );
    }
}

#[test]
fn a_destroyed_battery_wrecks_and_ignites_what_is_around_it() {
    let mut table = modded(&RANGE).unwrap();
    let battery = build(&mut table, RIGHT, "battery", at(1150, -230));
    table.world.edit(|world| world.get_mut::<Condition>(battery).unwrap().health = 0.0);
    table.run(2);
    assert!(harm(&table.world, RIGHT) > 1.0 && stats(&table.world).fires_started > 0);
}
