use crate::*;

fn occupants(lan: &Lan, station: Station) -> Vec<String> {
    lan.status(station).roster.iter().map(ToString::to_string).collect()
}

#[test]
fn peers_agree_on_the_tick_at_which_somebody_left() {
    for (seed, tick) in (0..).zip([0, 1, 2, 7, 19, 20, 21, 60, 61, 100]) {
        for (mode, victim, killed) in MODES
            .into_iter()
            .flat_map(|mode| (0..6).map(move |case| (mode, case / 2, case % 2 == 0)))
        {
            let (mut lan, host, guests) =
                start(seed, hosting(mode, 800), [link(30, 0.0), link(90, 0.0), link(150, 0.0)]);
            lan.run_until(seconds(9), |lan| {
                lan.status(host).phase == Phase::Playing && lan.status(host).confirmed >= Tick(tick)
            });
            // Only some of its last packets arrive.
            lan.set_conditions(guests[victim], link(90, 0.5));
            lan.run_for(TICK * 3);
            if killed {
                lan.kill(guests[victim])
            } else {
                lan.request(guests[victim], Request::Leave)
            }
            lan.run_out(seconds(60));

            let stayers: Vec<_> =
                guests.into_iter().filter(|&guest| guest != guests[victim]).collect();
            assert_in_sync(&lan, host, &stayers);
            let left_at = |station| {
                let frames = lan.journal(station).frames.iter();
                frames
                    .filter(|(_, frame)| frame.seats.iter().any(|(_, who)| *who == Occupant::Bot))
                    .map(|(tick, _)| *tick)
                    .collect::<Vec<_>>()
            };
            assert_eq!(left_at(host).len(), 1, "{mode:?}, tick {tick}");
            assert!(stayers.iter().all(|&guest| left_at(guest) == left_at(host)));
        }
    }
}

#[test]
fn rejoining_costs_the_same_at_minute_120_as_at_minute_1() {
    let mut lan = Lan::seeded(1);
    let mut options = hosting(Mode::Rollback, u64::MAX);
    options.bots = 1;
    let host = lan.host(toy(), heavy_world(2, 20_000), options);
    let [early, late] = [1, 120].map(|minute| {
        lan.run_for(seconds(60 * minute) - lan.now());
        let began = lan.now();
        let guest = lan.join(toy(), host, guest(1), link(100, 0.0));
        lan.run_until(seconds(9), |lan| lan.status(guest).phase == Phase::Playing);
        let cost = [
            (lan.now() - began).as_secs_f64(),
            lan.traffic(guest).addressed as f64,
            lan.journal(guest).frames.len() as f64,
        ];
        lan.request(guest, Request::Leave);
        cost
    });
    assert!(
        early.iter().zip(late).all(|(early, late)| (late / early - 1.0).abs() < 0.15),
        "{early:?} then {late:?}"
    );
}

#[test]
fn a_latecomer_takes_a_bots_seat_without_stalling_anybody_and_the_next_is_told_to_spectate() {
    for mode in MODES {
        let mut options = hosting(mode, 900);
        options.bots = 1;
        let (mut lan, host, [first]) = start(1, options, [link(100, 0.0)]);
        lan.run_to(host, Tick(200));
        let late = lan.join(toy(), host, guest(2), link(100, 0.0));
        lan.run_for(seconds(3));
        assert!(lan.status(host).confirmed >= Tick(379));
        assert_eq!(occupants(&lan, first), ["host", "guest 1", "guest 2"]);

        let refused = lan.join(toy(), host, guest(3), link(100, 0.1));
        let mut watching = guest(3);
        watching.spectate = true;
        let spectator = lan.join(toy(), host, watching, link(100, 0.1));
        lan.run_out(seconds(30));
        assert_eq!(
            failure(&lan, refused),
            "the host refused: every seat is taken; you can watch with --spectate"
        );
        assert_eq!(
            [late, spectator].map(|station| lan.status(station).seat),
            [Some(Seat(2)), None]
        );
        assert_in_sync(&lan, host, &[first, late, spectator]);
    }
}

#[test]
fn the_same_home_gets_its_seat_back_at_once_and_displaces_its_old_connection() {
    for mode in MODES {
        let mut options = hosting(mode, 900);
        options.bots = 1;
        let (mut lan, host, [old]) = start(1, options, [link(60, 0.0)]);
        lan.run_to(host, Tick(100));
        let second = lan.join(toy(), host, guest(1), link(60, 0.0));
        lan.run_for(seconds(1));
        assert!(failure(&lan, old).contains("you joined again"));

        lan.kill(second);
        let third = lan.join(toy(), host, guest(1), link(60, 0.0));
        lan.run_until(seconds(1), |lan| lan.status(third).phase == Phase::Playing);
        lan.run_out(seconds(30));
        assert_eq!([second, third].map(|station| lan.status(station).seat), [Some(Seat(1)); 2]);
        assert_eq!(occupants(&lan, host), ["host", "guest 1", "Bot"]);
        assert_in_sync(&lan, host, &[third]);
    }
}

