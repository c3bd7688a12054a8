//! Results that are committed: the golden matches, and what released versions stored.

use crate::Folder;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// The folder of each release whose files the package at `manifest_dir` keeps.
pub fn releases(manifest_dir: &str) -> Vec<PathBuf> {
    let folders = Path::new(manifest_dir).join("tests/released").read_dir().unwrap();
    let folders: Vec<_> = folders.map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    folders
}

/// Whether `now` has all that is in `stored`. It may have more.
pub fn holds(now: &Value, stored: &Value) -> bool {
    match stored {
        Value::Object(fields) => fields.iter().all(|(key, it)| holds(&now[key], it)),
        Value::Array(items) => items.iter().enumerate().all(|(at, it)| holds(&now[at], it)),
        Value::Number(number) => now.as_f64() == number.as_f64(),
        _ => now == stored,
    }
}

impl Folder {
    /// Plays this game's lines of `tools/platforms/matches.txt`.
    pub fn play_golden_matches(&self, game: &str) {
        let platforms = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tools/platforms");
        let read = |name: &str| std::fs::read_to_string(platforms.join(name)).unwrap();
        self.write("maths/script.lua", read("maths/script.lua"));
        let lines = read("matches.txt");
        let separator = format!(" {game} ");
        let matches: Vec<_> = lines.lines().filter_map(|it| it.split_once(&separator)).collect();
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
        let read = |name: &str| std::fs::read(release.join(name)).unwrap();
        let reported: Value = serde_json::from_slice(&read("match.json")).unwrap();
        for name in ["match.replay", "match.save"] {
            self.write(name, read(name));
            let now = self.run(&format!("replay {name} --headless --json")).json();
            for key in ["ticks", "finished", "winner", "entities", "stats"] {
                assert!(holds(&now[key], &reported[key]), "{key} of {name} is {}", now[key]);
            }
        }
        let later = reported["ticks"].as_u64().unwrap() + 60;
        let played = self.run(&format!("sim --load match.save --ticks {later} --json")).json();
        assert_eq!(played["ticks"], later);
    }
}
