//! Joining, leaving, being refused, and going on from a save.

use crate::*;

#[derive(Clone, Copy, Debug)]
enum Departure {
    Killed,
    Leaves,
}

/// The ticks at which a station saw a seat go to a bot.
fn bot_takeovers(lan: &Lan, station: Station) -> Vec<Tick> {
    let mut ticks = Vec::new();
    for (tick, frame) in &lan.journal(station).frames {
        if frame.seats.iter().any(|(_, occupant)| *occupant == Occupant::Bot) {
            ticks.push(*tick);
        }
    }
    ticks
}

/// Of three guests, the one with the index `leaver` goes at about `tick`.
fn check_departure(seed: u64, mode: Mode, tick: Tick, leaver: usize, departure: Departure) {
    let links = [link(30, 0.0), link(90, 0.0), link(150, 0.0)];
    let (mut lan, host, guests) = start(seed, hosting(mode, 800), links);
    let mut stayers = guests.to_vec();
    let leaver = stayers.remove(leaver);
    lan.run_until(seconds(9), |lan| {
        let status = lan.status(host);
        status.phase == Phase::Playing && status.confirmed >= tick
    });

    // Only some of its last packets arrive.
    lan.set_conditions(leaver, link(90, 0.5));
    lan.run_for(TICK * 3);
    match departure {
        Departure::Killed => lan.kill(leaver),
        Departure::Leaves => lan.request(leaver, Request::Leave),
    }
    lan.run_out(seconds(60));

    assert_in_sync(&lan, host, &stayers);
    let takeovers = bot_takeovers(&lan, host);
    assert_eq!(takeovers.len(), 1, "{mode:?}, tick {tick}, {departure:?}");
    for stayer in stayers {
        assert_eq!(bot_takeovers(&lan, stayer), takeovers);
    }
}

#[test]
fn peers_agree_on_the_tick_at_which_somebody_left() {
    for (seed, tick) in (0..).zip([0, 1, 2, 7, 19, 20, 21, 60, 61, 100]) {
        for mode in MODES {
            for leaver in 0..3 {
                check_departure(seed, mode, Tick(tick), leaver, Departure::Killed);
                check_departure(seed, mode, Tick(tick), leaver, Departure::Leaves);
            }
        }
    }
}

/// What it takes a guest to get into a running match.
struct JoinCost {
    seconds: f64,
    bytes: f64,
    frames: f64,
}

fn join_and_leave_at(lan: &mut Lan, host: Station, time: Duration) -> JoinCost {
    lan.run_for(time - lan.now());
    let guest = lan.join(toy(), host, bot_guest(1), link(100, 0.0));
    lan.run_until(seconds(9), |lan| lan.status(guest).phase == Phase::Playing);
    lan.request(guest, Request::Leave);
    JoinCost {
        seconds: (lan.now() - time).as_secs_f64(),
        bytes: lan.traffic(guest).addressed as f64,
        frames: lan.journal(guest).frames.len() as f64,
    }
}

#[track_caller]
fn assert_within_15_percent(early: f64, late: f64) {
    assert!((late / early - 1.0).abs() < 0.15, "{early} then {late}");
}

#[test]
fn rejoining_costs_the_same_at_minute_120_as_at_minute_1() {
    let mut lan = Lan::seeded(1);
    let mut options = hosting(Mode::Rollback, NEVER);
    options.bots = 1;
    let host = lan.host(toy(), heavy_world(2, 20_000), options);

    let early = join_and_leave_at(&mut lan, host, seconds(60));
    let late = join_and_leave_at(&mut lan, host, seconds(120 * 60));
    assert_within_15_percent(early.seconds, late.seconds);
    assert_within_15_percent(early.bytes, late.bytes);
    assert_within_15_percent(early.frames, late.frames);
}

