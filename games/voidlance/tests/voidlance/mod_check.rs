//! Stages and blueprints that have no effect.

use crate::*;
use serde_json::{Value, json};

fn check(files: &[(&str, &str)]) -> (Option<i32>, Value) {
    let folder = folder();
    for (path, text) in files {
        folder.write(&format!("m/{path}"), text);
    }
    let ended = folder.run("mod check m --ticks 2 --json");
    let report = serde_json::from_str(&ended.stdout);
    (ended.code, report.unwrap_or_else(|_| panic!("{}{}", ended.stdout, ended.stderr)))
}

#[test]
fn what_a_stage_or_a_blueprint_names_in_vain_fails_the_check() {
    let (code, report) = check(&[
        ("stage/x.json", "{}"),
        ("stages/late.json", r#"{"seconds": 10, "waves": [{"at": 12, "spawn": "wasp"}, {}]}"#),
        ("stages/ugly.json", r#"{"scenery": "hvie"}"#),
        ("blueprints/dron.json", r#"{"components": {}}"#),
        ("blueprints/wasp.json", r#"{"components": {"sprite": {"texture": "dorne"}}}"#),
    ]);
    assert_eq!(
        report["errors"],
        json!([
            "blueprint `wasp`: there is no picture `dorne`; did you mean `drone`?",
            "m/blueprints/dron.json: it replaces nothing, and no data or script names it; did you \
             mean `blueprints/drone.json`?",
            "m/stage/x.json: the game does not read it; did you mean `stages/x.json`?",
            "stages/late.json: waves[0]: it never comes, since at 12 the stage's 10 seconds are over",
            "stages/late.json: waves[1]: it has nothing to `spawn`",
            "stages/ugly.json: there is no scenery `hvie`; did you mean `hive`?",
        ])
    );
    assert_eq!((code, &report["warnings"]), (Some(1), &json!([])));
}

#[test]
fn a_new_stage_with_its_own_enemies_checks_clean() {
    const SVG: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='4' height='4'/>";
    let (code, report) = check(&[
        ("stages/nest.json", r#"{"waves": [{"spawn": "wasp"}, {"spawn": "wall"}]}"#),
        ("blueprints/wasp.json", r#"{"components": {"sprite": {"texture": "*/wasp"}}}"#),
        ("assets/textures/drift/wasp.0.svg", SVG),
        ("assets/textures/drift/wasp.1.svg", SVG),
        ("blueprints/grub.json", r#"{"components": {}}"#),
        ("script.lua", "function on_boss() spawn('grub') end"),
    ]);
    assert_eq!((code, &report["errors"], &report["warnings"]), (Some(0), &json!([]), &json!([])));
}

#[test]
fn a_stage_with_a_mistake_still_plays() {
    let mut table = modded(1, &[("stages/a.json", r#"{"order": 0, "scenery": "hvie"}"#)]).unwrap();
    table.run(2);
    assert_eq!(stage(&table.world).scenery, "hvie");
}

#[test]
fn a_wrong_name_with_the_hash_of_a_right_one_names_no_blueprint() {
    let mut names = (0..).map(|number| format!("z{number}"));
    let twin = names.find(|it| Blueprint::named(it) == Blueprint::named("drone"));
    let script = format!(
        "local twin, drone = '{}', spawn('drone')
        Log(pcall(spawn, twin))
        Log(pcall(set, drone, 'guns', {{ {{ shot = twin }} }}))
        Log(#find(twin), #find('Drone'))
        set(drone, 'guns', {{ {{ shot = 'Orb' }} }})
        set(drone, 'guns', get(drone, 'guns'))
        Log(pcall(set, drone, 'guns', {{ {{ shto = 'orb' }} }}))",
        twin.unwrap()
    );
    let mut table = modded(1, &[CALM, ("script.lua", &script)]).unwrap();
    table.run(1);
    let expected = ["no blueprint `z", "no blueprint `z", "0 1", "did you mean `shot`?"];
    assert_eq!(table.log.len(), expected.len(), "{:?}", table.log);
    assert!(table.log.iter().zip(expected).all(|(line, it)| line.contains(it)), "{:?}", table.log);
}
