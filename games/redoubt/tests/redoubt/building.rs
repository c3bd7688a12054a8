//! Laying beams, placing devices, and paying for both.

use crate::*;

/// Whether the left seat could lay bracing from its joint at `from`.
fn laying_verdict(table: &Table, from: Vec2, to: Vec2) -> Result<(), Refusal> {
    let anchor = Anchor::Joint(joint_at(&table.world, LEFT, from, 10.0).unwrap());
    BeamPlan::new(&table.world, LEFT, material_id(table, "bracing"), anchor, to).verdict
}

fn left_metal(table: &Table) -> f32 {
    Treasury::of(&table.world, LEFT).stock.metal
}

#[test]
fn a_beam_into_the_air_gets_a_brace_costs_by_length_and_takes_time() {
    let mut table = cliffs();
    let metal_before = left_metal(&table);
    let top = at(-1100, -300);

    lay(&mut table, LEFT, "bracing", at(-1100, -200), top);
    assert_eq!(beam_count(&table.world, LEFT), 22);
    let metal_per_length = 0.2;
    let length_with_brace = 241.4;
    let cost = metal_before - left_metal(&table);
    assert!((cost - metal_per_length * length_with_brace).abs() < 0.2, "{cost}");

    let post = beam_near(&table.world, LEFT, at(-1100, -260));
    table.run(170);
    assert!(!table.world.get::<Condition>(post).unwrap().is_finished());
    table.run(15);
    assert_eq!(health(&table.world, post), 1.0);
    assert!(joint_at(&table.world, LEFT, top, 3.0).is_some(), "it stands where it was built");
}

#[test]
fn a_box_grown_along_paved_ground_gets_a_foundation_and_one_beyond_it_is_refused() {
    let mut table = cliffs();
    for x in [-1100, -1000, -900] {
        grow(&mut table, LEFT, "bracing", at(x, -50), at(x + 100, -50));
    }

    assert_eq!(beam_count(&table.world, LEFT), 26);
    let last_foot = joint_at(&table.world, LEFT, at(-900, 0), 3.0).unwrap();
    assert!(table.world.resource::<Truss>().is_pinned(last_foot));
    assert_eq!(laying_verdict(&table, at(-900, -100), at(-820, 0)), Err(Refusal::NotPaved));
}

#[test]
fn a_refusal_says_why() {
    let table = cliffs();
    let corner = at(-1100, -200);
    assert_eq!(laying_verdict(&table, corner, at(-1100, -240)), Err(Refusal::TooShort));
    assert_eq!(laying_verdict(&table, corner, at(-1100, -400)), Err(Refusal::TooLong));
    assert_eq!(laying_verdict(&table, corner, at(-1200, -200)), Err(Refusal::AlreadyThere));
    assert_eq!(laying_verdict(&table, at(-1100, 0), at(-1100, 120)), Err(Refusal::InTheGround));

    let verdict = |name, point| siting_verdict(&table, LEFT, name, point);
    assert_eq!(verdict("mine", at(-1500, 0)), Err(Refusal::NeedsOre));
    assert_eq!(verdict("mine", at(1740, 0)), Err(Refusal::TooFar));
    assert_eq!(verdict("mortar", at(-1250, -130)), Err(Refusal::NoRoom));
    assert_eq!(verdict("mortar", RIGHT_ROOF), Err(Refusal::NeedsFloor));
    assert_eq!(verdict("cannon", LEFT_ROOF), Err(Refusal::Locked));
}

#[test]
fn nothing_reaches_into_rock_or_stands_in_it() {
    let mut map: serde_json::Value =
        serde_json::from_str(include_str!("../../data/maps/cavern.json")).unwrap();
    // A floor along the ceiling.
    map["forts"][0]["beams"]["bracing"].as_array_mut().unwrap().push([0, 1].into());
    let table = Table::new(map_file("ceiling.json", map.to_string()), 2, 1).unwrap();

    let turbine_at = |y| siting_verdict(&table, LEFT, "turbine", at(-1450, y));
    assert_eq!(turbine_at(-265), Err(Refusal::NoRoom));
    assert_eq!(turbine_at(-165), Err(Refusal::NoRoom));
    assert_eq!(turbine_at(-65), Ok(()));
}

#[test]
fn mines_give_metal_and_turbines_more_energy_the_higher_they_stand() {
    const MINE_ENERGY_USE: f32 = 6.0;
    let mut table = modded(&[UNLIMITED]);
    let income = |table: &Table, seat| Treasury::of(&table.world, seat).income;
    let before = income(&table, LEFT);

    build(&mut table, LEFT, "mine", at(-1740, 0));
    assert_eq!(income(&table, LEFT), before + Resources::new(5.0, -MINE_ENERGY_USE));

    for y in [-200, -300] {
        grow(&mut table, LEFT, "bracing", at(-1250, y), at(-1250, y - 100));
    }
    finish_work(&mut table);
    build(&mut table, LEFT, "turbine", at(-1250, -420));
    build(&mut table, RIGHT, "turbine", at(1250, -220));
    table.run(60);

    let high_yield = income(&table, LEFT).energy + MINE_ENERGY_USE - before.energy;
    let low_yield = income(&table, RIGHT).energy - before.energy;
    assert!(low_yield > 20.0, "{low_yield}");
    assert!(high_yield > low_yield + 8.0, "{high_yield} and {low_yield}");
}

#[test]
fn stores_stop_at_their_capacity() {
    let mut table = cliffs();
    table.run(9000);
    let treasury = Treasury::of(&table.world, LEFT);
    assert_eq!(treasury.stock, treasury.capacity);
}

