use crate::*;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU32, Ordering};

#[derive(Clone, Default, Serialize, Deserialize)]
struct Tank {
    level: f32,
    #[serde(skip)]
    hidden: u32,
}

#[derive(Default)]
struct Leaky<const FAULT: char>;

impl<const FAULT: char> Game for Leaky<FAULT> {
    const NAME: &str = "leaky";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        static COUNTER: AtomicU32 = AtomicU32::new(0);
        rules.component::<Tank>("tank").setup(|step| _ = step.spawn((Tank::default(),))).system(
            |step| {
                for tank in step.query::<&mut Tank>().iter().filter(|_| step.tick() >= Tick(70)) {
                    tank.hidden += 1;
                    tank.level = match FAULT {
                        'h' => tank.hidden as f32,
                        's' => COUNTER.fetch_add(1, Ordering::Relaxed) as f32,
                        'n' => (-tank.level - 1.0).sqrt(),
                        _ => step.rng().unit(),
                    };
                }
            },
        );
    }
}

fn run<G: Game>() -> Option<String> {
    let program = program::<G>();
    let mut options = hosting(Mode::Lockstep, 200);
    options.flat_out = true;
    let mut session = Session::host(program.clone(), world_of(&program, 1), options).unwrap();
    let mut test = SyncTest::new(program);
    while session.status().phase != Phase::Done {
        session.update(Duration::ZERO, &mut test);
    }
    session.failure().map(ToString::to_string)
}

#[test]
fn sound_games_pass() {
    assert_eq!((run::<Leaky<'-'>>(), run::<Toy>()), (None, None));
}

#[test]
fn a_skipped_field_fails_with_the_field_that_diverged() {
    let expected = "sync test: tick 121 came out differently in a world that was rebuilt from its bytes\n  entity 0v1: tank.level: 52.0 vs 1.0";
    assert_eq!(run::<Leaky<'h'>>().unwrap(), expected);
}

#[test]
fn a_static_counter_fails_with_the_field_that_diverged() {
    let expected = "sync test: tick 70 came out differently when simulated again from a copy\n  entity 0v1: tank.level: 0.0 vs 1.0";
    assert_eq!(run::<Leaky<'s'>>().unwrap(), expected);
}

#[test]
fn a_nan_fails_by_name() {
    assert!(run::<Leaky<'n'>>().unwrap().ends_with("entity 0v1: tank.level is not a number"));
}
