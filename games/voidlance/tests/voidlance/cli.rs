use crate::*;
use serde_json::Value;

#[test]
fn two_processes_play_in_each_net_mode_and_the_hosts_replay_plays_like_any_other() {
    let folder = folder();
    for net in ["lockstep", "rollback", "snapshot"] {
        let [host, guest] = folder.duel(net, 320);
        assert!(
            ["ticks", "entities", "stats"].iter().all(|key| host[key] == guest[key])
                && host["ticks"] == 320,
            "{host} {guest}"
        );
        assert_eq!(&guest["hash"], if net == "snapshot" { &Value::Null } else { &host["hash"] });
        assert_eq!(
            folder.run(&format!("replay {net}.replay --headless --json")).json()["hash"],
            host["hash"]
        );
    }
}

#[test]
fn a_finished_match_goes_on_the_scoreboard_and_an_unfinished_one_does_not() {
    let folder = folder();
    std::fs::write(folder.path("short.json"), r#"{"seconds": 0}"#).unwrap();
    folder.run("sim --ticks 50").ok();
    assert_eq!(folder.run("scores --json").json(), serde_json::json!([]));
    folder.run("play --headless --bot --name Ann --map short.json").ok();
    let report = folder.run("sim --map forge --players 1 --json").json();
    let scores = folder.run("scores --json").json();
    assert!(
        scores[0]["players"][0]["name"] == "Ann"
            && scores[0]["players"][1]["bot"] == true
            && scores[0]["winner"] == 1,
        "{scores}"
    );
    assert!(
        scores[1]["stats"] == report["stats"]
            && scores[1]["players"][0]["score"].as_i64() > Some(10_000),
        "{scores}"
    );
    assert!(folder.run("scores").ok().stdout.contains("0:05  Ann 0 (won), Bot 0 (won)"));
}

#[test]
fn data_lists_blueprints_and_stages_by_name_and_a_boss_fight_passes_the_sync_test() {
    let folder = folder();
    let data: Value = serde_json::from_str(&folder.run("data").ok().stdout).unwrap();
    assert_eq!(data["blueprints"]["drone"]["components"]["health"]["points"], 1);
    assert_eq!(data["stages"]["hive"]["boss"], "hive_boss");
    folder.run("sim --players 4 --map hive --ticks 10000 --save late.save").ok();
    assert_eq!(
        folder.run("sim --load late.save --sync-test --ticks 10900 --json").json()["ticks"],
        10_900
    );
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
