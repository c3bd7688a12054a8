//! Passwords, the host's key, and choosing seats.

use crate::*;

fn hosts_key() -> HostKey {
    HostKey::of(&[7; 32])
}

fn guest_with_password(password: Option<&str>) -> JoinOptions {
    let mut options = bot_guest(1);
    options.password = password.map(String::from);
    options
}

fn guest_expecting(fingerprint: Fingerprint) -> JoinOptions {
    let mut options = bot_guest(1);
    options.pin = Some(fingerprint);
    options
}

/// Runs until the guest has played a short match or has failed. Returns the host, then the guest.
fn visit(hosts_password: Option<&str>, joining: JoinOptions) -> (Lan, Station, Station) {
    let mut lan = Lan::seeded(1);
    let mut options = hosting(Mode::Lockstep, 60);
    options.password = hosts_password.map(String::from);
    options.key = Some(hosts_key());
    let host = lan.host(toy(), toy_world(2), options);
    let guest = lan.join(toy(), host, joining, link(80, 0.1));
    lan.run_until(seconds(30), |lan| lan.status(guest).phase == Phase::Done);
    (lan, host, guest)
}

#[test]
fn a_password_is_proved_both_ways_and_each_mistake_has_its_message() {
    let (lan, host, guest) = visit(Some("sésame"), guest_with_password(Some("sésame")));
    assert_in_sync(&lan, host, &[guest]);

    for (hosts_password, guests_password, message) in [
        (Some("a"), Some("b"), "the host refused: the password is wrong"),
        (Some("a"), None, "the host refused: it needs a password (--password)"),
        (None, Some("b"), "the host refused: it has no password; join without one"),
    ] {
        let (lan, host, guest) = visit(hosts_password, guest_with_password(guests_password));
        assert_eq!(failure(&lan, guest), message);
        assert_eq!(lan.status(host).phase, Phase::Lobby);
        assert_eq!(lan.status(guest).host, None);
    }
}

fn try_password(lan: &mut Lan, host: Station, password: &str) -> Station {
    let guest = lan.join(toy(), host, guest_with_password(Some(password)), link(2, 0.0));
    lan.run_for(millis(200));
    guest
}

#[test]
fn an_address_gets_five_guesses_and_then_has_to_wait() {
    let mut lan = Lan::seeded(1);
    let mut options = hosting(Mode::Lockstep, 60);
    options.password = Some("right".into());
    let host = lan.host(toy(), toy_world(2), options);

    for _ in 0..5 {
        let guesser = try_password(&mut lan, host, "wrong");
        assert_eq!(refusal(&lan, guesser), Refusal::WrongPassword);
    }
    let too_soon = try_password(&mut lan, host, "right");
    assert_contains(&failure(&lan, too_soon), "too many wrong passwords");

    lan.run_for(seconds(10));
    let after_waiting = try_password(&mut lan, host, "right");
    assert_no_failure(&lan, after_waiting);
}

#[test]
fn a_guest_learns_the_hosts_fingerprint_and_says_nothing_to_another() {
    let real = hosts_key().fingerprint();
    assert_eq!(real.to_string().parse(), Ok(real));
    let (lan, _, guest) = visit(None, guest_expecting(real));
    assert_eq!(lan.status(guest).host, Some(real));
    assert_eq!(lan.status(guest).confirmed, Tick(60));

    let other = HostKey::of(&[8; 32]).fingerprint();
    let (lan, host, guest) = visit(None, guest_expecting(other));
    let expected = format!("the host's key has changed: it was {other} and is {real}");
    assert_starts_with(&failure(&lan, guest), &expected);
    assert!(notices(&lan, host).is_empty());
}

fn join_unready(lan: &mut Lan, host: Station, number: u8) -> Station {
    let mut options = bot_guest(number);
    options.takes_time = true;
    let guest = lan.join(toy(), host, options, link(60, 0.05));
    lan.run_for(seconds(2));
    guest
}

fn ask_to_sit(lan: &mut Lan, station: Station, seat: Seat) {
    lan.request(station, Request::Sit(seat));
    lan.run_for(seconds(1));
}

#[test]
fn players_change_seats_and_the_match_waits_until_all_are_ready() {
    for mode in MODES {
        let mut lan = Lan::seeded(1);
        let mut options = hosting(mode, 200);
        options.bots = 1;
        let host = lan.host(toy(), toy_world(4), options);
        let first = join_unready(&mut lan, host, 1);
        let second = join_unready(&mut lan, host, 2);

        // A bot's seat, a person's, one that is not there, and the one that the bot has moved to.
        ask_to_sit(&mut lan, first, Seat(3));
        ask_to_sit(&mut lan, second, Seat(3));
        ask_to_sit(&mut lan, second, Seat(99));
        ask_to_sit(&mut lan, host, Seat(1));
        lan.request(first, Request::Ready(true));
        lan.run_for(seconds(3));
        assert_eq!(roster(&lan, second), ["Bot", "host", "guest 2", "guest 1"]);
        let status = lan.status(second);
        assert_eq!(status.phase, Phase::Lobby);
        assert_eq!(status.unready, [Seat(2)]);
        assert_eq!(status.leader, Some(Seat(1)));

        lan.request(second, Request::Ready(true));
        lan.run_out(seconds(20));
        assert_in_sync(&lan, host, &[first, second]);
        assert_eq!(lan.status(first).seat, Some(Seat(3)));
        assert_eq!(lan.confirmed_world(host).unwrap().occupant(Seat(3)).to_string(), "guest 1");
    }
}
