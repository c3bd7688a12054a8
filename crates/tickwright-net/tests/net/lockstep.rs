//! Lockstep: the input delay, and waiting for a slow peer.

use crate::replays::verify;
use crate::*;

#[test]
fn peers_agree_at_five_percent_loss_and_the_replay_reproduces_them() {
    let (mut lan, host, [guest]) = start(7, hosting(Mode::Lockstep, 1800), [link(100, 0.05)]);
    lan.record(guest);
    lan.run_out(seconds(33));

    assert_in_sync(&lan, host, &[guest]);
    assert_eq!(lan.journal(guest).hashes, lan.journal(host).hashes);
    let recording = lan.take_recording(guest);
    assert_eq!(verify(toy(), &recording).unwrap().hashes, lan.journal(host).hashes);
    assert_eq!(lan.status(guest).counters.rollbacks, 0);
    assert_eq!(lan.status(host).counters.late_inputs, 0);
}

#[test]
fn the_input_delay_follows_the_latency() {
    let (mut lan, host, [guest]) = start(1, hosting(Mode::Lockstep, 9000), [link(2, 0.0)]);
    for (round_trip_ms, expected_delay) in [(2, 2..=2), (200, 13..=16), (2, 2..=2)] {
        lan.set_conditions(guest, link(round_trip_ms, 0.0));
        lan.run_for(seconds(25));
        let before = lan.status(host).confirmed;
        lan.run_for(seconds(2));

        let delay = lan.status(guest).input_delay;
        assert!(expected_delay.contains(&delay), "{delay} at {round_trip_ms} ms");
        let ticks_in_two_seconds = lan.status(host).confirmed.since(before);
        assert!(ticks_in_two_seconds.abs_diff(120) <= 1, "{ticks_in_two_seconds}");
    }
}

#[test]
fn a_fixed_input_delay_stays_whatever_the_latency() {
    let mut options = hosting(Mode::Lockstep, 200);
    options.input_delay = Some(3);
    let (mut lan, host, [guest]) = start(1, options, [link(200, 0.0)]);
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
    let host = lan.host(toy(), toy_world(2), options);
    let guest = lan.join(toy(), host, human_guest(1), link(0, 0.0));
    lan.run_to(guest, Tick(100));
    lan.request(host, orders(0, [vec![9]]));
    lan.request(guest, orders(0, [vec![9]]));
    lan.run_out(seconds(9));

    let mut commands = 0;
    for (tick, frame) in &lan.journal(host).frames {
        if !frame.commands.is_empty() {
            assert!((Tick(106)..=Tick(107)).contains(tick), "a command ran at tick {tick}");
            commands += frame.commands.len();
        }
    }
    assert_eq!(commands, 2);
}

#[test]
fn everyone_is_told_whom_the_match_is_waiting_for() {
    let links = [link(20, 0.0), link(20, 0.0)];
    let (mut lan, host, [slow, other]) = start(1, hosting(Mode::Lockstep, 600), links);
    lan.run_to(host, Tick(100));
    assert_eq!(lan.status(host).waiting_for, None);

    lan.blackout(slow, seconds(3), seconds(3));
    lan.run_for(seconds(2));
    assert_eq!(lan.status(host).waiting_for.unwrap(), "guest 1");
    assert_eq!(lan.status(other).waiting_for.unwrap(), "guest 1");
    assert_eq!(lan.status(slow).waiting_for.unwrap(), "the host");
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
        assert_eq!(lan.confirmed_world(guest).unwrap().tick(), Tick(123));
    }
}

#[test]
fn the_same_seed_gives_the_same_match_on_the_wire() {
    let hashes_and_duration = |seed| {
        let links = [link(200, 0.2).duplication(0.1)];
        let (mut lan, host, _) = start(seed, hosting(Mode::Rollback, 300), links);
        lan.run_out(seconds(60));
        (lan.journal(host).hashes.clone(), lan.now())
    };
    let first = hashes_and_duration(5);
    assert_eq!(hashes_and_duration(5), first);
    assert_ne!(hashes_and_duration(6), first);
}
