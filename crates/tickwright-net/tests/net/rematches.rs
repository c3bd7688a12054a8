//! A lobby that lasts.

use crate::trek::*;
use crate::*;

fn lasting_host(lan: &mut Lan, mode: Mode, map: &str, seats: u16, bots: u16) -> Station {
    let mut options = host_for(mode, people(&["Ann"], 1));
    options.lasts = true;
    options.bots = bots;
    host_trek(lan, map, seats, options)
}

fn stayer(number: u8, names: &[&str]) -> JoinOptions {
    let mut options = guest_for(number, people(names, 2));
    options.stays = true;
    options
}

#[track_caller]
fn gather(lan: &mut Lan, stations: &[Station], round: u32) {
    lan.run_until(seconds(60), |lan| {
        let mut statuses = stations.iter().map(|&station| lan.status(station));
        statuses.all(|status| status.round == round && status.phase == Phase::Lobby)
    });
}

/// Returns the number of the edit.
fn configure(lan: &mut Lan, station: Station, change: impl FnOnce(&mut RoomOptions)) -> u32 {
    let mut choices = RoomOptions::clone(&lan.status(station).choices.unwrap());
    change(&mut choices);
    let number = lan.now().as_millis() as u32;
    lan.request(station, Request::Configure(LobbyEdit { number, choices }));
    number
}

#[track_caller]
fn refusal(lan: &Lan, station: Station) -> String {
    lan.status(station).edit_answer.unwrap().refusal.unwrap()
}

fn get_ready(lan: &mut Lan, stations: &[Station]) {
    for &station in stations {
        lan.request(station, Request::Ready(true));
    }
}

fn route(lan: &Lan, station: Station) -> String {
    lan.world(station).unwrap().data::<Route>().name.clone()
}

#[test]
fn three_matches_on_different_maps_and_in_different_modes_need_nobody_to_reconnect() {
    for (seed, first_mode) in (0..).zip(0..ALL_MODES.len()) {
        let mut lan = Lan::seeded(seed);
        let host = lasting_host(&mut lan, ALL_MODES[first_mode], "peak", 4, 1);
        let guest =
            lan.join(trek(), host, stayer(1, &["Bob", "Bea"]), link(120, 0.1).duplication(0.1));
        let mut watching = spectator(2);
        watching.stays = true;
        let watcher = lan.join(trek(), host, watching, link(40, 0.0));
        let all = [host, guest, watcher];
        let mut ids = Vec::new();

        for (index, map) in [(0, "peak"), (1, "cave"), (2, "meadow")] {
            if index > 0 {
                let mode = ALL_MODES[(first_mode + index as usize) % 3];
                configure(&mut lan, host, |choices| {
                    choices.map = Some(map.into());
                    choices.mode = mode;
                });
                gather(&mut lan, &all, 2 * index);
                lan.run_for(seconds(2));
                assert_eq!(lan.status(guest).unready, [Seat(0), Seat(1), Seat(2)]);
                assert_eq!(lan.status(guest).mode, mode);
                get_ready(&mut lan, &[host, guest]);
            }
            run_past(&mut lan, &all, 10);
            ids.push(lan.status(guest).match_id);
            for station in all {
                assert_eq!(route(&lan, station), map);
                assert_eq!(roster(&lan, station), ["Ann", "Bob", "Bea", "Bot"]);
            }
            lan.order_player(guest, 1, &walking(false, &[7]));
            lan.run_for(millis(900));
            let bea = walker(lan.world(host).unwrap(), Seat(2));
            assert_eq!((bea.distance, bea.hat), (7, 3));

            gather(&mut lan, &all, 2 * index + 1);
        }

        ids.dedup();
        assert_eq!(ids.len(), 3);
        for station in all {
            let journal = lan.journal(station);
            assert_eq!(journal.finished.len(), 3);
            for (own, hosts) in journal.finished.iter().zip(&lan.journal(host).finished) {
                assert!(own.hashes.iter().all(|(tick, hash)| hosts.hashes[tick] == *hash));
            }
        }
        let mut news = notices(&lan, host);
        news.sort();
        assert_eq!(news, ["Bob and Bea joined", "guest 2 is watching"]);

        lan.request(host, Request::Leave);
        lan.run_out(seconds(5));
        for station in all {
            assert_no_failure(&lan, station);
        }
    }
}

