//! The game's program, from its command line.

use crate::*;
use serde_json::{Value, json};

#[test]
fn two_processes_play_in_each_net_mode_and_the_hosts_replay_plays_like_any_other() {
    let folder = folder();
    for net in ["lockstep", "rollback", "snapshot"] {
        let [host, guest] = folder.duel(net, 320);
        assert_eq!(host["ticks"], 320, "{net}");
        for key in ["ticks", "entities", "stats"] {
            assert_eq!(host[key], guest[key], "{key} in {net}");
        }
        if net == "snapshot" {
            assert!(guest["hash"].is_null());
        } else {
            assert_eq!(guest["hash"], host["hash"], "{net}");
        }

        let replayed = folder.run(&format!("replay {net}.replay --headless --json")).json();
        assert_eq!(replayed["hash"], host["hash"], "{net}");
    }
}

#[test]
fn a_finished_match_goes_on_the_scoreboard_and_an_unfinished_one_does_not() {
    let folder = folder();
    folder.run("sim --ticks 50").ok();
    assert_eq!(folder.run("scores --json").json(), json!([]));

    folder.write("short.json", r#"{"seconds": 0}"#);
    folder.run("play --headless --bot --name Ann --map short.json").ok();
    let report = folder.run("sim --map forge --players 1 --json").json();
    let scores = folder.run("scores --json").json();

    let short_match = &scores[0];
    assert_eq!(short_match["players"][0]["name"], "Ann");
    assert_eq!(short_match["players"][1]["bot"], true);
    assert_eq!(short_match["winner"], 1);
    let forge_match = &scores[1];
    assert_eq!(forge_match["stats"], report["stats"]);
    assert!(forge_match["players"][0]["score"].as_i64().unwrap() > 10_000, "{forge_match}");
    assert_contains(&folder.run("scores").ok().stdout, "0:05  Ann 0 (won), Bot 0 (won)");
}

#[test]
fn data_lists_blueprints_and_stages_by_name() {
    let data: Value = serde_json::from_str(&folder().run("data").ok().stdout).unwrap();
    assert_eq!(data["blueprints"]["drone"]["components"]["health"]["points"], 1);
    assert_eq!(data["stages"]["hive"]["boss"], "hive_boss");
}

#[test]
fn a_boss_fight_passes_the_sync_test() {
    let folder = folder();
    folder.run("sim --players 4 --map hive --ticks 10000 --save late.save").ok();
    let report = folder.run("sim --load late.save --sync-test --ticks 10900 --json").json();
    assert_eq!(report["ticks"], 10_900);
}

#[test]
fn the_golden_matches_end_with_their_hashes() {
    folder().play_golden_matches("voidlance");
}

#[test]
fn released_replays_and_saves_open_whole() {
    for release in tickwright_testkit::releases(env!("CARGO_MANIFEST_DIR")) {
        folder().open_released_match(&release);
    }
}
