//! Firing, damage, repair, and how a match ends.

use crate::*;

#[test]
fn a_cannon_shell_breaks_wood_and_its_blast_fades_with_distance_but_armour_holds() {
    for is_armoured in [false, true] {
        let mut table = firing_range();
        let wall = beam_near(&table.world, RIGHT, at(1100, -50));
        let near = beam_near(&table.world, RIGHT, at(1200, -50));
        let far = beam_near(&table.world, RIGHT, at(1400, -50));
        if is_armoured {
            let material = material_id(&table, "armour");
            order(&mut table, RIGHT, Command::Convert { beam: wall, material });
        }

        let cannon = build(&mut table, LEFT, "cannon", LEFT_ROOF);
        shoot(&mut table, LEFT, cannon, at(1100, -50));

        assert_eq!(table.world.is_alive(wall), is_armoured);
        assert!(health(&table.world, near) < 1.0);
        assert_eq!(health(&table.world, far), 1.0);
    }
}

#[test]
fn firing_costs_kicks_and_has_to_wait_for_the_reload() {
    let mut table = on_map("siege-200", 2, 1);
    table.run(300);
    let weapon = devices(&table.world, LEFT, "cannon")[0];
    let energy = |world: &World| Treasury::of(world, LEFT).stock.energy;
    let foot = |world: &World| world.get::<Device>(weapon).unwrap().pose(world).unwrap().foot;
    let energy_before = energy(&table.world);
    let foot_before = foot(&table.world);

    let aim = Aim::raised(0.0, true, 1.0);
    for _ in 0..3 {
        order(&mut table, LEFT, Command::Fire { weapon, aim });
    }

    assert_eq!(stats(&table.world).shots_fired, 1);
    assert_eq!(can_fire(&table.world, LEFT, weapon).err(), Some(Refusal::Reloading));
    let cost = energy_before - energy(&table.world);
    assert!((cost - 1400.0).abs() < 20.0, "{cost}");
    assert!(foot(&table.world).x < foot_before.x - 0.5);
}

#[test]
fn a_machine_gun_shoots_down_most_mortar_shells_by_itself() {
    let shot_down_of_six = |defence: Option<&str>| {
        let mut table = firing_range();
        let mortar = build(&mut table, LEFT, "mortar", LEFT_ROOF);
        if let Some(defence) = defence {
            build(&mut table, RIGHT, defence, RIGHT_ROOF);
        }
        for _ in 0..6 {
            shoot(&mut table, LEFT, mortar, at(1380, -200));
        }
        stats(&table.world).shells_shot_down
    };

    assert_eq!(shot_down_of_six(None), 0);
    assert!(shot_down_of_six(Some("machinegun")) >= 3);
}

#[test]
fn repair_mends_beams_for_a_price_but_not_the_reactor() {
    let mut table = modded(&[NO_REACTOR_METAL]);
    let beam = beam_near(&table.world, LEFT, at(-1250, -200));
    let reactor = devices(&table.world, LEFT, "reactor")[0];
    set_health(&mut table, beam, 0.5);
    set_health(&mut table, reactor, 0.5);
    let metal_before = Treasury::of(&table.world, LEFT).stock.metal;

    order(&mut table, LEFT, Command::Repair { at: at(-1250, -170) });
    table.run(700);

    assert_eq!(health(&table.world, beam), 1.0);
    assert_eq!(health(&table.world, reactor), 0.5);
    let cost = metal_before - Treasury::of(&table.world, LEFT).stock.metal;
    assert!((cost - 10.0).abs() < 0.1, "{cost}");
}

