//! A match outlives its host.

use crate::snapshots::zoo;
use crate::*;
use tickwright_net::Error;

/// The number of the player who hosts first.
const FIRST_HOST: u8 = 100;

/// A host that can come back as a guest.
fn player_hosting(mode: Mode, last_tick: u64) -> HostOptions {
    let mut as_guest = bot_guest(FIRST_HOST);
    as_guest.name = "host".into();
    let mut options = hosting(mode, last_tick);
    options.identity = Some(PlayerId::of(&as_guest.secret));
    options.as_guest = Some(as_guest);
    options
}

/// A match that has run for two seconds. The first guest is the first in line.
fn running<const N: usize>(mode: Mode, last_tick: u64) -> (Lan, Station, [Station; N]) {
    let links = std::array::from_fn(|index| link(20 + 20 * index as u32, 0.0));
    let (mut lan, host, guests) = start(1, player_hosting(mode, last_tick), links);
    lan.run_to(host, Tick(120));
    (lan, host, guests)
}

/// The same in snapshot mode, with a spectator who came first.
fn running_with_secrets(last_tick: u64) -> (Lan, Station, [Station; 2]) {
    let mut lan = Lan::seeded(1);
    let world = new_world(&zoo(), 3);
    let host = lan.host(zoo(), world, player_hosting(Mode::Snapshot, last_tick));
    lan.join(zoo(), host, spectator(3), link(10, 0.0));
    let first = lan.join(zoo(), host, bot_guest(1), link(20, 0.0));
    let second = lan.join(zoo(), host, bot_guest(2), link(40, 0.0));
    lan.run_to(host, Tick(120));
    (lan, host, [first, second])
}

/// Waits until `guests` all play under `host`.
#[track_caller]
fn await_host(lan: &mut Lan, limit: Duration, host: Station, guests: &[Station]) {
    lan.run_until(limit, |lan| {
        let follows = |&guest: &Station| {
            lan.host_of(guest) == Some(host) && lan.status(guest).outage.is_none()
        };
        lan.status(host).is_host && guests.iter().all(follows)
    });
}

fn no_successor(lan: &Lan, station: Station) -> NoSuccessor {
    match lan.failure(station) {
        Some(Error::HostLost { cause, .. }) => *cause,
        other => panic!("{station:?}: {other:?}"),
    }
}

#[test]
fn a_host_that_leaves_hands_over_and_no_bot_stands_in_for_those_who_stay() {
    for mode in MODES {
        let (mut lan, host, [first, second, third]) = running(mode, 600);
        assert!(lan.status(host).can_hand_over);
        lan.request(host, Request::Leave);
        await_host(&mut lan, millis(500), first, &[second, third]);
        lan.run_until(seconds(1), |lan| lan.status(host).phase == Phase::Done);
        lan.run_out(seconds(20));

        assert_no_failure(&lan, host);
        assert_in_sync(&lan, first, &[second, third]);
        assert_eq!(lan.status(third).confirmed, Tick(600));
        for (tick, hash) in &lan.journal(host).hashes {
            assert_eq!(lan.journal(third).hashes[tick], *hash);
        }
        let changes = lan.journal(third).frames.values().flat_map(|frame| &frame.seats);
        let to_bots: Vec<_> = changes.filter(|(_, occupant)| *occupant == Occupant::Bot).collect();
        assert_eq!(to_bots, [&(Seat(0), Occupant::Bot)]);
    }
}

#[test]
fn the_successor_of_a_killed_host_goes_on_from_the_latest_tick_that_anybody_has_confirmed() {
    for mode in MODES {
        let mut options = player_hosting(mode, 600);
        options.input_delay = Some(40);
        let (mut lan, host, [first, second, third]) =
            start(1, options, [link(20, 0.0), link(40, 0.0), link(60, 0.0)]);
        lan.run_to(host, Tick(120));
        lan.blackout(first, Duration::ZERO, millis(600));
        lan.run_for(millis(400));
        lan.kill(host);
        lan.run_for(seconds(1));
        assert!(lan.status(first).confirmed + 15 < lan.status(third).confirmed);

        await_host(&mut lan, seconds(3), first, &[second, third]);
        lan.run_out(seconds(20));
        assert_in_sync(&lan, first, &[second, third]);
        assert!(lan.journal(third).earlier.is_empty());
    }
}

