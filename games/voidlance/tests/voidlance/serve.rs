//! The dedicated server, as a process.
#![cfg(target_os = "linux")]

use crate::*;
use std::net::SocketAddr;
use tickwright::testing::{Errand, JoinOptions, Phase, program};
use tickwright_testkit::{Client, Folder, Running, eventually, metric};

const GUEST: &str = "--headless --bot --json --accept-mods";

fn folder() -> Folder {
    Folder::new(env!("CARGO_BIN_EXE_voidlance"))
}

fn serve(folder: &Folder, arguments: &str) -> (Running, SocketAddr) {
    let mut server = folder.start(&format!("serve --listen 127.0.0.1:0 {arguments}"));
    let address = server.hear("listening on ").parse().unwrap();
    (server, address)
}

fn files(folder: &Folder, name: &str) -> Vec<std::path::PathBuf> {
    folder.path(name).read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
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
    eventually("it plays", || server.ask("rooms").contains("at tick 60").then_some(()));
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
    let (metrics, process, program) = (
        server.hear("metrics on ").parse().unwrap(),
        format!("/proc/{}", server.child.id()),
        program::<Voidlance>(),
    );
    let (mut options, mut played) = (JoinOptions::default(), 0);
    (options.probe, options.accept_mods) =
        (folder.run("hello").json()["probe"].as_u64().unwrap(), true);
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
    let (warm, late) = (play(200), play(800));
    println!("KiB and handles after 200 matches: {warm:?}; after 1,000: {late:?}");
    assert!(late.0 < warm.0 + 4096 && late.1 <= warm.1 + 2);
    drop(server);
    assert_eq!(folder.run("scores --json").json().as_array().unwrap().len(), 1000);
    let sizes: Vec<_> =
        files(&folder, "home/replays").iter().map(|it| it.metadata().unwrap().len()).collect();
    assert!(sizes.len() > 10 && sizes.iter().sum::<u64>() <= 1 << 20);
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
