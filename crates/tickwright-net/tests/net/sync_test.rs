//! The sync test, on games that keep state outside their worlds.

use crate::*;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU32, Ordering};

/// The faults that a [`Leaky`] game can have. A const parameter cannot be an enum.
const NO_FAULT: u8 = 0;
const SKIPPED_FIELD: u8 = 1;
const STATIC_COUNTER: u8 = 2;
const NOT_A_NUMBER: u8 = 3;

const FAULT_BEGINS_AT: Tick = Tick(70);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Tank {
    level: f32,
    #[serde(skip)]
    skipped: u32,
}

#[derive(Default)]
struct Leaky<const FAULT: u8>;

impl<const FAULT: u8> Game for Leaky<FAULT> {
    const NAME: &str = "leaky";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        static COUNTER: AtomicU32 = AtomicU32::new(0);

        rules.component::<Tank>("tank");
        rules.setup(|step| {
            step.spawn((Tank::default(),));
        });
        rules.system(|step| {
            if step.tick() < FAULT_BEGINS_AT {
                return;
            }
            for tank in &mut step.query::<&mut Tank>() {
                tank.skipped += 1;
                tank.level = match FAULT {
                    SKIPPED_FIELD => tank.skipped as f32,
                    STATIC_COUNTER => COUNTER.fetch_add(1, Ordering::Relaxed) as f32,
                    NOT_A_NUMBER => (-tank.level - 1.0).sqrt(),
                    _ => step.rng().unit(),
                };
            }
        });
    }
}

/// What the sync test finds in 200 ticks of a game.
fn finding<G: Game>() -> Option<String> {
    let program = program::<G>();
    let mut options = hosting(Mode::Lockstep, 200);
    options.flat_out = true;
    let mut session = Session::host(program.clone(), new_world(&program, 1), options).unwrap();
    let mut test = SyncTest::new(program);
    while session.status().phase != Phase::Done {
        session.update(Duration::ZERO, &mut test);
    }
    session.failure().map(ToString::to_string)
}

#[test]
fn sound_games_pass() {
    assert_eq!(finding::<Leaky<NO_FAULT>>(), None);
    assert_eq!(finding::<Toy>(), None);
}

#[test]
fn a_skipped_field_fails_with_the_field_that_diverged() {
    let expected = "sync test: tick 121 came out differently in a world that was rebuilt from its bytes\n  entity 0v1: tank.level: 52.0 vs 1.0";
    assert_eq!(finding::<Leaky<SKIPPED_FIELD>>().unwrap(), expected);
}

#[test]
fn a_static_counter_fails_with_the_field_that_diverged() {
    let expected = "sync test: tick 70 came out differently when simulated again from a copy\n  entity 0v1: tank.level: 0.0 vs 1.0";
    assert_eq!(finding::<Leaky<STATIC_COUNTER>>().unwrap(), expected);
}

#[test]
fn a_nan_fails_by_name() {
    let message = finding::<Leaky<NOT_A_NUMBER>>().unwrap();
    assert!(message.ends_with("entity 0v1: tank.level is not a number"), "{message}");
}
