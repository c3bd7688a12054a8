//! `tickwright new`, and the tutorial that starts from it.

use crate::*;

impl Project {
    fn build_with_no_warning(&self) {
        self.edit("src/lib.rs", "use tickwright::*;", "#![deny(warnings)]\nuse tickwright::*;");
        self.cargo("build");
    }

    fn pass_sync_test(&self) {
        let report = self.start("sim --sync-test --home a --json").wait().json();
        assert_eq!(report["finished"], true);
    }
}

/// The lines of a diff that are unchanged or start with `sign`: `-` for before, and `+` for after.
fn side_of_diff(diff: &str, sign: char) -> String {
    let lines: Vec<_> = diff.lines().filter_map(|line| line.strip_prefix([' ', sign])).collect();
    lines.join("\n")
}

#[test]
fn a_new_project_builds_with_no_warning_and_plays_between_two_processes_in_every_mode() {
    let project = Project::new();
    project.build_with_no_warning();

    for net in ["lockstep", "rollback", "snapshot"] {
        let both = "--headless --bot --ticks 150 --json";
        let mut host =
            project.start(&format!("host --listen 127.0.0.1:0 --net {net} --home a {both}"));
        let address = host.wait_for_log("listening on ");
        let guest = project.start(&format!("join {address} --home b {both}"));

        let host_report = host.wait().json();
        let guest_report = guest.wait().json();
        assert_eq!(guest_report["ticks"], 150);
        if net != "snapshot" {
            assert_eq!(host_report["hash"], guest_report["hash"]);
        }
    }
    project.pass_sync_test();
}

#[test]
fn new_takes_the_engine_from_a_url_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| {
        let mut command = Command::new(TOOL);
        command.args(arguments.split(' ')).current_dir(folder.path());
        Running::new(command).wait()
    };

    run("new a --engine file:///engine").ok();
    let manifest = std::fs::read_to_string(folder.path().join("a/Cargo.toml")).unwrap();
    assert!(manifest.contains(r#"tickwright = { git = "file:///engine", "#));

    for (arguments, message) in [
        ("new a", "a is not empty"),
        ("new b --engine a", "a is neither a checkout of the engine nor a URL"),
        ("dev", "could not find `Cargo.toml`"),
    ] {
        let ended = run(arguments);
        assert_eq!(ended.code, Some(1), "{}", ended.stderr);
        assert!(ended.stderr.contains(message), "{}", ended.stderr);
    }
    assert!(!folder.path().join("b").exists());
}

#[test]
fn the_tutorials_edits_build_and_give_a_game_that_stays_in_sync() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tutorial.md");
    let tutorial = std::fs::read_to_string(path).unwrap();
    let diffs: Vec<_> =
        tutorial.split("```").filter_map(|block| block.strip_prefix("diff")).collect();
    assert_eq!(diffs.len(), 7);

    let project = Project::new();
    for diff in diffs {
        project.edit("src/lib.rs", &side_of_diff(diff, '-'), &side_of_diff(diff, '+'));
    }
    project.build_with_no_warning();
    project.pass_sync_test();
}
