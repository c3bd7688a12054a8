use crate::*;

fn verdict(table: &Table, from: Vec2, to: Vec2) -> Result<(), Refusal> {
    let anchor = Anchor::Joint(joint_at(&table.world, LEFT, from, 10.0).unwrap());
    Framing::plan(&table.world, LEFT, material(table, "bracing"), anchor, to).verdict
}

#[test]
fn a_beam_into_the_air_gets_a_brace_costs_by_length_and_takes_time() {
    let mut table = on_map("cliffs", 2, 1);
    let material = material(&table, "bracing");
    let metal = Treasury::of(&table.world, LEFT).stock.metal;
    order(&mut table, LEFT, Command::Lay { material, from: at(-1100, -200), to: at(-1100, -300) });
    assert_eq!(beam_count(&table.world, LEFT), 22);
    assert!((metal - Treasury::of(&table.world, LEFT).stock.metal - 0.2 * 241.4).abs() < 0.2);

    let post = beam(&table.world, LEFT, at(-1100, -260));
    table.run(170);
    assert!(!table.world.get::<Condition>(post).unwrap().is_finished());
    table.run(15);
    assert_eq!(health(&table.world, post), 1.0);
    assert!(
        joint_at(&table.world, LEFT, at(-1100, -300), 3.0).is_some(),
        "it stands where it was built"
    );
}

#[test]
fn a_box_grown_along_paved_ground_gets_a_foundation_and_one_beyond_it_is_refused() {
    let mut table = on_map("cliffs", 2, 1);
    let material = material(&table, "bracing");
    for x in [-1100, -1000, -900] {
        order(&mut table, LEFT, Command::Grow { material, from: at(x, -50), to: at(x + 100, -50) });
    }
    assert_eq!(beam_count(&table.world, LEFT), 26);
    assert!(
        table
            .world
            .resource::<Truss>()
            .is_pinned(joint_at(&table.world, LEFT, at(-900, 0), 3.0).unwrap())
    );
    assert_eq!(verdict(&table, at(-900, -100), at(-820, 0)), Err(Refusal::NoFooting));
}

#[test]
fn a_refusal_says_why() {
    let table = on_map("cliffs", 2, 1);
    assert_eq!(verdict(&table, at(-1100, -200), at(-1100, -240)), Err(Refusal::TooShort));
    assert_eq!(verdict(&table, at(-1100, -200), at(-1100, -400)), Err(Refusal::TooLong));
    assert_eq!(verdict(&table, at(-1100, -200), at(-1200, -200)), Err(Refusal::AlreadyThere));
    assert_eq!(verdict(&table, at(-1100, 0), at(-1100, 120)), Err(Refusal::InTheGround));
    let site = |name, place| Siting::plan(&table.world, LEFT, kind(&table, name), place).verdict;
    assert_eq!(site("mine", at(-1500, 0)), Err(Refusal::NeedsOre));
    assert_eq!(site("mine", at(1740, 0)), Err(Refusal::TooFar));
    assert_eq!(site("mortar", at(-1250, -130)), Err(Refusal::NoRoom));
    assert_eq!(site("mortar", at(1150, -230)), Err(Refusal::NeedsFloor));
    assert_eq!(site("cannon", at(-1150, -230)), Err(Refusal::Locked));
}

#[test]
fn nothing_reaches_into_rock_or_stands_in_it() {
    let mut map: serde_json::Value =
        serde_json::from_str(include_str!("../../data/maps/cavern.json")).unwrap();
    // A floor along the ceiling.
    map["forts"][0]["beams"]["bracing"].as_array_mut().unwrap().push([0, 1].into());
    let map = MapChoice::File { path: "ceiling.json".into(), bytes: map.to_string().into_bytes() };
    let table = Table::new(map, 2, 1).unwrap();
    let site = |y| Siting::plan(&table.world, LEFT, kind(&table, "turbine"), at(-1450, y)).verdict;
    assert_eq!([-265, -165, -65].map(site), [Err(Refusal::NoRoom), Err(Refusal::NoRoom), Ok(())]);
}

#[test]
fn mines_give_metal_and_turbines_more_energy_the_higher_they_stand() {
    let mut table = modded(&[UNLIMITED]).unwrap();
    let income = |table: &Table, seat| Treasury::of(&table.world, seat).income;
    let before = income(&table, LEFT);
    build(&mut table, LEFT, "mine", at(-1740, 0));
    assert_eq!(income(&table, LEFT), before + Goods::new(5.0, -6.0));

    let material = material(&table, "bracing");
    for y in [-200, -300] {
        order(
            &mut table,
            LEFT,
            Command::Grow { material, from: at(-1250, y), to: at(-1250, y - 100) },
        );
    }
    finish_work(&mut table);
    build(&mut table, LEFT, "turbine", at(-1250, -420));
    build(&mut table, RIGHT, "turbine", at(1250, -220));
    table.run(60);
    let [high, low] = [income(&table, LEFT).energy + 6.0, income(&table, RIGHT).energy]
        .map(|energy| energy - before.energy);
    assert!(low > 20.0 && high > low + 8.0, "{high} and {low}");
}

