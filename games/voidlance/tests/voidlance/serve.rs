//! The dedicated server, as a process.
#![cfg(target_os = "linux")]

use crate::*;
use std::ffi::OsStr;
use std::net::SocketAddr;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;
use tickwright::testing::{Errand, JoinOptions, Phase, program};
use tickwright_testkit::{Client, Folder, Running, eventually, metric};

pub const GUEST: &str = "--headless --bot --json --accept-mods";

fn folder() -> Folder {
    Folder::new(env!("CARGO_BIN_EXE_voidlance"))
}

pub fn serve(folder: &Folder, arguments: &str) -> (Running, SocketAddr) {
    let mut server = folder.start(&format!("serve --listen 127.0.0.1:0 {arguments}"));
    let address = server.hear("listening on ").parse().unwrap();
    (server, address)
}

pub fn files(folder: &Folder, name: &str) -> Vec<std::path::PathBuf> {
    folder.path(name).read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// Waits until a room has played at least that far, and returns how far it has.
pub fn wait_for_tick(server: &mut Running, room: &str, least: u64) -> u64 {
    eventually("it plays", || {
        let rooms = server.ask("rooms");
        let line = rooms.lines().find(|line| line.starts_with(&format!("{room}: ")))?;
        let tick = line.split_once("at tick ")?.1.split(',').next()?.parse().unwrap();
        (tick >= least).then_some(tick)
    })
}

/// The exit code of a server that says `message` and does not start.
#[track_caller]
pub fn refusal(command: Command, message: &str) -> i32 {
    let mut server = Running::new(command);
    let mut line = String::new();
    while !(line.contains("error") && line.contains(message)) {
        line = server.hear("");
        assert!(!line.contains("listening on"), "it has started, and not said {message:?}");
    }
    server.wait().code.unwrap()
}

#[test]
fn two_rooms_play_at_once_in_each_mode_and_leave_replays_and_hashes() {
    for net in ["lockstep", "rollback", "snapshot"] {
        let folder = folder();
        let (server, address) =
            serve(&folder, &format!("--net {net} --ticks 120 --hash-log log --json"));
        let join = |(room, home)| {
            folder.start(&format!("join {address} --room {room} --home {home} --ticks 120 {GUEST}"))
        };
        let guests =
            [("a", 1), ("b", 2), ("a", 3), ("b", 4)].map(join).map(|guest| guest.wait().json());
        assert_eq!(server.wait().json()["ticks"], 120);
        for (room, guest) in [("a", &guests[2]), ("b", &guests[3])] {
            let replay = files(&folder, "home/replays")
                .into_iter()
                .find(|it| it.to_string_lossy().ends_with(&format!(".{room}.served.replay")));
            let hash = format!(
                "{:016x}",
                tickwright::testing::load::<Voidlance>(&replay.unwrap()).unwrap().hash()
            );
            assert!(folder.text(&format!("log.{room}")).ends_with(&format!("120 {hash}\n")));
            assert!(guest["ticks"] == 120 && (net == "snapshot" || guest["hash"] == hash));
        }
    }
}

#[test]
fn a_password_and_a_changed_key_each_have_their_message_and_an_invite_overrules_what_is_known() {
    let folder = folder();
    let (mut server, address) = serve(&folder, "--players 1 --password open --drain 0");
    let invite = server.hear("invite: ");
    let join = |rest: &str| folder.run(&format!("join {rest} --home guest --ticks 5 {GUEST}"));
    for (rest, message) in
        [("", "it needs a password"), ("--password shut", "the password is wrong")]
    {
        let ended = join(&format!("{address} {rest}"));
        assert!(ended.code == Some(1) && ended.stderr.contains(message), "{}", ended.stderr);
    }
    assert_eq!(folder.text("guest/known_hosts"), "");
    join(&format!("{address} --password open")).ok();
    assert_eq!(folder.text("guest/known_hosts").trim(), invite.replace('#', " "));
    let log = server.terminate().ok().stderr;
    assert!(
        [" connected", " is told: the password is wrong", " disconnected: it left"]
            .iter()
            .all(|it| log.contains(it)),
        "{log}"
    );

    let mut other = folder.start(&format!("serve --listen {address} --players 1 --home other"));
    let invite = other.hear("invite: ");
    assert!(join(&address.to_string()).stderr.contains("the host's key has changed"));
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
    assert!(server.terminate().ok().stderr.contains("room ours: saved tick"));
    let saved = tickwright::testing::load::<Voidlance>(&files(&folder, "home/saves")[0]).unwrap();
    assert_eq!(guest.wait().json()["ticks"], saved.tick().0);
}

#[test]
fn a_thousand_matches_leave_memory_and_handles_flat_and_every_score_outlives_a_kill() {
    let folder = folder();
    folder.write("brief/script.lua", "function on_tick(tick) if tick == 3 then finish(1) end end");
    let (mut server, address) = serve(
        &folder,
        "--players 1 --mod brief --metrics 127.0.0.1:0 --replay-quota 1 --max-per-address 999",
    );
    let metrics = server.hear("metrics on ").parse().unwrap();
    let process = format!("/proc/{}", server.child.id());
    let program = program::<Voidlance>();
    let mut options = JoinOptions::default();
    let mut played = 0;
    options.probe = folder.run("hello").json()["probe"].as_u64().unwrap();
    options.accept_mods = true;
    let mut play = |count: u32| {
        for _ in 0..count / 50 {
            let join = |number: u32| {
                options.errand = Errand::Join(format!("room {}", played + number));
                Client::new(program.clone(), address, options.clone())
            };
            let mut guests: [_; 50] = std::array::from_fn(|it| it as u32).map(join);
            Client::run(guests.each_mut(), |all| {
                all.iter().all(|it| it.status().phase > Phase::Playing)
            });
            assert!(guests.iter().all(|it| it.failure().is_empty()));
            played += 50;
            // Reading the log keeps its pipe from filling.
            (0..50).for_each(|_| _ = server.hear(": recorded "));
        }
        let is_idle = || metric(metrics, "rooms") + metric(metrics, "connections") == 0.0;
        eventually("all have closed", || is_idle().then_some(()));
        let status = std::fs::read_to_string(format!("{process}/status")).unwrap();
        let kib = status.lines().find_map(|line| {
            line.strip_prefix("RssAnon:")?.trim().strip_suffix(" kB")?.parse::<usize>().ok()
        });
        (kib.unwrap(), std::fs::read_dir(format!("{process}/fd")).unwrap().count())
    };
    let warm = play(200);
    let late = play(800);
    println!("KiB and handles after 200 matches: {warm:?}; after 1,000: {late:?}");
    assert!(late.0 < warm.0 + 4096 && late.1 <= warm.1 + 2);
    drop(server);
    assert_eq!(folder.run("scores --json").json().as_array().unwrap().len(), 1000);
    let sizes: Vec<_> =
        files(&folder, "home/replays").iter().map(|it| it.metadata().unwrap().len()).collect();
    let on_disk: u64 = sizes.iter().map(|size| size.next_multiple_of(4096)).sum();
    assert!(sizes.len() > 10 && on_disk <= 1 << 20);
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
        assert!(ended.code > Some(0) && ended.stderr.contains(message), "{}", ended.stderr);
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
    assert_eq!(refusal(folder.command("serve --listen 127.0.0.1:0"), "scores.sqlite"), 1);

    folder.write("other/notes", "");
    std::os::unix::fs::symlink("unmounted/identity", folder.path("other/identity")).unwrap();
    assert_eq!(refusal(folder.command("serve --listen 127.0.0.1:0 --home other"), "identity"), 1);
}

#[test]
fn a_password_is_honoured_or_refused_and_the_log_says_which() {
    const VARIABLE: &str = "TICKWRIGHT_PASSWORD";
    let folder = folder();
    for start in ["serve --players 1", "host --headless --bot"] {
        let command = |value: &[u8]| {
            let mut command = folder.command(&format!("{start} --listen 127.0.0.1:0"));
            command.env(VARIABLE, OsStr::from_bytes(value));
            command
        };
        let mut empty = command(b"sesame");
        empty.args(["--password", ""]);
        assert_eq!(refusal(empty, "it is empty"), 2);
        assert_eq!(refusal(command(b""), "TICKWRIGHT_PASSWORD: it is empty"), 2);
        assert_eq!(refusal(command(b"s\xe9same"), "TICKWRIGHT_PASSWORD: it is not UTF-8"), 2);
        assert_eq!(refusal(command(b"sesame\n"), "a line break"), 2);

        let mut locked = Running::new(command(b"sesame"));
        let join = format!("join {} --home guest --ticks 5 {GUEST}", locked.hear("listening on "));
        assert!(folder.run(&join).stderr.contains("it needs a password"));
        folder.run(&format!("{join} --password sesame")).ok();
        assert_eq!(locked.hear("locked: "), format!("guests need the password in {VARIABLE}"));

        let mut open = command(b"");
        open.env_remove(VARIABLE);
        assert_eq!(Running::new(open).hear("not locked: "), "guests need no password");
    }
}

#[test]
fn two_servers_with_one_home_each_keep_the_replay_of_a_room_that_they_open_at_once() {
    let folder = folder();
    let servers =
        [1, 2].map(|seed| serve(&folder, &format!("--players 1 --ticks 30 --seed {seed}")));
    let join = |(_, address): &(_, SocketAddr)| {
        folder.start(&format!("join {address} --home guest{} {GUEST}", address.port()))
    };
    for guest in servers.each_ref().map(join) {
        guest.wait().ok();
    }
    for (server, _) in servers {
        server.wait().ok();
    }
    let hash = |path| tickwright::testing::load::<Voidlance>(path).unwrap().hash();
    let replays = files(&folder, "home/replays");
    assert!(matches!(&replays[..], [a, b] if hash(a) != hash(b)), "{replays:?}");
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
    for (start, every) in [
        ("serve --players 1", "0.0.0.0"),
        ("serve --players 1", "[::]"),
        ("host --headless", "0.0.0.0"),
    ] {
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--net", "sh", "-c", script]);
        command.args([env!("CARGO_BIN_EXE_voidlance"), start, every]).current_dir(folder.path(""));
        Running::new(command).wait().ok();
    }
}

#[test]
fn under_agones_the_invite_has_the_address_of_the_node() {
    use std::io::{BufRead, BufReader, Write};
    let sidecar = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let folder = folder();
    let mut command = folder.command("serve --listen 127.0.0.1:0");
    command.env("AGONES_SDK_HTTP_PORT", sidecar.local_addr().unwrap().port().to_string());
    std::thread::spawn(move || {
        let body = r#"{"status": {"state": "Ready", "address": "192.0.2.7",
            "ports": [{"name": "metrics", "port": 7001}, {"name": "game", "port": 7002}]}}"#;
        for mut stream in sidecar.incoming().flatten() {
            let mut lines = BufReader::new(&stream).lines().map_while(Result::ok);
            lines.find(String::is_empty);
            let head = format!("Content-Length: {}\r\nConnection: close", body.len());
            let _ = write!(stream, "HTTP/1.1 200 OK\r\n{head}\r\n\r\n{body}");
        }
    });
    let invite = Running::new(command).hear("invite: ");
    assert!(invite.starts_with("192.0.2.7:7002#"), "{invite}");
}