#[test]
fn scrapping_gives_back_all_of_unfinished_work_and_half_of_finished_once() {
    for (building_ticks, refunded_share) in [(0, 1.0), (1300, 0.5)] {
        let mut table = modded(&[NO_REACTOR_METAL]);
        let metal_before = left_metal(&table);
        place(&mut table, LEFT, "mortar", LEFT_ROOF);
        let cost = metal_before - left_metal(&table);
        assert!(cost > 0.0);
        table.run(building_ticks);

        // Twice in one tick.
        let target = devices(&table.world, LEFT, "mortar")[0];
        table.command(LEFT, Command::Scrap { target });
        order(&mut table, LEFT, Command::Scrap { target });

        assert!(!table.world.is_alive(target));
        assert_eq!(left_metal(&table), metal_before - cost * (1.0 - refunded_share));
    }
}

fn middle_of(world: &World, beam: Entity) -> Vec2 {
    let [a, b] = beam_ends(world, beam);
    a.midpoint(b)
}

/// Grows a box outwards from the end of a cantilever, and returns the beam that is its new end.
fn extend_cantilever(table: &mut Table, tip: Entity) -> Entity {
    let [a, b] = beam_ends(&table.world, tip);
    let from = a.midpoint(b);
    let outward = (a - b).perp().normalize() * (b.y - a.y).signum() * 100.0;
    grow(table, LEFT, "bracing", from, from + outward);
    beam_near(&table.world, LEFT, from + outward)
}

/// Runs for up to `ticks`. If a beam snaps, returns where it was at the start.
fn wait_for_a_snap(table: &mut Table, ticks: u64) -> Option<Vec2> {
    let mut middles = Vec::new();
    for (beam, _) in &mut table.world.query::<(Entity, &Beam)>() {
        middles.push((beam, middle_of(&table.world, beam)));
    }

    if !table.run_until(ticks, |world| stats(world).links_broken > 0) {
        return None;
    }
    let snapped = middles.into_iter().find(|&(beam, _)| !table.world.is_alive(beam));
    let (_, middle) = snapped.expect("a broken beam is gone");
    Some(middle)
}

#[test]
fn an_overloaded_cantilever_snaps_at_its_root_and_is_no_longer_yours() {
    let mut table = modded(&[UNLIMITED]);
    let root = at(-1100, -150);
    let mut tip = beam_near(&table.world, LEFT, root);

    let mut bays = 0;
    let snapped_at = loop {
        assert!(bays < 12, "it never snapped");
        tip = extend_cantilever(&mut table, tip);
        bays += 1;
        if let Some(point) = wait_for_a_snap(&mut table, 300) {
            break point;
        }
    };
    assert!(bays >= 4, "it snapped after {bays} bays");
    assert!((snapped_at.x - root.x).abs() < 110.0, "it snapped at {snapped_at}");

    table.run(1500);
    if Condition::if_owned(&table.world, tip, LEFT).is_some() {
        let [end, _] = beam_ends(&table.world, tip);
        assert!(end.y > -100.0, "its tip fell");
    }
}

#[test]
fn a_command_that_is_nonsense_or_not_ones_to_give_changes_nothing() {
    let mut commanded = on_map("siege-200", 2, 1);
    let mut untouched = on_map("siege-200", 2, 1);

    for command in invalid_commands(&commanded) {
        order(&mut commanded, LEFT, command);
        untouched.run(1);
        assert_eq!(commanded.world.hash(), untouched.world.hash(), "{command:?}");
    }
}

/// Commands that the left seat of a generated siege must be refused.
fn invalid_commands(table: &Table) -> Vec<Command> {
    let wood = material_id(table, "bracing");
    let mortar = device_id(table, "mortar");
    let nan = Vec2::NAN;
    let ours = devices(&table.world, LEFT, "cannon")[0];
    let theirs = devices(&table.world, RIGHT, "cannon")[0];
    let their_beam = beam_near(&table.world, RIGHT, at(1000, -50));
    let dead = Entity::from((5, 99));
    let aim = Aim::raised(0.0, true, 1.0);

    vec![
        Command::Lay { material: wood, from: at(1000, -100), to: at(900, -100) },
        Command::Lay { material: wood, from: at(-1000, -100), to: nan },
        Command::Lay { material: MaterialId(999), from: at(-1000, -100), to: at(-900, -100) },
        Command::Grow { material: wood, from: at(-1000, -150), to: Vec2::splat(f32::MAX) },
        Command::Convert { beam: their_beam, material: material_id(table, "armour") },
        Command::Convert { beam: ours, material: wood },
        Command::Place { kind: mortar, at: nan },
        Command::Place { kind: device_id(table, "reactor"), at: at(-1050, -130) },
        Command::Place { kind: device_id(table, "cannon"), at: at(-1050, -130) },
        Command::Place { kind: DeviceId(999), at: at(-1050, -130) },
        Command::Fire { weapon: theirs, aim },
        Command::Fire { weapon: dead, aim },
        Command::Fire { weapon: ours, aim: Aim { angle: f32::INFINITY, ..aim } },
        Command::Scrap { target: their_beam },
        Command::Scrap { target: dead },
        Command::Scrap { target: devices(&table.world, LEFT, "reactor")[0] },
        Command::Repair { at: nan },
        Command::Fire { weapon: ours, aim: Aim { target: nan, ..aim } },
        Command::Automate { weapon: theirs, on: true },
        Command::Upgrade { device: ours, to: DeviceId(999) },
        Command::Upgrade {
            device: devices(&table.world, LEFT, "mortar")[0],
            to: device_id(table, "mortar2"),
        },
        Command::Place { kind: device_id(table, "sniper"), at: at(1050, -130) },
    ]
}
