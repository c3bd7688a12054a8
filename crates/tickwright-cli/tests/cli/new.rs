use crate::*;

#[test]
fn a_new_project_builds_with_no_warning_and_plays_between_two_processes_in_every_mode() {
    let project = Project::new();
    project.edit("src/lib.rs", "use tickwright::*;", "#![deny(warnings)]\nuse tickwright::*;");
    project.cargo("build");
    for net in ["lockstep", "rollback", "snapshot"] {
        let both = "--headless --bot --ticks 150 --json";
        let mut host =
            project.start(&format!("host --listen 127.0.0.1:0 --net {net} --home a {both}"));
        let guest = project.start(&format!("join {} --home b {both}", host.hear("listening on ")));
        let [host, guest] = [host, guest].map(|peer| peer.wait().json());
        assert!(guest["ticks"] == 150 && (net == "snapshot" || host["hash"] == guest["hash"]));
    }
    assert_eq!(project.start("sim --sync-test --home a --json").wait().json()["finished"], true);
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
        assert!(ended.code == Some(1) && ended.stderr.contains(message), "{}", ended.stderr);
    }
    assert!(!folder.path().join("b").exists());
}

#[test]
fn the_tutorials_edits_build_and_give_a_game_that_stays_in_sync() {
    let project = Project::new();
    let tutorial = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tutorial.md");
    let tutorial = std::fs::read_to_string(tutorial).unwrap();
    let edits: Vec<_> = tutorial.split("```").filter_map(|it| it.strip_prefix("diff")).collect();
    for edit in &edits {
        let side = |sign| {
            let lines = edit.lines().filter_map(|line| line.strip_prefix([' ', sign]));
            lines.collect::<Vec<_>>().join("\n")
        };
        project.edit("src/lib.rs", &side('-'), &side('+'));
    }
    assert_eq!(edits.len(), 6);
    project.edit("src/lib.rs", "use tickwright::*;", "#![deny(warnings)]\nuse tickwright::*;");
    project.cargo("build");
    assert_eq!(project.start("sim --sync-test --home a --json").wait().json()["finished"], true);
}
