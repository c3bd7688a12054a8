use crate::*;

const CLIFFS: &str = include_str!("../../data/maps/cliffs.json");

fn with_map(text: &str) -> Result<Table, String> {
    Table::new(MapChoice::File { path: "my.json".into(), bytes: text.into() }, 2, 1)
        .map_err(|error| error.to_string())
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
        assert!(CLIFFS.contains(right), "{right}");
        let error = with_map(&CLIFFS.replacen(right, wrong, 1)).err().unwrap();
        assert!(error.contains(message), "{error}");
    }
    for length in (0..CLIFFS.trim_end().len()).step_by(13) {
        assert!(with_map(&CLIFFS[..length]).err().unwrap().starts_with("my.json:"));
    }
    let error = |map: &str, seats| {
        Table::new(MapChoice::Named(map.into()), seats, 1).err().unwrap().to_string()
    };
    assert_eq!(error("clifs", 2), "there is no map `clifs`; did you mean `cliffs`?");
    assert_eq!(error("cliffs", 3), "maps/cliffs.json has forts for 2 players, not for 3");
}

#[test]
fn a_map_saved_by_another_editor_gives_the_same_match() {
    let typed = format!(
        "\u{feff}// mine\r\n{}",
        CLIFFS.replace('\n', "\r\n").replace("[0, 4]", "[0.0, 4,]")
    );
    assert_eq!(with_map(&typed).unwrap().world.hash(), on_map("cliffs", 2, 1).world.hash());
}

#[test]
fn a_map_that_was_written_out_gives_the_same_match() {
    let table = on_map("cliffs", 2, 1);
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
        let text = CLIFFS.replacen(start, &format!("{start}{}", item.repeat(times)), 1);
        let error = with_map(&text).err().unwrap();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_device_stands_on_the_first_of_the_nearest_beams_within_reach() {
    let mut fort = redoubt::data::battlefield(600, 1).forts.remove(0);
    let places = (-100..-35).flat_map(|x| (-45..3).map(move |y| at(25 * x, 25 * y)));
    fort.devices = places.map(|at| redoubt::data::Placed { kind: String::new(), at }).collect();
    for (device, floor) in fort.devices.iter().zip(fort.floors()) {
        let gaps = fort.beams.values().flatten().map(|&[a, b]| {
            tickwright::math::distance_to_segment(fort.joints[a], fort.joints[b], device.at)
        });
        let nearest = gaps.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        let expected = nearest.filter(|(_, gap)| *gap <= 30.0).map(|(beam, _)| beam);
        assert_eq!(floor.map(|(beam, _)| beam), expected, "{}", device.at);
    }
}

#[test]
fn a_bad_lua_file_is_named_with_its_fault() {
    const MATERIALS: &str = "materials/building_materials.lua";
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
        let error = modded(&[(path, text)]).err().unwrap();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn numbers_at_the_ends_of_their_ranges_leave_no_nan_and_no_panic() {
    for lua in [
        "it.Stiffness = 1e30 it.SpringDamping = 1e30 it.Mass = 0.001",
        "it.Stiffness = 0 it.Mass = 1e9 it.MaxCompression = 0 it.MaxExpansion = 1000",
        "it.HitPoints = 0.001 it.BuildTime = 0 it.MetalBuildCost = 0",
    ] {
        let script = format!("for _, it in ipairs(Materials) do {lua} end");
        let mut table =
            modded(&[UNLIMITED, ("materials/building_materials.lua", &script)]).unwrap();
        [LEFT, RIGHT].into_iter().for_each(|seat| table.add_bot(seat, 1));
        // Often, since what holds a NaN may soon be destroyed.
        for _ in 0..40 {
            table.run(100);
            assert_eq!(tickwright_sim::find_nan(&table.world.encode()).unwrap(), None, "{lua}");
        }
        table.program.decode(table.world.content(), &table.world.encode()).unwrap();
    }
}
