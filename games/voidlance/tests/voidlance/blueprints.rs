//! Enemies and stages that a mod adds in JSON.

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

fn with_wasp(wasp: impl AsRef<[u8]>, nest: &str) -> Result<Table, Error> {
    modded(1, &[("blueprints/Wasp.json", wasp.as_ref()), ("stages/nest.json", nest.as_bytes())])
}

#[track_caller]
fn error_message(result: Result<Table, Error>) -> String {
    result.err().expect("the mod is refused").to_string()
}

#[test]
fn a_new_enemy_and_a_new_stage_work_from_json_alone() {
    let mut table = with_wasp(WASP, NEST).unwrap();
    table.run(130);
    assert_eq!(count(&table.world, "wasp"), 4);
    assert_eq!(count(&table.world, "shard"), 3);

    table.add_bot(FIRST, 1);
    assert!(table.run_until(1500, |world| stage(world).title == "Orbital Drift"));
    assert!(stats(&table.world).kills >= 2);
    assert_eq!(stats(&table.world).stages_cleared, 1);
}

#[test]
fn the_way_a_blueprint_was_saved_or_typed_changes_nothing() {
    let hash = |bytes: &[u8]| with_wasp(bytes, NEST).unwrap().world.hash();
    let expected = hash(WASP.as_bytes());

    let with_mark = format!("\u{feff}{WASP}");
    for text in [
        with_mark.clone(),
        WASP.replace('\n', "\r\n"),
        WASP.replace('\n', " // a \"comment\"\n/* and, another */"),
        WASP.replace('}', ",}"),
        WASP.replace("3 }", "3.0 }"),
    ] {
        assert_eq!(hash(text.as_bytes()), expected, "{text}");
    }
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16: Vec<u8> = with_mark.encode_utf16().flat_map(to_bytes).collect();
        assert_eq!(hash(&utf16), expected);
    }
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
        let result = with_wasp(WASP.replace(right, wrong), &NEST.replace(right, wrong));
        assert_contains(&error_message(result), message);
    }
}

#[test]
fn a_name_with_an_accent_is_found_in_any_letter_case() {
    let nest = NEST.replace("wasp", "Énorme guêpe");
    let files = [("blueprints/Énorme guêpe.json", WASP), ("stages/nest.json", &nest)];
    let mut table = modded(1, &files).unwrap();
    table.run(130);
    assert_eq!(count(&table.world, "énorme guêpe"), 4);
}

#[test]
fn a_file_past_a_limit_is_refused_with_the_limit() {
    let padded = |text: &str| text.to_string() + &" ".repeat(1 << 20);
    let too_many_waves = NEST.replace('[', &format!("[{}", "{},".repeat(10_000)));
    for (wasp, nest, message) in [
        (padded(WASP), NEST.to_string(), "blueprints/wasp.json: it is larger than 1 MiB"),
        (WASP.into(), padded(NEST), "stages/nest.json: it is larger than 1 MiB"),
        (WASP.into(), too_many_waves, "stage `nest` has more than 10000 waves"),
        (WASP.replace("-300", &"[".repeat(200)), NEST.into(), "nested more than 127 deep"),
    ] {
        assert_contains(&error_message(with_wasp(wasp, &nest)), message);
    }
}

#[test]
fn two_names_with_one_hash_are_refused() {
    let path = format!("blueprints/{}.json", name_with_hash_of("drone"));
    let error = error_message(modded(1, &[(&path, WASP)]));
    assert_contains(&error, "its name has the same hash as `drone`");
}

#[test]
fn an_entity_that_is_made_of_itself_and_fires_itself_does_not_swamp_the_match() {
    let hydra = r#"{"components": {"parts": [{"blueprint": "wasp"}, {"blueprint": "wasp"}],
        "scrolls": {}, "guns": [{"shot": "wasp", "count": 200, "every": 0, "first": 0, "speed": 0}]}}"#;
    let mut table = with_wasp(hydra, NEST).unwrap();
    table.run(90);
    assert_eq!(table.world.entity_count(), 8000);
}
