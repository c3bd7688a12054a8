//! A seat is its player's, and a host controls who plays.

use crate::*;

fn join(lan: &mut Lan, host: Station, options: JoinOptions) -> Station {
    let station = lan.join(toy(), host, options, link(20, 0.0));
    lan.run_for(seconds(1));
    station
}

fn leave(lan: &mut Lan, station: Station) {
    lan.request(station, Request::Leave);
    lan.run_for(seconds(1));
}

fn moderate(lan: &mut Lan, host: Station, decision: Moderate) {
    lan.request(host, Request::Moderate(decision));
    lan.run_for(seconds(1));
}

fn guest_list(lan: &Lan, host: Station) -> Moderation {
    Moderation::clone(&lan.status(host).moderation.unwrap())
}

fn match_info(lan: &Lan, station: Station) -> MatchInfo {
    MatchInfo::clone(&lan.status(station).match_info.unwrap())
}

/// The id of the player behind the guest with this number.
fn player_id(number: u8) -> PlayerId {
    PlayerId::of(&bot_guest(number).secret)
}

fn guest_called(name: &str, number: u8) -> JoinOptions {
    let mut options = bot_guest(number);
    options.name = name.into();
    options
}

/// A match whose one guest has played and left, and its host.
fn deserted_match() -> (Lan, Station) {
    let (mut lan, host, [guest]) = start(1, hosting(Mode::Rollback, NEVER), [link(20, 0.0)]);
    lan.run_to(guest, Tick(30));
    leave(&mut lan, guest);
    (lan, host)
}

#[test]
fn a_seat_waits_for_its_player_and_not_for_their_name() {
    let (mut lan, host) = deserted_match();
    let namesake = join(&mut lan, host, guest_called("guest 1", 2));
    assert_contains(&failure(&lan, namesake), "kept for a player who is away; one is free in 10");

    let renamed = join(&mut lan, host, guest_called("Ann", 1));
    assert_eq!(lan.status(renamed).seat, Some(Seat(1)));
}

#[test]
fn a_seat_is_anybodys_once_the_host_frees_it_or_ten_minutes_have_passed() {
    let (mut lan, host) = deserted_match();
    assert_eq!(guest_list(&lan, host).held[0].name, "guest 1");
    moderate(&mut lan, host, Moderate::Free(Seat(1)));
    let second = join(&mut lan, host, bot_guest(2));
    assert_eq!(lan.status(second).seat, Some(Seat(1)));

    leave(&mut lan, second);
    lan.run_for(seconds(590));
    let too_early = join(&mut lan, host, bot_guest(3));
    assert_eq!(refusal(&lan, too_early), Refusal::SeatsHeld { minutes: 1 });

    lan.run_for(seconds(10));
    let third = join(&mut lan, host, bot_guest(3));
    assert_eq!(lan.status(third).seat, Some(Seat(1)));
    assert!(match_info(&lan, host).seats[1].bot_piloted);
}

#[test]
fn a_guests_save_gives_everyone_their_seat_whatever_they_are_called_and_whoever_hosts() {
    let mut options = hosting(Mode::Lockstep, 30);
    options.identity = Some(player_id(9));
    options.skill = Skill::Easy;
    let (mut lan, first_host, [saver, _]) = start(1, options, [link(10, 0.0), link(200, 0.0)]);
    lan.run_out(seconds(9));
    let info = match_info(&lan, saver);
    assert_eq!(info, match_info(&lan, first_host));

    let file = encode_save_with(toy(), lan.confirmed_world(saver).unwrap(), &info);
    let mut save = Replay::read(toy(), &file).unwrap();
    assert_eq!(save.match_info().unwrap().skill, Skill::Easy);

    let mut options = hosting(Mode::Lockstep, 90);
    options.identity = Some(player_id(1));
    options.resumes = save.match_info().cloned();
    let host = lan.host(toy(), save.world_at(Tick(30)).unwrap(), options);
    let namesake = join(&mut lan, host, guest_called("guest 2", 5));
    assert_contains(&failure(&lan, namesake), "kept for a player who is away");

    let second_guest = join(&mut lan, host, bot_guest(2));
    let former_host = join(&mut lan, host, bot_guest(9));
    assert_eq!(lan.status(former_host).seat, Some(Seat(0)));
    assert_eq!(lan.status(host).seat, Some(Seat(1)));
    assert_eq!(lan.status(second_guest).seat, Some(Seat(2)));
    assert_eq!(match_info(&lan, host).id, info.id);
}