#[test]
fn a_match_waits_for_its_seats_or_for_the_host_to_fill_them() {
    let mut lan = Lan::seeded(1);
    let host = lan.host(toy(), world(3), hosting(Mode::Lockstep, 60));
    let [leaver, stayer] = [1, 2].map(|number| {
        let station = lan.join(toy(), host, guest(number), link(20, 0.0));
        lan.run_for(seconds(40));
        lan.request(
            station,
            if number == 1 { Request::Leave } else { Request::Chat("ready".into()) },
        );
        lan.run_for(seconds(1));
        station
    });
    assert!(lan.session(leaver).failure().is_none());
    assert_eq!(
        (lan.status(stayer).phase, occupants(&lan, stayer)),
        (Phase::Lobby, vec!["host".into(), "guest 2".into(), "Nobody".into()])
    );
    lan.request(host, Request::FillWithBots);
    lan.run_out(seconds(9));
    assert_in_sync(&lan, host, &[stayer]);
}

#[test]
fn another_version_or_another_build_is_refused_with_the_reason() {
    let (mut lan, host, []) = start(1, hosting(Mode::Lockstep, 600), []);
    let newer = lan.join(program::<Toy<0, true>>(), host, guest(1), link(20, 0.0));
    let mut options = guest(2);
    options.probe = 1;
    let miscompiled = lan.join(toy(), host, options, link(20, 0.0));
    lan.run_for(seconds(1));
    assert!(failure(&lan, newer).contains("it has version 1 of the game and you have 2"));
    assert!(failure(&lan, miscompiled).contains("computes other results"));
}

#[test]
fn a_host_that_dies_or_is_not_there_is_named() {
    let (mut lan, host, [guest]) = start(1, hosting(Mode::Rollback, 6000), [link(20, 0.0)]);
    lan.run_to(guest, Tick(30));
    lan.kill(host);
    let late = lan.join(toy(), host, crate::guest(2), link(20, 0.0));
    lan.run_out(seconds(12));
    assert_eq!(failure(&lan, guest), "the host was silent for 10 seconds");
    assert!(failure(&lan, late).starts_with("the host does not answer"));
}

#[test]
fn chat_reaches_everyone_as_plain_text_and_a_flood_is_cut_short() {
    let (mut lan, host, [talker, listener]) =
        start(1, hosting(Mode::Lockstep, 300), [link(50, 0.1), link(50, 0.1)]);
    lan.run_to(talker, Tick(10));
    lan.request(host, Request::Chat("привет".into()));
    lan.request(talker, Request::Chat("a\x1b[2Jb\nc".into()));
    (0..100).for_each(|_| lan.request(talker, Request::Chat("spam".into())));
    lan.run_out(seconds(20));
    for heard in [host, talker, listener].map(|station| notices(&lan, station)) {
        assert!(
            heard.contains(&"host: привет".into()) && heard.contains(&"guest 1: a [2Jb c".into()),
            "{heard:?}"
        );
        assert!((5..10).contains(&heard.iter().filter(|line| line.ends_with("spam")).count()));
    }
}

#[test]
fn a_saved_match_goes_on_with_new_players() {
    let (mut lan, host, _) = start(1, hosting(Mode::Rollback, 150), [link(50, 0.0)]);
    lan.run_out(seconds(9));
    let world = lan.session(host).confirmed_world().unwrap();
    let loaded =
        Replay::read(toy(), &encode_save(toy(), world)).unwrap().world_at(Tick(150)).unwrap();
    assert_eq!(loaded.hash(), world.hash());

    let host = lan.host(toy(), loaded, hosting(Mode::Rollback, 300));
    let other = lan.join(toy(), host, guest(5), link(50, 0.0));
    lan.run_out(seconds(9));
    assert_in_sync(&lan, host, &[other]);
    assert_eq!(lan.journal(other).hashes.keys().next(), Some(&Tick(151)));
    assert_eq!(occupants(&lan, other), ["host", "guest 5"]);
}

#[test]
fn in_a_saved_match_everyone_gets_their_own_seat_back_whoever_hosts() {
    let (mut lan, host, guests) =
        start(1, hosting(Mode::Lockstep, 30), [link(10, 0.0), link(200, 0.0)]);
    lan.run_out(seconds(9));
    let saved = lan.session(host).confirmed_world().unwrap().clone();
    let before = occupants(&lan, guests[0]);
    let mut options = hosting(Mode::Lockstep, 60);
    let mut old_host = guest(7);
    options.player = Some(("guest 1".into(), Pilot::Person));
    old_host.name = "host".into();
    let host = lan.host(toy(), saved, options);
    [(guest(2), 10), (old_host, 200)]
        .into_iter()
        .for_each(|(options, delay)| _ = lan.join(toy(), host, options, link(delay, 0.0)));
    lan.run_out(seconds(9));
    assert_eq!((occupants(&lan, host), lan.status(host).seat), (before, Some(Seat(1))));
}

#[test]
fn a_match_that_is_at_its_last_tick_from_the_start_ends_for_everyone() {
    let mut lan = Lan::seeded(1);
    let mut options = guest(1);
    options.last_tick = Some(Tick(0));
    let host = lan.host(toy(), world(2), hosting(Mode::Lockstep, 0));
    let guest = lan.join(toy(), host, options, link(50, 0.0));
    lan.run_out(seconds(5));
    assert!(
        [host, guest].iter().all(|&station| lan.session(station).failure().is_none()
            && lan.journal(station).start.is_some())
    );
}

#[test]
fn guests_are_told_when_the_host_stops_the_match() {
    let (mut lan, host, [guest]) = start(1, hosting(Mode::Rollback, 6000), [link(50, 0.0)]);
    lan.run_to(guest, Tick(50));
    lan.request(host, Request::Leave);
    lan.run_out(seconds(5));
    assert_eq!(notices(&lan, guest).last().unwrap(), "The host has stopped the match");
}
