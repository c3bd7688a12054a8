//! Who gets a seat, who keeps it, and what a guest may look at.

use tickwright_testkit::{Folder, Running, eventually};

fn folder() -> Folder {
    Folder::new(env!("CARGO_BIN_EXE_redoubt"))
}

fn join(folder: &Folder, address: &str, name: &str) -> Running {
    folder.start(&format!("join {address} --headless --console --home {name} --name {name}"))
}

fn host(folder: &Folder, options: &str) -> (Running, String) {
    let mut host =
        folder.start(&format!("host --listen 127.0.0.1:0 --headless --console {options}"));
    let address = host.hear("listening on ");
    (host, address)
}

#[test]
fn a_save_goes_on_with_the_skill_that_it_had() {
    let folder = folder();
    folder.run("sim --skill easy --ticks 10 --save easy.save").ok();
    let hash = |options: &str| {
        folder.run(&format!("sim --load easy.save --ticks 400 --json {options}")).json()["hash"]
            .clone()
    };
    let as_saved = hash("");
    assert_eq!(as_saved, hash("--skill easy"));
    assert_ne!(as_saved, hash("--skill normal"));
}

#[test]
fn a_saved_seat_is_kept_for_its_player_until_the_host_frees_it() {
    let folder = folder();
    let (mut first, address) = host(&folder, "--ticks 30 --save first.save");
    join(&folder, &address, "Ann").hear("at tick 30");
    first.hear("at tick 30");
    first.wait().ok();

    let (mut second, address) = host(&folder, "--load first.save");
    let namesake = folder.run(&format!("join {address} --headless --home other --name Ann"));
    assert!(namesake.stderr.contains("kept for a player who is away"), "{}", namesake.stderr);
    assert_eq!(second.ask("players"), "seat 2 is kept for Ann");
    assert_eq!(second.ask("free 2"), "Ann's seat is free");
    let _bob = join(&folder, &address, "Bob");
    second.hear("Bob joined");
}

#[test]
fn a_player_who_hosts_can_kick_and_ban_and_a_name_is_never_taken_for_a_number() {
    let folder = folder();
    let (mut host, address) = host(&folder, "--players 4");
    let ann = join(&folder, &address, "Ann");
    host.hear("Ann joined");
    let listed = host.ask("players");
    let number = listed.split(' ').next().unwrap();
    let numeral = join(&folder, &address, number);
    host.hear(&format!("{number} joined"));

    let answer = host.ask(&format!("kick {number}"));
    assert!(answer.starts_with("error: ") && answer.contains("ambiguous"), "{answer}");
    assert_eq!(host.ask(&format!("kick name {number}")), format!("{number} is sent away"));
    assert!(numeral.wait().stderr.contains("has sent you away"));
    assert_eq!(host.ask("ban Ann"), "Ann is banned");
    assert!(ann.wait().stderr.contains("banned"));
    assert!(join(&folder, &address, "Ann").wait().stderr.contains("banned"));
}

#[test]
fn a_guest_inspects_the_world_only_with_leave_and_is_told_when_the_host_does() {
    let folder = folder();
    let (mut host, address) = host(&folder, "");
    let mut guest = join(&folder, &address, "Ann");
    host.hear("Ann joined");
    for command in ["entities", "get stats", "hitbox on"] {
        assert!(guest.ask(command).contains("needs the host's leave"), "{command}");
    }
    assert!(guest.ask("inspect on").starts_with("error: only the host"));
    assert!(host.ask("entities device").contains("device"));
    guest.hear("The host is inspecting the whole world");

    host.ask("inspect on");
    guest.hear("The host lets guests inspect");
    eventually("the guest may look", || {
        guest.ask("entities device").contains("device").then_some(())
    });
}

#[cfg(unix)]
#[test]
fn a_guest_that_was_suspended_is_told_so_and_gets_its_seat_back() {
    let folder = folder();
    let (mut host, address) = host(&folder, "--players 3 --bots 1");
    let mut ann = join(&folder, &address, "Ann");
    host.hear("Ann joined");
    eventually("the match runs", || ann.ask("save ann.save").contains("saved tick").then_some(()));
    let signal = |name: &str| {
        let kill = format!("kill -{name} {}", ann.child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    };
    signal("STOP");
    host.hear("Ann was silent");
    signal("CONT");
    let said = ann.wait().stderr;
    assert!(said.contains("this program was suspended for 1"), "{said}");
    assert!(!said.contains("Waiting for Ann") && !said.contains("reset by peer"), "{said}");
    let _ann = join(&folder, &address, "Ann");
    host.hear("Ann joined");
    assert!(host.ask("players").ends_with("Ann, seat 2"));
}

#[test]
fn a_password_locks_a_room_only_on_request_and_only_at_a_server_whose_key_is_known() {
    let folder = folder();
    let mut server = folder.start("serve --listen 127.0.0.1:0 --console --players 3");
    let address = server.hear("listening on ");
    let invite = server.hear("invite: ");
    let guest = "--headless --home guest --password sesame --room";
    let typo = folder.run(&format!("join {address} {guest} alpah"));
    assert!(typo.stderr.contains("there is no room called alpah"), "{}", typo.stderr);
    let unknown = folder.run(&format!("join {address} {guest} alpha --open"));
    assert!(unknown.stderr.contains("only to a server whose key is known"), "{}", unknown.stderr);
    assert!(!server.ask("rooms").contains("alp"));

    let _ann = folder.start(&format!("join {invite} {guest} alpha --open"));
    server.hear("room alpha is open");
    let stranger = folder.run(&format!("join {address} --headless --home other --room alpha"));
    assert!(stranger.stderr.contains("it needs a password"), "{}", stranger.stderr);
}
