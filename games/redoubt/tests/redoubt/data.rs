//! Loading maps and definitions, sound and faulty.

use crate::*;
use redoubt::data::{Fort, PlacedDevice, generate_map};
use tickwright::math::distance_to_segment;

const MATERIALS: &str = "materials/building_materials.lua";

fn with_map(text: &str) -> Result<Table, tickwright::Error> {
    Table::new(map_file("my.json", text), 2, 1)
}

#[track_caller]
fn error_of(loaded: Result<Table, tickwright::Error>) -> String {
    match loaded {
        Ok(_) => panic!("it was loaded"),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_bad_map_is_named_with_its_fault() {
    for (right, wrong, message) in [
        ("\"wind\"", "\"wnid\"", "my.json:3: wnid: unknown field `wnid`"),
        ("\"wind\"", "\"wnid\"", "did you mean `wind`?"),
        (
            "120,",
            "\"strong\",",
            "my.json:3: wind: invalid type: string \"strong\", expected a number",
        ),
        (
            "\"wind\"",
            "\"wind\": 1,\n\"wind\"",
            "my.json:4: `wind` is given twice, on lines 3 and 4",
        ),
        (
            "\"bracing\": [",
            "\"bracing\": [], \"bracing\": [",
            "`forts.beams.bracing` is given twice",
        ),
        ("[0, 4]", "[0, 40]", "my.json: forts[0].beams.bracing[0]: there is no joint 40"),
        ("[0, 4]", "[4, 4]", "forts[0].beams.bracing[0]: it is 0 long"),
        ("\"bracing\"", "\"bracin\"", "there is no material `bracin`; did you mean `bracing`?"),
        ("\"reactor\"", "\"turbine\"", "forts[0].devices: a fort needs a reactor"),
        ("[-1250, -100] }", "[0, -900] }", "forts[0].devices[0]: [0, -900] is not on a beam"),
        ("[-1900, 0]", "[1e30, 0]", "is further than 1000000 from the origin"),
        ("\"team\": 2", "\"team\": 7", "forts[1].team: it is 7, and must be 1 or 2"),
    ] {
        assert!(CLIFFS_JSON.contains(right), "{right}");
        let error = error_of(with_map(&CLIFFS_JSON.replacen(right, wrong, 1)));
        assert_contains(&error, message);
    }
}

#[test]
fn a_map_that_is_cut_short_is_named() {
    for length in (0..CLIFFS_JSON.trim_end().len()).step_by(13) {
        let error = error_of(with_map(&CLIFFS_JSON[..length]));
        assert!(error.starts_with("my.json:"), "{error}");
    }
}

#[test]
fn an_unknown_map_or_one_with_too_few_forts_is_refused() {
    let error = |map: &str, seats| error_of(Table::new(MapChoice::Named(map.into()), seats, 1));
    assert_eq!(error("clifs", 2), "there is no map `clifs`; did you mean `cliffs`?");
    assert_eq!(error("cliffs", 3), "maps/cliffs.json has forts for 2 players, not for 3");
}

#[test]
fn a_map_saved_by_another_editor_gives_the_same_match() {
    let edited = CLIFFS_JSON.replace('\n', "\r\n").replace("[0, 4]", "[0.0, 4,]");
    let with_mark_and_comment = format!("\u{feff}// mine\r\n{edited}");
    assert_eq!(with_map(&with_mark_and_comment).unwrap().world.hash(), cliffs().world.hash());
}

#[test]
fn a_map_that_was_written_out_gives_the_same_match() {
    let table = cliffs();
    let text = table.world.data::<Data>().field.map.to_json();
    assert_eq!(with_map(&text).unwrap().world.hash(), table.world.hash());
}

#[test]
fn a_map_past_a_limit_is_refused_with_the_limit() {
    for (start, item, times, message) in [
        ("\"ore\": [", "[0, 0],", 1997, "2001 points of ore, and may have at most 2000"),
        ("\"points\": [", "[0, 0],", 19_966, "20001 points of terrain"),
        ("\"foundations\": [", r#"{"min": [0, 0], "max": [1, 1]},"#, 1999, "2001 foundations"),
        ("\"devices\": [", r#"{"kind": "mine", "at": [0, 0]},"#, 9999, "10001 devices"),
        ("\"bracing\": [", "[0, 4],", 199_961, "200001 beams"),
    ] {
        let longer_list = format!("{start}{}", item.repeat(times));
        let error = error_of(with_map(&CLIFFS_JSON.replacen(start, &longer_list, 1)));
        assert_contains(&error, message);
    }
}

/// The index of the first of the nearest beams within reach, found by trying them all.
fn nearest_beam(fort: &Fort, point: Vec2) -> Option<usize> {
    const REACH: f32 = 30.0;
    let beams = fort.beams.values().flatten();
    let gaps = beams.map(|&[a, b]| distance_to_segment(fort.joints[a], fort.joints[b], point));
    let (index, gap) = gaps.enumerate().min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    (gap <= REACH).then_some(index)
}

#[test]
fn a_device_stands_on_the_first_of_the_nearest_beams_within_reach() {
    let mut fort = generate_map(600, 1).forts.remove(0);
    fort.devices.clear();
    for column in -100..-35 {
        for row in -45..3 {
            fort.devices.push(PlacedDevice { kind: String::new(), at: at(25 * column, 25 * row) });
        }
    }

    for (device, floor) in fort.devices.iter().zip(fort.floors()) {
        assert_eq!(floor.map(|floor| floor.beam), nearest_beam(&fort, device.at), "{}", device.at);
    }
}

#[test]
fn a_bad_lua_file_is_named_with_its_fault() {
    for (path, text, message) in [
        (MATERIALS, "\nMaterials = = 1", "building_materials.lua:2: Expected identifier"),
        (
            MATERIALS,
            "FindMaterial('gold').Mass = 1",
            "building_materials.lua:1: attempt to index nil with 'Mass'",
        ),
        (MATERIALS, "Materials = 5", "`Materials` must be a list"),
        (
            MATERIALS,
            "Materials[1].Mass = 0",
            "building_materials.lua: bracing: Mass is 0; it must be from 0.001",
        ),
        (
            MATERIALS,
            "Materials[1].Mass = 0/0",
            "bracing: Mass: invalid type: string \"NaN\", expected a number",
        ),
        ("devices/mine.lua", "HitPoints = nil", "mine: missing field `HitPoints`"),
        (MATERIALS, "while true do end", "building_materials.lua:1: it runs for too long"),
        (
            "weapons/cannon.lua",
            "Projectile = 'pie'",
            "weapons/cannon.lua: cannon: its Projectile \"pie\" is not in",
        ),
        (
            "weapons/cannon.lua",
            "ReloadTime = 'soon'",
            "weapons/cannon.lua: cannon: ReloadTime: invalid type",
        ),
        ("db/defaults.lua", "Notes = string.rep('x', 17000)", "more than 16 KiB of JSON"),
        ("db/constants.lua", "Physics = nil", "db/constants.lua: missing field `Physics`"),
    ] {
        assert_contains(&error_of(try_modded(&[(path, text)])), message);
    }
}

#[test]
fn numbers_at_the_ends_of_their_ranges_leave_no_nan_and_no_panic() {
    for changes in [
        "material.Stiffness = 1e30 material.SpringDamping = 1e30 material.Mass = 0.001",
        "material.Stiffness = 0 material.Mass = 1e9
            material.MaxCompression = 0 material.MaxExpansion = 1000",
        "material.HitPoints = 0.001 material.BuildTime = 0 material.MetalBuildCost = 0",
    ] {
        let script = format!("for _, material in ipairs(Materials) do {changes} end");
        let mut table = modded(&[UNLIMITED, (MATERIALS, &script)]);
        add_bots(&mut table, 1);

        // Look often, since what holds a NaN may soon be destroyed.
        for _ in 0..40 {
            table.run(100);
            assert_eq!(tickwright_sim::find_nan(&table.world.encode()).unwrap(), None, "{changes}");
        }
        table.program.decode(table.world.content(), &table.world.encode()).unwrap();
    }
}
