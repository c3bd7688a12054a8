use crate::*;

#[test]
fn a_cannon_shell_breaks_wood_and_its_blast_fades_with_distance_but_armour_holds() {
    for plated in [false, true] {
        let mut table = modded(&RANGE).unwrap();
        let [wall, near, far] = [at(1100, -50), at(1200, -50), at(1400, -50)]
            .map(|place| beam(&table.world, RIGHT, place));
        if plated {
            let material = material(&table, "armour");
            order(&mut table, RIGHT, Command::Convert { beam: wall, material });
        }
        let cannon = build(&mut table, LEFT, "cannon", at(-1150, -230));
        shoot(&mut table, LEFT, cannon, at(1100, -50));
        assert_eq!(table.world.is_alive(wall), plated);
        assert!(health(&table.world, near) < 1.0 && health(&table.world, far) == 1.0);
    }
}

#[test]
fn firing_costs_kicks_and_has_to_wait_for_the_reload() {
    let mut table = on_map("siege-200", 2, 1);
    table.run(300);
    let weapon = devices(&table.world, LEFT, "cannon")[0];
    let before = Treasury::of(&table.world, LEFT).stock;
    let foot = |world: &World| world.get::<Device>(weapon).unwrap().pose(world).unwrap().foot;
    let rest = foot(&table.world);
    let aim = Aim::raised(0.0, true, 1.0);
    (0..3).for_each(|_| order(&mut table, LEFT, Command::Fire { weapon, aim }));
    assert_eq!(
        (stats(&table.world).shots_fired, can_fire(&table.world, LEFT, weapon).err()),
        (1, Some(Refusal::Reloading))
    );
    assert!((before.energy - Treasury::of(&table.world, LEFT).stock.energy - 1400.0).abs() < 20.0);
    assert!(foot(&table.world).x < rest.x - 0.5);
}

#[test]
fn a_machine_gun_shoots_down_most_mortar_shells_by_itself() {
    let hits = |guarded: bool| {
        let mut table = modded(&RANGE).unwrap();
        let mortar = build(&mut table, LEFT, "mortar", at(-1150, -230));
        guarded.then(|| build(&mut table, RIGHT, "machinegun", at(1150, -230)));
        (0..6).for_each(|_| shoot(&mut table, LEFT, mortar, at(1380, -200)));
        stats(&table.world).shells_shot_down
    };
    assert!(hits(false) == 0 && hits(true) >= 3);
}

#[test]
fn repair_mends_beams_for_a_price_but_not_the_reactor() {
    let mut table = modded(&[("devices/reactor.lua", "MetalProductionRate = 0")]).unwrap();
    let hurt =
        [beam(&table.world, LEFT, at(-1250, -200)), devices(&table.world, LEFT, "reactor")[0]];
    table
        .world
        .edit(|world| hurt.map(|entity| world.get_mut::<Condition>(entity).unwrap().health = 0.5));
    let metal = Treasury::of(&table.world, LEFT).stock.metal;
    order(&mut table, LEFT, Command::Repair { at: at(-1250, -170) });
    table.run(700);
    assert_eq!(hurt.map(|entity| health(&table.world, entity)), [1.0, 0.5]);
    assert!((metal - Treasury::of(&table.world, LEFT).stock.metal - 10.0).abs() < 0.1);
}

#[test]
fn the_death_of_a_reactor_brings_its_fort_down_and_ends_the_match() {
    let mut table = modded(&RANGE).unwrap();
    let cannon = build(&mut table, LEFT, "cannon", at(-1150, -230));
    for _ in 0..14 {
        if let Some(&reactor) = devices(&table.world, RIGHT, "reactor").first() {
            let target = table.world.get::<Device>(reactor).unwrap().centre(&table.world).unwrap();
            shoot(&mut table, LEFT, cannon, target);
        }
    }
    assert_eq!((beam_count(&table.world, RIGHT), table.world.outcome()), (0, None));
    table.run(400);
    assert_eq!(table.world.outcome().unwrap().winner, Some(1));
}

#[test]
fn nobody_fires_in_the_truce_and_at_the_time_limit_the_sounder_reactor_wins() {
    let mut table = modded(&[("db/rules.lua", "TrucePeriodTeam1 = 30 TimeLimit = 40")]).unwrap();
    let mortar = build(&mut table, LEFT, "mortar", at(-1150, -230));
    assert_eq!(can_fire(&table.world, LEFT, mortar).err(), Some(Refusal::Truce));
    shoot(&mut table, LEFT, mortar, at(1250, -200));
    table.run(9000);
    assert_eq!((table.world.tick().0, table.world.outcome().unwrap().winner), (2400, Some(1)));
}

/// The cliffs, with `weapon` in the front bay of the left fort's upper storey, and that bay's front
/// wall and roof of `material`.
fn walled_in(weapon: &str, material: &str, mods: &tempfile::TempDir) -> Table {
    let mut map = field(&on_map("cliffs", 2, 1).world).map.clone();
    let fort = &mut map.forts[0];
    let joint = |x, y| fort.joints.iter().position(|joint| *joint == at(x, y)).unwrap();
    let corner = joint(-1100, -200);
    let sides = [[joint(-1100, -100), corner], [joint(-1200, -200), corner]];
    for beams in fort.beams.values_mut() {
        beams.retain(|&[a, b]| !sides.contains(&[a, b]) && !sides.contains(&[b, a]));
    }
    fort.beams.entry(material.into()).or_default().extend(sides);
    fort.devices.retain(|device| device.kind == "reactor");
    fort.devices.push(redoubt::data::Placed { kind: weapon.into(), at: at(-1135, -100) });
    let file = MapChoice::File { path: "walled.json".into(), bytes: map.to_json().into() };
    Table::with_mods(file, 2, 1, &[mods.path().into()]).unwrap()
}

/// Fires as low as the weapon can, and says whether anything got beyond the fort.
fn gets_out(table: &mut Table, weapon: &str) -> bool {
    let weapon = devices(&table.world, LEFT, weapon)[0];
    let aim = Aim { target: at(1250, -100), ..Aim::raised(0.0, true, 1.0) };
    table.command(LEFT, Command::Fire { weapon, aim });
    let is_out = |at: Vec2| at.x > -1050.0 || at.y < -250.0;
    let got_out = table.run_until(35, |world| {
        world.query::<&Shot>().iter().any(|shot| is_out(shot.flight.at))
            || world.query::<&Ray>().iter().any(|ray| ray.0.into_iter().any(is_out))
    });
    assert!(stats(&table.world).shots_fired > 0);
    got_out
}

#[test]
fn no_weapon_fires_through_its_own_wall_and_each_fires_through_its_own_door() {
    let sturdy = "for _, it in ipairs(Materials) do it.HitPoints = 1e8 it.ReflectionMomentumThreshold = 0 end";
    let mods = mod_folder(&[UNLIMITED, RANGE[3], ("materials/building_materials.lua", sturdy)]);
    let table = on_map("cliffs", 2, 1);
    let weapons = table.world.data::<Data>().devices.iter().filter(|kind| kind.gun.is_some());
    for weapon in weapons.map(|kind| &kind.save_name) {
        assert!(!gets_out(&mut walled_in(weapon, "armour", &mods), weapon), "{weapon}");
        assert!(gets_out(&mut walled_in(weapon, "door", &mods), weapon), "{weapon}");
    }
}
