use crate::*;

/// A new world whose tick, and the generations of whose spare entities, have been wound on.
fn aged_world(tick: u64) -> World {
    let world = world(2);
    let spare = u32::MAX - 3;
    let mut document: Value = unpack(&world.encode()).unwrap();
    let entities = [("generations", vec![1, spare, spare, spare]), ("free", vec![1, 2, 3])];
    for (key, value) in document.as_map_mut().unwrap() {
        match key.as_text().unwrap() {
            "tick" => *value = tick.into(),
            "entities" => {
                *value =
                    Value::serialized(&std::collections::BTreeMap::from(entities.clone())).unwrap()
            }
            _ => {}
        }
    }
    toy().decode(world.content(), &pack(&document)).unwrap()
}

#[test]
fn every_counter_plays_through_its_limit() {
    // Clock stamps wrap every 68 seconds, so a match of 80 passes that limit too.
    for (mode, first) in MODES
        .into_iter()
        .flat_map(|mode| [1 << 16, 1 << 24, 1 << 32].map(|limit: u64| (mode, limit - 100)))
    {
        let mut lan = Lan::seeded(first);
        let host = lan.host(toy(), aged_world(first), hosting(mode, first + 4800));
        lan.record(host);
        let guest = lan.join(toy(), host, guest(1), link(100, 0.02));
        lan.run_out(seconds(83));
        assert_in_sync(&lan, host, &[guest]);
        assert!(lan.status(host).counters.late_inputs < 20);
        assert_eq!(
            crate::replays::verify(toy(), &lan.take_recording(host)).unwrap(),
            lan.journal(host).hashes
        );
    }
}

#[test]
fn with_one_percent_of_skew_for_an_hour_the_lead_stays_bounded() {
    let (mut lan, host, guests) =
        start(1, hosting(Mode::Rollback, u64::MAX), [link(100, 0.0), link(100, 0.0)]);
    guests.into_iter().zip([1.01, 0.99]).for_each(|(guest, pace)| lan.skew(guest, pace));
    for _ in 0..360 {
        lan.run_for(seconds(10));
        for guest in guests {
            let lead = lan.session(guest).timeline().unwrap().world().tick().0 as i64
                - lan.status(host).confirmed.0 as i64;
            assert!((1..=5).contains(&lead), "{guest:?} leads by {lead} after {:?}", lan.now());
        }
    }
    assert!(lan.status(host).counters.late_inputs < 10);
}

#[test]
fn a_slow_clock_in_lockstep_does_not_hold_the_match_back() {
    let (mut lan, host, [guest]) = start(1, hosting(Mode::Lockstep, u64::MAX), [link(40, 0.0)]);
    lan.skew(guest, 0.99);
    lan.run_for(seconds(600));
    assert!(
        lan.status(host).confirmed > Tick(35_900)
            && lan.status(host).confirmed.since(lan.status(guest).confirmed) < 6
    );
}
