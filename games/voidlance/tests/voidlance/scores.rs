//! What the scoreboard counts.

use crate::assert_contains;
use serde_json::{Value, json};
use tickwright_testkit::Folder;

/// In it, the mod `brief` wins a match after half a second.
fn folder() -> Folder {
    let folder = crate::folder();
    folder.write("brief/script.lua", "after(0.5, finish, 1)");
    folder
}

fn scores(folder: &Folder) -> Vec<Value> {
    serde_json::from_value(folder.run("scores --json").json()).unwrap()
}

#[test]
fn a_row_has_its_map_and_skill() {
    let folder = folder();
    folder.run("play --headless --mod brief --map forge --skill easy --name Ann").ok();
    let row = &scores(&folder)[0];
    assert_eq!(row["map"], "forge");
    assert_eq!(row["skill"], "easy");
    assert_eq!(row["edited"], false);
    assert_eq!(row["ranked"], true);
    assert!(folder.run("scores").ok().stdout.ends_with("[map forge; easy bots; mods: brief]\n"));
}

#[test]
fn a_match_counts_once_however_often_it_is_loaded() {
    let folder = folder();
    folder.run("play --headless --mod brief --ticks 5 --save early.save").ok();
    folder.run("play --headless --load early.save --save finished.save").ok();
    let first = scores(&folder);
    assert_eq!(first.len(), 1);
    let again = folder.run("play --headless --load early.save").ok().stderr;
    assert_contains(&again, "keeps this match's first result");
    folder.run("play --headless --load finished.save").ok();
    assert_eq!(scores(&folder), first);
}

/// As in the saves of release 0.1, nothing in this one tells its match from another.
#[test]
fn a_finished_save_with_no_id_does_not_count_again() {
    let folder = folder();
    for _ in 0..2 {
        folder.run("sim --mod brief --save finished.save").ok();
    }
    for command in ["sim", "play --headless"] {
        folder.run(&format!("{command} --load finished.save")).ok();
    }
    assert_eq!(scores(&folder).len(), 2);
}

#[test]
fn a_match_that_bots_played_is_not_ranked() {
    let folder = folder();
    folder.run("play --headless --mod brief --bot --name Ann").ok();
    folder.run("sim --mod brief").ok();
    let reasons: Vec<_> =
        scores(&folder).iter().map(|row| row["unranked_because"].clone()).collect();
    assert_eq!(reasons, [json!(["played by bots"]), json!(["played by bots"])]);
    let printed = folder.run("scores").ok().stdout;
    assert_eq!(printed.matches("not ranked: played by bots").count(), 2, "{printed}");
}

#[test]
fn a_score_that_was_set_is_not_ranked() {
    let folder = folder();
    let script = "function on_tick() if resource('crew')[1].score > 5000 then finish(1) end end";
    folder.write("goal/script.lua", script);
    let mut game = folder.start("play --headless --console --mod goal");
    game.tell("set crew.0.score 9000");
    game.wait().ok();
    let row = &scores(&folder)[0];
    assert!(row["players"][0]["score"].as_i64().unwrap() >= 9000, "{row}");
    assert_eq!(row["edited"], true);
    assert_contains(&folder.run("scores").ok().stdout, "not ranked: edited");
}

#[test]
fn bots_that_finish_a_save_leave_room_for_its_players_own_result() {
    let folder = folder();
    folder.run("play --headless --mod brief --ticks 5 --save early.save").ok();
    for command in ["play --headless --bot", "sim", "play --headless"] {
        folder.run(&format!("{command} --load early.save")).ok();
    }
    let ranked: Vec<_> = scores(&folder).iter().map(|row| row["ranked"].clone()).collect();
    assert_eq!(ranked, [false, true]);
}
