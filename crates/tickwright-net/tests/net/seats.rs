//! A seat is its player's, and a host has a say in who plays.

use crate::*;

const FOREVER: u64 = 1 << 30;

fn join(lan: &mut Lan, host: Station, options: JoinOptions) -> Station {
    let station = lan.join(toy(), host, options, link(20, 0.0));
    lan.run_for(seconds(1));
    station
}

fn leave(lan: &mut Lan, station: Station) {
    lan.request(station, Request::Leave);
    lan.run_for(seconds(1));
}

fn decide(lan: &mut Lan, host: Station, decision: Moderate) {
    lan.request(host, Request::Moderate(decision));
    lan.run_for(seconds(1));
}

fn moderation(lan: &Lan, host: Station) -> Moderation {
    Moderation::clone(&lan.status(host).moderation.unwrap())
}

/// A match whose one guest has played and left.
fn deserted() -> (Lan, Station) {
    let (mut lan, host, [ann]) = start(1, hosting(Mode::Rollback, FOREVER), [link(20, 0.0)]);
    lan.run_to(ann, Tick(30));
    leave(&mut lan, ann);
    (lan, host)
}

#[test]
fn a_seat_waits_for_its_player_and_not_for_their_name() {
    let (mut lan, host) = deserted();
    let mut namesake = guest(2);
    namesake.name = "guest 1".into();
    let stranger = join(&mut lan, host, namesake);
    assert!(failure(&lan, stranger).contains("kept for a player who is away; one is free in 10"));
    let mut renamed = guest(1);
    renamed.name = "Ann".into();
    let ann = join(&mut lan, host, renamed);
    assert_eq!(lan.status(ann).seat, Some(Seat(1)));
}

#[test]
fn a_seat_is_anybodys_once_the_host_frees_it_or_ten_minutes_have_passed() {
    let (mut lan, host) = deserted();
    assert_eq!(moderation(&lan, host).held[0].name, "guest 1");
    decide(&mut lan, host, Moderate::Free(Seat(1)));
    let second = join(&mut lan, host, guest(2));
    assert_eq!(lan.status(second).seat, Some(Seat(1)));

    leave(&mut lan, second);
    lan.run_for(seconds(590));
    let early = join(&mut lan, host, guest(3));
    assert!(failure(&lan, early).contains("free in 1 minutes"));
    lan.run_for(seconds(10));
    let third = join(&mut lan, host, guest(3));
    assert_eq!(lan.status(third).seat, Some(Seat(1)));
    assert!(lan.status(host).match_info.unwrap().seats[1].bot_piloted);
}

#[test]
fn a_guests_save_gives_everyone_their_seat_whatever_they_are_called_and_whoever_hosts() {
    let identity = |number| Some(PlayerId::of(&[number; 32]));
    let mut options = hosting(Mode::Lockstep, 30);
    options.identity = identity(9);
    options.skill = Skill::Easy;
    let (mut lan, first_host, guests) = start(1, options, [link(10, 0.0), link(200, 0.0)]);
    lan.run_out(seconds(9));
    let info = lan.status(guests[0]).match_info.unwrap();
    assert_eq!(Some(&info), lan.status(first_host).match_info.as_ref());
    let save = encode_save_with(toy(), lan.confirmed_world(guests[0]).unwrap(), &info);
    let mut save = Replay::read(toy(), &save).unwrap();
    assert_eq!(save.match_info().unwrap().skill, Skill::Easy);

    let mut options = hosting(Mode::Lockstep, 90);
    options.identity = identity(1);
    options.resumes = save.match_info().cloned();
    let host = lan.host(toy(), save.world_at(Tick(30)).unwrap(), options);
    let mut namesake = guest(5);
    namesake.name = "guest 2".into();
    let stranger = join(&mut lan, host, namesake);
    assert!(failure(&lan, stranger).contains("kept for a player who is away"));
    let [second, ninth] = [2, 9].map(|number| join(&mut lan, host, guest(number)));
    let seats = [ninth, host, second].map(|station| lan.status(station).seat.unwrap());
    assert_eq!(seats, [Seat(0), Seat(1), Seat(2)]);
    assert_eq!(lan.status(host).match_info.unwrap().id, info.id);
}

