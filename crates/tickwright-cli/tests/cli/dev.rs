//! `tickwright dev`, as the game's code is edited.

use crate::*;
use serde_json::{Value, json};

const SWAPPED: &str = "Swapped in the game";
/// The ids of the two runners.
const PLAYER: u8 = 0;
const BOT: u8 = 1;

/// A project whose game runs under `tickwright dev`.
struct DevSession {
    game: Running,
    project: Project,
}

impl DevSession {
    fn start() -> Self {
        let project = Project::new();
        let arguments = "dev --no-default-features -- play --headless --console --seed 1 --home a --record a.replay --json";
        let mut game = Running::new(project.command(TOOL, arguments));
        game.wait_for_log("Save an edit");
        Self { game, project }
    }

    fn runner(&mut self, id: u8) -> Value {
        serde_json::from_str(&self.game.ask(&format!("get {id} runner"))).unwrap()
    }

    /// Replaces each old text with its new one, in one save, so that no part of it is built alone.
    #[track_caller]
    fn save(&self, edits: &[(&str, &str)]) {
        let mut source = self.project.read("src/lib.rs");
        for (old, new) in edits {
            assert!(source.contains(old), "src/lib.rs has no {old:?}");
            source = source.replace(old, new);
        }
        self.project.replace("src/lib.rs", source);
    }
}

/// One test, since each step starts from the code and the match that the last one left.
#[test]
fn edits_reach_the_running_match_and_its_state_outlives_them() {
    let mut session = DevSession::start();
    session.game.ask("step 700");
    session.game.ask("set 0 runner.coins 41");

    a_field_is_added_with_a_rule_for_it(&mut session);
    an_error_leaves_the_old_code_running_and_is_reported(&mut session);
    a_field_of_another_type_is_refused(&mut session);
    a_panic_goes_back_to_the_build_before_from_the_tick_that_failed(&mut session);
    a_panic_in_the_first_tick_loses_no_field(&mut session);
    a_field_is_dropped_and_the_others_change_places(&mut session);
    a_rewound_match_replays_its_inputs_under_new_rules(&mut session);
    the_replay_ends_as_the_match_did(session);
}

fn a_field_is_added_with_a_rule_for_it(session: &mut DevSession) {
    let mut player = session.runner(PLAYER);
    let mut bot = session.runner(BOT);
    session.save(&[
        ("    coins: u32,", "    age: u32,\n    coins: u32,"),
        ("runner.at += ", "runner.age += 1;\nrunner.at += "),
    ]);
    session.game.wait_for_log(SWAPPED);

    player["age"] = json!(0);
    bot["age"] = json!(0);
    assert_eq!(session.runner(PLAYER), player);
    assert_eq!(session.runner(BOT), bot);
    session.game.ask("step 30");
    assert_eq!(session.game.ask("get 0 runner.age"), "30");
}

fn an_error_leaves_the_old_code_running_and_is_reported(session: &mut DevSession) {
    session.save(&[("runner.age += 1;", "runner.age += true;")]);
    session.game.wait_for_log("cannot add-assign");

    // The window shows the report, which is in one of these folders.
    let folders = std::fs::read_dir(TARGET).unwrap().flatten();
    let reports: Vec<_> = folders.map(|folder| folder.path().join("build.txt")).collect();
    tickwright_testkit::eventually("it is reported", || {
        let mut texts = reports.iter().flat_map(std::fs::read_to_string);
        texts.find(|text| text.contains("lib.rs:") && text.contains("cannot add-assign `bool`"))
    });

    session.game.ask("step");
    assert_eq!(session.game.ask("get 0 runner.age"), "31");
}

fn a_field_of_another_type_is_refused(session: &mut DevSession) {
    session.save(&[("age: u32", "age: String"), ("runner.age += true;", "runner.age.push('!');")]);
    let refusal = session.game.wait_for_log("not swapped: ");
    assert!(refusal.starts_with("the state cannot migrate: component `runner`"), "{refusal}");
}

fn a_panic_goes_back_to_the_build_before_from_the_tick_that_failed(session: &mut DevSession) {
    session.save(&[
        ("age: String", "age: u32"),
        ("runner.age.push('!');", "runner.age += 2; assert!(runner.age < 36);"),
    ]);
    session.game.wait_for_log(SWAPPED);
    assert!(session.game.ask("step 9").contains("assertion failed: runner.age < 36"));

    session.game.wait_for_log(SWAPPED);
    session.game.ask("step");
    assert_eq!(session.game.ask("get 0 runner.age"), "36");
}

fn a_panic_in_the_first_tick_loses_no_field(session: &mut DevSession) {
    let before = session.runner(PLAYER);
    session.save(&[
        ("age: u32", "era: u32"),
        ("runner.age += 2; assert!(runner.age < 36);", "assert!(runner.era > 0);"),
    ]);
    session.game.wait_for_log(SWAPPED);
    assert!(session.game.ask("step").starts_with("error"));

    session.game.wait_for_log(SWAPPED);
    assert_eq!(session.runner(PLAYER), before);
}

fn a_field_is_dropped_and_the_others_change_places(session: &mut DevSession) {
    let mut expected = session.runner(BOT);
    expected.as_object_mut().unwrap().remove("age");
    session.save(&[
        (
            "    seat: Seat,\n    at: Vec2,\n    era: u32,\n    coins: u32,",
            "coins: u32, at: Vec2, seat: Seat,",
        ),
        ("assert!(runner.era > 0);", ""),
    ]);

    let dropped = session.game.wait_for_log("the new code drops ");
    assert_eq!(dropped, "the field `age` of the component `runner`");
    session.game.wait_for_log(SWAPPED);
    assert_eq!(session.runner(BOT), expected);
}

/// The bot's recorded inputs take it the same way, for coins of another worth.
fn a_rewound_match_replays_its_inputs_under_new_rules(session: &mut DevSession) {
    let coins = |runner: &Value| runner["coins"].as_u64().unwrap();
    let first_run = session.runner(BOT);
    let last_tick = session.game.ask("pause on").replace("paused at tick ", "");

    session.game.ask("rewind");
    let coins_at_start = coins(&session.runner(BOT));
    assert!(coins(&first_run) > coins_at_start);
    let collected = coins(&first_run) - coins_at_start;

    session.save(&[("runner.coins += 1;", "runner.coins += 3;")]);
    session.game.wait_for_log(SWAPPED);
    session.game.ask("step 600");
    assert_eq!(session.game.ask("pause on"), format!("paused at tick {last_tick}"));

    let second_run = session.runner(BOT);
    assert_eq!(coins(&second_run), coins_at_start + 3 * collected);
    assert_eq!(second_run["at"], first_run["at"]);
}

fn the_replay_ends_as_the_match_did(session: DevSession) {
    let DevSession { mut game, project } = session;
    game.clear_log();
    game.tell("quit");
    let played = game.wait().json();

    project.cargo("build");
    let replayed = project.start("replay a.replay --headless --home a --json").wait();
    assert!(replayed.stderr.contains("its code was swapped"));
    assert_eq!(replayed.json()["hash"], played["hash"]);
}