#[test]
fn a_latecomer_takes_a_bots_seat_without_stalling_anybody_and_the_next_is_told_to_spectate() {
    for mode in MODES {
        let mut options = hosting(mode, 900);
        options.bots = 1;
        let (mut lan, host, [first]) = start(1, options, [link(100, 0.0)]);
        lan.run_to(host, Tick(200));
        let late = lan.join(toy(), host, bot_guest(2), link(100, 0.0));
        lan.run_for(seconds(3));
        assert!(lan.status(host).confirmed >= Tick(379));
        assert_eq!(roster(&lan, first), ["host", "guest 1", "guest 2"]);

        let refused = lan.join(toy(), host, bot_guest(3), link(100, 0.1));
        let watcher = lan.join(toy(), host, spectator(3), link(100, 0.1));
        lan.run_out(seconds(30));
        assert_eq!(refusal(&lan, refused), Refusal::SeatsTaken);
        assert_eq!(
            failure(&lan, refused),
            "the host refused: every seat is taken; you can watch with --spectate"
        );
        assert_eq!(lan.status(late).seat, Some(Seat(2)));
        assert_eq!(lan.status(watcher).seat, None);
        assert_in_sync(&lan, host, &[first, late, watcher]);
    }
}

#[test]
fn the_same_player_gets_their_seat_back_at_once_and_displaces_their_old_connection() {
    for mode in MODES {
        let mut options = hosting(mode, 900);
        options.bots = 1;
        let (mut lan, host, [first]) = start(1, options, [link(60, 0.0)]);
        lan.run_to(host, Tick(100));
        let second = lan.join(toy(), host, bot_guest(1), link(60, 0.0));
        lan.run_for(seconds(1));
        assert_contains(&failure(&lan, first), "you joined again");

        lan.kill(second);
        let third = lan.join(toy(), host, bot_guest(1), link(60, 0.0));
        lan.run_until(seconds(1), |lan| lan.status(third).phase == Phase::Playing);
        lan.run_out(seconds(30));
        assert_eq!(lan.status(second).seat, Some(Seat(1)));
        assert_eq!(lan.status(third).seat, Some(Seat(1)));
        assert_eq!(roster(&lan, host), ["host", "guest 1", "Bot"]);
        assert_in_sync(&lan, host, &[third]);
    }
}

#[test]
fn a_match_waits_for_its_seats_or_for_the_host_to_fill_them() {
    let mut lan = Lan::seeded(1);
    let host = lan.host(toy(), toy_world(3), hosting(Mode::Lockstep, 60));

    let leaver = lan.join(toy(), host, bot_guest(1), link(20, 0.0));
    lan.run_for(seconds(40));
    lan.request(leaver, Request::Leave);
    lan.run_for(seconds(1));
    assert_no_failure(&lan, leaver);

    let stayer = lan.join(toy(), host, bot_guest(2), link(20, 0.0));
    lan.run_for(seconds(40));
    lan.request(stayer, Request::Chat("ready".into()));
    lan.run_for(seconds(1));
    assert_eq!(lan.status(stayer).phase, Phase::Lobby);
    assert_eq!(roster(&lan, stayer), ["host", "guest 2", "Nobody"]);

    lan.request(host, Request::FillWithBots);
    lan.run_out(seconds(9));
    assert_in_sync(&lan, host, &[stayer]);
}

#[test]
fn another_version_or_another_build_is_refused_with_the_reason() {
    let (mut lan, host, []) = start(1, hosting(Mode::Lockstep, 600), []);
    let newer = lan.join(program::<SecondToy>(), host, bot_guest(1), link(20, 0.0));
    let mut options = bot_guest(2);
    options.probe = 1;
    let miscompiled = lan.join(toy(), host, options, link(20, 0.0));
    lan.run_for(seconds(1));

    assert_contains(&failure(&lan, newer), "it has version 1 of the game and you have 2");
    assert_contains(&failure(&lan, miscompiled), "computes other results");
}

