//! Mods over a game's files, and Lua data that runs through them.

use crate::{GAME_FILES, error_of, folder_with, run_list};
use serde_json::json;
use tickwright_mods::{Vfs, unknown_name};
use tickwright_sim::Files;

#[test]
fn layers_run_by_priority_then_name_and_apply_functions_run_last() {
    let add_path = "table.insert(Order, path)";
    let register = "RegisterApplyMod(function() table.insert(Order, 'applied by ' .. path) end)";
    let define =
        "table.insert(Order, path) function ApplyMod() table.insert(Order, 'ApplyMod') end";
    let globals = run_list(&[
        ("zulu/list.lua", add_path),
        ("late/mod.lua", "Priority = 5.5"),
        ("late/LIST.lua", add_path),
        ("early/mod.lua", "Priority = -1"),
        ("early/list.lua", register),
        ("alpha/list.lua", define),
    ]);

    let order =
        ["base", "mods/alpha", "mods/zulu", "mods/late", "applied by mods/early", "ApplyMod"];
    assert_eq!(globals.unwrap(), json!({"Order": order}));
}

#[test]
fn dofile_finds_the_games_files_and_the_mods_own_and_allows_a_missing_one() {
    let script = r"
        A = dofile('shared\\helper.lua')
        B = dofile(path .. '/shared/helper.lua')
        C = dofile('gone.lua')
        Order = nil";
    let globals = run_list(&[("m/list.lua", script), ("m/shared/helper.lua", "return 8")]);
    assert_eq!(globals.unwrap(), json!({"A": 7, "B": 8}));
}

#[test]
fn the_last_layer_that_has_a_file_wins_and_nothing_outside_can_be_read() {
    let root = folder_with(&[("m/shared/helper.lua", "mine"), ("outside/secret.lua", "secret")]);
    #[cfg(unix)]
    for (target, link) in [("outside/secret.lua", "m/file.lua"), ("outside", "m/folder")] {
        std::os::unix::fs::symlink(root.path().join(target), root.path().join(link)).unwrap();
    }
    let vfs = Vfs::new(GAME_FILES, &[root.path().join("m")]).unwrap();

    assert_eq!(&*vfs.read("SHARED/helper.lua").unwrap().unwrap(), b"mine");
    assert_eq!(vfs.list("shared"), ["shared/helper.lua"]);
    let absolute = root.path().join("outside/secret.lua");
    let absolute = absolute.to_str().unwrap();
    for path in ["../outside/secret.lua", "file.lua", "folder/secret.lua", absolute] {
        assert_eq!(vfs.read(path).unwrap(), None, "{path}");
    }
}

#[test]
fn a_file_that_runs_away_is_stopped_and_named() {
    for (script, message) in [
        (
            "while true do pcall(function() while true do end end) end",
            "m/list.lua:1: it runs for too long",
        ),
        (
            "local t = {} while true do t[#t + 1] = string.rep('x', 1e7) .. #t end",
            "too much memory",
        ),
        ("local function f() return 1 + f() end f()", "m/list.lua:1: stack overflow"),
        ("dofile(path .. '/list.lua')", "list.lua"),
        ("T = {} for _ = 1, 99 do T = { T } end", "nested more than 64 deep"),
        ("T = {} for _ = 1, 40 do T = { T, T } end", "more than 1000000 values"),
        ("os.exit()", "m/list.lua:1: attempt to index nil with 'exit'"),
        ("require('x')", "m/list.lua:1: attempt to call a nil value"),
    ] {
        let error = error_of(run_list(&[("m/list.lua", script)]));
        assert!(error.contains(message), "{script}: {error}");
    }
}

#[test]
fn a_lua_file_that_is_too_large_is_refused_as_that() {
    let error = error_of(run_list(&[("m/list.lua", &" ".repeat(26 << 20))]));
    assert_eq!(error, "m/list.lua: it is larger than 4 MiB");
}

#[test]
fn accents_and_spaces_in_paths_and_the_encoding_of_lua_change_nothing() {
    let script = "\u{feff}Order = dofile(path .. '/Été 1.lua')\r\nText = [[é\r\nb]]\r\n";
    let globals =
        run_list(&[("Zoë s mod/list.lua", script), ("Zoë s mod/Été 1.lua", "return 1.0")]);
    assert_eq!(globals.unwrap(), json!({"Order": 1, "Text": "é\nb"}));
}

#[test]
fn a_message_lists_only_so_many_names() {
    let names: Vec<_> = (0..100).map(|number| number.to_string()).collect();
    let message = unknown_name("thing", "zebra", names.iter().map(String::as_str));
    assert!(message.ends_with("58, 59 and 40 more"), "{message}");
}
