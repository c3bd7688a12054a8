//! The command line: what each command does, and what it says about a mistake.

use crate::*;
use serde_json::Value;
use tickwright_testkit::line_count;

const HOST: &str = "host --listen 127.0.0.1:0 --headless --bot";

#[test]
fn sim_repeats_and_its_replay_and_save_hold_the_same_match() {
    let folder = folder();
    let sim = "sim --seed 4 --ticks 4000 --json";
    let report =
        folder.run(&format!("{sim} --record a.replay --save a.save --hash-log a.log")).json();
    assert_eq!(folder.run(sim).json(), report);
    assert_eq!(report["ticks"], 4000);
    assert_eq!(report["finished"], false);
    assert_eq!(report["winner"], Value::Null);
    assert!(report["stats"]["fires_started"].is_u64(), "{report}");
    let hash_log = folder.text("a.log");
    let last_hash = report["hash"].as_str().unwrap();
    assert!(hash_log.ends_with(&format!("4000 {last_hash}\n")));

    // The replay gives the same hashes, whole or in part.
    assert_eq!(folder.run("replay a.replay --headless --json --hash-log b.log").json(), report);
    assert_eq!(folder.text("b.log"), hash_log);
    folder.run("replay a.replay --headless --seek 3000 --ticks 3100 --hash-log c.log").ok();
    assert!(folder.text("c.log").lines().eq(hash_log.lines().skip(3000).take(100)));

    // The save is the replay's last world, and another seed takes it another way.
    assert_eq!(folder.run("diff a.replay a.save").ok().stdout, "no difference at tick 4000\n");
    assert_eq!(folder.run("sim --load a.save --ticks 4000 --json").json(), report);
    let resumed = folder.run("sim --load a.save --ticks 4500 --json --save b.save").json();
    assert_eq!(resumed["ticks"], 4500);
    folder.run("sim --load a.save --ticks 4500 --seed 9 --record c.replay").ok();
    let diff = folder.run("diff b.save c.replay");
    assert_eq!(diff.code, Some(1), "{}", diff.stdout);
    assert!(diff.stdout.starts_with("first difference at tick 4500:\n  "), "{}", diff.stdout);
}

#[test]
fn two_processes_write_the_same_hashes_and_so_does_the_replay() {
    let both = "--ticks 240 --json";
    for net in ["lockstep", "rollback"] {
        let folder = folder();
        let mut host = folder.start(&format!(
            "{HOST} {both} --map siege-200 --net {net} --hash-log host.log --record host.replay"
        ));
        let address = host.wait_for_log("listening on ");
        let guest = folder.run(&format!(
            "join {address} {both} --headless --bot --name Ann --hash-log guest.log --home guest"
        ));

        let guest_report = guest.json();
        let host_report = host.wait().json();
        assert_eq!(guest_report["hash"], host_report["hash"]);
        assert_eq!(guest_report["desyncs"], 0);
        assert!(guest_report["stats"]["shots_fired"].as_u64() > Some(0), "{guest_report}");

        folder.run("replay host.replay --headless --hash-log replay.log").ok();
        assert_eq!(line_count(&folder.path("host.log")), 240);
        assert_eq!(folder.text("guest.log"), folder.text("host.log"));
        assert_eq!(folder.text("replay.log"), folder.text("host.log"));
    }
}

#[cfg(unix)]
#[test]
fn a_killed_guest_rejoins_its_seat_and_a_terminated_host_finishes_its_files() {
    let folder = folder();
    let ticks_in = |hash_log: &str| line_count(&folder.path(hash_log));
    let mut host = folder.start(&format!(
        "{HOST} --net rollback --record host.replay --save host.save --hash-log host.log"
    ));
    let join = format!("join {} --headless --bot --json", host.wait_for_log("listening on "));

    let ann = folder.start(&format!("{join} --home ann --record cut.replay --hash-log first.log"));
    wait_until("the guest plays", || ticks_in("first.log") > 130);
    // This kills the process.
    drop(ann);

    assert_ended(&folder.run(&format!("{join} --home bob")), 1, "--spectate");
    let ann = folder.start(&format!("{join} --home ann --hash-log ann.log"));
    let bob = folder.start(&format!("{join} --home bob --spectate --hash-log bob.log"));
    wait_until("both play", || ticks_in("ann.log") > 30 && ticks_in("bob.log") > 30);

    host.terminate().ok();
    let saved = folder.run("sim --load host.save --ticks 0 --json").json();
    let last_line = format!("{} {}\n", saved["ticks"], saved["hash"].as_str().unwrap());
    for (guest, hash_log) in [(ann, "ann.log"), (bob, "bob.log")] {
        wait_until("the guest has the host's last tick", || {
            folder.text(hash_log).contains(&last_line)
        });
        guest.terminate().ok();
    }
    assert_lacks(&folder.run("replay host.replay --headless").ok().stderr, "cut off");

    // The killed guest's recording has lost a second at most.
    let cut = folder.run("replay cut.replay --headless --json");
    assert_contains(&cut.stderr, "the recording was cut off");
    let recorded_ticks = cut.json()["ticks"].as_u64().unwrap();
    assert!(ticks_in("first.log") as u64 - recorded_ticks <= 60);
}

