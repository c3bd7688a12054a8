//! What the scoreboard counts.

use crate::*;
use serde_json::{Value, json};
use tickwright_testkit::{json_contains, releases};

#[test]
fn the_tutorial_is_not_ranked() {
    let folder = folder();
    folder.write("end/script.lua", "after(0, finish, 1)");
    folder.run("play --headless --mod end --map tutorial").ok();

    let scores = folder.run("scores --json").json();
    assert_eq!(scores[0]["unranked_because"], json!(["tutorial"]), "{scores}");
}

#[test]
fn processes_that_migrate_a_released_scoreboard_at_once_keep_every_row() {
    const PROCESSES: usize = 3;
    for release in releases(env!("CARGO_MANIFEST_DIR")) {
        let folder = folder();
        folder.write("home/scores.sqlite", std::fs::read(release.join("scores.sqlite")).unwrap());
        let stored = std::fs::read(release.join("scores.json")).unwrap();
        let stored: Vec<Value> = serde_json::from_slice(&stored).unwrap();
        folder.write("end/script.lua", "after(0, finish, 1)");

        let sims: Vec<_> = (0..PROCESSES).map(|_| folder.start("sim --mod end")).collect();
        for sim in sims {
            sim.wait().ok();
        }

        let now = folder.run("scores --json").json();
        assert_eq!(now.as_array().unwrap().len(), stored.len() + PROCESSES);
        assert!(json_contains(&now, &stored.into()), "{now}");
    }
}