#[test]
fn a_guest_whose_own_link_fails_starts_no_match_of_its_own_and_comes_back() {
    for mode in MODES {
        let (mut lan, host, [first, second, third]) = running(mode, 1800);
        lan.blackout(first, seconds(20), seconds(20));
        lan.run_for(seconds(19));
        assert!(!lan.status(first).is_host);
        assert_eq!(roster(&lan, second)[1], "Bot");

        await_host(&mut lan, seconds(4), host, &[first, second, third]);
        lan.run_out(seconds(30));
        assert_eq!(roster(&lan, second)[1], "guest 1");
        assert_in_sync(&lan, host, &[first, second, third]);
        assert_eq!(lan.journal(first).hashes, lan.journal(host).hashes);
    }
}

#[test]
fn half_of_the_guests_are_no_majority() {
    let (mut lan, host, [first, second, third, fourth]) = running(Mode::Rollback, NEVER);
    lan.kill(host);
    lan.split(&[first, second], seconds(15));
    lan.run_for(seconds(14));
    for guest in [first, second, third, fourth] {
        assert!(!lan.status(guest).is_host, "{guest:?}");
    }
    lan.run_until(seconds(8), |lan| {
        [first, second, third, fourth].iter().all(|&guest| lan.status(guest).migrations == 1)
    });
}

#[test]
fn a_lone_guest_goes_on_after_a_goodbye() {
    for mode in MODES {
        let (mut lan, host, [guest]) = running(mode, 300);
        lan.request(host, Request::Leave);
        lan.run_out(seconds(9));
        assert_in_sync(&lan, guest, &[]);
        assert_eq!(lan.status(guest).confirmed, Tick(300));
    }
}

#[test]
fn a_lone_guest_of_a_silent_host_tries_to_rejoin_and_then_gives_up() {
    let (mut lan, host, [guest]) = running(Mode::Rollback, NEVER);
    lan.kill(host);
    lan.run_for(seconds(29));
    assert_no_failure(&lan, guest);
    lan.run_out(seconds(2));
    assert_eq!(no_successor(&lan, guest), NoSuccessor::OnlyGuest);
    assert_eq!(lan.status(guest).migrations, 0);
}

#[test]
fn a_lone_player_is_offered_to_play_on_alone() {
    let mut lan = Lan::seeded(1);
    let host = lan.host(toy(), toy_world(2), player_hosting(Mode::Rollback, 600));
    let mut options = bot_guest(1);
    options.has_window = true;
    let guest = lan.join(toy(), host, options, link(40, 0.0));
    lan.run_to(guest, Tick(120));
    lan.kill(host);

    lan.run_for(seconds(5));
    lan.request(guest, Request::PlayAlone);
    lan.run_for(seconds(1));
    assert!(!lan.status(guest).outage.unwrap().may_play_alone);

    lan.run_for(seconds(60));
    assert!(lan.status(guest).outage.unwrap().may_play_alone);
    lan.request(guest, Request::PlayAlone);
    lan.run_out(seconds(20));
    assert_in_sync(&lan, guest, &[]);
    assert_eq!(roster(&lan, guest), ["Bot", "guest 1"]);
}

#[test]
fn a_host_can_end_the_match_for_everyone() {
    let (mut lan, host, [first, second]) = running(Mode::Rollback, NEVER);
    lan.request(host, Request::EndMatch);
    lan.run_out(seconds(5));
    assert_in_sync(&lan, host, &[first, second]);
    assert_eq!(notices(&lan, second).last().unwrap(), "The host has stopped the match");
}

#[test]
fn a_successor_that_leaves_at_the_same_moment_is_passed_over() {
    let (mut lan, host, [first, second, third]) = running(Mode::Rollback, 400);
    lan.request(host, Request::Leave);
    lan.request(first, Request::Leave);
    await_host(&mut lan, seconds(1), second, &[third]);
    lan.run_out(seconds(9));
    assert_in_sync(&lan, second, &[third]);
}

#[test]
fn a_host_that_was_frozen_steps_down_and_is_back_in_its_seat() {
    for (mode, length) in [(Mode::Lockstep, 5), (Mode::Rollback, 5), (Mode::Rollback, 20)] {
        let (mut lan, host, [first, second]) = running(mode, 1800);
        lan.freeze(host, seconds(length));
        await_host(&mut lan, seconds(length + 4), first, &[second, host]);
        lan.run_out(seconds(40));
        assert_eq!(roster(&lan, second), ["host", "guest 1", "guest 2"]);
        assert_in_sync(&lan, first, &[second, host]);
    }
}

