//! The console on standard input.

use crate::*;
use std::time::Duration;
use tickwright_testkit::Running;

const PLAY: &str = "play --headless --console --json";

/// Pauses the match, and returns its tick.
fn pause(game: &mut Running) -> u64 {
    let answer = game.ask("pause on");
    answer.strip_prefix("paused at tick ").unwrap().parse().unwrap()
}

/// The id of the first entity that has `component`.
fn first_entity(game: &mut Running, component: &str) -> String {
    let list = game.ask(&format!("entities {component}"));
    list.split(' ').next().unwrap().into()
}

fn is_error(answer: &str) -> bool {
    answer.starts_with("error: ")
}

#[track_caller]
fn assert_refused(game: &mut Running, line: &str, reason: &str) {
    let answer = game.ask(line);
    assert!(is_error(&answer), "expected an error with {reason:?}: {answer}");
    assert_contains(&answer, reason);
}

/// Gives lines that are each wrong in another way. `dead` is the id of an entity that is gone.
fn make_mistakes(game: &mut Running, dead: &str) {
    let device = first_entity(game, "device");
    let set = |rest: &str| format!("set {device} {rest}");

    assert_refused(game, &format!("kill {dead}"), &format!("there is no entity `{dead}`"));
    assert_refused(game, &set("device.kind 999"), "");
    assert_refused(game, &set("condition.helth 1"), "there is no field `helth`; there are: ");
    assert_refused(game, &set(r#"condition {"helth": 1}"#), "did you mean `health`?");
    assert_refused(game, &set("condition.health 1e99"), "is not from");
    assert_refused(game, &set("condition.health {"), "not JSON");
    assert_refused(game, "set treasuries []", "");
    assert_refused(game, "spawn tank", "this game has no blueprints");
    assert_refused(game, "entitys", "did you mean `entities`?");
    assert_refused(game, "step -1", "give a number");
    assert_refused(game, "hitbox maybe", "neither on nor off");
    assert_refused(game, "playSound nothing", "sound `nothing`");
    assert_refused(game, "save no/such/folder", "cannot write");
    assert_refused(game, &"x".repeat(70_000), "longer than 64 KiB");
}

#[test]
fn the_world_is_read_and_changed_and_the_replay_has_it_all() {
    let folder = folder();
    let mut game = folder.start(&format!("{PLAY} --record a.replay --sync-test"));
    let start = pause(&mut game);

    let entities = game.ask("entities");
    assert!(entities.lines().count() > 40);
    for line in entities.lines() {
        assert!(line.starts_with(|first: char| first.is_ascii_digit()), "{line}");
    }

    let beam = first_entity(&mut game, "beam");
    assert_eq!(game.ask(&format!("set {beam} condition.health 0.25")), "condition.health = 0.25");
    assert_eq!(game.ask(&format!("get {beam} condition.health")), "0.25");
    game.ask("set treasuries.0.stock {\"metal\": 7}");
    assert!(game.ask("get treasuries.0.stock.metal").starts_with("7."));
    assert_eq!(game.ask(&format!("kill {beam}")), format!("killed {beam}"));
    assert!(!game.ask("entities").lines().any(|line| line.starts_with(&format!("{beam} "))));
    let answer = game.ask(r#"spawn {"owner": {"seat": 1, "tick": 0, "index": 0}}"#);
    let spawned = answer.replace("spawned ", "");
    assert_eq!(game.ask(&format!("get {spawned} owner.seat")), "1");
    assert_eq!(pause(&mut game), start + 4, "each change took a tick");

    make_mistakes(&mut game, &beam);
    assert_eq!(pause(&mut game), start + 4, "and a refusal takes none");

    assert_eq!(game.ask("step 5"), format!("paused at tick {}", start + 9));
    assert_eq!(game.ask("save a b.save"), format!("saved tick {} as a b.save", start + 9));
    game.tell("quit");

    let played = game.wait().json();
    let saved = tickwright::testing::load::<Redoubt>(&folder.path("a b.save")).unwrap();
    assert_eq!(played["hash"], format!("{:016x}", saved.hash()));
    assert_eq!(folder.run("replay a.replay --headless --json").json()["hash"], played["hash"]);
}

#[test]
fn a_rewind_plays_the_same_inputs_again_under_an_edited_script() {
    let folder = folder();
    let script = |worth: u32| {
        format!(
            "Worth, Total = {worth}, 0 function on_tick() Total += Worth end
            command('total', 'PLUS: tells it', function(plus) return Total + plus end)"
        )
    };
    folder.write("count/script.lua", script(1));
    let mut game = folder.start(&format!("{PLAY} --bot --mod count --record a.replay"));
    let end = pause(&mut game) + 150;
    game.ask("step 150");
    let treasuries = game.ask("get treasuries");
    let entities = game.ask("entities");

    // 1.75 seconds.
    let rewound = 105;
    assert_eq!(game.ask("rewind 1.75"), format!("at tick {}", end - rewound));
    assert_ne!(game.ask("get treasuries"), treasuries);

    folder.write("count/script.lua", script(10));
    assert_eq!(game.ask("reload"), "reloaded");
    assert_eq!(game.ask("reload"), "nothing has changed");

    assert_eq!(game.ask("seek 99999"), format!("at tick {end}"));
    assert_eq!(game.ask("get treasuries"), treasuries);
    assert_eq!(game.ask("entities"), entities);
    assert_eq!(game.ask("total 0.5"), format!("{}.5", end - rewound + 10 * rewound));
    assert_contains(&game.ask("total"), "script.lua:2: attempt to");
    assert_contains(&game.ask("help"), "\ntotal PLUS: tells it");

    game.ask("seek 0");
    game.ask("branch");
    assert_eq!(game.ask("seek 50"), "at tick 0");
    game.ask("step 70");
    assert_eq!(game.ask("total 0"), "700");
    game.tell("quit");

    let played = game.wait().json();
    let replayed = folder.run("replay a.replay --headless --json").json();
    assert_eq!(replayed["ticks"], 71);
    assert_eq!(replayed["hash"], played["hash"]);
}

/// The figure called `name` in a line that `metrics on` prints.
fn metric_in(line: &str, name: &str) -> Option<f32> {
    let (_, rest) = line.split_once(name)?;
    rest.split(';').next()?.trim().parse().ok()
}

#[track_caller]
fn wait_for_metric_above(game: &mut Running, name: &str, threshold: f32) {
    for _ in 0..60 {
        if metric_in(&game.read_line(), name).is_some_and(|figure| figure > threshold) {
            return;
        }
    }
    panic!("{name} never passed {threshold}");
}

#[test]
fn a_guest_reads_and_measures_but_changes_nothing() {
    let folder = folder();
    let mut host =
        folder.start("host --listen 127.0.0.1:0 --net rollback --headless --console --bot --json");
    let address = host.wait_for_log("listening on ");
    let mut guest =
        folder.start(&format!("join {address} --headless --console --bot --home b --json"));
    host.wait_for_log("joined");

    assert!(is_error(&guest.ask("entities")));
    host.ask("inspect on");
    wait_until("the guest may look", || !is_error(&guest.ask("entities beam")));

    let kill = format!("kill {}", first_entity(&mut guest, "beam"));
    for line in [&kill, "pause", "step", "rewind", "reload"] {
        assert!(guest.ask(line).starts_with("error: only the host"), "{line}");
    }
    assert_contains(&host.ask("rewind"), "only a local match");
    host.ask(&kill);
    guest.wait_for_log(&format!("The host ran: {kill}"));

    guest.ask("lag 200");
    guest.ask("loss 20%");
    guest.ask("metrics on");
    wait_for_metric_above(&mut guest, "round trip, ms", 150.0);
    wait_for_metric_above(&mut guest, "loss, %", 1.0);
    wait_for_metric_above(&mut guest, "ms a tick", 0.0);
    wait_for_metric_above(&mut guest, "in, kB/s", 0.0);
    guest.ask("metrics off");
    guest.ask("loss 0");

    assert_eq!(guest.ask("playSound cannon_fire"), "playing cannon_fire, but there is no window");
    host.tell("end");
    assert_eq!(host.wait().json()["desyncs"], 0);
    assert_eq!(guest.wait().json()["desyncs"], 0);
}

#[test]
fn a_line_that_no_longer_fits_is_not_run_again() {
    let folder = folder();
    let mut game = folder.start(PLAY);
    let start = pause(&mut game);
    for line in [
        "step 3",
        r#"set 3 beam {"link": 3, "material": 0, "open": [0, 0]}"#,
        &format!("seek {start}"),
    ] {
        assert!(!is_error(&game.ask(line)), "{line}");
    }

    // This time, entity 3 is no beam when the line comes round again.
    game.ask("kill 3");
    game.ask(r#"spawn {"condition": {"owner": 0, "health": 1, "built": 1, "repairing": false}}"#);
    assert_eq!(game.ask("step 9"), format!("paused at tick {}", start + 11));
    game.wait_for_log("is not run again");
}

#[test]
fn a_script_keeps_up_with_a_match_that_runs_flat_out() {
    let folder = folder();
    let mut game = folder.start("sim --console --ticks 20 --json");
    game.tell("kill 0\nget 0\nsave a.save");
    let printed = game.wait().ok().stdout;
    assert!(
        printed.starts_with("killed 0v1\nerror: there is no entity `0`\nsaved tick 2 as"),
        "{printed}"
    );
}

#[test]
fn piped_commands_find_the_same_tick_on_every_run() {
    let folder = folder();
    folder.run("sim --ticks 300 --record a.replay").ok();
    folder.write("script", "save a\nsave b\nstep 5\nsave c\nquit\n");

    for arguments in ["sim --ticks 300", "replay a.replay --headless", "play --headless"] {
        let script = std::fs::File::open(folder.path("script")).unwrap();
        let mut command = folder.command(&format!("{arguments} --console"));
        let output = command.stdin(script).output().unwrap();

        let printed = String::from_utf8(output.stdout).unwrap();
        assert_contains(&printed, "saved tick 1 as a\n");
        assert_contains(&printed, "saved tick 1 as b\n");
        assert_contains(&printed, "saved tick 6 as c\n");
    }
}

#[test]
fn a_reader_that_comes_late_gets_every_answer() {
    const REQUESTS: usize = 200;
    let folder = folder();
    let mut game = folder.start("sim --console --save last.save");
    let lines_per_answer = game.ask("pause\nentities").lines().count() - 1;

    // The answers are more than a pipe holds, and none is read until the match is over.
    game.tell(&format!("{}quit", "entities\n".repeat(REQUESTS)));
    wait_until("it saves", || folder.path("last.save").exists());
    // The game has to outwait a reader, so here there is no condition to wait for.
    std::thread::sleep(Duration::from_millis(2500));

    assert_eq!(game.wait().ok().stdout.lines().count(), REQUESTS * lines_per_answer);
}
