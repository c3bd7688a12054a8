//! Rooms as guests and the operator see them.

use crate::harness::*;
use crate::toy::Toy;
use std::time::Duration;
use tickwright_net::{JoinOptions, Request, RoomRequest};
use tickwright_scores::Scoreboard;
use tickwright_sim::{Mode, Occupant, Seat, Tick};
use tickwright_testkit::{Client, http_get, wait_until};

/// The status code and the text of `/healthz`.
fn health(server: &TestServer) -> String {
    let response = http_get(server.metrics_address, "/healthz");
    let code = response.split(' ').nth(1).unwrap();
    let text = response.lines().last().unwrap();
    format!("{code} {text}")
}

fn is_seat_taken(client: &Client, seat: usize) -> bool {
    client.status().roster.get(seat).is_some_and(|occupant| *occupant != Occupant::Empty)
}

#[test]
fn a_panic_or_an_overrun_ends_its_own_room_alone() {
    let server = TestServer::start_with(|config| config.overrun = Duration::from_secs(2));
    let mut calm = server.join("a", "calm");
    let mut panicking = server.connect(guest("b", join("panic")));
    let mut hung = server.connect(guest("b", join("hang")));
    let mut slow = server.connect(guest("b", join("slow")));
    let mut broken = server.connect(guest("b", join("broken")));

    let clients = [&mut calm, &mut panicking, &mut hung, &mut slow, &mut broken];
    Client::run(clients, |[_calm, others @ ..]| others.iter().all(|client| has_failed(client)));
    for (client, cause) in [
        (panicking, "it was meant to"),
        (hung, "does not end"),
        (slow, "take too long"),
        (broken, "its map is broken"),
    ] {
        let failure = client.failure();
        assert!(failure.starts_with("the host refused: the room has ended"), "{failure}");
        assert_failure_ends_with(&client, cause);
    }

    assert_plays_on(&mut calm);
    assert_plays_on(&mut server.join("c", "later"));
    assert_eq!(server.metric("rooms_ended_total{how=\"failed\"}"), 4.0);
    assert_eq!(server.metric("stuck_threads"), 1.0);
    assert_eq!(health(&server), "200 ok");
}

#[test]
fn a_room_is_created_listed_locked_and_started_by_its_leader() {
    let server = TestServer::start();
    let create_fort = create(" Our Fort ", seats(3));
    let join_fort = join("our fort");
    let unready_guest = |name: &str, room_request: RoomRequest, password: &str| {
        let mut options = guest_with_password(name, room_request, password);
        options.takes_time = true;
        options
    };

    let mut ann = server.connect(unready_guest("ann", create_fort.clone(), "pass"));
    ann.run_until(|ann| ann.status().leader.is_some() && is_seat_taken(ann, 0));
    let listed = &server.listing_for("z").rooms;
    assert_eq!(listed.len(), 1);
    assert_eq!(listed[0].name, "our fort");
    assert_eq!(listed[0].players, 1);
    assert!(listed[0].locked);
    assert!(!listed[0].playing);

    let mut file_as_map = seats(3);
    file_as_map.map = Some("/etc/passwd".into());
    for (options, refusal) in [
        (unready_guest("x", join_fort.clone(), "guess"), "the password is wrong"),
        (guest("x", join_fort.clone()), "it needs a password"),
        (guest("x", create_fort), "there is a room called our fort already"),
        (guest("x", create("far", file_as_map)), "it does not offer that map"),
        (guest("x", join("../up")), "a room's name has"),
        (unready_guest("x", RoomRequest::default(), "mine"), "it has no password"),
    ] {
        assert_failure_contains(&server.visit(options), refusal);
        ann.pump();
    }

    let mut bob = server.connect(unready_guest("bob\n\x1b[2J", join_fort, "pass"));
    Client::run([&mut ann, &mut bob], |[_, bob]| is_seat_taken(bob, 1));
    bob.request(Request::FillWithBots);
    bob.request(Request::Sit(Seat(2)));
    bob.request(Request::Ready(true));
    bob.request(Request::Chat("hi".into()));
    Client::run([&mut ann, &mut bob], |[ann, _]| has_notice(ann, "bob  [2J: hi"));
    assert_eq!(ann.status().roster[1], Occupant::Empty, "only the leader can start it");

    ann.request(Request::FillWithBots);
    play_past(Tick(70), [&mut ann, &mut bob]);
    assert_eq!(bob.status().seat, Some(Seat(2)));
    let rooms = server.command("rooms").unwrap();
    assert!(rooms.starts_with("our fort: 2 of 3 seats, 2 connected, at tick "), "{rooms}");
    assert_eq!(server.metric("players"), 2.0);
    assert_eq!(server.metric("rooms"), 1.0);
}

#[test]
fn the_limits_on_rooms_and_on_one_address_are_refusals_that_name_them() {
    let server = TestServer::start_with(|config| {
        config.rooms = 1;
        config.limits.per_address = 2;
    });
    let mut first = server.join("a", "one");
    assert_failure_ends_with(
        &server.join("b", "two"),
        "it has 1 rooms, which is all that it takes",
    );
    wait_until("the refused guest has gone", || {
        first.pump();
        server.metric("connections") == 1.0
    });

    let mut spectator = guest("b", join("one"));
    spectator.spectate = true;
    let _second = server.visit(spectator);
    assert_failure_contains(&server.join("c", "one"), "has as many connections as it takes");
}