#[test]
fn a_host_that_dies_or_is_not_there_is_named() {
    let (mut lan, host, [guest]) = start(1, hosting(Mode::Rollback, 6000), [link(20, 0.0)]);
    lan.run_to(guest, Tick(30));
    lan.kill(host);
    let late = lan.join(toy(), host, bot_guest(2), link(20, 0.0));
    lan.run_out(seconds(32));

    assert_starts_with(&failure(&lan, guest), "the host has been silent for 30 seconds");
    assert_starts_with(&failure(&lan, late), "the host does not answer");
}

#[test]
fn chat_reaches_everyone_as_plain_text_and_a_flood_is_cut_short() {
    let links = [link(50, 0.1), link(50, 0.1)];
    let (mut lan, host, [talker, listener]) = start(1, hosting(Mode::Lockstep, 300), links);
    lan.run_to(talker, Tick(10));
    lan.request(host, Request::Chat("привет".into()));
    lan.request(talker, Request::Chat("a\x1b[2Jb\nc".into()));
    for _ in 0..100 {
        lan.request(talker, Request::Chat("spam".into()));
    }
    lan.run_out(seconds(20));

    for station in [host, talker, listener] {
        let heard = notices(&lan, station);
        assert!(heard.contains(&"host: привет".into()), "{heard:?}");
        assert!(heard.contains(&"guest 1: a [2Jb c".into()), "{heard:?}");
        let spam = heard.iter().filter(|line| line.ends_with("spam")).count();
        assert!((5..10).contains(&spam), "{spam}");
    }
}

#[test]
fn a_saved_match_goes_on_with_new_players() {
    let (mut lan, first_host, _) = start(1, hosting(Mode::Rollback, 150), [link(50, 0.0)]);
    lan.run_out(seconds(9));
    let saved = lan.confirmed_world(first_host).unwrap();
    let mut file = Replay::read(toy(), &encode_save(toy(), saved)).unwrap();
    let loaded = file.world_at(Tick(150)).unwrap();
    assert_eq!(loaded.hash(), saved.hash());

    let host = lan.host(toy(), loaded, hosting(Mode::Rollback, 300));
    let newcomer = lan.join(toy(), host, bot_guest(5), link(50, 0.0));
    lan.run_out(seconds(9));
    assert_in_sync(&lan, host, &[newcomer]);
    assert_eq!(lan.journal(newcomer).hashes.keys().next(), Some(&Tick(151)));
    assert_eq!(roster(&lan, newcomer), ["host", "guest 5"]);
}

#[test]
fn in_a_saved_match_everyone_gets_their_own_seat_back_whoever_hosts() {
    let links = [link(10, 0.0), link(200, 0.0)];
    let (mut lan, first_host, [guest, _]) = start(1, hosting(Mode::Lockstep, 30), links);
    lan.run_out(seconds(9));
    let saved = lan.confirmed_world(first_host).unwrap().clone();
    let saved_roster = roster(&lan, guest);

    let mut options = hosting(Mode::Lockstep, 60);
    options.player = Some(("guest 1".into(), Pilot::Person));
    let host = lan.host(toy(), saved, options);
    lan.join(toy(), host, bot_guest(2), link(10, 0.0));
    let mut former_host = bot_guest(7);
    former_host.name = "host".into();
    lan.join(toy(), host, former_host, link(200, 0.0));
    lan.run_out(seconds(9));

    assert_eq!(roster(&lan, host), saved_roster);
    assert_eq!(lan.status(host).seat, Some(Seat(1)));
}

#[test]
fn a_match_that_is_at_its_last_tick_from_the_start_ends_for_everyone() {
    let mut lan = Lan::seeded(1);
    let host = lan.host(toy(), toy_world(2), hosting(Mode::Lockstep, 0));
    let mut options = bot_guest(1);
    options.last_tick = Some(Tick(0));
    let guest = lan.join(toy(), host, options, link(50, 0.0));
    lan.run_out(seconds(5));

    for station in [host, guest] {
        assert_no_failure(&lan, station);
        assert!(lan.journal(station).start.is_some(), "{station:?}");
    }
}
