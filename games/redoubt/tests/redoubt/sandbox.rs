//! The sandbox, in which maps are edited, and the other variants.

use crate::*;
use tickwright::data::Setup;

fn setup(map: MapChoice, variant: &'static str) -> Setup {
    let mut setup = Setup::new(map, 2);
    setup.variant = Some(variant);
    setup
}

/// The cliffs, in the variant called `name`.
fn variant(name: &'static str) -> Table {
    Table::with_setup(&setup(MapChoice::Named("cliffs".into()), name), 1, &[]).unwrap()
}

/// Makes an edit, which must be allowed.
#[track_caller]
fn edit(table: &mut Table, edit: Edit) {
    assert_eq!(edit.plan(&table.world, acting_seat(&table.world, LEFT)).err(), None, "{edit:?}");
    order(table, LEFT, Command::Edit(edit));
}

/// The sandbox's map, as it would be saved.
fn saved_map(table: &Table) -> MapChoice {
    map_file("mine.json", export_map(&table.world).unwrap().to_json())
}

#[test]
fn a_map_made_in_the_sandbox_starts_a_match_with_the_same_land_and_forts() {
    let mut sandbox = variant("sandbox");
    edit(&mut sandbox, Edit::AddIsland(at(700, -500)));
    edit(&mut sandbox, Edit::Ore(at(950, -510)));
    edit(&mut sandbox, Edit::Wind(60.0));
    edit(&mut sandbox, Edit::Scenery(3));
    edit(&mut sandbox, Edit::Play(RIGHT));
    edit(&mut sandbox, Edit::MoveFort(at(650, -500)));

    // Free, at once, with no technology, and for the other side.
    place(&mut sandbox, LEFT, "laser", at(550, -730));
    grow(&mut sandbox, LEFT, "armour", at(750, -700), at(750, -800));
    sandbox.run(400);
    assert_eq!(sandbox.world.outcome(), None);
    assert!(sandbox.world.query::<&Condition>().iter().all(Condition::is_finished));

    let json = serde_json::to_vec(&export_map(&sandbox.world).unwrap()).unwrap();
    let mut played = Table::new(map_file("mine.json", json), 2, 1).unwrap();
    played.run(400);

    let map = &field(&played.world).map;
    assert_eq!(&*map.scenery, "tundra");
    assert_eq!(map.wind, 60.0);
    assert_eq!(map.ore.last(), Some(&at(950, -500)));
    assert_eq!(beam_count(&played.world, LEFT), beam_count(&sandbox.world, LEFT));
    assert_eq!(beam_count(&played.world, RIGHT), 24);
    for name in ["laser", "reactor"] {
        let centre = |world: &World| centre_of(world, devices(world, RIGHT, name)[0]);
        assert!(centre(&sandbox.world).distance(centre(&played.world)) < 5.0, "{name}");
    }
}

#[test]
fn a_fort_falls_when_its_ground_is_taken_away_and_cannot_be_saved_until_that_is_undone() {
    const REMOVALS: usize = 5;
    let mut table = variant("sandbox");
    edit(&mut table, Edit::AddIsland(at(0, -900)));
    edit(&mut table, Edit::MoveFort(at(0, -900)));
    let land_count = field(&table.world).map.terrain.len();
    let island = land_count as u16 - 1;

    let across_an_edge = Edit::MoveCorner([island, 4], at(0, -1200));
    assert_eq!(across_an_edge.plan(&table.world, LEFT).err(), Some(Refusal::SelfIntersecting));

    for _ in 0..REMOVALS {
        edit(&mut table, Edit::RemoveCorner([island, 0]));
    }
    table.run(1200);
    let error = export_map(&table.world).err().unwrap();
    assert_eq!(error.to_string(), "forts[0].devices: a fort needs a reactor");
    assert_eq!(table.world.outcome(), None);

    for _ in 0..REMOVALS {
        edit(&mut table, Edit::Undo);
    }
    table.run(300);
    assert_eq!(beam_count(&table.world, LEFT), 20);
    assert_eq!(export_map(&table.world).unwrap().terrain.len(), land_count);
}

