use crate::*;

#[test]
fn peers_agree_at_five_percent_loss_and_the_replay_reproduces_them() {
    let (mut lan, host, [guest]) = start(7, hosting(Mode::Lockstep, 1800), [link(100, 0.05)]);
    lan.record(guest);
    lan.run_out(seconds(33));
    assert_in_sync(&lan, host, &[guest]);
    assert_eq!(lan.journal(guest).hashes, lan.journal(host).hashes);
    assert_eq!(
        crate::replays::verify(toy(), &lan.take_recording(guest)).unwrap(),
        lan.journal(host).hashes
    );
    assert_eq!(
        (lan.status(guest).counters.rollbacks, lan.status(host).counters.late_inputs),
        (0, 0)
    );
}

#[test]
fn the_input_delay_follows_the_latency_unless_it_is_fixed() {
    let (mut lan, host, [guest]) = start(1, hosting(Mode::Lockstep, 9000), [link(2, 0.0)]);
    for (round_trip, expected) in [(2, 2..=2), (200, 13..=16), (2, 2..=2)] {
        lan.set_conditions(guest, link(round_trip, 0.0));
        lan.run_for(seconds(25));
        let before = lan.status(host).confirmed;
        lan.run_for(seconds(2));
        assert!(
            expected.contains(&lan.status(guest).input_delay),
            "{} at {round_trip} ms",
            lan.status(guest).input_delay
        );
        assert!(lan.status(host).confirmed.since(before).abs_diff(120) <= 1);
    }
    let mut fixed = hosting(Mode::Lockstep, 200);
    fixed.input_delay = Some(3);
    let (mut lan, host, [guest]) = start(1, fixed, [link(200, 0.0)]);
    lan.run_out(seconds(30));
    assert_eq!(lan.status(guest).input_delay, 3);
    assert_in_sync(&lan, host, &[guest]);
}

#[test]
fn an_input_takes_effect_after_the_delay_for_host_and_guest_alike() {
    let mut lan = Lan::seeded(1);
    let mut options = hosting(Mode::Lockstep, 200);
    options.input_delay = Some(5);
    options.player = Some(("host".into(), Pilot::Person));
    let host = lan.host(toy(), world(2), options);
    let guest = lan.join(toy(), host, person(1), link(0, 0.0));
    lan.run_to(guest, Tick(100));
    [host, guest].into_iter().for_each(|station| lan.request(station, orders(0, [vec![9]])));
    lan.run_out(seconds(9));
    let frames = lan.journal(host).frames.iter();
    let ticks: Vec<_> =
        frames.flat_map(|(tick, frame)| frame.commands.iter().map(|_| tick.0)).collect();
    assert!(ticks.len() == 2 && ticks.iter().all(|tick| (106..=107).contains(tick)), "{ticks:?}");
}

#[test]
fn everyone_is_told_whom_the_match_is_waiting_for() {
    let (mut lan, host, [slow, other]) =
        start(1, hosting(Mode::Lockstep, 600), [link(20, 0.0), link(20, 0.0)]);
    lan.run_to(host, Tick(100));
    assert_eq!(lan.status(host).waiting_for, None);
    lan.blackout(slow, seconds(3), seconds(3));
    lan.run_for(seconds(2));
    let waiting = [host, other, slow].map(|station| lan.status(station).waiting_for.unwrap());
    assert_eq!(waiting, ["guest 1", "guest 1", "the host"]);
    assert!(lan.status(host).confirmed < Tick(110));
    lan.run_out(seconds(20));
    assert_in_sync(&lan, host, &[slow, other]);
}

#[test]
fn a_guest_with_no_limit_of_its_own_stops_where_the_host_does_and_the_host_waits_for_it() {
    for mode in MODES {
        let (mut lan, host, [guest]) = start(3, hosting(mode, 123), [link(300, 0.2)]);
        lan.run_to(host, Tick(123));
        lan.blackout(guest, seconds(2), seconds(2));
        lan.run_out(seconds(30));
        assert_in_sync(&lan, host, &[guest]);
        assert_eq!(lan.session(guest).confirmed_world().unwrap().tick(), Tick(123));
    }
}

#[test]
fn the_same_seed_gives_the_same_match_on_the_wire() {
    let play = |seed| {
        let (mut lan, host, _) =
            start(seed, hosting(Mode::Rollback, 300), [link(200, 0.2).duplication(0.1)]);
        lan.run_out(seconds(60));
        (lan.journal(host).hashes.clone(), lan.now())
    };
    assert!(play(5) == play(5) && play(5) != play(6));
}
