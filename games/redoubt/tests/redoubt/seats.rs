//! Who gets a seat, who keeps it, and what a guest may look at.

use crate::*;
use tickwright_testkit::{Folder, Running};

const HOST: &str = "host --listen 127.0.0.1:0 --headless --console";

/// Starts a guest. Each name has a home, and so an identity, of its own.
fn join(folder: &Folder, address: &str, name: &str) -> Running {
    folder.start(&format!("join {address} --headless --console --home {name} --name {name}"))
}

#[test]
fn a_save_goes_on_with_the_skill_that_it_had() {
    let folder = folder();
    folder.run("sim --skill easy --ticks 10 --save easy.save").ok();
    let hash_with = |options: &str| {
        let report =
            folder.run(&format!("sim --load easy.save --ticks 400 --json {options}")).json();
        report["hash"].clone()
    };

    let as_saved = hash_with("");
    assert_eq!(as_saved, hash_with("--skill easy"));
    assert_ne!(as_saved, hash_with("--skill normal"));
}

#[test]
fn a_saved_seat_is_kept_for_its_player_until_the_host_frees_it() {
    let folder = folder();
    let mut first = folder.start(&format!("{HOST} --ticks 30 --save first.save"));
    let address = first.wait_for_log("listening on ");
    join(&folder, &address, "Ann").wait_for_log("at tick 30");
    first.wait_for_log("at tick 30");
    first.wait().ok();

    let mut second = folder.start(&format!("{HOST} --load first.save"));
    let address = second.wait_for_log("listening on ");
    let namesake = folder.run(&format!("join {address} --headless --home other --name Ann"));
    assert_contains(&namesake.stderr, "kept for a player who is away");
    assert_eq!(second.ask("players"), "seat 2 is kept for Ann");

    assert_eq!(second.ask("free 2"), "Ann's seat is free");
    let _bob = join(&folder, &address, "Bob");
    second.wait_for_log("Bob joined");
}

#[test]
fn a_player_who_hosts_can_kick_and_ban_and_a_name_is_never_taken_for_a_number() {
    let folder = folder();
    let mut host = folder.start(&format!("{HOST} --players 4"));
    let address = host.wait_for_log("listening on ");
    let ann = join(&folder, &address, "Ann");
    host.wait_for_log("Ann joined");

    // The second guest takes Ann's number as its name.
    let players = host.ask("players");
    let number = players.split(' ').next().unwrap();
    let second = join(&folder, &address, number);
    host.wait_for_log(&format!("{number} joined"));

    let answer = host.ask(&format!("kick {number}"));
    assert!(answer.starts_with("error: "), "{answer}");
    assert_contains(&answer, "ambiguous");
    assert_eq!(host.ask(&format!("kick name {number}")), format!("{number} is sent away"));
    assert_contains(&second.wait().stderr, "has sent you away");

    assert_eq!(host.ask("ban Ann"), "Ann is banned");
    assert_contains(&ann.wait().stderr, "banned");
    assert_contains(&join(&folder, &address, "Ann").wait().stderr, "banned");
}

#[test]
fn a_guest_inspects_the_world_only_with_permission_and_is_told_when_the_host_does() {
    let folder = folder();
    let mut host = folder.start(HOST);
    let address = host.wait_for_log("listening on ");
    let mut guest = join(&folder, &address, "Ann");
    host.wait_for_log("Ann joined");

    for command in ["entities", "get stats", "hitbox on"] {
        assert_contains(&guest.ask(command), "needs the host's leave");
    }
    assert!(guest.ask("inspect on").starts_with("error: only the host"));

    assert_contains(&host.ask("entities device"), "device");
    guest.wait_for_log("The host is inspecting the whole world");

    host.ask("inspect on");
    guest.wait_for_log("The host lets guests inspect");
    wait_until("the guest may look", || guest.ask("entities device").contains("device"));
}

#[cfg(unix)]
#[test]
fn a_guest_that_was_suspended_gets_its_seat_back_by_itself() {
    let folder = folder();
    let mut host = folder.start(&format!("{HOST} --players 3 --bots 1"));
    let address = host.wait_for_log("listening on ");
    let mut ann = join(&folder, &address, "Ann");
    host.wait_for_log("Ann joined");
    wait_until("the match runs", || ann.ask("save ann.save").contains("saved tick"));

    ann.signal("STOP");
    host.wait_for_log("Ann was silent");
    ann.signal("CONT");
    ann.wait_for_log("Back in the match");
    host.wait_for_log("Ann joined");
    assert!(host.ask("players").contains("Ann, seat 2"));

    ann.signal("TERM");
    let stderr = ann.wait().stderr;
    assert_lacks(&stderr, "Waiting for Ann");
    assert_lacks(&stderr, "reset by peer");
}

#[test]
fn a_password_locks_a_room_only_on_request_and_only_at_a_server_whose_key_is_known() {
    let folder = folder();
    let mut server = folder.start("serve --listen 127.0.0.1:0 --console --players 3");
    let address = server.wait_for_log("listening on ");
    let invite = server.wait_for_log("invite: ");
    let guest = "--headless --home guest --password sesame --room";

    let misspelt = folder.run(&format!("join {address} {guest} alpah"));
    assert_contains(&misspelt.stderr, "there is no room called alpah");
    let without_key = folder.run(&format!("join {address} {guest} alpha --open"));
    assert_contains(&without_key.stderr, "only to a server whose key is known");
    assert_lacks(&server.ask("rooms"), "alp");

    let _ann = folder.start(&format!("join {invite} {guest} alpha --open"));
    server.wait_for_log("room alpha is open");
    let stranger = folder.run(&format!("join {address} --headless --home other --room alpha"));
    assert_contains(&stranger.stderr, "it needs a password");
}