#[test]
fn undoing_an_edit_keeps_what_has_been_built_since() {
    let mut table = variant("sandbox");
    let first_wind = field(&table.world).map.wind;
    edit(&mut table, Edit::AddIsland(at(700, -500)));
    edit(&mut table, Edit::MoveFort(at(650, -500)));
    edit(&mut table, Edit::Wind(60.0));
    grow(&mut table, LEFT, "armour", at(750, -700), at(750, -800));
    assert_eq!(beam_count(&table.world, LEFT), 24);

    edit(&mut table, Edit::Undo);
    assert_eq!(field(&table.world).map.wind, first_wind);
    edit(&mut table, Edit::Undo);
    assert_eq!(Edit::Undo.plan(&table.world, LEFT).err(), Some(Refusal::BuiltOn));

    table.run(300);
    assert_eq!(beam_count(&table.world, LEFT), 24);
}

#[track_caller]
fn assert_edits_change_nothing(variant_name: &'static str, edits: &[Edit]) {
    let mut edited = variant(variant_name);
    let mut untouched = variant(variant_name);
    for &edit in edits {
        order(&mut edited, LEFT, Command::Edit(edit));
        untouched.run(1);
    }
    assert_eq!(edited.world.hash(), untouched.world.hash());
}

#[test]
fn edits_change_nothing_outside_the_sandbox_and_nonsense_nothing_within_it() {
    assert_edits_change_nothing("unlimited", &[Edit::Wind(1.0), Edit::Play(RIGHT)]);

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
    assert_edits_change_nothing("sandbox", &nonsense);
}

#[test]
fn the_other_variants_set_a_truce_a_time_limit_and_plenty() {
    for (name, truce_seconds, time_limit, is_unlimited) in
        [("truce", 240.0, 0.0, false), ("timed", 0.0, 600.0, false), ("unlimited", 0.0, 0.0, true)]
    {
        let table = variant(name);
        let rules = &table.world.data::<Data>().rules;
        assert_eq!(rules.truce_period_team2, truce_seconds, "{name}");
        assert_eq!(rules.time_limit, time_limit, "{name}");
        assert_eq!(rules.unlimited_metal, is_unlimited, "{name}");
    }
}

#[test]
fn a_new_fort_is_refused_if_a_mod_lacks_its_material() {
    let map = map_file("own.json", CLIFFS_JSON.replace("\"bracing\"", "\"timber\""));
    let rename = "FindMaterial('bracing').SaveName = 'timber'";
    let folder = mod_folder(&[("materials/building_materials.lua", rename)]);
    let mut table = Table::with_setup(&setup(map, "sandbox"), 1, &[folder.path().into()]).unwrap();

    let new_fort = Edit::MoveFort(at(-1250, 0));
    assert_eq!(new_fort.plan(&table.world, LEFT).err(), Some(Refusal::Invalid));
    order(&mut table, LEFT, Command::Edit(new_fort));
}

#[test]
fn a_map_saved_with_fewer_seats_than_forts_keeps_every_fort() {
    let open_for_two = |map| Table::with_setup(&setup(map, "sandbox"), 1, &[]).unwrap();
    let mut first = open_for_two(MapChoice::Named("stairs".into()));
    edit(&mut first, Edit::Wind(60.0));
    edit(&mut first, Edit::Wind(180.0));
    edit(&mut first, Edit::Undo);
    let second = open_for_two(saved_map(&first));

    let original = field(&on_map("stairs", 8, 1).world);
    let saved = field(&Table::new(saved_map(&second), 8, 1).unwrap().world);
    assert_eq!(saved.map.wind, 60.0);
    assert_eq!(format!("{:?}", &saved.map.forts[2..]), format!("{:?}", &original.map.forts[2..]));
}
