//! How rooms end, and how they go on.

use crate::harness::*;
use crate::toy::{EVENT_TICK, TOY};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tickwright_net::{MatchId, Phase, Replay, Request};
use tickwright_scores::Scoreboard;
use tickwright_server::{Config, Resumed};
use tickwright_sim::{Occupant, Seat, Tick};
use tickwright_testkit::{Client, eventually, wait_until};

/// Matches get no time to finish when the server drains.
fn drain_at_once(config: &mut Config) {
    config.drain = Duration::ZERO;
}

fn files_ending_in(folder: &Path, suffix: &str) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.to_string_lossy().ends_with(suffix)).collect()
}

fn save_path(server: &TestServer, room: &str) -> Option<PathBuf> {
    files_ending_in(&server.path("saves"), &format!(".{room}.served.save")).pop()
}

fn wait_for_save(server: &TestServer, room: &str) -> Resumed {
    let path = eventually("it is saved", || save_path(server, room));
    let mut save = Replay::read(TOY.clone(), &fs::read(path).unwrap()).unwrap();
    let world = save.world_at(save.last()).unwrap();
    Resumed { world, info: save.match_info().cloned(), room_options: seats(1) }
}

fn saved_tick(server: &TestServer, room: &str) -> Tick {
    wait_for_save(server, room).world.tick()
}

/// Waits until the command `rooms` prints exactly this.
fn wait_for_rooms(server: &TestServer, expected: &str) {
    wait_until(expected, || server.command("rooms").unwrap() == expected);
}

fn wait_until_empty(server: &TestServer) {
    wait_until("it is empty", || server.command("players").unwrap().is_empty());
}

fn wait_for_seat(client: &mut Client) {
    client.run_until(|client| client.status().seat.is_some());
}

fn leave(mut client: Client) {
    client.request(Request::Leave);
    client.run_until(is_done);
}

#[track_caller]
fn match_id(client: &Client) -> MatchId {
    assert_eq!(client.failure(), "");
    client.status().match_info.unwrap().id.unwrap()
}

#[test]
fn a_room_that_fails_is_saved_from_its_last_good_tick_and_is_not_resumed() {
    let server = TestServer::start_with(|config| config.overrun = Duration::from_secs(1));
    let mut clients = ["panic", "hang", "slow"].map(|room| server.connect(guest("a", join(room))));
    Client::run(clients.each_mut(), |clients| clients.iter().all(|client| has_failed(client)));

    assert_eq!(saved_tick(&server, "panic"), EVENT_TICK - 1);
    assert!(saved_tick(&server, "hang") < EVENT_TICK);
    assert!(saved_tick(&server, "slow") > EVENT_TICK);
    let home = server.quit();
    assert!(files_ending_in(&home.path().join("rooms"), ".json").is_empty());
}

#[test]
fn a_room_that_is_closed_or_at_its_last_tick_is_saved_before_its_guests_have_left() {
    let server = TestServer::start_with(drain_at_once);
    let _unresponsive = server.join("a", "limited");
    assert_eq!(saved_tick(&server, "limited"), EVENT_TICK);

    let mut client = server.join("a", "closed");
    server.command("close closed").unwrap();
    client.run_until(is_done);
    assert_eq!(saved_tick(&server, "closed"), client.status().confirmed);

    let server = server.restart(drain_at_once);
    assert_eq!(server.command("rooms").unwrap(), "");
}

#[test]
fn a_guest_gets_its_match_back_after_the_room_was_emptied() {
    let server = TestServer::start_with(|config| config.timeouts.empty_match = Duration::ZERO);
    let ann = server.join("ann", "main");
    let id = match_id(&ann);
    leave(ann);
    wait_for_rooms(&server, "main: 1 of 1 seats, saved");
    let tick = saved_tick(&server, "main");

    let mut bob = server.join("bob", "main");
    assert_ne!(match_id(&bob), id, "the default room is for all");

    let ann = server.join("ann", "main");
    assert_eq!(match_id(&ann), id);
    assert!(ann.status().confirmed >= tick);
    assert_plays_on(&mut bob);
}

