//! Results that are committed: the golden matches, and what released versions stored.

use crate::folder::Folder;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

/// How far a released save is played on.
const TICKS_TO_PLAY_ON: u64 = 60;

/// The folder of each release whose files the package at `manifest_dir` keeps.
pub fn releases(manifest_dir: &str) -> Vec<PathBuf> {
    let entries = Path::new(manifest_dir).join("tests/released").read_dir().unwrap();
    let folders: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    folders
}

/// Whether `actual` has all that is in `expected`. It may have more fields, and longer arrays.
pub fn json_contains(actual: &Value, expected: &Value) -> bool {
    match expected {
        Value::Object(fields) => {
            fields.iter().all(|(key, field)| json_contains(&actual[key], field))
        }
        Value::Array(items) => {
            items.iter().enumerate().all(|(index, item)| json_contains(&actual[index], item))
        }
        Value::Number(number) => actual.as_f64() == number.as_f64(),
        _ => actual == expected,
    }
}

impl Folder {
    /// Plays this game's lines of `tools/platforms/matches.txt`, and checks their hashes.
    pub fn play_golden_matches(&self, game: &str) {
        let platforms = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tools/platforms");
        let read = |name: &str| fs::read_to_string(platforms.join(name)).unwrap();
        self.write("maths/script.lua", read("maths/script.lua"));

        // Each line is `HASH GAME OPTIONS`.
        let list = read("matches.txt");
        let separator = format!(" {game} ");
        let matches: Vec<_> = list.lines().filter_map(|line| line.split_once(&separator)).collect();
        assert!(!matches.is_empty());

        for (hash, options) in matches {
            let ended = self.run(&format!("sim {options} --json"));
            // A script that fails is stopped with a warning, and the match goes on.
            assert!(!ended.stderr.contains("warning"), "{}", ended.stderr);
            assert_eq!(ended.json()["hash"], hash, "{options}");
        }
    }

    /// Checks that the replay and the save of `release` give what that release reported of them,
    /// and that the save can be played on.
    pub fn open_released_match(&self, release: &Path) {
        let read = |name: &str| fs::read(release.join(name)).unwrap();
        let old_report: Value = serde_json::from_slice(&read("match.json")).unwrap();

        for name in ["match.replay", "match.save"] {
            self.write(name, read(name));
            let report = self.run(&format!("replay {name} --headless --json")).json();
            for key in ["ticks", "finished", "winner", "entities", "stats"] {
                let actual = &report[key];
                assert!(json_contains(actual, &old_report[key]), "{key} of {name} is {actual}");
            }
        }

        let last_tick = old_report["ticks"].as_u64().unwrap() + TICKS_TO_PLAY_ON;
        let report = self.run(&format!("sim --load match.save --ticks {last_tick} --json")).json();
        assert_eq!(report["ticks"], last_tick);
    }
}
