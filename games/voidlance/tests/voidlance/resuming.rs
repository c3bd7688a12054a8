//! A server that stops, and starts again.

use crate::serve::{GUEST, files, refused_start, serve, wait_for_tick};
use crate::*;
use std::path::PathBuf;
use tickwright_testkit::eventually;

fn save_of(folder: &Folder, room: &str) -> Option<PathBuf> {
    let infix = format!(".{room}.");
    files(folder, "home/saves").into_iter().find(|path| path.to_string_lossy().contains(&infix))
}

fn saved_tick(folder: &Folder, room: &str) -> Option<u64> {
    let save = save_of(folder, room)?;
    Some(load_world(&save).tick().0)
}

#[test]
fn a_kill_during_the_drain_finds_the_match_saved() {
    let folder = folder();
    let (mut server, address) = serve(&folder, "--players 1 --drain 600 --console");
    let _guest = folder.start(&format!("join {address}/ours --home guest {GUEST}"));
    wait_for_tick(&mut server, "ours", 1);

    server.signal("TERM");
    let first = eventually("it is saved", || saved_tick(&folder, "ours"));
    eventually("it is saved again", || saved_tick(&folder, "ours").filter(|tick| *tick > first));
    drop(server);

    let (mut server, _) = serve(&folder, "--players 1 --console");
    assert_eq!(server.ask("rooms"), "ours: 1 of 1 seats, saved");
}

#[test]
fn a_match_that_reaches_match_ticks_is_saved() {
    let folder = folder();
    let (server, address) = serve(&folder, "--players 1 --match-ticks 20");
    folder.run(&format!("join {address} --home guest {GUEST}")).ok();
    server.terminate().ok();
    assert_eq!(saved_tick(&folder, "main"), Some(20));
}

#[test]
fn a_restart_resumes_each_room_and_a_loaded_save_appears_in_no_other() {
    let folder = folder();
    let (mut server, _) = serve(&folder, "--players 1 --drain 0 --console");
    let invite = server.wait_for_log("invite: ");
    let join = |invite: &str, rest: &str| folder.start(&format!("join {invite} {rest} {GUEST}"));
    let ann = join(&invite, "--room alpha --home ann");
    wait_for_tick(&mut server, "alpha", 60);
    let bob = join(&invite, "--room beta --home bob --open --password pass");
    wait_for_tick(&mut server, "beta", 1);
    server.terminate().ok();
    let alpha_tick = ann.wait().json()["ticks"].as_u64().unwrap();
    let beta_tick = bob.wait().json()["ticks"].as_u64().unwrap();
    for room in ["alpha", "beta"] {
        std::fs::copy(save_of(&folder, room).unwrap(), folder.path(room)).unwrap();
    }

    let (mut server, _) = serve(&folder, "--load alpha --drain 0 --hash-log log");
    let invite = server.wait_for_log("invite: ");
    let refused = join(&invite, "--room beta --home bob").wait().stderr;
    assert_contains(&refused, "it needs a password");
    for (rest, room, saved_at) in [
        ("--room beta --home bob --password pass", "beta", beta_tick),
        ("--room alpha --home ann", "alpha", alpha_tick),
        ("--home ann", "main", 0),
    ] {
        join(&invite, &format!("{rest} --ticks {}", saved_at + 5)).wait().ok();
        let hashes = folder.text(&format!("log.{room}"));
        assert!(hashes.starts_with(&format!("{} ", saved_at + 1)), "{room}: {hashes}");
    }

    let elsewhere = folder.command("serve --listen 127.0.0.1:0 --load beta --home elsewhere");
    assert_eq!(refused_start(elsewhere, "a room that had a password"), 1);
}

#[test]
fn a_folder_that_cannot_be_written_stops_the_start_or_fails_the_drain() {
    let folder = folder();
    for name in ["saves", "rooms", "replays"] {
        folder.write(&format!("{name}/{name}"), "in the way");
        let command = folder.command(&format!("serve --listen 127.0.0.1:0 --home {name}"));
        assert_eq!(refused_start(command, &format!("cannot write {name}/{name}")), 1);
    }

    let (mut server, address) = serve(&folder, "--players 1 --drain 0 --console");
    let _guest = folder.start(&format!("join {address} --home guest {GUEST}"));
    wait_for_tick(&mut server, "main", 1);
    let _ = std::fs::remove_dir_all(folder.path("home/saves"));
    folder.write("home/saves", "in the way");
    assert_failed(&server.terminate(), 1, "is not saved");
}

#[test]
fn a_match_outlasts_the_suspension_of_its_server() {
    let folder = folder();
    // So that the signal is likely to find the room in the middle of a tick.
    folder.write("busy/script.lua", "function on_tick() for i = 1, 1500000 do end end");
    let (mut server, address) = serve(&folder, "--players 1 --drain 0 --console --mod busy");
    let _guest = folder.start(&format!("join {address} --home guest {GUEST} --mod busy"));
    let tick = wait_for_tick(&mut server, "main", 1);

    server.signal("STOP");
    // Its length is what is tested: a fifth of it is more than a room may fall behind.
    std::thread::sleep(std::time::Duration::from_secs(27));
    server.signal("CONT");

    let ended = server.terminate().ok();
    assert!(!ended.stderr.contains("has failed"), "{}", ended.stderr);
    assert!(saved_tick(&folder, "main").unwrap() >= tick);
}

#[test]
fn servers_with_homes_of_their_own_can_share_their_bans() {
    let folder = folder();
    let start = |home: &str| {
        folder.start(&format!("serve --listen 127.0.0.1:0 --console --bans shared --home {home}"))
    };
    assert_eq!(start("first").ask("ban 192.0.2.1"), "banned 192.0.2.1");
    assert_eq!(start("second").ask("bans"), "192.0.2.1");
}