#[test]
fn a_guest_that_does_not_stay_leaves_with_the_results_and_frees_its_seat() {
    for mode in ALL_MODES {
        let mut lan = Lan::seeded(1);
        let host = lasting_host(&mut lan, mode, "peak", 2, 0);
        let guest = lan.join(trek(), host, bot_guest(1), link(40, 0.0));
        gather(&mut lan, &[host], 1);
        lan.run_for(seconds(1));

        assert_no_failure(&lan, guest);
        let status = lan.status(guest);
        assert_eq!(status.phase, Phase::Done);
        let results = status.results(&*trek(), lan.confirmed_world(guest).unwrap());
        let own = &results.seats()[1];
        assert!(own.has_won && own.figure("Walked").unwrap() > 0, "{mode:?}: {own:?}");
        assert_eq!(roster(&lan, host), ["Ann", "Nobody"]);
    }
}

#[test]
fn a_host_that_does_not_last_sends_a_guest_home_that_would_stay() {
    for mode in ALL_MODES {
        let mut lan = Lan::seeded(1);
        let host = host_trek(&mut lan, "peak", 2, hosting(mode, NEVER));
        let guest = lan.join(trek(), host, stayer(1, &["Bob"]), link(40, 0.0));
        lan.run_out(seconds(5));
        assert_no_failure(&lan, guest);
        assert!(lan.journal(guest).finished.is_empty());
    }
}

#[test]
fn an_edit_changes_the_seats_bots_and_options_and_a_bad_one_changes_nothing() {
    let mut lan = Lan::seeded(1);
    let host = lasting_host(&mut lan, Mode::Rollback, "peak", 5, 0);
    let guest = lan.join(trek(), host, stayer(1, &["Bob"]), link(80, 0.0));
    lan.run_for(seconds(1));
    lan.request(guest, Request::Sit(Seat(4)));
    lan.run_for(seconds(2));
    let ping = lan.status(guest).pings[4].unwrap();
    assert!((millis(75)..millis(100)).contains(&ping), "{ping:?}");
    assert_eq!(lan.status(guest).pings[..2], [Some(Duration::ZERO), None]);

    type Edit = fn(&mut RoomOptions);
    let bad_edits: [(Station, Edit, &str); 4] = [
        (host, |choices| choices.seats = 1, "the match needs 2 to 256 seats"),
        (host, |choices| choices.map = Some("moon".into()), "there is no map moon"),
        (
            host,
            |choices| choices.options = [("stride".into(), "2".into())].into(),
            "there is no choice `2`; stride has 1, 3",
        ),
        (guest, |choices| choices.bots = 3, "by its host or its leader"),
    ];
    for (station, edit, reason) in bad_edits {
        configure(&mut lan, station, edit);
        lan.run_for(seconds(1));
        assert_contains(&refusal(&lan, station), reason);
        assert_eq!(lan.status(host).round, 0);
    }

    // Faster than the guest can follow.
    for seats in [6, 4, 3] {
        configure(&mut lan, host, |choices| {
            choices.seats = seats;
            choices.bots = 1;
            choices.options.insert("stride".into(), "3".into());
        });
        lan.run_for(millis(10));
    }
    get_ready(&mut lan, &[host, guest]);
    run_past(&mut lan, &[guest], 10);
    assert_eq!(roster(&lan, guest), ["Ann", "Bob", "Bot"]);
    assert_eq!(lan.world(guest).unwrap().data::<Route>().stride, 3);
    assert_eq!(lan.status(guest).choices, lan.status(host).choices);
}

#[test]
fn a_ping_below_a_millisecond_is_rounded_up_and_not_taken_for_the_hosts_own() {
    let mut lan = Lan::seeded(1);
    let host = lasting_host(&mut lan, Mode::Lockstep, "peak", 3, 0);
    let guest = lan.join(trek(), host, stayer(1, &["Bob"]), Conditions::default());
    lan.run_for(seconds(5));

    for station in [host, guest] {
        assert_eq!(lan.status(station).pings, [Some(Duration::ZERO), Some(millis(1)), None]);
    }
}

#[test]
fn the_leader_of_a_host_that_does_not_play_edits_within_the_offer() {
    let mut lan = Lan::seeded(1);
    let mut options = HostOptions::default();
    options.lasts = true;
    let host = host_trek(&mut lan, "peak", 3, options);
    let leader = lan.join(trek(), host, stayer(1, &["Bob"]), link(10, 0.0));
    let other = lan.join(trek(), host, stayer(2, &["Cy"]), link(60, 0.0));
    gather(&mut lan, &[leader, other], 0);
    lan.run_for(seconds(1));
    assert_eq!(lan.status(leader).offer.unwrap().maps, ["cave", "cliff", "meadow", "peak", "ring"]);
    assert!(lan.status(other).offer.is_none());

    configure(&mut lan, leader, |choices| choices.map = Some("../maps/cave".into()));
    lan.run_for(seconds(1));
    assert_contains(&refusal(&lan, leader), "that map is not on offer");

    // More often than a guest may, so that the last has to wait.
    for map in ["ring", "meadow"].repeat(10).into_iter().chain(["cave"]) {
        configure(&mut lan, leader, |choices| choices.map = Some(map.into()));
        lan.run_for(millis(50));
    }
    lan.request(leader, Request::FillWithBots);
    lan.run_for(seconds(2));
    assert_eq!(route(&lan, other), "cave");
    lan.request(other, Request::Ready(true));
    run_past(&mut lan, &[other], 5);
}

