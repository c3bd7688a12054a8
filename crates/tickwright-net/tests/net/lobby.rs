//! Passwords, the host's key, and choosing seats.

use crate::*;

fn meet(host: Option<&str>, adjust: impl FnOnce(&mut JoinOptions)) -> (Lan, [Station; 2]) {
    let mut lan = Lan::seeded(1);
    let mut options = hosting(Mode::Lockstep, 60);
    let mut joining = guest(1);
    options.password = host.map(Into::into);
    options.key = Some(HostKey::of(&[7; 32]));
    adjust(&mut joining);
    let host = lan.host(toy(), world(2), options);
    let guest = lan.join(toy(), host, joining, link(80, 0.1));
    lan.run_until(seconds(30), |lan| lan.status(guest).phase == Phase::Done);
    (lan, [host, guest])
}

#[test]
fn a_password_is_proved_both_ways_and_each_mistake_has_its_message() {
    let (lan, [host, guest]) = meet(Some("sésame"), |it| it.password = Some("sésame".into()));
    assert_in_sync(&lan, host, &[guest]);
    for (theirs, ours, message) in [
        (Some("a"), Some("b"), "the host refused: the password is wrong"),
        (Some("a"), None, "the host refused: it needs a password (--password)"),
        (None, Some("b"), "the host refused: it has no password; join without one"),
    ] {
        let (lan, [host, guest]) = meet(theirs, |it| it.password = ours.map(Into::into));
        assert_eq!(failure(&lan, guest), message);
        assert!(lan.status(host).phase == Phase::Lobby && lan.status(guest).host.is_none());
    }
}

#[test]
fn an_address_gets_five_guesses_and_then_has_to_wait() {
    let mut lan = Lan::seeded(1);
    let mut options = hosting(Mode::Lockstep, 60);
    options.password = Some("right".into());
    let host = lan.host(toy(), world(2), options);
    let guess = |lan: &mut Lan, password: &str| {
        let mut options = guest(1);
        options.password = Some(password.into());
        let guest = lan.join(toy(), host, options, link(2, 0.0));
        lan.run_for(Duration::from_millis(200));
        lan.session(guest).failure().map(ToString::to_string).unwrap_or_default()
    };
    assert!((0..5).all(|_| guess(&mut lan, "wrong").ends_with("the password is wrong")));
    assert!(guess(&mut lan, "right").contains("too many wrong passwords"));
    lan.run_for(seconds(10));
    assert_eq!(guess(&mut lan, "right"), "");
}

#[test]
fn a_guest_learns_the_hosts_fingerprint_and_says_nothing_to_another() {
    let [own, other] = [7, 8].map(|byte| HostKey::of(&[byte; 32]).fingerprint());
    assert_eq!(own.to_string().parse(), Ok(own));
    let (lan, [_, guest]) = meet(None, |it| it.pin = Some(own));
    assert_eq!((lan.status(guest).host, lan.status(guest).confirmed), (Some(own), Tick(60)));
    let (lan, [host, guest]) = meet(None, |it| it.pin = Some(other));
    assert!(
        failure(&lan, guest)
            .starts_with(&format!("the host's key has changed: it was {other} and is {own}"))
    );
    assert!(notices(&lan, host).is_empty());
}

#[test]
fn players_change_seats_and_the_match_waits_until_all_are_ready() {
    for mode in MODES {
        let mut lan = Lan::seeded(1);
        let mut options = hosting(mode, 200);
        options.bots = 1;
        let host = lan.host(toy(), world(4), options);
        let [first, second] = [1, 2].map(|number| {
            let mut options = guest(number);
            options.takes_time = true;
            let guest = lan.join(toy(), host, options, link(60, 0.05));
            lan.run_for(seconds(2));
            guest
        });
        // A bot's seat, a person's, one that is not there, and the one that the bot has moved to.
        for (station, seat) in [(first, 3), (second, 3), (second, 99), (host, 1)] {
            lan.request(station, Request::Sit(Seat(seat)));
            lan.run_for(seconds(1));
        }
        lan.request(first, Request::Ready(true));
        lan.run_for(seconds(3));
        let status = lan.status(second);
        let names: Vec<_> = status.roster.iter().map(ToString::to_string).collect();
        assert_eq!(names, ["Bot", "host", "guest 2", "guest 1"]);
        assert_eq!(
            (status.phase, status.unready, status.leader),
            (Phase::Lobby, vec![Seat(2)], Some(Seat(1)))
        );
        lan.request(second, Request::Ready(true));
        lan.run_out(seconds(20));
        assert_in_sync(&lan, host, &[first, second]);
        assert_eq!(lan.status(first).seat, Some(Seat(3)));
        assert_eq!(
            lan.session(host).confirmed_world().unwrap().occupant(Seat(3)).to_string(),
            "guest 1"
        );
    }
}
