//! The dedicated server, as a process.

use crate::*;
use std::ffi::OsStr;
use std::net::SocketAddr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::Command;
use tickwright::testing::{JoinOptions, Phase, RoomRequest, program};
use tickwright_testkit::{Client, Running, eventually, metric};

/// The options of a guest that plays by itself.
pub const GUEST: &str = "--headless --bot --json --accept-mods";

/// Starts a server on loopback, and returns it with its address.
pub fn serve(folder: &Folder, arguments: &str) -> (Running, SocketAddr) {
    let mut server = folder.start(&format!("serve --listen 127.0.0.1:0 {arguments}"));
    let address = server.wait_for_log("listening on ").parse().unwrap();
    (server, address)
}

/// The files in a subfolder, or none if that does not exist yet.
pub fn files(folder: &Folder, name: &str) -> Vec<PathBuf> {
    let Ok(entries) = folder.path(name).read_dir() else { return Vec::new() };
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// Waits until a room has played at least that far, and returns how far it has.
pub fn wait_for_tick(server: &mut Running, room: &str, at_least: u64) -> u64 {
    eventually("it plays", || room_tick(server, room).filter(|&tick| tick >= at_least))
}

fn room_tick(server: &mut Running, room: &str) -> Option<u64> {
    let rooms = server.ask("rooms");
    let line = rooms.lines().find(|line| line.starts_with(&format!("{room}: ")))?;
    let (_, rest) = line.split_once("at tick ")?;
    let tick = rest.split(',').next()?;
    Some(tick.parse().unwrap())
}

/// The exit code of a server that says `message` and does not start.
#[track_caller]
pub fn refused_start(command: Command, message: &str) -> i32 {
    let mut server = Running::new(command);
    loop {
        let line = server.wait_for_log("");
        assert!(!line.contains("listening on"), "it has started, and not said {message:?}");
        if line.contains("error") && line.contains(message) {
            return server.wait().code.unwrap();
        }
    }
}

#[test]
fn two_rooms_play_at_once_in_each_mode_and_leave_replays_and_hashes() {
    for net in ["lockstep", "rollback", "snapshot"] {
        let folder = folder();
        let (server, address) =
            serve(&folder, &format!("--net {net} --ticks 120 --hash-log log --json"));
        let join = |room: &str, home: u8| {
            folder.start(&format!("join {address} --room {room} --home {home} --ticks 120 {GUEST}"))
        };
        let first_in_a = join("a", 1);
        let first_in_b = join("b", 2);
        let second_in_a = join("a", 3);
        let second_in_b = join("b", 4);
        first_in_a.wait().json();
        first_in_b.wait().json();
        let report_of_a = second_in_a.wait().json();
        let report_of_b = second_in_b.wait().json();
        assert_eq!(server.wait().json()["ticks"], 120);

        let replays = files(&folder, "home/replays");
        for (room, report) in [("a", report_of_a), ("b", report_of_b)] {
            let suffix = format!(".{room}.served.replay");
            let replay = replays.iter().find(|path| path.to_string_lossy().ends_with(&suffix));
            let hash = format!("{:016x}", load_world(replay.unwrap()).hash());
            assert!(folder.text(&format!("log.{room}")).ends_with(&format!("120 {hash}\n")));
            assert_eq!(report["ticks"], 120);
            if net != "snapshot" {
                assert_eq!(report["hash"], hash);
            }
        }
    }
}

#[test]
fn a_password_and_a_changed_key_each_have_their_message_and_an_invite_overrules_what_is_known() {
    let folder = folder();
    let (mut server, address) = serve(&folder, "--players 1 --password open --drain 0");
    let invite = server.wait_for_log("invite: ");
    let join = |rest: &str| folder.run(&format!("join {rest} --home guest --ticks 5 {GUEST}"));

    assert_failed(&join(&address.to_string()), 1, "it needs a password");
    assert_failed(&join(&format!("{address} --password shut")), 1, "the password is wrong");
    assert_eq!(folder.text("guest/known_hosts"), "");
    join(&format!("{address} --password open")).ok();
    assert_eq!(folder.text("guest/known_hosts").trim(), invite.replace('#', " "));

    let log = server.terminate().ok().stderr;
    assert_contains(&log, " connected");
    assert_contains(&log, " is told: the password is wrong");
    assert_contains(&log, " disconnected: it left");

    let mut other = folder.start(&format!("serve --listen {address} --players 1 --home other"));
    let invite = other.wait_for_log("invite: ");
    assert_contains(&join(&address.to_string()).stderr, "the host's key has changed");
    join(&invite.replace('#', "/one#")).ok();
    join(&format!("{address} --room two")).ok();
}

#[test]
fn sigterm_saves_what_does_not_finish_in_time() {
    let folder = folder();
    let (mut server, address) = serve(&folder, "--players 1 --drain 1 --console");
    let guest = folder.start(&format!("join {address}/ours --name x'); --home guest {GUEST}"));
    wait_for_tick(&mut server, "ours", 60);
    assert!(server.ask("players").ends_with("in ours: x');"));

    assert_contains(&server.terminate().ok().stderr, "room ours: saved tick");
    let saved = load_world(&files(&folder, "home/saves")[0]);
    assert_eq!(guest.wait().json()["ticks"], saved.tick().0);
}

/// What a process holds.
#[derive(Debug)]
struct Usage {
    memory_kib: usize,
    open_files: usize,
}

impl Usage {
    fn of(process: &Running) -> Self {
        let folder = format!("/proc/{}", process.child.id());
        let status = std::fs::read_to_string(format!("{folder}/status")).unwrap();
        let memory = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        Self {
            memory_kib: memory.trim().trim_end_matches(" kB").parse().unwrap(),
            open_files: std::fs::read_dir(format!("{folder}/fd")).unwrap().count(),
        }
    }
}

#[test]
fn a_thousand_matches_leave_memory_and_handles_flat_and_every_score_outlives_a_kill() {
    const BATCH: usize = 50;
    let folder = folder();
    folder.write("brief/script.lua", "function on_tick(tick) if tick == 3 then finish(1) end end");
    let (mut server, address) = serve(
        &folder,
        "--players 1 --mod brief --metrics 127.0.0.1:0 --replay-quota 1 --max-per-address 999",
    );
    let metrics = server.wait_for_log("metrics on ").parse().unwrap();

    let program = program::<Voidlance>();
    let mut options = JoinOptions::default();
    options.probe = folder.run("hello").json()["probe"].as_u64().unwrap();
    options.accept_mods = true;
    let join = |room: usize| {
        let mut options = options.clone();
        options.room_request = RoomRequest::Join(format!("room {room}"));
        Client::new(program.clone(), address, options)
    };

    // Plays a match in each of these rooms, and returns what the server holds once it is idle.
    let mut play = |rooms: std::ops::Range<usize>| {
        for first in rooms.step_by(BATCH) {
            let mut guests: [Client; BATCH] = std::array::from_fn(|index| join(first + index));
            Client::run(guests.each_mut(), |guests| {
                guests.iter().all(|guest| guest.status().phase > Phase::Playing)
            });
            for guest in &guests {
                assert_eq!(guest.failure(), "");
                // Reading the log keeps its pipe from filling.
                server.wait_for_log(": recorded ");
            }
        }
        let is_idle = || metric(metrics, "rooms") + metric(metrics, "connections") == 0.0;
        eventually("all have closed", || is_idle().then_some(()));
        Usage::of(&server)
    };
    let warm = play(0..200);
    let late = play(200..1000);
    println!("after 200 matches: {warm:?}; after 1,000: {late:?}");
    assert!(late.memory_kib < warm.memory_kib + 4096);
    assert!(late.open_files <= warm.open_files + 2);

    drop(server);
    assert_eq!(folder.run("scores --json").json().as_array().unwrap().len(), 1000);

    let replays = files(&folder, "home/replays");
    let size_on_disk = |path: &PathBuf| path.metadata().unwrap().len().next_multiple_of(4096);
    assert!(replays.len() > 10);
    assert!(replays.iter().map(size_on_disk).sum::<u64>() <= 1 << 20);
}

#[test]
fn what_would_spoil_every_room_stops_the_server_at_its_start() {
    let folder = folder();
    folder.run("sim --ticks 50 --save late.save").ok();
    for (file, arguments, message) in [
        ("identity", "", "it is not 32 bytes"),
        ("scores.sqlite", "", "not a database"),
        ("bans.txt", "", "line 1"),
        ("other", "--load late.save --match-ticks 50", "past the last tick"),
        ("other", "--map nowhere", "nowhere"),
    ] {
        folder.write(&format!("{file}/{file}"), "some words");
        let ended = folder.run(&format!("serve --listen 127.0.0.1:0 --home {file} {arguments}"));
        assert!(ended.code.is_some_and(|code| code > 0), "{}", ended.stderr);
        assert_contains(&ended.stderr, message);
        assert_eq!(folder.text(&format!("{file}/{file}")), "some words");
    }
}

#[test]
fn a_scoreboard_that_is_half_zeroed_or_a_key_that_cannot_be_kept_stops_the_start() {
    let folder = folder();
    folder.write("brief/script.lua", "function on_tick() finish(1) end");
    folder.run("sim --mod brief").ok();
    let mut scores = std::fs::read(folder.path("home/scores.sqlite")).unwrap();
    let half = scores.len() / 2;
    scores[half..].fill(0);
    folder.write("home/scores.sqlite", scores);
    assert_eq!(refused_start(folder.command("serve --listen 127.0.0.1:0"), "scores.sqlite"), 1);

    folder.write("other/notes", "");
    std::os::unix::fs::symlink("unmounted/identity", folder.path("other/identity")).unwrap();
    assert_eq!(
        refused_start(folder.command("serve --listen 127.0.0.1:0 --home other"), "identity"),
        1
    );
}

#[test]
fn a_password_is_honoured_or_refused_and_the_log_says_which() {
    const VARIABLE: &str = "TICKWRIGHT_PASSWORD";
    let folder = folder();
    for start in ["serve --players 1", "host --headless --bot"] {
        let with_variable = |value: &[u8]| {
            let mut command = folder.command(&format!("{start} --listen 127.0.0.1:0"));
            command.env(VARIABLE, OsStr::from_bytes(value));
            command
        };
        let mut empty = with_variable(b"sesame");
        empty.args(["--password", ""]);
        assert_eq!(refused_start(empty, "it is empty"), 2);
        assert_eq!(refused_start(with_variable(b""), "TICKWRIGHT_PASSWORD: it is empty"), 2);
        assert_eq!(
            refused_start(with_variable(b"s\xe9same"), "TICKWRIGHT_PASSWORD: it is not UTF-8"),
            2
        );
        assert_eq!(refused_start(with_variable(b"sesame\n"), "a line break"), 2);

        let mut locked = Running::new(with_variable(b"sesame"));
        let join =
            format!("join {} --home guest --ticks 5 {GUEST}", locked.wait_for_log("listening on "));
        assert_contains(&folder.run(&join).stderr, "it needs a password");
        folder.run(&format!("{join} --password sesame")).ok();
        assert_eq!(
            locked.wait_for_log("locked: "),
            format!("guests need the password in {VARIABLE}")
        );

        let mut open = with_variable(b"");
        open.env_remove(VARIABLE);
        assert_eq!(Running::new(open).wait_for_log("not locked: "), "guests need no password");
    }
}

#[test]
fn two_servers_with_one_home_each_keep_the_replay_of_a_room_that_they_open_at_once() {
    let folder = folder();
    let (first_server, first_address) = serve(&folder, "--players 1 --ticks 30 --seed 1");
    let (second_server, second_address) = serve(&folder, "--players 1 --ticks 30 --seed 2");
    let first_guest = folder.start(&format!("join {first_address} --home guest1 {GUEST}"));
    let second_guest = folder.start(&format!("join {second_address} --home guest2 {GUEST}"));
    for process in [first_guest, second_guest, first_server, second_server] {
        process.wait().ok();
    }

    let replays = files(&folder, "home/replays");
    assert_eq!(replays.len(), 2, "{replays:?}");
    assert_ne!(load_world(&replays[0]).hash(), load_world(&replays[1]).hash());
}

#[test]
#[ignore = "it needs a network namespace of its own"]
fn whoever_listens_on_every_address_answers_from_the_one_that_was_called() {
    let folder = folder();
    let script = r#"
        ip link set lo up || exit
        "$0" $1 --listen "$2:7777" --ticks 600 --home host & host=$!
        "$0" join 127.0.0.2:7777 --ticks 5 --home guest --headless --bot; joined=$?
        kill -KILL $host; exit $joined"#;
    for (start, any_address) in [
        ("serve --players 1", "0.0.0.0"),
        ("serve --players 1", "[::]"),
        ("host --headless", "0.0.0.0"),
    ] {
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--net", "sh", "-c", script]);
        command
            .args([env!("CARGO_BIN_EXE_voidlance"), start, any_address])
            .current_dir(folder.path(""));
        Running::new(command).wait().ok();
    }
}