#[test]
fn a_host_that_asks_first_lets_no_newcomer_into_a_running_match_by_itself() {
    let mut options = hosting(Mode::Rollback, NEVER);
    options.asks_first = true;
    options.bots = 1;
    let (mut lan, host, [first]) = start(1, options, [link(20, 0.0)]);
    lan.run_to(first, Tick(30));

    let ignored = join(&mut lan, host, bot_guest(2));
    lan.run_for(seconds(50));
    assert!(lan.status(ignored).awaits_admission);
    assert!(lan.world(ignored).is_none());
    lan.run_for(seconds(11));
    assert_contains(&failure(&lan, ignored), "did not let you in");

    let admitted = join(&mut lan, host, bot_guest(2));
    let number = guest_list(&lan, host).waiting[0].number;
    moderate(&mut lan, host, Moderate::Admit(number));
    assert_eq!(lan.status(admitted).seat, Some(Seat(2)));

    leave(&mut lan, first);
    let returned = join(&mut lan, host, bot_guest(1));
    assert_eq!(lan.status(returned).phase, Phase::Playing);
}

#[test]
fn a_guest_that_is_kicked_can_come_back_and_one_that_is_banned_cannot() {
    let (mut lan, host, [kicked]) = start(1, hosting(Mode::Lockstep, NEVER), [link(20, 0.0)]);
    lan.run_to(kicked, Tick(30));
    let number = guest_list(&lan, host).guests[0].number;
    moderate(&mut lan, host, Moderate::Kick(number));
    assert_contains(&failure(&lan, kicked), "has sent you away");
    assert_eq!(guest_list(&lan, host), Moderation::default());

    let banned = join(&mut lan, host, bot_guest(1));
    assert_eq!(lan.status(banned).phase, Phase::Playing);
    let number = guest_list(&lan, host).guests[0].number;
    moderate(&mut lan, host, Moderate::Ban(number));

    let same_player = join(&mut lan, host, bot_guest(1));
    let same_address = join(&mut lan, host, bot_guest(2));
    for station in [banned, same_player, same_address] {
        assert_eq!(refusal(&lan, station), Refusal::Banned);
    }
}

#[test]
fn a_match_knows_which_players_let_a_bot_play_for_them() {
    let mut options = hosting(Mode::Lockstep, NEVER);
    options.player = Some(("host".into(), Pilot::Person));
    let (mut lan, host, [guest]) = start(1, options, [link(20, 0.0)]);
    lan.run_to(guest, Tick(30));

    let info = match_info(&lan, host);
    let bot_piloted: Vec<_> = info.seats.iter().map(|seat| seat.bot_piloted).collect();
    assert_eq!(bot_piloted, [false, true]);
    assert!(!info.edited);
}

/// Hosts the save of a match between a bot and player 1, who was called `host`.
fn resume_match_against_a_bot(mut options: HostOptions) -> (Lan, Station) {
    let mut first_options = hosting(Mode::Lockstep, 30);
    first_options.player = Some(("host".into(), Pilot::Person));
    first_options.identity = Some(player_id(1));
    first_options.bots = 1;
    let (mut first_lan, first_host, []) = start(1, first_options, []);
    first_lan.run_out(seconds(9));

    let world = first_lan.confirmed_world(first_host).unwrap().clone();
    options.resumes = Some(match_info(&first_lan, first_host));
    let mut lan = Lan::seeded(1);
    let host = lan.host(toy(), world, options);
    (lan, host)
}

#[test]
fn whoever_hosts_a_namesakes_save_leaves_them_their_seat() {
    let mut options = hosting(Mode::Lockstep, NEVER);
    options.identity = Some(player_id(9));
    let (mut lan, host) = resume_match_against_a_bot(options);
    let owner = join(&mut lan, host, bot_guest(1));
    assert_eq!(lan.status(owner).seat, Some(Seat(0)));
    assert_eq!(lan.status(host).seat, Some(Seat(1)));
}

#[test]
fn a_newcomer_who_only_looks_into_a_saved_match_is_kept_no_seat() {
    let mut options = hosting(Mode::Lockstep, NEVER);
    options.player = None;
    let (mut lan, host) = resume_match_against_a_bot(options);
    for number in [5, 6] {
        let newcomer = join(&mut lan, host, bot_guest(number));
        assert_eq!(lan.status(newcomer).seat, Some(Seat(1)));
        leave(&mut lan, newcomer);
    }
}

#[test]
fn a_save_knows_that_a_bot_has_long_stood_in_for_a_player() {
    let mut options = hosting(Mode::Lockstep, NEVER);
    options.player = None;
    options.bots = 2;
    let (mut lan, host) = resume_match_against_a_bot(options);

    lan.run_for(seconds(50));
    assert!(!match_info(&lan, host).seats[0].bot_piloted);
    lan.run_for(seconds(20));
    assert!(match_info(&lan, host).seats[0].bot_piloted);
}