#[test]
fn one_who_is_cut_off_at_the_end_and_one_who_comes_meanwhile_are_both_in_the_next_lobby() {
    for mode in ALL_MODES {
        let mut lan = Lan::seeded(1);
        let host = lasting_host(&mut lan, mode, "ring", 3, 1);
        let guest = lan.join(trek(), host, stayer(1, &["Bob"]), link(40, 0.0));
        run_past(&mut lan, &[guest], 30);
        lan.blackout(guest, seconds(13), seconds(13));
        lan.request(host, Request::Restart);
        lan.run_for(seconds(1));
        assert!(lan.status(host).goes_on);
        let newcomer = lan.join(trek(), host, stayer(2, &["Cy"]), link(40, 0.0));

        gather(&mut lan, &[host, guest, newcomer], 1);
        assert_eq!(lan.journal(guest).finished.len(), 1);
        get_ready(&mut lan, &[host, newcomer]);
        lan.run_for(seconds(2));
        assert_eq!(lan.status(host).phase, Phase::Lobby);
        get_ready(&mut lan, &[guest]);
        run_past(&mut lan, &[host, guest, newcomer], 30);
    }
}

#[test]
fn a_successor_hosts_the_next_lobby_and_is_told_what_each_brings() {
    for mode in ALL_MODES {
        let mut lan = Lan::seeded(1);
        let host = lasting_host(&mut lan, mode, "cave", 4, 0);
        let first = lan.join(trek(), host, stayer(1, &["Bob"]), link(20, 0.0));
        let second = lan.join(trek(), host, stayer(2, &["Cy", "Cat"]), link(60, 0.0));
        run_past(&mut lan, &[first, second], 40);
        lan.request(host, Request::Leave);

        gather(&mut lan, &[first, second], 1);
        lan.request(second, Request::Ready(true));
        lan.request(first, Request::FillWithBots);
        run_past(&mut lan, &[second], 20);
        let world = lan.world(second).unwrap();
        assert_eq!(route(&lan, second), "cave");
        assert_eq!(roster(&lan, second), ["Bot", "Bob", "Cy", "Cat"]);
        assert_eq!(
            world.seats().map(|seat| walker(world, seat).hat).collect::<Vec<_>>(),
            [0, 2, 2, 3]
        );
    }
}

#[test]
fn a_local_match_restarts_at_once_from_its_first_level_and_waits_after_a_result() {
    let mut options = host_for(Mode::Lockstep, people(&["Ann"], 1));
    options.lasts = true;
    options.bots = 1;
    let world = trek_world(options.setup.insert(trek_setup("cave", 2)));
    options.map = Some("cave".into());
    let mut session = Session::host(trek(), world, options).unwrap();
    let mut now = Duration::ZERO;
    let mut run = |session: &mut Session, ticks| {
        for _ in 0..ticks {
            session.update(now, &mut ());
            now += TICK;
        }
        session.status()
    };
    run(&mut session, 150);
    assert_eq!(session.confirmed_world().unwrap().level().number, 1);

    session.request(Request::Restart);
    let status = run(&mut session, 10);
    assert_eq!((status.phase, status.round), (Phase::Playing, 1));
    assert_eq!(*session.confirmed_world().unwrap().resource::<Diary>(), ["cave"]);

    let status = run(&mut session, 400);
    assert_eq!((status.phase, status.round, status.confirmed), (Phase::Lobby, 2, Tick(0)));
    session.request(Request::Ready(true));
    assert_eq!(run(&mut session, 10).phase, Phase::Playing);
}

#[test]
fn a_consoles_step_past_the_end_of_the_match_is_answered() {
    let mut lan = Lan::seeded(1);
    let host = lasting_host(&mut lan, Mode::Lockstep, "peak", 1, 0);
    run_past(&mut lan, &[host], 5);
    lan.request(host, Request::Debug(DebugCommand::Step(500)));
    gather(&mut lan, &[host], 1);
    assert_eq!(notices(&lan, host), ["the match has ended at tick 100"]);
}

