use crate::*;
use tickwright::data::Setup;

fn variant(name: &'static str) -> Table {
    let mut setup = Setup::new(MapChoice::Named("cliffs".into()), 2);
    setup.variant = Some(name);
    Table::with_setup(&setup, 1, &[]).unwrap()
}

fn edit(table: &mut Table, edit: Edit) {
    assert_eq!(edit.plan(&table.world, acting_seat(&table.world, LEFT)).err(), None, "{edit:?}");
    order(table, LEFT, Command::Edit(edit));
}

#[test]
fn a_map_made_in_the_sandbox_starts_a_match_with_the_same_land_and_forts() {
    let mut table = variant("sandbox");
    [
        Edit::AddIsland(at(700, -500)),
        Edit::Ore(at(950, -510)),
        Edit::Wind(60.0),
        Edit::Scenery(3),
        Edit::Play(RIGHT),
        Edit::MoveFort(at(650, -500)),
    ]
    .into_iter()
    .for_each(|change| edit(&mut table, change));
    // Free, at once, with no technology, and for the other side.
    let laser = kind(&table, "laser");
    order(&mut table, LEFT, Command::Place { kind: laser, at: at(550, -730) });
    let material = material(&table, "armour");
    order(&mut table, LEFT, Command::Grow { material, from: at(750, -700), to: at(750, -800) });
    table.run(400);
    assert!(
        table.world.outcome().is_none()
            && table.world.query::<&Condition>().iter().all(Condition::is_finished)
    );

    let bytes = serde_json::to_vec(&survey_map(&table.world).unwrap()).unwrap();
    let mut played = Table::new(MapChoice::File { path: "mine.json".into(), bytes }, 2, 1).unwrap();
    played.run(400);
    let map = &field(&played.world).map;
    assert_eq!((&*map.scenery, map.wind, map.ore.last()), ("tundra", 60.0, Some(&at(950, -500))));
    assert_eq!(
        [LEFT, RIGHT].map(|seat| beam_count(&played.world, seat)),
        [beam_count(&table.world, LEFT), 24]
    );
    let place = |world: &World, name| {
        world.get::<Device>(devices(world, RIGHT, name)[0]).unwrap().centre(world).unwrap()
    };
    assert!(
        ["laser", "reactor"]
            .iter()
            .all(|name| place(&table.world, name).distance(place(&played.world, name)) < 5.0)
    );
}

#[test]
fn a_fort_falls_when_its_ground_is_taken_away_and_cannot_be_saved_until_that_is_undone() {
    let mut table = variant("sandbox");
    [Edit::AddIsland(at(0, -900)), Edit::MoveFort(at(0, -900))]
        .into_iter()
        .for_each(|change| edit(&mut table, change));
    let island = field(&table.world).map.terrain.len() as u16 - 1;
    assert_eq!(
        Edit::MoveCorner([island, 4], at(0, -1200)).plan(&table.world, LEFT).err(),
        Some(Refusal::Tangled)
    );
    (0..5).for_each(|_| edit(&mut table, Edit::RemoveCorner([island, 0])));
    table.run(1200);
    assert_eq!(survey_map(&table.world).err().unwrap(), "forts[0].devices: a fort needs a reactor");
    assert!(table.world.outcome().is_none());
    (0..5).for_each(|_| edit(&mut table, Edit::Undo));
    table.run(300);
    assert_eq!(
        (beam_count(&table.world, LEFT), survey_map(&table.world).unwrap().terrain.len()),
        (20, usize::from(island) + 1)
    );
}

