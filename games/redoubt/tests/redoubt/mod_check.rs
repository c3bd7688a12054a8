//! `mod check`: each file of a mod has an effect, or is named in the report.

use crate::*;
use serde_json::{Value, json};
use tickwright_testkit::Folder;

const SVG: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='4' height='4'/>";
/// So that a mod does not fail only because nothing of it applies.
const WORKING_FILE: (&str, &str) = ("db/rules.lua", "StartingMetal = 5");
/// In place of a message, for a file that is only there for the sake of another.
const NO_MESSAGE: &str = "";

/// A folder that holds the mod `m`.
fn with_mod(files: &[(&str, &str)]) -> Folder {
    let folder = folder();
    for (path, text) in files {
        folder.write(&format!("m/{path}"), text);
    }
    folder
}

struct Checked {
    exit_code: Option<i32>,
    report: Value,
}

fn check(folder: &Folder) -> Checked {
    let ended = folder.run("mod check m --ticks 2 --json");
    let Ok(report) = serde_json::from_str(&ended.stdout) else {
        panic!("there is no report:\n{}{}", ended.stdout, ended.stderr);
    };
    Checked { exit_code: ended.code, report }
}

/// A file's path, its text, and a part of the message that it must cause.
type Case<'a> = (&'a str, &'a str, &'a str);

/// Checks one mod with all the files. The report's list called `list` must have a message for each
/// case, and no other.
#[track_caller]
fn check_cases(cases: &[Case], list: &str) -> Checked {
    let mut files = vec![WORKING_FILE];
    files.extend(cases.iter().map(|&(path, text, _)| (path, text)));
    let checked = check(&with_mod(&files));
    let report = &checked.report;

    let mut unmatched: Vec<String> = serde_json::from_value(report[list].clone()).unwrap();
    for &(path, _, message) in cases {
        if message == NO_MESSAGE {
            continue;
        }
        let Some(index) = unmatched.iter().position(|found| found.contains(message)) else {
            panic!("{path}: {message}: {report:#}");
        };
        unmatched.remove(index);
    }
    assert!(unmatched.is_empty(), "{report:#}");
    checked
}

#[track_caller]
fn assert_errors(cases: &[Case]) {
    let checked = check_cases(cases, "errors");
    assert_eq!(checked.report["warnings"], json!([]));
    assert_eq!(checked.exit_code, Some(1));
}

#[track_caller]
fn assert_warnings(cases: &[Case]) {
    let checked = check_cases(cases, "warnings");
    assert_eq!(checked.report["errors"], json!([]));
    assert_eq!(checked.exit_code, Some(0));
}

#[test]
fn a_file_at_a_misspelt_path_fails_the_check_and_the_right_one_is_suggested() {
    assert_errors(&[
        (
            "weapons/canon.lua",
            "",
            "m/weapons/canon.lua: the game does not read it; did you mean `weapons/cannon.lua`?",
        ),
        ("snipertower.lua", "", "did you mean `weapons/snipertower.lua`?"),
        ("weapon/mortar.lua", "", "did you mean `weapons/mortar.lua`?"),
        ("devices/mine.lua.txt", "", "did you mean `devices/mine.lua`?"),
        ("devices/battery.luau", "", "this kind is read; did you mean `devices/battery.lua`?"),
        ("scirpt.lua", "", "did you mean `script.lua`?"),
        ("map/mine.json", "{}", "did you mean `maps/mine.json`?"),
        ("db/variants/truse.lua", "", "did you mean `db/variants/truce.lua`?"),
        ("assets/textures/canon.svg", SVG, "did you mean `assets/textures/cannon.svg`?"),
        ("assets/textures/flak_taem.svg", SVG, "did you mean `assets/textures/flak_team.svg`?"),
        ("assets/textures/rope.bmp", "", "did you mean `assets/textures/rope.svg`?"),
        ("reactor.svg", SVG, "did you mean `assets/textures/reactor.svg`?"),
        ("assets/texture/new.svg", SVG, "did you mean `assets/textures/new.svg`?"),
        ("assets/textures/flame.9.svg", SVG, "there is no frame 8"),
    ]);
}

