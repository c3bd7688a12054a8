//! Long matches: counters that wrap, and clocks that drift.

use crate::replays::verify;
use crate::*;
use std::collections::BTreeMap;

/// A new world whose tick, and the generations of whose spare entities, have been wound on.
fn aged_world(tick: u64) -> World {
    let old = u32::MAX - 3;
    let entities =
        BTreeMap::from([("generations", vec![1, old, old, old]), ("free", vec![1, 2, 3])]);

    let world = toy_world(2);
    let mut document: Value = unpack(&world.encode()).unwrap();
    for (key, value) in document.as_map_mut().unwrap() {
        match key.as_text().unwrap() {
            "tick" => *value = tick.into(),
            "entities" => *value = Value::serialized(&entities).unwrap(),
            _ => {}
        }
    }
    toy().decode(world.content(), &pack(&document)).unwrap()
}

#[test]
fn every_counter_plays_through_its_limit() {
    // Clock stamps wrap every 68 seconds, so a match of 80 passes that limit too.
    const MATCH_TICKS: u64 = 80 * 60;

    for mode in MODES {
        for limit in [1 << 16, 1 << 24, 1 << 32] {
            let first_tick = limit - 100;
            let mut lan = Lan::seeded(first_tick);
            let options = hosting(mode, first_tick + MATCH_TICKS);
            let host = lan.host(toy(), aged_world(first_tick), options);
            lan.record(host);
            let guest = lan.join(toy(), host, bot_guest(1), link(100, 0.02));
            lan.run_out(seconds(83));

            assert_in_sync(&lan, host, &[guest]);
            assert!(lan.status(host).counters.late_inputs < 20);
            let recording = lan.take_recording(host);
            assert_eq!(verify(toy(), &recording).unwrap().hashes, lan.journal(host).hashes);
        }
    }
}

#[test]
fn with_one_percent_of_skew_for_an_hour_the_lead_stays_bounded() {
    let links = [link(100, 0.0), link(100, 0.0)];
    let (mut lan, host, [fast, slow]) = start(1, hosting(Mode::Rollback, NEVER), links);
    lan.skew(fast, 1.01);
    lan.skew(slow, 0.99);

    while lan.now() < seconds(60 * 60) {
        lan.run_for(seconds(10));
        for guest in [fast, slow] {
            let lead = timeline(&lan, guest).world().tick().since(lan.status(host).confirmed);
            assert!((1..=5).contains(&lead), "{guest:?} leads by {lead} after {:?}", lan.now());
        }
    }
    assert!(lan.status(host).counters.late_inputs < 10);
}

#[test]
fn a_slow_clock_in_lockstep_does_not_hold_the_match_back() {
    let (mut lan, host, [guest]) = start(1, hosting(Mode::Lockstep, NEVER), [link(40, 0.0)]);
    lan.skew(guest, 0.99);
    lan.run_for(seconds(600));

    let hosts_tick = lan.status(host).confirmed;
    assert!(hosts_tick > Tick(35_900), "{hosts_tick}");
    assert!(hosts_tick.since(lan.status(guest).confirmed) < 6);
}