#[test]
fn stores_stop_at_their_capacity() {
    let mut table = on_map("cliffs", 2, 1);
    table.run(9000);
    let treasury = Treasury::of(&table.world, LEFT);
    assert_eq!(treasury.stock, treasury.capacity);
}

#[test]
fn scrapping_gives_back_all_of_unfinished_work_and_half_of_finished_once() {
    for (wait, share) in [(0, 1.0), (1300, 0.5)] {
        let mut table = modded(&[("devices/reactor.lua", "MetalProductionRate = 0")]).unwrap();
        let metal = |table: &Table| Treasury::of(&table.world, LEFT).stock.metal;
        let before = metal(&table);
        let kind = kind(&table, "mortar");
        order(&mut table, LEFT, Command::Place { kind, at: at(-1150, -230) });
        let cost = before - metal(&table);
        table.run(wait);
        let target = devices(&table.world, LEFT, "mortar")[0];
        table.command(LEFT, Command::Scrap { target });
        order(&mut table, LEFT, Command::Scrap { target });
        assert!(cost > 0.0 && !table.world.is_alive(target));
        assert_eq!(metal(&table), before - cost * (1.0 - share));
    }
}

#[test]
fn an_overloaded_cantilever_snaps_at_its_root_and_is_no_longer_yours() {
    let mut table = modded(&[UNLIMITED]).unwrap();
    let material = material(&table, "bracing");
    let mut tip = beam(&table.world, LEFT, at(-1100, -150));
    let segment = |world: &World, entity| {
        world.resource::<Truss>().segment(world.get::<Beam>(entity).unwrap().link)
    };
    let mut snapped = None;
    for bays in 1..=12 {
        let [a, b] = segment(&table.world, tip);
        let from = a.midpoint(b);
        let outward = (a - b).perp().normalize() * (b.y - a.y).signum() * 100.0;
        order(&mut table, LEFT, Command::Grow { material, from, to: from + outward });
        tip = beam(&table.world, LEFT, from + outward);
        let places: Vec<_> = table
            .world
            .query::<(Entity, &Beam)>()
            .iter()
            .map(|(entity, _)| (entity, segment(&table.world, entity)))
            .collect();
        if table.run_until(300, |world| stats(world).links_broken > 0) {
            snapped = places
                .into_iter()
                .find(|(entity, _)| !table.world.is_alive(*entity))
                .map(|(_, [a, b])| (bays, a.midpoint(b)));
            break;
        }
    }
    let (bays, place) = snapped.expect("it snapped");
    assert!(bays >= 4 && (place.x + 1100.0).abs() < 110.0, "after {bays} bays, at {place}");
    table.run(1500);
    assert!(
        Condition::owned(&table.world, tip, LEFT).is_none()
            || segment(&table.world, tip)[0].y > -100.0,
        "its tip fell"
    );
}

#[test]
fn a_command_that_is_nonsense_or_not_ones_to_give_changes_nothing() {
    let mut tables = [(); 2].map(|()| on_map("siege-200", 2, 1));
    let table = &tables[0];
    let wood = material(table, "bracing");
    let mortar = kind(table, "mortar");
    let nan = Vec2::NAN;
    let [ours, theirs] = [LEFT, RIGHT].map(|seat| devices(&table.world, seat, "cannon")[0]);
    let their_beam = beam(&table.world, RIGHT, at(1000, -50));
    let dead = Entity::from((5, 99));
    let aim = Aim::raised(0.0, true, 1.0);
    let commands = [
        Command::Lay { material: wood, from: at(1000, -100), to: at(900, -100) },
        Command::Lay { material: wood, from: at(-1000, -100), to: nan },
        Command::Lay { material: MaterialId(999), from: at(-1000, -100), to: at(-900, -100) },
        Command::Grow { material: wood, from: at(-1000, -150), to: Vec2::splat(f32::MAX) },
        Command::Convert { beam: their_beam, material: material(table, "armour") },
        Command::Convert { beam: ours, material: wood },
        Command::Place { kind: mortar, at: nan },
        Command::Place { kind: kind(table, "reactor"), at: at(-1050, -130) },
        Command::Place { kind: kind(table, "cannon"), at: at(-1050, -130) },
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
            to: kind(table, "mortar2"),
        },
        Command::Place { kind: kind(table, "sniper"), at: at(1050, -130) },
    ];
    for command in commands {
        order(&mut tables[0], LEFT, command);
        tables[1].run(1);
        assert_eq!(tables[0].world.hash(), tables[1].world.hash(), "{command:?}");
    }
}