#[test]
fn a_misspelt_name_within_a_file_fails_the_check() {
    assert_errors(&[
        (
            "weapons/cannon.lua",
            "ReloadTme = 3",
            "mod m: weapons/cannon.lua: the field `ReloadTme` is not supported there, and is \
                 ignored; did you mean `ReloadTime`?",
        ),
        ("weapons/flak.lua", "Barrel.Hieght = 3", "did you mean `Height`?"),
        ("weapons/mortar.lua", "Sprite = 'mortra'", "did you mean `mortar`?"),
        ("weapons/minigun.lua", "FireEffect = 'thdu'", "did you mean `thud`?"),
        ("db/constants.lua", "Physics.gravity = 3", "did you mean `Gravity`?"),
        ("db/variants/timed.lua", "TimeLimt = 3", "did you mean `TimeLimit`?"),
        (
            "weapons/weapon_list.lua",
            "FindWeapon('flak').Prerequisite = 'workshpo'",
            "flak: there is no device `workshpo`; did you mean `workshop`?",
        ),
        (
            "weapons/projectile_list.lua",
            "FindProjectile('cannon').ProjectileType = 'misile'",
            "did you mean `missile`?",
        ),
        (
            "materials/building_materials.lua",
            "table.insert(Materials, DeepCopy(Materials[1]))",
            "two entries are called `bracing`",
        ),
        ("mod.lua", "Priorty = 3", "did you mean `Priority`?"),
        ("displayname.lua", "DisplayName = 3", "`DisplayName` is ignored"),
        ("script.lua", "function update() end", "never called; did you mean `Update`?"),
    ]);
}

#[test]
fn what_may_be_meant_is_only_named() {
    assert_warnings(&[
        (
            "weapons/strings.lua",
            "Merge(Weapon, {})",
            "m/weapons/strings.lua: the game does not read it",
        ),
        ("scripts/common.lua", "", "m/scripts/common.lua: the game does not read it"),
        ("native.dll", "", "m/native.dll: no file of this kind is read"),
        ("assets/textures/zeppelin.svg", SVG, "no data or script names it"),
        ("assets/textures/rope.svg", SVG, NO_MESSAGE),
        ("assets/textures/rope.xcf", "", "rope.xcf: no file of this kind is read"),
        ("weapons/cannon.lua", "TimeLimit = 3", "`TimeLimit` is not supported there"),
        ("mod.lua", "Requires = {}", "`Requires` is not supported"),
    ]);
}

#[test]
fn files_that_are_used_in_any_way_check_clean() {
    let script = "dofile(path .. '/lib/' .. ('ut' .. 'il') .. '.lua')";
    let gun = "dofile(path .. '/more.lua') Sprite = path .. '/art/' .. 'gun'";
    let Checked { exit_code, report } = check(&with_mod(&[
        ("script.lua", script),
        ("lib/util.lua", ""),
        ("weapons/cannon.lua", gun),
        ("more.lua", ""),
        ("art/gun.svg", SVG),
        ("art/gun_team.svg", SVG),
        ("weapons/flak.lua", "Sprite = 'big_' .. 'flak'"),
        ("assets/textures/big_flak.svg", SVG),
        ("assets/textures/big_flak_damage.svg", SVG),
        ("assets/textures/flame.6.svg", SVG),
        ("db/variants/truce.lua", "TrucePeriodTeam1 = 9"),
        ("maps/mine.json", include_str!("../../data/maps/cliffs.json")),
        ("README.md", ""),
        ("LICENSE", ""),
        ("Thumbs.db", ""),
    ]));

    assert_eq!(exit_code, Some(0));
    assert_eq!(report["errors"], json!([]));
    assert_eq!(report["warnings"], json!([]));
    assert_eq!(report["passed"], true);
    assert_eq!(report["ticks"], 2);
    assert_eq!(report["files"].as_array().unwrap().len(), 14, "{report:#}");
}

#[test]
fn a_jpeg_replaces_a_sprite() {
    let folder = with_mod(&[("assets/textures/notes.txt", "")]);
    for path in ["m/assets/textures/cannon.jpg", "m/preview.jpg"] {
        image::RgbImage::new(8, 8).save(folder.path(path)).unwrap();
    }

    let Checked { exit_code, report } = check(&folder);
    assert_eq!(exit_code, Some(0));
    assert_eq!(report["warnings"], json!([]));
    let file = json!({ "path": "assets/textures/cannon.jpg", "used": true, "why": null });
    assert_eq!(report["files"][0], file);
}

#[test]
fn a_mod_of_which_nothing_applies_fails_the_check() {
    let files = [("mod.lua", "Priority = 1"), ("README.md", ""), ("things/stuff.lua", "")];
    let ended = with_mod(&files).run("mod check m --ticks 2");
    assert_ended(&ended, 1, "error: m: nothing in it has any effect");
    assert_eq!(ended.stdout, "");
}