#[test]
fn a_guest_that_was_split_off_with_the_old_host_follows_it_to_the_new_one() {
    let (mut lan, host, [first, second, third]) = running(Mode::Rollback, 1800);
    lan.split(&[host, first], seconds(14));
    await_host(&mut lan, seconds(5), second, &[third]);
    await_host(&mut lan, seconds(14), second, &[third, host, first]);
    lan.run_out(seconds(40));
    assert_in_sync(&lan, second, &[third, host, first]);
    assert!(lan.journal(first).earlier[0].has_diverged);
    assert!(lan.journal(third).earlier.is_empty());
}

#[test]
fn seats_spectators_chat_bans_and_the_password_carry_over() {
    let with_password = |mut options: JoinOptions| {
        options.password = Some("sesame".into());
        options
    };
    let mut lan = Lan::seeded(1);
    let mut options = player_hosting(Mode::Rollback, NEVER);
    options.password = Some("sesame".into());
    let host = lan.host(toy(), toy_world(3), options);
    let first = lan.join(toy(), host, with_password(bot_guest(1)), link(20, 0.0));
    let watcher = lan.join(toy(), host, with_password(spectator(3)), link(30, 0.0));
    let pest = lan.join(toy(), host, with_password(bot_guest(2)), link(40, 0.0));
    lan.change_address(pest);
    lan.run_to(host, Tick(60));
    let guests = lan.status(host).moderation.unwrap();
    let number = guests.guests.iter().find(|guest| guest.name == "guest 2").unwrap().number;
    lan.request(host, Request::Moderate(Moderate::Ban(number)));
    lan.run_for(seconds(1));
    lan.kill(host);
    await_host(&mut lan, seconds(5), first, &[watcher]);

    let banned = lan.join(toy(), first, with_password(bot_guest(2)), link(20, 0.0));
    let stranger = lan.join(toy(), first, bot_guest(4), link(20, 0.0));
    let newcomer = lan.join(toy(), first, with_password(bot_guest(5)), link(20, 0.0));
    lan.run_for(seconds(1));
    let one_too_many = lan.join(toy(), first, with_password(bot_guest(6)), link(20, 0.0));
    lan.run_for(seconds(1));
    let old_host = lan.join(toy(), first, with_password(bot_guest(FIRST_HOST)), link(20, 0.0));
    lan.request(watcher, Request::Chat("still here".into()));
    lan.run_for(seconds(1));

    assert_eq!(refusal(&lan, banned), Refusal::Banned);
    assert_eq!(refusal(&lan, stranger), Refusal::PasswordRequired);
    assert_eq!(refusal(&lan, one_too_many), Refusal::SeatsHeld { minutes: 10 });
    assert_eq!(lan.status(newcomer).seat, Some(Seat(2)));
    assert_eq!(lan.status(old_host).seat, Some(Seat(0)));
    assert_eq!(lan.status(watcher).seat, None);
    assert!(notices(&lan, newcomer).contains(&"guest 3: still here".into()));
}

#[test]
fn a_recording_goes_on_through_two_migrations() {
    let links = [link(20, 0.0), link(40, 0.0), link(60, 0.0)];
    let (mut lan, host, [first, second, third]) =
        start(1, player_hosting(Mode::Lockstep, 500), links);
    lan.record(second);
    lan.record(third);
    lan.run_to(host, Tick(100));
    lan.kill(host);
    lan.run_to(first, Tick(200));
    lan.kill(first);
    lan.run_out(seconds(20));

    for station in [second, third] {
        let mut replay = Replay::read(toy(), &lan.take_recording(station)).unwrap();
        assert_eq!(replay.first(), Tick(0));
        assert_eq!(
            replay.world_at(Tick(500)).unwrap().hash(),
            lan.journal(second).hashes[&Tick(500)]
        );
    }
}

#[test]
fn a_guest_whose_address_changes_keeps_its_seat_and_can_still_succeed() {
    let (mut lan, host, [first, second]) = running(Mode::Rollback, 900);
    lan.change_address(first);
    lan.run_for(seconds(2));
    assert_eq!(lan.status(first).outage, None);
    lan.request(host, Request::Leave);
    await_host(&mut lan, seconds(1), first, &[second]);
}