#[test]
fn a_battle_passes_the_sync_test() {
    let sim = "sim --map siege-560 --players 8 --skill hard --ticks 3000 --sync-test --json";
    let report = folder().run(sim).json();

    let stats = &report["stats"];
    assert!(stats["links_broken"].as_u64() > Some(0), "{stats}");
    assert!(stats["fires_started"].as_u64() > Some(0), "{stats}");
}

fn cannon_reload_time(data: &Value) -> f64 {
    let weapons = data["Weapons"].as_array().unwrap();
    let cannon = weapons.iter().find(|weapon| weapon["SaveName"] == "cannon").unwrap();
    cannon["ReloadTime"].as_f64().unwrap()
}

#[test]
fn data_prints_what_the_match_will_use() {
    let folder = folder();
    let printed_by =
        |command: &str| serde_json::from_str::<Value>(&folder.run(command).ok().stdout).unwrap();

    let plain = printed_by("data");
    let sections: Vec<_> = plain.as_object().unwrap().keys().collect();
    assert_eq!(
        sections,
        ["Mods", "Constants", "Rules", "Materials", "Devices", "Weapons", "Projectiles"]
    );
    assert_eq!(plain["Constants"]["Physics"]["Gravity"], 981);
    assert_eq!(plain["Materials"][0]["SaveName"], "bracing");

    let slower = mod_folder(&[("Weapons/Cannon.lua", "ReloadTime = ReloadTime * 2")]);
    let with_mod = printed_by(&format!("data --mod {}", slower.path().display()));
    assert_eq!(cannon_reload_time(&with_mod), 2.0 * cannon_reload_time(&plain));
    assert_eq!(with_mod["Mods"][0], slower.path().file_name().unwrap().to_str().unwrap());
}

#[test]
fn with_no_display_and_no_command_it_says_so_and_runs_sim() {
    let ended = folder().run("--ticks 50 --json");
    assert_contains(&ended.stderr, "so here is a match between bots");
    assert_eq!(ended.json()["ticks"], 50);
}