#[test]
fn a_host_that_asks_first_lets_no_stranger_into_a_running_match_by_itself() {
    let mut options = hosting(Mode::Rollback, FOREVER);
    options.asks_first = true;
    options.bots = 1;
    let (mut lan, host, [ann]) = start(1, options, [link(20, 0.0)]);
    lan.run_to(ann, Tick(30));
    let ignored = join(&mut lan, host, guest(2));
    lan.run_for(seconds(50));
    assert!(lan.status(ignored).awaits_admission && lan.world(ignored).is_none());
    lan.run_for(seconds(11));
    assert!(failure(&lan, ignored).contains("did not let you in"));

    let welcome = join(&mut lan, host, guest(2));
    let number = moderation(&lan, host).waiting[0].number;
    decide(&mut lan, host, Moderate::Admit(number));
    assert_eq!(lan.status(welcome).seat, Some(Seat(2)));

    leave(&mut lan, ann);
    let ann = join(&mut lan, host, guest(1));
    assert_eq!(lan.status(ann).phase, Phase::Playing);
}

#[test]
fn a_guest_that_is_kicked_can_come_back_and_one_that_is_banned_cannot() {
    let (mut lan, host, [ann]) = start(1, hosting(Mode::Lockstep, FOREVER), [link(20, 0.0)]);
    lan.run_to(ann, Tick(30));
    let number = moderation(&lan, host).guests[0].number;
    decide(&mut lan, host, Moderate::Kick(number));
    assert!(failure(&lan, ann).contains("has sent you away"));
    assert_eq!(moderation(&lan, host), Moderation::default());

    let ann = join(&mut lan, host, guest(1));
    assert_eq!(lan.status(ann).phase, Phase::Playing);
    let number = moderation(&lan, host).guests[0].number;
    decide(&mut lan, host, Moderate::Ban(number));
    // The second has another home folder, at the same address.
    let [again, disguised] = [1, 2].map(|number| join(&mut lan, host, guest(number)));
    for station in [ann, again, disguised] {
        assert!(failure(&lan, station).contains("banned"));
    }
}

#[test]
fn a_match_knows_which_players_let_a_bot_play_for_them() {
    let mut options = hosting(Mode::Lockstep, FOREVER);
    options.player = Some(("host".into(), Pilot::Person));
    let (mut lan, host, [bot]) = start(1, options, [link(20, 0.0)]);
    lan.run_to(bot, Tick(30));
    let info = lan.status(host).match_info.unwrap();
    assert_eq!(info.seats.iter().map(|it| it.bot_piloted).collect::<Vec<_>>(), [false, true]);
    assert!(!info.edited);
}

/// The world and the description of a match between a person called `host` and a bot.
fn saved_against_a_bot() -> (World, MatchInfo) {
    let mut options = hosting(Mode::Lockstep, 30);
    options.player = Some(("host".into(), Pilot::Person));
    options.identity = Some(PlayerId::of(&[1; 32]));
    options.bots = 1;
    let mut lan = Lan::seeded(1);
    let host = lan.host(toy(), world(2), options);
    lan.run_out(seconds(9));
    let info = MatchInfo::clone(&lan.status(host).match_info.unwrap());
    (lan.confirmed_world(host).unwrap().clone(), info)
}

#[test]
fn whoever_hosts_a_namesakes_save_leaves_them_their_seat() {
    let (world, info) = saved_against_a_bot();
    let mut options = hosting(Mode::Lockstep, FOREVER);
    options.identity = Some(PlayerId::of(&[9; 32]));
    options.resumes = Some(info);
    let mut lan = Lan::seeded(1);
    let host = lan.host(toy(), world, options);
    let owner = join(&mut lan, host, guest(1));
    assert_eq!([owner, host].map(|it| lan.status(it).seat), [Some(Seat(0)), Some(Seat(1))]);
}

#[test]
fn a_stranger_who_only_looks_into_a_saved_match_is_kept_no_seat() {
    let (world, info) = saved_against_a_bot();
    let mut options = hosting(Mode::Lockstep, FOREVER);
    options.player = None;
    options.resumes = Some(info);
    let mut lan = Lan::seeded(1);
    let host = lan.host(toy(), world, options);
    for number in [5, 6] {
        let stranger = join(&mut lan, host, guest(number));
        assert_eq!(lan.status(stranger).seat, Some(Seat(1)));
        leave(&mut lan, stranger);
    }
}

#[test]
fn a_save_knows_that_a_bot_has_long_stood_in_for_a_player() {
    let mut lan = Lan::seeded(1);
    let (world, info) = saved_against_a_bot();
    let mut options = hosting(Mode::Lockstep, FOREVER);
    options.player = None;
    options.bots = 2;
    options.resumes = Some(info);
    let host = lan.host(toy(), world, options);
    for (elapsed, is_noted) in [(50, false), (20, true)] {
        lan.run_for(seconds(elapsed));
        assert_eq!(lan.status(host).match_info.unwrap().seats[0].bot_piloted, is_noted);
    }
}