#[test]
fn a_guest_that_was_away_for_longer_than_the_host_keeps_frames_gets_the_world() {
    let (mut lan, host, [guest]) = running(Mode::Rollback, 5000);
    lan.freeze(guest, seconds(70));
    lan.run_out(seconds(100));
    assert_in_sync(&lan, host, &[guest]);
    assert!(!lan.journal(guest).earlier[0].has_diverged);
}

#[test]
fn a_session_that_rejoins_by_itself_does_not_displace_its_player() {
    let (mut lan, host, [old]) = running(Mode::Rollback, NEVER);
    lan.freeze(old, seconds(12));
    lan.run_for(seconds(11));
    let new = lan.join(toy(), host, bot_guest(1), link(20, 0.0));
    lan.run_for(seconds(15));
    assert_eq!(refusal(&lan, old), Refusal::JoinedElsewhere);
    assert_no_failure(&lan, new);
}

#[test]
fn in_snapshot_mode_a_host_that_leaves_hands_over_the_world() {
    let (mut lan, host, [first, second]) = running_with_secrets(400);
    lan.request(host, Request::Leave);
    await_host(&mut lan, seconds(1), first, &[second]);
    let handed = lan.journal(first).start.as_ref().unwrap();
    assert_eq!(handed.hash(), lan.confirmed_world(host).unwrap().hash());
    assert!(lan.world(first).unwrap().is_partial());
    lan.run_until(seconds(9), |lan| {
        assert_ne!(lan.status(second).phase, Phase::Lobby);
        lan.status(second).phase == Phase::Done
    });
    assert_no_failure(&lan, second);
    assert_eq!(lan.status(second).confirmed, Tick(400));
    assert_eq!(roster(&lan, second), ["Bot", "guest 1", "guest 2"]);
}

#[test]
fn in_snapshot_mode_a_guest_rejoins_but_a_host_that_dies_ends_the_match() {
    let (mut lan, host, [first, second]) = running_with_secrets(NEVER);
    lan.blackout(first, seconds(12), seconds(12));
    lan.run_for(seconds(16));
    assert_eq!(roster(&lan, second), ["host", "guest 1", "guest 2"]);
    assert!(lan.status(first).confirmed + 30 > lan.status(host).confirmed);

    lan.kill(host);
    lan.run_out(seconds(31));
    assert_eq!(
        failure(&lan, second),
        "the host has been silent for 30 seconds, and in snapshot mode nobody else has the world"
    );
}

#[test]
fn guests_that_were_offline_together_go_back_to_their_host_and_choose_no_other() {
    for seconds_offline in 12..16 {
        let (mut lan, host, [first, second]) = running(Mode::Rollback, NEVER);
        lan.set_conditions(host, link(100, 0.0));
        for guest in [first, second] {
            lan.blackout(guest, seconds(seconds_offline), seconds(seconds_offline));
        }
        lan.run_for(seconds(seconds_offline + 5));
        await_host(&mut lan, Duration::ZERO, host, &[first, second]);
        assert_eq!(lan.status(host).migrations, 0);
    }
}

#[test]
fn a_candidate_that_lost_the_host_early_still_waits_for_the_guest_that_heard_it_last() {
    let (mut lan, host, [first, second, third]) = running(Mode::Rollback, 900);
    lan.blackout(first, seconds(5), seconds(5));
    lan.run_for(seconds(4));
    lan.blackout(second, Duration::ZERO, millis(600));
    lan.run_for(millis(500));
    lan.kill(host);
    lan.run_out(seconds(30));
    for guest in [first, second, third] {
        assert!(lan.journal(guest).earlier.is_empty(), "{guest:?}");
        assert_eq!(lan.status(guest).confirmed, Tick(900));
    }
}

#[test]
fn spectators_who_lose_the_players_start_no_match_of_their_own() {
    let (mut lan, host, [player]) = running(Mode::Rollback, NEVER);
    let watchers = [2, 3, 4].map(|number| lan.join(toy(), host, spectator(number), link(20, 0.0)));
    lan.run_for(seconds(2));
    lan.split(&watchers, seconds(8));
    lan.run_for(seconds(20));
    await_host(&mut lan, Duration::ZERO, host, &[player]);
    await_host(&mut lan, Duration::ZERO, host, &watchers);
    assert_eq!(lan.status(watchers[0]).migrations, 0);
}

