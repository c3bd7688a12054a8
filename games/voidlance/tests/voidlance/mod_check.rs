//! Stages and blueprints that have no effect.

use crate::*;
use serde_json::{Value, json};

struct Checked {
    exit_code: Option<i32>,
    report: Value,
}

/// Runs `mod check` on a mod `m` of these files.
fn check(files: &[(&str, &str)]) -> Checked {
    let folder = folder();
    for (path, text) in files {
        folder.write(&format!("m/{path}"), text);
    }
    let ended = folder.run("mod check m --ticks 2 --json");
    let Ok(report) = serde_json::from_str(&ended.stdout) else {
        panic!("{}{}", ended.stdout, ended.stderr);
    };
    Checked { exit_code: ended.code, report }
}

#[test]
fn what_has_no_effect_in_a_stage_or_a_blueprint_fails_the_check() {
    let Checked { exit_code, report } = check(&[
        ("stage/x.json", "{}"),
        ("stages/late.json", r#"{"seconds": 10, "waves": [{"at": 12, "spawn": "wasp"}, {}]}"#),
        ("stages/ugly.json", r#"{"scenery": "hvie"}"#),
        ("blueprints/dron.json", r#"{"components": {}}"#),
        ("blueprints/wasp.json", r#"{"components": {"sprite": {"texture": "dorne"}}}"#),
    ]);
    assert_eq!(
        report["errors"],
        json!([
            "blueprint `wasp`: there is no sprite `dorne`; did you mean `drone`?",
            "m/blueprints/dron.json: it replaces nothing, and no data or script names it; did you \
             mean `blueprints/drone.json`?",
            "m/stage/x.json: the game does not read it; did you mean `stages/x.json`?",
            "stages/late.json: waves[0]: it never comes, since at 12 the stage's 10 seconds are over",
            "stages/late.json: waves[1]: it has nothing to `spawn`",
            "stages/ugly.json: there is no scenery `hvie`; did you mean `hive`?",
        ])
    );
    assert_eq!(report["warnings"], json!([]));
    assert_eq!(exit_code, Some(1));
}

#[test]
fn a_new_stage_with_its_own_enemies_checks_clean() {
    const SVG: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='4' height='4'/>";
    let Checked { exit_code, report } = check(&[
        ("stages/nest.json", r#"{"waves": [{"spawn": "wasp"}, {"spawn": "wall"}]}"#),
        ("blueprints/wasp.json", r#"{"components": {"sprite": {"texture": "*/wasp"}}}"#),
        ("assets/textures/drift/wasp.0.svg", SVG),
        ("assets/textures/drift/wasp.1.svg", SVG),
        ("blueprints/grub.json", r#"{"components": {}}"#),
        ("script.lua", "function on_boss() spawn('grub') end"),
    ]);
    assert_eq!(report["errors"], json!([]));
    assert_eq!(report["warnings"], json!([]));
    assert_eq!(exit_code, Some(0));
}

#[test]
fn a_stage_with_a_mistake_still_plays() {
    let mut table = modded(1, &[("stages/a.json", r#"{"order": 0, "scenery": "hvie"}"#)]).unwrap();
    table.run(2);
    assert_eq!(stage(&table.world).scenery, "hvie");
}

#[test]
fn a_wrong_name_with_the_hash_of_a_right_one_names_no_blueprint() {
    let twin = name_with_hash_of("drone");
    let script = format!(
        "local twin, drone = '{twin}', spawn('drone')
        Log(pcall(spawn, twin))
        Log(pcall(set, drone, 'guns', {{ {{ shot = twin }} }}))
        Log(#find(twin), #find('Drone'))
        set(drone, 'guns', {{ {{ shot = 'Orb' }} }})
        set(drone, 'guns', get(drone, 'guns'))
        Log(pcall(set, drone, 'guns', {{ {{ shto = 'orb' }} }}))"
    );
    let mut table = modded(1, &[CALM, ("script.lua", &script)]).unwrap();
    table.run(1);
    assert_logged(&table, &["no blueprint `z", "no blueprint `z", "0 1", "did you mean `shot`?"]);
}
