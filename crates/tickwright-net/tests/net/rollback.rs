//! Rollback: rewinding a timeline, and guests that run ahead.

use crate::*;
use std::collections::{BTreeMap, BTreeSet};

fn sparks(world: &World) -> Vec<Entity> {
    world.query::<(Entity, &Spark)>().iter().map(|(entity, _)| entity).collect()
}

#[test]
fn ids_order_and_hash_survive_wrong_spawns_and_despawns_at_every_depth() {
    let mut straight = Timeline::new(toy(), toy_world(1), 2);
    let mut rewound = Timeline::new(toy(), toy_world(1), 31);
    let mut rng = Rng::new(1);
    for depth in 1..=30 {
        let fork = rewound.world().tick();
        for _ in 0..depth {
            let wrong_input = rng.below(4) as u8;
            rewound.step(&holding(wrong_input)).unwrap();
        }
        rewound.rewind(fork);

        for _ in 0..depth {
            let frame = holding(if rng.chance(0.3) { SPAWN | DESPAWN } else { SPAWN });
            straight.step(&frame).unwrap();
            rewound.step(&frame).unwrap();
            assert_eq!(sparks(rewound.world()), sparks(straight.world()), "depth {depth}");
            assert_eq!(rewound.world().hash(), straight.world().hash(), "depth {depth}");
        }
    }
}

#[test]
fn a_rewind_keeps_adds_and_removes_one_tick_cues_each_once() {
    let ticks_and_ids =
        |timeline: &Timeline| timeline.cues().map(|cue| (cue.tick, cue.id)).collect::<Vec<_>>();
    let mut timeline = Timeline::new(toy(), toy_world(1), 8);
    for input in [RING, RING, 0, 0] {
        timeline.step(&holding(input)).unwrap();
    }
    assert_eq!(ticks_and_ids(&timeline), [(Tick(1), 1), (Tick(2), 2)]);

    timeline.rewind(Tick(0));
    for input in [RING, 0, RING, 0] {
        timeline.step(&holding(input)).unwrap();
    }
    assert_eq!(ticks_and_ids(&timeline), [(Tick(1), 1), (Tick(3), 3)]);
}

/// What tells a cue of the toy's from the others.
fn tick_and_name(presented: &PresentedCue) -> (Tick, Name) {
    (presented.tick, presented.cue.name)
}

#[test]
fn over_the_wire_each_real_cue_is_presented_once_and_each_wrong_one_withdrawn() {
    let (mut lan, host, [guest]) = start(2, hosting(Mode::Rollback, 200), [link(200, 0.1)]);
    let mut ids_ever_presented = BTreeSet::new();
    let mut previous_ids = BTreeMap::new();
    lan.run_until(seconds(20), |lan| {
        if let Some(timeline) = lan.session(guest).timeline() {
            for cue in timeline.cues() {
                if let Some(&previous_id) = previous_ids.get(&tick_and_name(cue)) {
                    assert_eq!(cue.id, previous_id, "a cue started again");
                }
                ids_ever_presented.insert(cue.id);
            }
            previous_ids = timeline.cues().map(|cue| (tick_and_name(cue), cue.id)).collect();
        }
        lan.status(guest).phase == Phase::Done
    });

    let real: Vec<_> = timeline(&lan, host).cues().map(tick_and_name).collect();
    let left_on_guest: Vec<_> = timeline(&lan, guest).cues().map(tick_and_name).collect();
    assert_eq!(left_on_guest, real);
    assert!(real.len() > 100, "{} real", real.len());
    let presented = ids_ever_presented.len();
    assert!(presented > real.len() + 20, "{} real, {presented} ever", real.len());
}

#[test]
fn a_correction_that_arrives_while_the_window_is_full_is_not_dropped() {
    let links = [link(80, 0.0), link(80, 0.0)];
    let (mut lan, host, [starved, other]) = start(3, hosting(Mode::Rollback, 900), links);
    for tick in [100, 300, 500] {
        lan.run_to(host, Tick(tick));
        lan.blackout(starved, Duration::ZERO, millis(900));
        lan.run_for(millis(850));
        let newest = timeline(&lan, starved).world().tick();
        let ahead = newest.since(lan.status(starved).confirmed);
        assert_eq!(ahead, 30, "it predicts as far as it may, and no further");
    }
    lan.run_out(seconds(20));
    assert_in_sync(&lan, host, &[starved, other]);
}

#[test]
fn heavy_misprediction_raises_no_false_alarm() {
    let bad_link = Conditions::default().loss(0.2).delay_ms(120..200);
    let links: [Conditions; 5] = std::array::repeat(bad_link);
    let (mut lan, host, guests) = start(4, hosting(Mode::Rollback, 1200), links);
    lan.run_out(seconds(60));

    assert_in_sync(&lan, host, &guests);
    for guest in guests {
        assert!(lan.status(guest).counters.rollbacks > 300, "{guest:?}");
    }
}

#[test]
fn a_laggard_freezes_nobody_and_its_commands_are_late_but_never_lost_or_repeated() {
    let mut lan = Lan::seeded(5);
    let host = lan.host(toy(), toy_world(3), hosting(Mode::Rollback, 1200));
    let laggard = lan.join(toy(), host, human_guest(1), link(100, 0.2).duplication(0.2));
    lan.run_until(seconds(9), |lan| lan.status(laggard).seat.is_some());
    let other = lan.join(toy(), host, bot_guest(2), link(40, 0.0));
    lan.run_to(other, Tick(60));

    let began = lan.now();
    let mut issued = Vec::new();
    for number in 0..100 {
        if number % 40 == 10 {
            lan.blackout(laggard, seconds(2), seconds(2));
        }
        lan.request(laggard, orders(number % 8, [vec![number]]));
        issued.push(LoggedCommand { seat: Seat(1), first_byte: number, length: 1 });
        lan.run_for(millis(100));

        let elapsed_ticks = ((lan.now() - began).as_secs_f32() * 60.0) as u64;
        assert!(lan.status(other).confirmed.0.abs_diff(60 + elapsed_ticks) <= 3);
    }
    lan.run_out(seconds(30));

    assert_in_sync(&lan, host, &[laggard, other]);
    assert_eq!(logged_commands(lan.confirmed_world(host).unwrap()), issued);
    assert!(lan.status(host).counters.late_inputs > 200);
}

#[test]
fn a_guest_sees_its_own_input_at_once_and_is_not_corrected_for_it() {
    let mut lan = Lan::seeded(6);
    let mut options = hosting(Mode::Rollback, 900);
    options.input_delay = Some(0);
    options.player = Some(("idle".into(), Pilot::Person));
    let host = lan.host(toy(), toy_world(2), options);
    let guest = lan.join(toy(), host, human_guest(1), link(200, 0.0));
    lan.run_to(guest, Tick(120));

    let rollbacks_before = lan.status(guest).counters.rollbacks;
    for count in 1..=20 {
        lan.request(guest, orders(count % 2, [vec![count]]));
        lan.run_for(TICK + millis(1));
        assert_eq!(logged_commands(timeline(&lan, guest).world()).len(), usize::from(count));
        lan.run_for(millis(70));
    }
    lan.run_out(seconds(20));
    assert_eq!(lan.status(guest).counters.rollbacks, rollbacks_before);
}