#[test]
fn each_mistake_gets_its_message_and_exit_code_and_costs_no_file() {
    let folder = folder();
    folder.write("junk", "not what it should be");
    folder.run("sim --ticks 100 --record good.replay").ok();
    let taken = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();

    for (arguments, code, message) in [
        ("fly", 2, "unrecognized subcommand"),
        ("sim --players 9", 2, "at most 8 seats"),
        ("host --headless --listen 127.0.0.1:0 --bots 2", 2, "--bots 2 is too many"),
        ("sim --load good.replay --players 4", 2, "has 2 seats"),
        ("replay good.replay --headless --record good.replay", 2, "is being read"),
        ("replay good.replay --headless --save ./good.replay", 2, "is being read"),
        ("sim --map junk --record junk", 2, "is being read"),
        ("sim --record new --save ./new", 2, "two different things"),
        ("sim --players 1", 2, "add --ticks"),
        ("sim --map missing.json", 1, "cannot read missing.json"),
        ("sim --map junk", 1, "junk:1: "),
        ("sim --mod missing", 1, "cannot read the mod missing"),
        ("sim --config junk", 1, "junk:1: "),
        ("sim --save nowhere/a.save", 1, "there is no folder nowhere"),
        ("replay junk --headless", 1, "cannot read junk: it is not a replay or a save"),
        ("replay good.replay --headless --seek 101", 1, "it holds ticks 0 to 100"),
        ("diff good.replay missing", 1, "cannot read missing"),
        (
            "join 127.0.0.1:99999 --headless --record good.replay",
            1,
            "bad address \"127.0.0.1:99999\": the port must be",
        ),
        ("join 127.0.0.1.1:5 --headless", 1, "bad address"),
        ("join 127.0.0.1:0 --headless", 1, "127.0.0.1:0: cannot connect"),
        (
            &format!("host --headless --listen {}", taken.local_addr().unwrap()),
            1,
            "cannot listen on 127.0.0.1:",
        ),
        ("play", 1, "add --headless"),
    ] {
        assert_ended(&folder.run(arguments), code, message);
    }

    assert_eq!(folder.run("replay good.replay --headless --json").json()["ticks"], 100);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_costs_the_recording_but_not_the_match() {
    let ended = folder().run("sim --ticks 100 --record /dev/full --json");
    assert_ended(&ended, 1, "cannot write /dev/full");
    assert_contains(&ended.stdout, "\"ticks\":100");
}

#[cfg(feature = "client")]
#[test]
fn no_graphics_driver_is_a_message_that_says_what_to_install() {
    let folder = folder();
    let absent_backend = if cfg!(windows) { "metal" } else { "dx12" };
    let mut command = folder.command("sim --ticks 1 --screenshot a.png");
    command.env("WGPU_BACKEND", absent_backend);

    let ended = tickwright_testkit::Running::new(command).wait();
    assert_ended(&ended, 1, "mesa-vulkan-drivers");
}

#[cfg(feature = "client")]
#[test]
#[ignore = "needs a graphics driver"]
fn a_screenshot_needs_no_display_and_has_the_settings_resolution_and_the_hud() {
    let folder = folder();
    let open = |name| image::open(folder.path(name)).unwrap().into_rgb8();
    folder.write("settings.json", r#"{"resolution": "800 X 450", "audio": {"volume": 75.0}}"#);
    let sim = "sim --ticks 600 --config settings.json";

    folder.run(&format!("{sim} --screenshot a.png")).ok();
    let screenshot = open("a.png");
    assert_eq!(screenshot.dimensions(), (800, 450));
    let [sky_red, _, sky_blue] = screenshot[(400, 5)].0;
    assert!(sky_blue > sky_red + 80, "the sky is blue");
    let hud_panel = screenshot[(120, 9)].0;
    assert!(hud_panel.iter().all(|&channel| channel < 70), "the panel is dark: {hud_panel:?}");

    folder.run(&format!("{sim} --screenshot b.png --resolution 640x480")).ok();
    assert_eq!(open("b.png").dimensions(), (640, 480));
}

#[cfg(unix)]
#[test]
fn a_lobby_that_never_fills_writes_over_nothing() {
    let folder = folder();
    folder.write("a.save", "precious");
    folder.write("a.replay", "precious");

    let mut host = folder.start(&format!("{HOST} --save a.save --record a.replay"));
    host.wait_for_log("listening on ");
    host.terminate().ok();

    assert_eq!(folder.text("a.save"), "precious");
    assert_eq!(folder.text("a.replay"), "precious");
}

#[test]
fn snapshot_mode_and_an_unknown_variant_are_refused_with_the_reason() {
    let folder = folder();

    let ended = folder.run("host --listen 127.0.0.1:0 --headless --net snapshot");
    assert_ended(&ended, 2, "redoubt cannot run in snapshot mode");

    let ended = folder.run("sim --variant sandpit");
    assert_ended(&ended, 2, "there is no variant `sandpit`; redoubt has battle, truce");
}

#[test]
fn an_option_that_a_command_would_ignore_is_refused() {
    let folder = folder();
    folder.run("sim --ticks 1 --save plain.save").ok();
    folder.write("extra/script.lua", "Count = 0");

    for (arguments, message) in [
        ("sim --ticks 2 --load plain.save --mod extra", "leave out that --mod"),
        ("mod check a --json --save b", "`mod check` has no use for --save"),
        ("mod check a --load b", "--load"),
        ("mod new a --json", "--json"),
        ("data --record a", "--record"),
        ("diff a b --ticks 5", "--ticks"),
        ("diff a b --json", "--json"),
        ("scores --hash-log a", "--hash-log"),
        ("hello --console", "--console"),
        ("sim --ticks 1 --password a", "--password"),
        ("sim --ticks 1 --accept-mods", "--accept-mods"),
        ("play --headless --ticks 1 --players 4 --bots 1", "not --bots"),
        ("replay a --headless --bot", "--bot"),
        ("replay a --headless --seek 9 --ticks 5", "is before --seek"),
        ("serve --listen 127.0.0.1:99999 --screenshot a.png", "--screenshot"),
        ("serve --listen 127.0.0.1:99999 --json", "only with --ticks"),
    ] {
        assert_ended(&folder.run(arguments), 2, message);
    }
}

#[cfg(unix)]
#[test]
fn work_that_a_signal_cuts_short_is_no_success() {
    use tickwright_testkit::eventually;
    const INTERRUPTED: i32 = 130;

    let folder = folder();
    folder.run("sim --ticks 100 --record a.replay").ok();
    for arguments in ["sim --save a.save", "replay a.replay --headless"] {
        let mut game = folder.start(&format!("{arguments} --console"));
        game.ask("pause");
        let ended = game.terminate();
        assert_eq!(ended.code, Some(INTERRUPTED), "{arguments}: {}", ended.stderr);
    }
    assert!(folder.path("a.save").exists());

    // It waits for the second file for ever.
    let mut diff = folder.start_after("mkfifo never", "diff a.replay never");
    let _writer = eventually("it reads", || {
        std::fs::File::options().write(true).open(folder.path("never")).ok()
    });
    diff.signal("TERM");
    let ended = eventually("it ends", || diff.child.try_wait().unwrap());
    assert_eq!(ended.code(), Some(INTERRUPTED));
}

#[cfg(unix)]
#[test]
fn long_work_shows_progress_in_a_terminal_and_none_when_piped() {
    let folder = folder();
    folder.write("loud/script.lua", "function on_tick(tick) Log('said at ' .. tick) end");
    for (arguments, label) in [
        ("sim --ticks 200 --mod loud --record a.replay", "Simulating"),
        ("replay a.replay --headless", "Checking"),
        ("diff a.replay a.replay", "Comparing"),
    ] {
        let piped = folder.run(arguments).ok().stderr;
        assert_lacks(&piped, label);
        assert_lacks(&piped, "\r");
        assert_lacks(&piped, "\x1b");

        let shown = folder.run_in_terminal(arguments);
        assert_contains(&shown.written, label);
        assert_eq!(shown.screen, piped, "the bar is gone, and has garbled no line");
    }
}