#[test]
fn the_death_of_a_reactor_brings_its_fort_down_and_ends_the_match() {
    let mut table = firing_range();
    let cannon = build(&mut table, LEFT, "cannon", LEFT_ROOF);
    for _ in 0..14 {
        let Some(&reactor) = devices(&table.world, RIGHT, "reactor").first() else { break };
        let target = centre_of(&table.world, reactor);
        shoot(&mut table, LEFT, cannon, target);
    }
    assert_eq!(beam_count(&table.world, RIGHT), 0);
    assert_eq!(table.world.outcome(), None);

    table.run(400);
    assert_eq!(table.world.outcome().unwrap().winner, Some(1));
}

#[test]
fn nobody_fires_in_the_truce_and_at_the_time_limit_the_sounder_reactor_wins() {
    let mut table = modded(&[("db/rules.lua", "TrucePeriodTeam1 = 30 TimeLimit = 40")]);
    let mortar = build(&mut table, LEFT, "mortar", LEFT_ROOF);
    assert_eq!(can_fire(&table.world, LEFT, mortar).err(), Some(Refusal::Truce));

    shoot(&mut table, LEFT, mortar, at(1250, -200));
    table.run(9000);
    assert_eq!(table.world.tick(), Tick(2400));
    assert_eq!(table.world.outcome().unwrap().winner, Some(1));
}

/// The cliffs, with `weapon` in the front bay of the left fort's upper storey, and that bay's front
/// wall and roof of `material`.
fn walled_in(weapon: &str, material: &str, mods: &tempfile::TempDir) -> Table {
    let mut map = field(&cliffs().world).map.clone();
    let fort = &mut map.forts[0];

    let joint = |x, y| fort.joints.iter().position(|joint| *joint == at(x, y)).unwrap();
    let corner = joint(-1100, -200);
    let wall = [joint(-1100, -100), corner];
    let roof = [joint(-1200, -200), corner];
    let sides = [wall, roof];
    for beams in fort.beams.values_mut() {
        beams.retain(|&[a, b]| !sides.contains(&[a, b]) && !sides.contains(&[b, a]));
    }
    fort.beams.entry(material.into()).or_default().extend(sides);

    fort.devices.retain(|device| device.kind == "reactor");
    fort.devices.push(redoubt::data::PlacedDevice { kind: weapon.into(), at: at(-1135, -100) });

    Table::with_mods(map_file("walled.json", map.to_json()), 2, 1, &[mods.path().into()]).unwrap()
}

/// Fires as low as the weapon can, and says whether anything got beyond the fort.
fn gets_out(table: &mut Table, weapon: &str) -> bool {
    let weapon = devices(&table.world, LEFT, weapon)[0];
    let aim = Aim { target: at(1250, -100), ..Aim::raised(0.0, true, 1.0) };
    table.command(LEFT, Command::Fire { weapon, aim });

    let is_outside = |point: Vec2| point.x > -1050.0 || point.y < -250.0;
    let got_out = table.run_until(35, |world| {
        let shot_is_outside = world.query::<&Shot>().iter().any(|shot| is_outside(shot.flight.at));
        let ray_is_outside =
            world.query::<&Ray>().iter().any(|ray| ray.0.into_iter().any(is_outside));
        shot_is_outside || ray_is_outside
    });
    assert!(stats(&table.world).shots_fired > 0);
    got_out
}

#[test]
fn no_weapon_fires_through_its_own_wall_and_each_fires_through_its_own_door() {
    let sturdy = "
        for _, material in ipairs(Materials) do
            material.HitPoints = 1e8
            material.ReflectionMomentumThreshold = 0
        end";
    let mods = mod_folder(&[UNLIMITED, NO_SPREAD, ("materials/building_materials.lua", sturdy)]);

    let table = cliffs();
    let weapons = table.world.data::<Data>().devices.iter().filter(|kind| kind.gun.is_some());
    for weapon in weapons.map(|kind| &kind.save_name) {
        assert!(!gets_out(&mut walled_in(weapon, "armour", &mods), weapon), "{weapon}");
        assert!(gets_out(&mut walled_in(weapon, "door", &mods), weapon), "{weapon}");
    }
}
