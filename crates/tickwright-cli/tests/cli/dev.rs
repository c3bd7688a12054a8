use crate::*;
use serde_json::{Value, json};

fn runner(game: &mut Running, id: u8) -> Value {
    serde_json::from_str(&game.ask(&format!("get {id} runner"))).unwrap()
}

fn save(project: &Project, game: &mut Running, edits: &[(&str, &str)], outcome: &str) -> String {
    // As one edit, so that nothing is built of a part of it.
    std::fs::copy(project.path("src/lib.rs"), project.path("draft")).unwrap();
    edits.iter().for_each(|(old, new)| project.edit("draft", old, new));
    std::fs::rename(project.path("draft"), project.path("src/lib.rs")).unwrap();
    game.hear(outcome)
}

#[test]
fn edits_reach_the_running_match_and_its_state_outlives_them() {
    const SWAPPED: &str = "Swapped in the game";
    let project = Project::new();
    let arguments = "dev --no-default-features -- play --headless --console --seed 1 --home a --record a.replay --json";
    let mut game = Running::new(project.command(TOOL, arguments));
    game.hear("Save an edit");
    game.ask("step 700");
    game.ask("set 0 runner.coins 41");
    let mut before = [0, 1].map(|id| runner(&mut game, id));

    // A field is added, with a rule for it.
    let aging = ("runner.at = (", "runner.age += 1;\nrunner.at = (");
    save(
        &project,
        &mut game,
        &[("    coins: u32,", "    age: u32,\n    coins: u32,"), aging],
        SWAPPED,
    );
    before.iter_mut().for_each(|it| it["age"] = json!(0));
    assert_eq!([0, 1].map(|id| runner(&mut game, id)), before);
    game.ask("step 30");
    assert_eq!(game.ask("get 0 runner.age"), "30");

    // An error leaves the old code running, and is there for the window to show.
    save(&project, &mut game, &[("runner.age += 1;", "runner.age += true;")], "cannot add-assign");
    let folders = std::fs::read_dir(TARGET).unwrap().flatten();
    let reports: Vec<_> = folders.map(|it| it.path().join("build.txt")).collect();
    tickwright_testkit::eventually("it is reported", || {
        let mut texts = reports.iter().flat_map(std::fs::read_to_string);
        texts.find(|text| text.contains("lib.rs:") && text.contains("cannot add-assign `bool`"))
    });
    game.ask("step");
    assert_eq!(game.ask("get 0 runner.age"), "31");

    let as_text = [("age: u32", "age: String"), ("runner.age += true;", "runner.age.push('!');")];
    let refusal = save(&project, &mut game, &as_text, "not swapped: ");
    assert!(refusal.starts_with("the state cannot migrate: component `runner`"), "{refusal}");

    // A panic takes the match back to the build before, from the tick that failed.
    let failing = [
        ("age: String", "age: u32"),
        ("runner.age.push('!');", "runner.age += 2; assert!(runner.age < 36);"),
    ];
    save(&project, &mut game, &failing, SWAPPED);
    assert!(game.ask("step 9").contains("assertion failed: runner.age < 36"));
    game.hear(SWAPPED);
    game.ask("step");
    assert_eq!(game.ask("get 0 runner.age"), "36");

    // One in its first tick costs nothing, whatever fields it had.
    let before = runner(&mut game, 0);
    let renamed = [
        ("age: u32", "era: u32"),
        ("runner.age += 2; assert!(runner.age < 36);", "assert!(runner.era > 0);"),
    ];
    save(&project, &mut game, &renamed, SWAPPED);
    assert!(game.ask("step").starts_with("error"));
    game.hear(SWAPPED);
    assert_eq!(runner(&mut game, 0), before);

    // It goes again, and the others change places.
    let mut before = runner(&mut game, 1);
    let fields = (
        "    seat: Seat,\n    at: Vec2,\n    era: u32,\n    coins: u32,",
        "coins: u32, at: Vec2, seat: Seat,",
    );
    let edits = [fields, ("assert!(runner.era > 0);", "")];
    let dropped = save(&project, &mut game, &edits, "the new code drops ");
    assert_eq!(dropped, "the field `age` of the component `runner`");
    game.hear(SWAPPED);
    before.as_object_mut().unwrap().remove("age");
    assert_eq!(runner(&mut game, 1), before);

    // Rewind, fix, replay: the bot's recorded inputs take it the same way, for coins of another worth.
    let end = game.ask("pause on").replace("paused at tick ", "");
    game.ask("rewind");
    let coins = |runner: &Value| runner["coins"].as_u64().unwrap();
    let then = coins(&runner(&mut game, 1));
    save(&project, &mut game, &[("runner.coins += 1;", "runner.coins += 3;")], SWAPPED);
    game.ask("step 600");
    assert_eq!(game.ask("pause on"), format!("paused at tick {end}"));
    let again = runner(&mut game, 1);
    assert!(coins(&before) > then && coins(&again) == then + 3 * (coins(&before) - then));
    assert_eq!(again["at"], before["at"]);

    game.forget();
    game.tell("quit");
    let played = game.wait().json();
    project.cargo("build");
    let replayed = project.start("replay a.replay --headless --home a --json").wait();
    assert!(replayed.stderr.contains("its code was swapped"));
    assert_eq!(replayed.json()["hash"], played["hash"]);
}
