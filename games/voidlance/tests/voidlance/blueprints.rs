use crate::*;

const WASP: &str = r#"{
  "components": {
    "sprite": { "texture": "drone" },
    "collider": { "width": 32, "layer": "enemy", "mask": ["player", "player_shot"] },
    "health": { "points": 3 },
    "velocity": { "x": -300 },
    "guns": [{ "shot": "shard", "count": 3 }]
  }
}"#;
const NEST: &str = r#"{ "order": -1, "seconds": 12,
  "waves": [{ "at": 1, "spawn": "wasp", "count": 4 }] }"#;

fn with_wasp(wasp: impl AsRef<[u8]>, nest: &str) -> Result<Table, String> {
    modded(1, &[("blueprints/Wasp.json", wasp.as_ref()), ("stages/nest.json", nest.as_bytes())])
}

#[test]
fn a_new_enemy_and_a_new_stage_work_from_json_alone() {
    let mut table = with_wasp(WASP, NEST).unwrap();
    table.run(130);
    assert_eq!((all(&table.world, "wasp").len(), all(&table.world, "shard").len()), (4, 3));
    table.add_bot(FIRST, 1);
    assert!(table.run_until(1500, |world| stage(world).title == "Orbital Drift"));
    assert!(stats(&table.world).kills >= 2 && stats(&table.world).stages_cleared == 1);
}

#[test]
fn the_way_a_blueprint_was_saved_or_typed_changes_nothing() {
    let hash = |bytes: Vec<u8>| with_wasp(bytes, NEST).unwrap().world.hash();
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{WASP}").encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    let texts = [
        format!("\u{feff}{WASP}"),
        WASP.replace('\n', "\r\n"),
        WASP.replace('\n', " // a \"comment\"\n/* and, another */"),
        WASP.replace('}', ",}"),
        WASP.replace("3 }", "3.0 }"),
    ];
    let all = texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]);
    assert_eq!(all.map(hash).collect::<Vec<_>>(), [hash(WASP.into()); 7]);
}

#[test]
fn a_mistake_is_named_with_its_file_its_line_and_the_nearest_valid_name() {
    for (right, wrong, message) in [
        (
            "health",
            "helth",
            "blueprints/wasp.json:5: there is no component `helth`; did you mean `health`?",
        ),
        ("points", "pionts", "wasp.json:5: there is no field `pionts`; did you mean `points`?"),
        (
            "\"count\": 3",
            "\"cuont\": 3",
            "wasp.json:7: there is no field `cuont`; did you mean `count`?",
        ),
        ("shard", "shrad", "wasp.json:7: there is no blueprint `shrad`; did you mean `shard`?"),
        (
            "player_shot",
            "player_shots",
            "wasp.json:4: collider: mask[1]: unknown variant `player_shots`",
        ),
        ("3 },", "\"many\" },", "wasp.json:5: health: points: invalid type: string \"many\""),
        ("\"count\": 3", "\"count\": 300", "expected a whole number from 0 to 255"),
        ("-300", "1e30", "wasp.json:6: velocity: x: 1000000000000000000000000000000 is not from"),
        ("\"sprite\":", "\"sprite\"", "wasp.json:3: "),
        (
            "\"velocity\"",
            "\"health\"",
            "wasp.json:6: `components.health` is given twice, on lines 5",
        ),
        ("\"x\"", "\"x\": 1, \"x\"", "wasp.json:6: `components.velocity.x` is given twice"),
        ("components", "component", "did you mean `components`?"),
        (
            "\"wasp\"",
            "\"wsap\"",
            "stages/nest.json:2: there is no blueprint `wsap`; did you mean `wasp`?",
        ),
        (
            "seconds",
            "secnds",
            "stages/nest.json:1: there is no field `secnds`; did you mean `seconds`?",
        ),
    ] {
        let error =
            with_wasp(WASP.replace(right, wrong), &NEST.replace(right, wrong)).err().unwrap();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_name_with_an_accent_is_found_in_any_letter_case() {
    let nest = NEST.replace("wasp", "Énorme guêpe");
    let files = [("blueprints/Énorme guêpe.json", WASP), ("stages/nest.json", &nest)];
    let mut table = modded(1, &files).unwrap();
    table.run(130);
    assert_eq!(all(&table.world, "énorme guêpe").len(), 4);
}

#[test]
fn a_file_past_a_limit_is_refused_with_the_limit() {
    let padded = |text: &str| text.to_string() + &" ".repeat(1 << 20);
    let waves = NEST.replace('[', &format!("[{}", "{},".repeat(10_000)));
    for (wasp, nest, message) in [
        (padded(WASP), NEST.to_string(), "blueprints/wasp.json: it is larger than 1 MiB"),
        (WASP.into(), padded(NEST), "stages/nest.json: it is larger than 1 MiB"),
        (WASP.into(), waves, "stage `nest` has more than 10000 waves"),
        (WASP.replace("-300", &"[".repeat(200)), NEST.into(), "nested more than 127 deep"),
    ] {
        let error = with_wasp(wasp, &nest).err().unwrap();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn two_names_with_one_hash_are_refused() {
    let twin = (0..)
        .map(|number| format!("z{number}"))
        .find(|name| Blueprint::named(name) == Blueprint::named("drone"));
    let error = modded(1, &[(&format!("blueprints/{}.json", twin.unwrap()), WASP)]).err().unwrap();
    assert!(error.contains("its name has the same hash as `drone`"), "{error}");
}

#[test]
fn a_thing_that_is_made_of_itself_and_fires_itself_does_not_swamp_the_match() {
    let hydra = r#"{"components": {"parts": [{"blueprint": "wasp"}, {"blueprint": "wasp"}],
        "scrolls": {}, "guns": [{"shot": "wasp", "count": 200, "every": 0, "first": 0, "speed": 0}]}}"#;
    let mut table = with_wasp(hydra, NEST).unwrap();
    table.run(90);
    assert_eq!(table.world.entity_count(), 8000);
}
