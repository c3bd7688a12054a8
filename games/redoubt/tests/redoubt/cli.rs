use crate::folder;
use serde_json::Value;
#[cfg(unix)]
use tickwright_testkit::eventually;
use tickwright_testkit::line_count;

const HOST: &str = "host --listen 127.0.0.1:0 --headless --bot";

#[test]
fn sim_repeats_and_its_replay_and_save_hold_the_same_match() {
    let folder = folder();
    let first = folder
        .run("sim --seed 4 --ticks 4000 --json --record a.replay --save a.save --hash-log a.log")
        .json();
    assert_eq!(first, folder.run("sim --seed 4 --ticks 4000 --json").json());
    assert!(
        first["ticks"] == 4000
            && first["finished"] == false
            && first["winner"].is_null()
            && first["stats"]["fires_started"].is_u64()
    );
    assert!(folder.text("a.log").ends_with(&format!("4000 {}\n", first["hash"].as_str().unwrap())));

    assert_eq!(folder.run("replay a.replay --headless --json --hash-log b.log").json(), first);
    assert_eq!(folder.text("a.log"), folder.text("b.log"));
    folder.run("replay a.replay --headless --seek 3000 --ticks 3100 --hash-log c.log").ok();
    assert!(folder.text("c.log").lines().eq(folder.text("a.log").lines().skip(3000).take(100)));

    assert_eq!(folder.run("diff a.replay a.save").ok().stdout, "no difference at tick 4000\n");
    assert_eq!(folder.run("sim --load a.save --ticks 4000 --json").json(), first);
    assert_eq!(
        folder.run("sim --load a.save --ticks 4500 --json --save b.save").json()["ticks"],
        4500
    );
    folder.run("sim --load a.save --ticks 4500 --seed 9 --record c.replay").ok();
    let differing = folder.run("diff b.save c.replay");
    assert!(
        differing.code == Some(1)
            && differing.stdout.starts_with("first difference at tick 4500:\n  "),
        "{}",
        differing.stdout
    );
}

#[test]
fn two_processes_write_the_same_hashes_and_so_does_the_replay() {
    for net in ["lockstep", "rollback"] {
        let folder = folder();
        let mut host = folder.start(&format!("{HOST} --map siege-200 --net {net} --ticks 240 --hash-log host.log --record host.replay --json"));
        let address = host.hear("listening on ");
        let guest = folder.run(&format!("join {address} --headless --bot --name Ann --ticks 240 --hash-log guest.log --json --home guest"));
        let guest = guest.json();
        let host = host.wait().json();
        assert!(
            guest["hash"] == host["hash"]
                && guest["desyncs"] == 0
                && guest["stats"]["shots_fired"].as_u64() > Some(0),
            "{guest}"
        );
        folder.run("replay host.replay --headless --hash-log replay.log").ok();
        assert_eq!(line_count(&folder.path("host.log")), 240);
        assert!(
            folder.text("host.log") == folder.text("guest.log")
                && folder.text("host.log") == folder.text("replay.log")
        );
    }
}

#[cfg(unix)]
#[test]
fn a_killed_guest_rejoins_its_seat_and_a_terminated_host_finishes_its_files() {
    let folder = folder();
    let mut host = folder.start(&format!(
        "{HOST} --net rollback --record host.replay --save host.save --hash-log host.log"
    ));
    let join = format!("join {} --headless --bot --json", host.hear("listening on "));
    let first =
        folder.start(&format!("{join} --home ann --record cut.replay --hash-log first.log"));
    eventually("the guest plays", || (line_count(&folder.path("first.log")) > 130).then_some(()));
    drop(first);

    let refused = folder.run(&format!("{join} --home bob"));
    assert!(refused.code == Some(1) && refused.stderr.contains("--spectate"), "{}", refused.stderr);
    let others = [("ann", ""), ("bob", "--spectate")].map(|(home, how)| {
        folder.start(&format!("{join} --home {home} {how} --hash-log {home}.log"))
    });
    eventually("both play", || {
        ["ann.log", "bob.log"].iter().all(|log| line_count(&folder.path(log)) > 30).then_some(())
    });
    host.terminate().ok();
    let saved = folder.run("sim --load host.save --ticks 0 --json").json();
    for other in others {
        assert_eq!(other.wait().json()["hash"], saved["hash"]);
    }
    assert!(!folder.run("replay host.replay --headless").ok().stderr.contains("cut off"));

    let cut = folder.run("replay cut.replay --headless --json");
    assert!(cut.stderr.contains("the recording was cut off"));
    assert!(
        line_count(&folder.path("first.log")) as u64 - cut.json()["ticks"].as_u64().unwrap() <= 60
    );
}

#[test]
fn a_battle_passes_the_sync_test() {
    let stats = &folder()
        .run("sim --map siege-560 --players 8 --skill hard --ticks 3000 --sync-test --json")
        .json()["stats"];
    assert!(
        stats["links_broken"].as_u64() > Some(0) && stats["fires_started"].as_u64() > Some(0),
        "{stats}"
    );
}

#[test]
fn data_prints_what_the_match_will_use() {
    let folder = folder();
    let heavier = crate::mod_folder(&[("Weapons/Cannon.lua", "ReloadTime = ReloadTime * 2")]);
    let data = |more: &str| {
        serde_json::from_str::<Value>(&folder.run(&format!("data {more}")).ok().stdout).unwrap()
    };
    let reload = |data: &Value| {
        data["Weapons"].as_array().unwrap().iter().find(|it| it["SaveName"] == "cannon").unwrap()["ReloadTime"].as_f64()
    };
    let plain = data("");
    let modded = data(&format!("--mod {}", heavier.path().display()));
    assert!(plain.as_object().unwrap().keys().eq([
        "Mods",
        "Constants",
        "Rules",
        "Materials",
        "Devices",
        "Weapons",
        "Projectiles"
    ]));
    assert!(
        plain["Constants"]["Physics"]["Gravity"] == 981
            && plain["Materials"][0]["SaveName"] == "bracing"
    );
    assert_eq!(reload(&modded), reload(&plain).map(|seconds| 2.0 * seconds));
    assert_eq!(modded["Mods"][0], heavier.path().file_name().unwrap().to_str().unwrap());
}