#[test]
fn undoing_an_edit_keeps_what_has_been_built_since() {
    let mut table = variant("sandbox");
    let grow = |table: &mut Table| {
        let material = material(table, "armour");
        order(table, LEFT, Command::Grow { material, from: at(750, -700), to: at(750, -800) });
    };
    for change in [Edit::AddIsland(at(700, -500)), Edit::MoveFort(at(650, -500)), Edit::Wind(60.0)]
    {
        edit(&mut table, change);
    }
    let wind = field(&variant("sandbox").world).map.wind;
    grow(&mut table);
    assert_eq!(beam_count(&table.world, LEFT), 24);

    edit(&mut table, Edit::Undo);
    assert_eq!(field(&table.world).map.wind, wind);
    edit(&mut table, Edit::Undo);
    assert_eq!(Edit::Undo.plan(&table.world, LEFT).err(), Some(Refusal::BuiltOn));
    table.run(300);
    assert_eq!(beam_count(&table.world, LEFT), 24);
}

#[test]
fn edits_change_nothing_outside_the_sandbox_and_nonsense_nothing_within_it() {
    let nonsense = [
        Edit::MoveCorner([0, 0], Vec2::NAN),
        Edit::AddCorner([9, 0], Vec2::ZERO),
        Edit::RemoveCorner([0, 999]),
        Edit::AddIsland(Vec2::INFINITY),
        Edit::Pave([Vec2::NAN, Vec2::ONE]),
        Edit::Ore(Vec2::NAN),
        Edit::MoveFort(Vec2::MAX),
        Edit::Bounds([Vec2::ZERO; 2]),
        Edit::Wind(f32::NAN),
        Edit::Scenery(200),
        Edit::Undo,
    ];
    for (name, edits) in
        [("unlimited", &[Edit::Wind(1.0), Edit::Play(RIGHT)][..]), ("sandbox", &nonsense)]
    {
        let mut table = variant(name);
        let mut untouched = variant(name);
        edits.iter().for_each(|&edit| order(&mut table, LEFT, Command::Edit(edit)));
        untouched.run(edits.len() as u64);
        assert_eq!(table.world.hash(), untouched.world.hash());
    }
}

#[test]
fn the_other_variants_set_a_truce_a_time_limit_and_plenty() {
    let rules = ["truce", "timed", "unlimited"].map(|name| {
        let table = variant(name);
        let rules = &table.world.data::<Data>().rules;
        (rules.truce_period_team2, rules.time_limit, rules.unlimited_metal)
    });
    assert_eq!(rules, [(240.0, 0.0, false), (0.0, 600.0, false), (0.0, 0.0, true)]);
}

#[test]
fn a_new_fort_is_refused_if_a_mod_lacks_its_material() {
    let map = include_str!("../../data/maps/cliffs.json").replace("\"bracing\"", "\"timber\"");
    let rename = "FindMaterial('bracing').SaveName = 'timber'";
    let folder = mod_folder(&[("materials/building_materials.lua", rename)]);
    let mut setup = Setup::new(MapChoice::File { path: "own.json".into(), bytes: map.into() }, 2);
    setup.variant = Some("sandbox");
    let mut table = Table::with_setup(&setup, 1, &[folder.path().into()]).unwrap();
    let new_fort = Edit::MoveFort(at(-1250, 0));
    assert_eq!(new_fort.plan(&table.world, LEFT).err(), Some(Refusal::Nonsense));
    order(&mut table, LEFT, Command::Edit(new_fort));
}

#[test]
fn a_map_saved_with_fewer_seats_than_forts_keeps_every_fort() {
    let open = |map: MapChoice| {
        let mut setup = Setup::new(map, 2);
        setup.variant = Some("sandbox");
        Table::with_setup(&setup, 1, &[]).unwrap()
    };
    let file = |table: &Table| {
        let bytes = survey_map(&table.world).unwrap().to_json().into();
        MapChoice::File { path: "mine.json".into(), bytes }
    };
    let mut first = open(MapChoice::Named("stairs".into()));
    for change in [Edit::Wind(60.0), Edit::Wind(180.0), Edit::Undo] {
        edit(&mut first, change);
    }
    let second = open(file(&first));

    let original = field(&on_map("stairs", 8, 1).world);
    let saved = field(&Table::new(file(&second), 8, 1).unwrap().world);
    assert_eq!(saved.map.wind, 60.0);
    assert_eq!(format!("{:?}", &saved.map.forts[2..]), format!("{:?}", &original.map.forts[2..]));
}