#[test]
fn the_manuals_steps_for_a_cluster_leave_no_key_on_disk() {
    let manual = include_str!("../../../../docs/server.md");
    let steps = manual.split("```").find(|block| block.contains("kubectl create secret")).unwrap();
    // Shell functions stand in for both programs. The one prints how long a key it is given.
    let stand_ins = r#"
        docker() { :; }
        kubectl() { case "$*" in *--from-file=*) all="$*"; wc -c < "${all##*=}";; esac; }"#;
    let folder = tempfile::tempdir().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("{stand_ins}{}", steps.strip_prefix("sh").unwrap())]);
    shell.current_dir(folder.path());
    assert_eq!(Running::new(shell).wait().ok().stdout.trim(), "32");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_fleet_can_be_updated_keeps_its_files_and_starts_the_server() {
    let fleet = include_str!("../../../../deploy/fleet.yaml");
    for needed in ["safe: Always", "tickwright-overflow: \"true\"", "persistentVolumeClaim:"] {
        assert!(fleet.contains(needed), "{needed}");
    }
    assert!(!fleet.contains("emptyDir"));

    let list_after = |text: &str, start: &str| {
        let list = text.split_once(start).unwrap().1.split_once(']').unwrap().0;
        list.replace(['"', ','], " ").split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let image = include_str!("../../../../deploy/Dockerfile");
    let entry = list_after(image, "ENTRYPOINT [\"server\",");
    let arguments = format!("{entry} {} --listen 127.0.0.1:0", list_after(fleet, "args: ["));
    let arguments = arguments.replace("/home/game", "pod").replace("0.0.0.0:7778", "127.0.0.1:0");
    let folder = folder();
    let mut server = folder.start(&arguments);
    server.hear("invite: ");
    server.terminate().ok();
}