#[test]
fn with_no_display_and_no_command_it_says_so_and_runs_sim() {
    let ended = folder().run("--ticks 50 --json");
    assert!(ended.stderr.contains("so here is a match between bots"));
    assert_eq!(ended.json()["ticks"], 50);
}

#[test]
fn each_mistake_gets_its_message_and_exit_code_and_costs_no_file() {
    let folder = folder();
    std::fs::write(folder.path("junk"), "not what it should be").unwrap();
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
        let ended = folder.run(arguments);
        assert!(
            ended.code == Some(code) && ended.stderr.contains(message),
            "{arguments}: {:?} {}",
            ended.code,
            ended.stderr
        );
    }
    assert_eq!(folder.run("replay good.replay --headless --json").json()["ticks"], 100);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_costs_the_recording_but_not_the_match() {
    let ended = folder().run("sim --ticks 100 --record /dev/full --json");
    assert!(
        ended.code == Some(1)
            && ended.stderr.contains("cannot write /dev/full")
            && ended.stdout.contains("\"ticks\":100")
    );
}

#[cfg(feature = "client")]
#[test]
fn no_graphics_driver_is_a_message_that_says_what_to_install() {
    let folder = folder();
    let mut command = folder.command("sim --ticks 1 --screenshot a.png");
    // A backend that this platform does not have.
    command.env("WGPU_BACKEND", if cfg!(windows) { "metal" } else { "dx12" });
    let ended = tickwright_testkit::Running::new(command).wait();
    assert!(
        ended.code == Some(1) && ended.stderr.contains("mesa-vulkan-drivers"),
        "{}",
        ended.stderr
    );
}

#[cfg(feature = "client")]
#[test]
#[ignore = "needs a graphics driver"]
fn a_screenshot_needs_no_display_and_has_the_settings_resolution_and_the_hud() {
    let folder = folder();
    std::fs::write(
        folder.path("settings.json"),
        r#"{"resolution": "800 X 450", "audio": {"volume": 75.0}}"#,
    )
    .unwrap();
    folder.run("sim --ticks 600 --config settings.json --screenshot a.png").ok();
    folder
        .run("sim --ticks 600 --config settings.json --screenshot b.png --resolution 640x480")
        .ok();
    let [picture, other] =
        ["a.png", "b.png"].map(|name| image::open(folder.path(name)).unwrap().into_rgb8());
    assert_eq!([picture.dimensions(), other.dimensions()], [(800, 450), (640, 480)]);
    let [sky_red, _, sky_blue] = picture[(400, 5)].0;
    let panel = picture[(120, 9)].0;
    assert!(sky_blue > sky_red + 80 && panel.iter().all(|&channel| channel < 70), "{panel:?}");
}

#[cfg(unix)]
#[test]
fn a_lobby_that_never_fills_writes_over_nothing() {
    let folder = folder();
    ["a.save", "a.replay"]
        .into_iter()
        .for_each(|name| std::fs::write(folder.path(name), "precious").unwrap());
    let mut host = folder.start(&format!("{HOST} --save a.save --record a.replay"));
    host.hear("listening on ");
    host.terminate().ok();
    assert_eq!([folder.text("a.save"), folder.text("a.replay")], ["precious"; 2]);
}

#[test]
fn snapshot_mode_and_an_unknown_variant_are_refused_with_the_reason() {
    for (arguments, why) in [
        (
            "host --listen 127.0.0.1:0 --headless --net snapshot",
            "redoubt cannot run in snapshot mode",
        ),
        ("sim --variant sandpit", "there is no variant `sandpit`; redoubt has battle, truce"),
    ] {
        let ended = folder().run(arguments);
        assert!(ended.code == Some(2) && ended.stderr.contains(why), "{}", ended.stderr);
    }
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
        let ended = folder.run(arguments);
        assert!(
            ended.code == Some(2) && ended.stderr.contains(message),
            "{arguments}: {:?} {}",
            ended.code,
            ended.stderr
        );
    }
}

#[cfg(unix)]
#[test]
fn work_that_a_signal_cuts_short_is_no_success() {
    let folder = folder();
    folder.run("sim --ticks 100 --record a.replay").ok();
    for arguments in ["sim --save a.save", "replay a.replay --headless"] {
        let mut game = folder.start(&format!("{arguments} --console"));
        game.ask("pause");
        let ended = game.terminate();
        assert_eq!(ended.code, Some(130), "{arguments}: {}", ended.stderr);
    }
    assert!(folder.path("a.save").exists());

    // It waits for the second file for ever.
    let mut diff = folder.start_after("mkfifo never", "diff a.replay never");
    let _writer = eventually("it reads", || {
        std::fs::File::options().write(true).open(folder.path("never")).ok()
    });
    diff.signal("TERM");
    let ended = eventually("it ends", || diff.child.try_wait().unwrap());
    assert_eq!(ended.code(), Some(130));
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
        assert!(!piped.contains(label) && !piped.contains(['\r', '\x1b']), "{piped}");
        let shown = folder.run_in_terminal(arguments);
        assert!(shown.written.contains(label), "{}", shown.written);
        assert_eq!(shown.screen, piped, "the bar is gone, and has garbled no line");
    }
}