#[test]
fn the_limit_on_connections_is_a_refusal_that_names_it() {
    let server = TestServer::start_with(|config| {
        config.limits.connections = 1;
        config.password = Some("house".into());
    });
    let _only = server.visit(guest_with_password("a", RoomRequest::default(), "house"));
    assert_failure_contains(&server.join("b", "one"), "has as many connections as it takes");
}

#[test]
fn the_operator_lists_kicks_bans_and_closes() {
    let server = TestServer::start();
    let mut ann = server.join("ann", "one");
    let mut bob = server.join("bob", "two");
    let bobs_line = server.command("players two").unwrap();
    assert_eq!(bobs_line.lines().count(), 1);
    assert!(bobs_line.ends_with(" in two: bob"), "{bobs_line}");

    server.command("say hello").unwrap();
    server.command("kick ann").unwrap();
    Client::run([&mut ann, &mut bob], |[ann, bob]| {
        ann.failure().ends_with("you were kicked") && has_notice(bob, "Host: hello")
    });
    server.command("close one").unwrap();
    assert!(server.command("rooms").unwrap().starts_with("two: "));

    let bobs_number = bobs_line.split(' ').next().unwrap();
    server.command(&format!("ban {bobs_number}")).unwrap();
    bob.run_until(|bob| bob.failure().ends_with("your address is banned"));

    let restarted = TestServer::start_with(|config| config.bans = server.path("bans"));
    assert_failure_ends_with(&restarted.join("bob", "two"), "your address is banned");
    assert_eq!(restarted.command("bans").unwrap(), "127.0.0.1");
    restarted.command("unban 127.0.0.1").unwrap();
    assert_plays_on(&mut restarted.join("bob", "two"));

    for mistake in ["kick nobody", "close none", "unban x", "frob"] {
        assert!(server.command(mistake).is_err(), "{mistake}");
    }
}

#[test]
fn the_operator_lets_the_guests_of_one_room_inspect_the_world() {
    let server = TestServer::start();
    let mut ann = server.join("ann", "one");
    let mut bob = server.join("bob", "two");
    assert!(ann.status().is_inspection_refused);

    server.command("inspect on one").unwrap();
    Client::run([&mut ann, &mut bob], |[ann, _]| !ann.status().is_inspection_refused);
    assert_plays_on(&mut bob);
    assert!(bob.status().is_inspection_refused);
}

#[test]
fn a_guest_cannot_open_a_room_in_which_a_games_secrets_would_be_sent() {
    let secretive = tickwright_sim::program_with::<Toy>(|rules| {
        rules.replicated_to_owner::<u8>("hand");
    });
    let server = TestServer::start_with(|config| config.program = secretive.clone());

    for mode in [Mode::Lockstep, Mode::Rollback] {
        let mut room_options = seats(1);
        room_options.mode = mode;
        let mut options = JoinOptions::default();
        options.room_request = create("open", room_options);

        let mut client = Client::new(secretive.clone(), server.address, options);
        wait_for_play_or_end(&mut client);
        assert_failure_contains(&client, "toy keeps secrets");
    }
}

#[test]
fn a_draining_server_opens_no_room_and_ends_with_its_last_match() {
    let server = TestServer::start();
    let mut long = server.join("a", "long");
    let mut short = server.join("b", "short");
    server.command("quit").unwrap();
    assert_failure_contains(&server.join("c", "new"), "it is shutting down");

    Client::run([&mut long, &mut short], |[_, short]| is_done(short));
    assert_plays_on(&mut long);
    assert_eq!(health(&server), "200 draining");

    long.request(Request::Leave);
    long.pump();
    let home = server.wait_for_exit();
    let scores = Scoreboard::read(&home.path().join("scores")).unwrap();
    assert_eq!(scores.len(), 1);
    assert_eq!(scores[0].players[0].name, "b");
    assert_eq!(scores[0].winner, Some(1));
}

#[test]
fn a_name_that_looks_like_a_number_or_an_address_is_not_taken_for_one() {
    let server = TestServer::start();
    let mut ann = server.join("Ann", "one");
    let mut like_a_number = server.join("1", "two");
    let mut like_an_address = server.join("192.0.2.1", "three");

    assert_eq!(
        server.command("kick 1").unwrap_err().to_string(),
        "`1` is ambiguous; say `kick number 1` for Ann, or `kick number 2` for 1"
    );
    let error = server.command("ban 192.0.2.1").unwrap_err().to_string();
    assert!(error.contains("`ban address 192.0.2.1`"), "{error}");

    assert_eq!(server.command("ban address 192.0.2.1").unwrap(), "banned 192.0.2.1");
    assert_eq!(server.command("kick name 1").unwrap(), "kicked 1");
    Client::run([&mut ann, &mut like_a_number, &mut like_an_address], |[_, kicked, _]| {
        kicked.failure().ends_with("you were kicked")
    });
    assert_eq!(server.command("players").unwrap().lines().count(), 2);
    assert_eq!(server.command("kick number 1").unwrap(), "kicked Ann");
}