#[test]
fn a_frozen_host_with_spectators_alone_is_back_in_its_seat() {
    let (mut lan, host, []) = running(Mode::Rollback, NEVER);
    let first = lan.join(toy(), host, spectator(1), link(20, 0.0));
    let second = lan.join(toy(), host, spectator(2), link(40, 0.0));
    lan.run_for(seconds(2));
    lan.freeze(host, seconds(5));
    await_host(&mut lan, seconds(9), first, &[second, host]);
    lan.run_for(seconds(1));
    assert_eq!(roster(&lan, second), ["host"]);
}

#[test]
fn half_of_the_players_and_a_spectator_draw_the_others_to_their_host() {
    let (mut lan, host, [first, second]) = running(Mode::Rollback, NEVER);
    let watcher = lan.join(toy(), host, spectator(3), link(20, 0.0));
    lan.run_for(seconds(2));
    lan.split(&[second, watcher], seconds(14));
    await_host(&mut lan, seconds(20), second, &[watcher, host, first]);
}

/// Has a guest come, load the world and die, and waits until the host has given up on it.
fn pass_through(lan: &mut Lan, host: Station, number: u8) -> Station {
    let passer = lan.join(toy(), host, bot_guest(number), link(20, 0.0));
    lan.run_for(seconds(1));
    assert!(lan.status(passer).seat.is_some());
    lan.kill(passer);
    lan.run_for(seconds(11));
    passer
}

/// A host that asked after them would believe one that claimed to have succeeded it.
#[track_caller]
fn assert_not_asked_after(lan: &mut Lan, passers: [Station; 3]) {
    let addressed = |lan: &Lan| passers.map(|passer| lan.traffic(passer).addressed);
    // Attempts to connect that are under way run out.
    lan.run_for(seconds(15));
    let before = addressed(lan);
    lan.run_for(seconds(10));
    assert_eq!(addressed(lan), before);
}

#[test]
fn those_who_have_passed_through_the_lobby_have_no_say_over_the_host() {
    let mut lan = Lan::seeded(1);
    let host = lan.host(toy(), toy_world(3), player_hosting(Mode::Rollback, NEVER));
    let passers = [3, 4, 5].map(|number| pass_through(&mut lan, host, number));
    for number in [1, 2] {
        lan.join(toy(), host, bot_guest(number), link(20, 0.0));
    }
    lan.run_to(host, Tick(60));
    assert_not_asked_after(&mut lan, passers);
}

#[test]
fn those_who_have_had_one_seat_in_turn_do_not_outvote_a_player() {
    let mut options = player_hosting(Mode::Rollback, NEVER);
    options.bots = 1;
    let (mut lan, host, [_player]) = start(1, options, [link(20, 0.0)]);
    lan.run_to(host, Tick(60));
    let passers = [3, 4, 5].map(|number| {
        let passer = pass_through(&mut lan, host, number);
        lan.request(host, Request::Moderate(Moderate::Free(Seat(2))));
        passer
    });
    assert_not_asked_after(&mut lan, passers);
}

#[test]
fn a_guest_that_is_still_loading_when_the_host_leaves_is_told_so() {
    let mut lan = Lan::seeded(1);
    let mut options = player_hosting(Mode::Rollback, 600);
    options.bots = 1;
    let host = lan.host(toy(), heavy_world(3, 400_000), options);
    lan.join(toy(), host, bot_guest(1), link(10, 0.0));
    lan.run_to(host, Tick(60));
    let late = lan.join(toy(), host, bot_guest(2), link(300, 0.0));
    lan.run_for(seconds(1));
    lan.request(host, Request::Leave);
    lan.run_out(seconds(20));
    assert_eq!(failure(&lan, late), "the host left");
}

#[test]
fn a_guest_with_the_hosts_own_home_folder_keeps_its_seat_as_the_successor() {
    let mut lan = Lan::seeded(1);
    let host = lan.host(toy(), toy_world(2), player_hosting(Mode::Lockstep, 200));
    let mut twin = bot_guest(FIRST_HOST);
    twin.name = "host".into();
    let guest = lan.join(toy(), host, twin, link(20, 0.0));
    lan.run_to(guest, Tick(60));
    lan.request(host, Request::Leave);
    lan.run_out(seconds(9));
    assert_eq!(roster(&lan, guest), ["Bot", "host"]);
}