#[test]
fn a_map_or_a_variant_that_the_trial_does_not_play_is_checked_too() {
    let stairs = include_str!("../../data/maps/stairs.json");
    let (before, after) = stairs.rsplit_once("reactor").unwrap();
    let map = format!("{before}reacter{after}");
    assert_errors(&[
        ("maps/mine.json", &map, "did you mean `reactor`?"),
        ("db/variants/truce.lua", "error('broken')", "truce.lua:1: broken"),
    ]);
}

#[test]
#[cfg(feature = "client")]
fn every_asset_that_cannot_be_decoded_or_is_hidden_by_another_fails_the_check() {
    assert_errors(&[
        ("assets/textures/cannon.dds", "DDS nonsense", "m/assets/textures/cannon.dds: "),
        ("assets/textures/flak.jpg", "nonsense", "m/assets/textures/flak.jpg: "),
        ("assets/sounds/thud.ogg", "nonsense", "m/assets/sounds/thud.ogg: "),
        ("assets/textures/rope.png", "", "rope.png: assets/textures/rope.svg has the same name"),
        ("assets/textures/rope.svg", SVG, NO_MESSAGE),
    ]);
}

#[test]
fn a_match_names_what_has_no_effect_and_plays_on() {
    let folder = with_mod(&[("weapons/canon.lua", ""), ("maps/mine.json", "{}")]);
    folder.write("top/mod.lua", "Priority = 9");
    for owner in ["m", "top"] {
        folder.write(&format!("{owner}/assets/textures/rope.svg"), SVG);
    }

    let stderr = folder.run("sim --ticks 2 --map cliffs --mod m --mod top").ok().stderr;
    let warnings: Vec<_> = stderr.lines().filter(|line| line.starts_with("warning")).collect();
    assert_eq!(
        warnings,
        [
            "warning: m/weapons/canon.lua: the game does not read it; did you mean `weapons/cannon.lua`?",
            "warning: m/assets/textures/rope.svg: the mod top replaces it",
        ]
    );

    // Another mod's mistakes are not this one's.
    folder.run("mod check top --ticks 2 --mod m --map cliffs").ok();
}

#[test]
fn an_edit_that_has_no_effect_is_named_while_the_match_runs() {
    let folder = with_mod(&[WORKING_FILE]);
    let mut host = folder.start("host --listen 127.0.0.1:0 --headless --bot --bots 1 --mod m");
    host.wait_for_log("listening on ");

    folder.write("m/weapons/canon.lua", "ReloadTime = 1");
    let warning = host.wait_for_log("m/weapons/canon.lua: ");
    assert!(warning.ends_with("did you mean `weapons/cannon.lua`?"), "{warning}");
}

#[test]
fn mods_run_by_priority_whichever_name_they_give_the_list_of_weapons() {
    let low = mod_folder(&[
        ("mod.lua", "Priority = 4.5"),
        ("weapons/weapons_list.lua", "FindWeapon('cannon').MetalCost = 1"),
    ]);
    let high = mod_folder(&[("weapons/weapon_list.lua", "FindWeapon('cannon').MetalCost = 2")]);

    let table = cliffs_with_mods(&[low.path().into(), high.path().into()]).unwrap();
    let cannon = device_id(&table, "cannon");
    assert_eq!(table.world.data::<Data>().device(cannon).metal_cost, 2.0);
}

#[test]
fn a_wait_that_is_no_number_is_an_error() {
    let mut table = scripted("Log(pcall(after, 0 / 0, print)) Log(pcall(after, 1 / 0, print))");
    table.run(3);

    assert_eq!(table.log.len(), 2, "{:?}", table.log);
    for line in &table.log {
        assert!(line.starts_with("false"), "{line}");
        assert_contains(line, "finite");
    }
}

#[test]
#[cfg(unix)]
fn an_interrupted_check_has_not_passed() {
    let folder = with_mod(&[("script.lua", "Log('begun')"), ("db/rules.lua", "Sandbox = true")]);
    let mut check = folder.start("mod check m --ticks 100000000");
    check.wait_for_log("begun");

    let ended = check.terminate();
    assert_eq!(ended.code, Some(130), "{}", ended.stderr);
    assert_eq!(ended.stdout, "");
}

#[test]
#[cfg(unix)]
fn the_check_shows_progress_in_a_terminal_and_none_when_piped() {
    let folder = with_mod(&[WORKING_FILE]);

    let shown = folder.run_in_terminal("mod check m --ticks 300");
    assert_contains(&shown.written, "/300 ticks");
    assert_eq!(shown.screen, "", "nothing of it is left");

    assert_eq!(folder.run("mod check m --ticks 300").ok().stderr, "");
}
