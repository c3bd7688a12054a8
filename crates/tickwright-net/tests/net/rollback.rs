use crate::*;
use std::collections::{BTreeMap, BTreeSet};

fn sparks(world: &World) -> Vec<Entity> {
    world.query::<(Entity, &Spark)>().iter().map(|(id, _)| id).collect()
}

#[test]
fn ids_order_and_hash_survive_wrong_spawns_and_despawns_at_every_depth() {
    let mut straight = Timeline::new(toy(), world(1), 2);
    let mut rewound = Timeline::new(toy(), world(1), 31);
    let mut rng = Rng::new(1);
    for depth in 1..=30 {
        let fork = rewound.world().tick();
        (0..depth).for_each(|_| rewound.step(&holding(rng.below(4) as u8)).unwrap());
        rewound.rewind(fork);
        for _ in 0..depth {
            let frame = holding(SPAWN | if rng.chance(0.3) { DESPAWN } else { 0 });
            [&mut straight, &mut rewound]
                .into_iter()
                .for_each(|timeline| timeline.step(&frame).unwrap());
            assert_eq!(sparks(rewound.world()), sparks(straight.world()), "depth {depth}");
            assert_eq!(rewound.world().hash(), straight.world().hash(), "depth {depth}");
        }
    }
}

#[test]
fn a_rewind_keeps_adds_and_removes_one_tick_cues_each_once() {
    let mut timeline = Timeline::new(toy(), world(1), 8);
    let listed =
        |timeline: &Timeline| timeline.cues().map(|cue| (cue.tick.0, cue.id)).collect::<Vec<_>>();
    [RING, RING, 0, 0].into_iter().for_each(|input| timeline.step(&holding(input)).unwrap());
    assert_eq!(listed(&timeline), [(1, 1), (2, 2)]);
    timeline.rewind(Tick(0));
    [RING, 0, RING, 0].into_iter().for_each(|input| timeline.step(&holding(input)).unwrap());
    assert_eq!(listed(&timeline), [(1, 1), (3, 3)]);
}

#[test]
fn over_the_wire_each_real_cue_is_presented_once_and_each_wrong_one_withdrawn() {
    let (mut lan, host, [guest]) = start(2, hosting(Mode::Rollback, 200), [link(200, 0.1)]);
    let key = |cue: &PresentedCue| (cue.tick, cue.cue.name);
    let mut ever = BTreeSet::new();
    let mut standing = BTreeMap::new();
    lan.run_until(seconds(20), |lan| {
        let now: BTreeMap<_, _> = lan
            .session(guest)
            .timeline()
            .iter()
            .flat_map(|it| it.cues())
            .map(|cue| (key(cue), cue.id))
            .collect();
        assert!(
            now.iter().all(|(key, id)| standing.get(key).is_none_or(|old| old == id)),
            "a cue started again"
        );
        ever.extend(now.values().copied());
        standing = now;
        lan.status(guest).phase == Phase::Done
    });
    let real: Vec<_> = lan.session(host).timeline().unwrap().cues().map(key).collect();
    assert_eq!(lan.session(guest).timeline().unwrap().cues().map(key).collect::<Vec<_>>(), real);
    assert!(
        real.len() > 100 && ever.len() > real.len() + 20,
        "{} real, {} ever",
        real.len(),
        ever.len()
    );
}

#[test]
fn a_correction_that_arrives_while_the_window_is_full_is_not_dropped() {
    let (mut lan, host, [starved, other]) =
        start(3, hosting(Mode::Rollback, 900), [link(80, 0.0), link(80, 0.0)]);
    for tick in [100, 300, 500] {
        lan.run_to(host, Tick(tick));
        lan.blackout(starved, Duration::ZERO, Duration::from_millis(900));
        lan.run_for(Duration::from_millis(850));
        let ahead = lan
            .session(starved)
            .timeline()
            .unwrap()
            .world()
            .tick()
            .since(lan.status(starved).confirmed);
        assert_eq!(ahead, 30, "it guesses as far as it may, and no further");
    }
    lan.run_out(seconds(20));
    assert_in_sync(&lan, host, &[starved, other]);
}

#[test]
fn heavy_misprediction_raises_no_false_alarm() {
    let (mut lan, host, guests) =
        start(4, hosting(Mode::Rollback, 1200), [(); 5].map(|()| link(0, 0.2).delay_ms(120..200)));
    lan.run_out(seconds(60));
    assert_in_sync(&lan, host, &guests);
    assert!(guests.iter().all(|&guest| lan.status(guest).counters.rollbacks > 300));
}

#[test]
fn a_laggard_freezes_nobody_and_its_commands_are_late_but_never_lost_or_repeated() {
    let mut lan = Lan::seeded(5);
    let host = lan.host(toy(), world(3), hosting(Mode::Rollback, 1200));
    let laggard = lan.join(toy(), host, person(1), link(100, 0.2).duplication(0.2));
    lan.run_until(seconds(9), |lan| lan.status(laggard).seat.is_some());
    let other = lan.join(toy(), host, guest(2), link(40, 0.0));
    lan.run_to(other, Tick(60));
    let began = lan.now();
    for number in 0..100 {
        if number % 40 == 10 {
            lan.blackout(laggard, seconds(2), seconds(2));
        }
        lan.request(laggard, orders(number % 8, [vec![number]]));
        lan.run_for(Duration::from_millis(100));
        let due = 60 + ((lan.now() - began).as_secs_f32() * 60.0) as u64;
        assert!(lan.status(other).confirmed.0.abs_diff(due) <= 3);
    }
    lan.run_out(seconds(30));
    assert_in_sync(&lan, host, &[laggard, other]);
    let ledger = lan.session(host).confirmed_world().unwrap().resource::<Ledger>().0.clone();
    assert_eq!(ledger, (0..100).map(|number| (Seat(1), number, 1)).collect::<Vec<_>>());
    assert!(lan.status(host).counters.late_inputs > 200);
}

#[test]
fn a_guest_sees_its_own_input_at_once_and_is_not_corrected_for_it() {
    let mut lan = Lan::seeded(6);
    let mut options = hosting(Mode::Rollback, 900);
    options.input_delay = Some(0);
    options.player = Some(("idle".into(), Pilot::Person));
    let host = lan.host(toy(), world(2), options);
    let guest = lan.join(toy(), host, person(1), link(200, 0.0));
    lan.run_to(guest, Tick(120));
    let rollbacks = lan.status(guest).counters.rollbacks;
    for count in 1..=20 {
        lan.request(guest, orders(count % 2, [vec![count]]));
        lan.run_for(TICK + Duration::from_millis(1));
        assert_eq!(
            lan.session(guest).timeline().unwrap().world().resource::<Ledger>().0.len(),
            usize::from(count)
        );
        lan.run_for(Duration::from_millis(70));
    }
    lan.run_out(seconds(20));
    assert_eq!(lan.status(guest).counters.rollbacks, rollbacks);
}