fn room_with_leader(lan: &mut Lan) -> (Station, Station) {
    let mut options = HostOptions::default();
    options.lasts = true;
    let host = host_trek(lan, "peak", 3, options);
    let leader = lan.join(trek(), host, stayer(1, &["Bob"]), link(200, 0.0));
    gather(lan, &[leader], 0);
    lan.run_for(seconds(1));
    (host, leader)
}

#[test]
fn each_answer_names_its_edit_and_a_refusal_leaves_no_notice_behind() {
    let mut lan = Lan::seeded(1);
    let (_, leader) = room_with_leader(&mut lan);

    let bad = configure(&mut lan, leader, |choices| choices.map = Some("moon".into()));
    lan.run_for(millis(50));
    let good = configure(&mut lan, leader, |choices| choices.map = Some("cave".into()));

    lan.run_until(seconds(5), |lan| lan.status(leader).edit_answer.is_some());
    assert_eq!(lan.status(leader).edit_answer.unwrap().number, bad);
    assert_contains(&refusal(&lan, leader), "that map is not on offer");

    lan.run_until(seconds(5), |lan| lan.status(leader).edit_answer.unwrap().number == good);
    let status = lan.status(leader);
    assert_eq!(status.edit_answer, Some(EditAnswer { number: good, round: 1, refusal: None }));
    assert_eq!(status.choices.unwrap().map.as_deref(), Some("cave"));
    assert!(!notices(&lan, leader).iter().any(|notice| notice.contains("not changed")));
}

#[test]
fn an_edit_that_is_lost_with_its_connection_is_answered_on_the_next() {
    let mut lan = Lan::seeded(1);
    let (host, leader) = room_with_leader(&mut lan);

    lan.blackout(leader, seconds(14), seconds(14));
    let number = configure(&mut lan, leader, |choices| choices.map = Some("cave".into()));
    lan.run_until(seconds(60), |lan| lan.status(leader).edit_answer.is_some());

    let answer = lan.status(leader).edit_answer.unwrap();
    assert_eq!(answer, EditAnswer { number, round: 1, refusal: None });
    assert_eq!(route(&lan, host), "cave");
}

#[test]
fn a_leader_is_not_told_where_the_map_file_is() {
    let mut lan = Lan::seeded(1);
    let world = trek_world(&trek_setup("peak", 2));
    let mut options = HostOptions::default();
    options.lasts = true;
    options.setup = Some(Setup::new(
        MapChoice::File { path: "/private/hill.txt".into(), bytes: Vec::new() },
        2,
    ));
    let host = lan.host(trek(), world, options);
    let leader = lan.join(trek(), host, stayer(1, &["Bob"]), link(10, 0.0));
    lan.run_for(seconds(1));

    configure(&mut lan, leader, |choices| choices.seats = 3);
    lan.run_for(seconds(1));
    assert_eq!(refusal(&lan, leader), "The match is not changed: there is no map hill");
}

#[test]
fn a_rematch_is_edited_if_its_data_was_reloaded_and_only_then() {
    let mut lan = Lan::seeded(1);
    let host = lasting_host(&mut lan, Mode::Lockstep, "peak", 1, 0);
    gather(&mut lan, &[host], 1);
    assert!(!lan.status(host).match_info.unwrap().edited);

    let tuned = trek_world(&trek_setup("peak", 1).with_option("stride", "3")).content().clone();
    lan.request(host, Request::Reload(tuned));
    get_ready(&mut lan, &[host]);
    gather(&mut lan, &[host], 2);
    assert!(lan.status(host).match_info.unwrap().edited);
}

#[test]
fn a_guest_follows_more_edits_than_a_byte_counts() {
    let mut lan = Lan::seeded(1);
    let host = lasting_host(&mut lan, Mode::Lockstep, "peak", 2, 0);
    let guest = lan.join(trek(), host, stayer(1, &["Bob"]), link(10, 0.0));
    gather(&mut lan, &[host, guest], 1);
    for round in 2..=256 {
        configure(&mut lan, host, |choices| choices.map = Some(["ring", "cave"][round % 2].into()));
        gather(&mut lan, &[host, guest], round as u32);
    }
    get_ready(&mut lan, &[host, guest]);
    run_past(&mut lan, &[guest], 2 * LEVEL_TICKS);
}

#[test]
fn a_player_of_the_hosts_who_found_no_seat_gets_one_when_there_are_more() {
    let mut lan = Lan::seeded(1);
    let host = lasting_host(&mut lan, Mode::Lockstep, "peak", 1, 0);
    gather(&mut lan, &[host], 1);
    lan.request(host, Request::Players(people(&["Ann", "Abe"], 1)));
    configure(&mut lan, host, |choices| choices.seats = 2);
    gather(&mut lan, &[host], 2);
    assert_eq!(roster(&lan, host), ["Ann", "Abe"]);
}