#[test]
fn a_guest_gets_its_match_back_after_the_room_was_evicted() {
    let server = TestServer::start_with(|config| config.rooms = 1);
    let ann = server.join("ann", "first");
    let id = match_id(&ann);
    leave(ann);
    wait_until_empty(&server);

    leave(server.join("bob", "second"));
    wait_until_empty(&server);
    assert_eq!(match_id(&server.join("ann", "first")), id);
}

#[test]
fn a_restart_resumes_a_room_with_its_options_its_lock_and_its_seats() {
    let server = TestServer::start_with(drain_at_once);
    let mut room_options = seats(3);
    room_options.bots = 1;
    let mut ann =
        server.connect(guest_with_password("ann", create("fort", room_options.clone()), "pass"));
    wait_for_seat(&mut ann);
    let mut bob = server.connect(guest_with_password("bob", join("fort"), "pass"));
    play_past(Tick(5), [&mut ann, &mut bob]);
    let id = match_id(&ann);

    let server = server.restart(drain_at_once);
    assert_eq!(server.command("rooms").unwrap(), "fort: 2 of 3 seats, saved, locked");
    let tick = saved_tick(&server, "fort");
    #[cfg(unix)]
    for path in files_ending_in(&server.path("rooms"), ".json") {
        use std::os::unix::fs::PermissionsExt;
        let rights_of_others = path.metadata().unwrap().permissions().mode() & 0o077;
        assert_eq!(rights_of_others, 0);
    }

    for (options, refusal) in [
        (guest("ann", join("fort")), "it needs a password"),
        (guest_with_password("eve", join("fort"), "pass"), "waits for one of its players"),
        (guest("eve", create("fort", seats(1))), "already"),
    ] {
        assert_failure_contains(&server.visit(options), refusal);
    }

    let bobs_rooms = &server.listing_for("bob").rooms;
    assert_eq!(bobs_rooms.len(), 1);
    assert!(bobs_rooms[0].locked);
    assert_eq!(bobs_rooms[0].options, room_options);
    assert!(server.listing_for("eve").rooms.is_empty());

    // They come back in the other order, and Bob under another name.
    let mut bob = server.connect(guest_with_password("bert", join("fort"), "pass"));
    bob.run_until(|bob| bob.notices.iter().any(|notice| notice.contains("when all are back")));
    assert_eq!(bob.status().phase, Phase::Lobby);
    let mut ann = server.connect(guest_with_password("ann", join("fort"), "pass"));
    play_past(tick, [&mut ann, &mut bob]);

    assert_eq!(ann.status().seat, Some(Seat(0)));
    assert_eq!(bob.status().seat, Some(Seat(1)));
    assert_eq!(ann.status().roster[2], Occupant::Bot);
    assert_eq!(match_id(&ann), id);
}

#[test]
fn a_resumed_room_goes_on_without_a_player_who_is_late_and_keeps_their_seat() {
    let server = TestServer::start_with(drain_at_once);
    let mut ann = server.connect(guest("ann", create("fort", seats(2))));
    wait_for_seat(&mut ann);
    let mut bob = server.connect(guest("bob", join("fort")));
    play_past(Tick(5), [&mut ann, &mut bob]);

    let server = server.restart(|config| config.timeouts.returning_players = Duration::ZERO);
    let mut ann = server.join("ann", "fort");
    assert_plays_on(&mut ann);
    assert_failure_contains(&server.join("eve", "fort"), "kept for a player who is away");

    server.command("free fort").unwrap();
    assert_eq!(server.join("eve", "fort").status().seat, Some(Seat(1)));
}

#[test]
fn a_restart_keeps_a_lobby_and_another_password_opens_no_locked_room() {
    let server = TestServer::start_with(drain_at_once);
    let mut ann = server.connect(guest_with_password("ann", create("fort", seats(2)), "pass"));
    wait_for_seat(&mut ann);

    let server = server.restart(|config| config.password = Some("house".into()));
    assert_eq!(server.command("rooms").unwrap(), "fort: 1 of 2 seats, saved, locked");
    let eve = server.visit(guest_with_password("eve", join("fort"), "house"));
    assert_failure_contains(&eve, "takes only its own players");

    let mut ann = server.connect(guest_with_password("ann", join("fort"), "house"));
    wait_for_seat(&mut ann);
}

#[test]
fn of_two_servers_with_one_folder_only_one_has_a_room_at_a_time() {
    let first = TestServer::start_with(drain_at_once);
    let id = match_id(&first.join("ann", "fort"));
    let first = first.restart(drain_at_once);
    let second = TestServer::start_in(first.home.clone(), drain_at_once);

    let mut ann = first.join("ann", "fort");
    assert_eq!(match_id(&ann), id);
    let ann_elsewhere = second.join("ann", "fort");
    assert_failure_ends_with(&ann_elsewhere, "another server has resumed it");
    assert_plays_on(&mut ann);

    first.quit();
    wait_for_rooms(&second, "fort: 1 of 1 seats, saved");
    let moved_ann = second.join("ann", "fort");
    assert_eq!(match_id(&moved_ann), id);
    assert!(moved_ann.status().confirmed >= ann.status().confirmed);
}

#[test]
fn a_loaded_save_goes_on_in_the_default_room_alone_and_once() {
    let server = TestServer::start_with(drain_at_once);
    let id = match_id(&server.join("ann", "fort"));
    server.command("close fort").unwrap();
    let save = wait_for_save(&server, "fort");
    let load_save = |config: &mut Config| {
        drain_at_once(config);
        config.load = Some(save.clone());
    };

    let server = server.restart(load_save);
    assert_ne!(match_id(&server.join("ann", "other")), id);
    server.command("close other").unwrap();
    let mut ann = server.join("ann", "main");
    assert_plays_on(&mut ann);
    assert_eq!(match_id(&ann), id);

    // With the same options, as a service is restarted.
    let server = server.restart(load_save);
    let returned_ann = server.join("ann", "main");
    assert_eq!(match_id(&returned_ann), id);
    assert!(returned_ann.status().confirmed >= ann.status().confirmed);

    server.command("close main").unwrap();
    assert_ne!(match_id(&server.join("ann", "main")), id);
}

#[test]
fn a_save_that_cannot_be_read_is_left_as_it_is_and_frees_its_name() {
    let server = TestServer::start_with(drain_at_once);
    let id = match_id(&server.join("ann", "fort"));
    let server = server.restart(drain_at_once);
    let path = save_path(&server, "fort").unwrap();
    fs::write(&path, "damaged").unwrap();

    assert_failure_contains(&server.join("ann", "fort"), "its save cannot be read");
    assert_ne!(match_id(&server.join("ann", "fort")), id);
    assert_eq!(fs::read(path).unwrap(), b"damaged");
}

#[test]
fn a_room_waits_for_a_time_and_the_oldest_saves_make_way() {
    let two_small_saves = 2 * 4096;
    let server = TestServer::start_with(|config| {
        config.timeouts.empty_match = Duration::ZERO;
        config.timeouts.saved_room = Duration::ZERO;
        config.save_quota = two_small_saves;
    });
    let operators_save = server.path("saves/mine.save");
    fs::write(&operators_save, [0; 50_000]).unwrap();

    for room in ["a", "b", "c", "d"] {
        leave(server.join("ann", room));
        wait_for_save(&server, room);
    }
    wait_for_rooms(&server, "");
    let home = server.quit();

    let saves = home.path().join("saves");
    assert_eq!(files_ending_in(&saves, ".served.save").len(), 2);
    assert_eq!(files_ending_in(&saves, ".c.served.save").len(), 1);
    assert_eq!(files_ending_in(&saves, ".d.served.save").len(), 1);
    assert!(operators_save.exists());
    assert!(files_ending_in(&home.path().join("rooms"), ".json").is_empty());
}

#[test]
fn a_match_that_finishes_leaves_its_score_and_no_save() {
    let server = TestServer::start();
    let mut ann = server.join("ann", "short");
    server.command("quit").unwrap();
    ann.run_until(is_done);
    let home = server.wait_for_exit();

    assert_eq!(Scoreboard::read(&home.path().join("scores")).unwrap().len(), 1);
    for folder in ["saves", "rooms"] {
        let left = files_ending_in(&home.path().join(folder), "");
        assert!(left.is_empty(), "{left:?}");
    }
}
