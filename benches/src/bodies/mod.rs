//! Rigid bodies against Box2D: a step, a rollback, and how well each simulates the scene.

mod box2d;
mod engine;
mod quality;
mod scenes;

use crate::Failure;
use crate::comparison::{Comparison, ROUNDS, mean_ms};
use crate::format::Format;
use crate::measure::median;
use box2d::Box2d;
use engine::{Engine, Ours, SAVES, Sleep};
use quality::Quality;
use scenes::Scene;
use tickwright_physics::{Body, Collider, Form};
use tickwright_sim::Vec2;

const PEER: &str = "box2d";
/// About how many bodies a scene has.
const SIZES: [usize; 2] = [1000, 10_000];
/// The ticks of a round, and of a rollback.
const ROUND_TICKS: usize = SAVES - 1;
/// By then the pyramid sleeps, if it may.
const SETTLING_TICKS: usize = 900;

pub fn run(format: Format) -> Result<(), Failure> {
    let mut faults = Vec::new();
    for size in SIZES {
        for make_scene in scenes::KINDS {
            faults.extend(race_awake(&make_scene(size), format)?);
        }
    }
    race_asleep(format)?;

    if !faults.is_empty() {
        return Err(format!("ours simulates worse: {}", faults.join("; ")).into());
    }
    Ok(())
}

/// An engine in a scene, and the times of each round that it has played.
struct Runner<E> {
    engine: E,
    step_ms: Vec<f64>,
    rollback_ms: Vec<f64>,
}

impl<E: Engine> Runner<E> {
    fn new(scene: &Scene, sleep: Sleep, settling_ticks: usize) -> Self {
        let mut engine = E::new(scene, sleep);
        for _ in 0..settling_ticks {
            engine.step();
        }
        for number in 0..SAVES {
            engine.save(number);
        }
        Self { engine, step_ms: Vec::new(), rollback_ms: Vec::new() }
    }

    /// Steps through the next ticks, and then goes back and saves each of them.
    fn play_round(&mut self) -> Result<(), Failure> {
        let engine = &mut self.engine;
        engine.save(0);
        self.step_ms.push(mean_ms(ROUND_TICKS as u32, &mut || engine.step()));
        let poses = engine.poses();

        self.rollback_ms.push(mean_ms(1, &mut || {
            engine.restore(0);
            for number in 1..=ROUND_TICKS {
                engine.step();
                engine.save(number);
            }
        }));
        if engine.poses() != poses {
            return Err("the same ticks went otherwise after a restore".into());
        }
        Ok(())
    }
}

/// Both engines in one scene.
struct Race {
    ours: Runner<Ours>,
    theirs: Runner<Box2d>,
}

impl Race {
    fn new(scene: &Scene, sleep: Sleep, settling_ticks: usize) -> Self {
        Self {
            ours: Runner::new(scene, sleep, settling_ticks),
            theirs: Runner::new(scene, sleep, settling_ticks),
        }
    }

    fn play_round(&mut self) -> Result<(), Failure> {
        self.ours.play_round()?;
        self.theirs.play_round()
    }

    fn print(&self, prefix: &str, scene: &Scene, format: Format) {
        let Self { ours, theirs } = self;
        for (work, our_times, their_times) in [
            ("step", &ours.step_ms, &theirs.step_ms),
            ("rollback", &ours.rollback_ms, &theirs.rollback_ms),
        ] {
            let name = format!("{prefix}{work}_{}", scene.name());
            Comparison::of_times(name, PEER, our_times.clone(), their_times.clone()).print(format);
            // A scene's ticks differ, so the median one does not tell all.
            let ratio = their_times.iter().sum::<f64>() / our_times.iter().sum::<f64>();
            eprintln!("  {ratio:.2} times ours over all the rounds");
        }
    }
}

/// Races a scene from its start, with every body awake. Returns what ours does worse, if anything.
fn race_awake(scene: &Scene, format: Format) -> Result<Option<String>, Failure> {
    let mut race = Race::new(scene, Sleep::Never, 0);
    let mut our_quality = Quality::default();
    let mut their_quality = Quality::default();
    for _ in 0..ROUNDS {
        race.play_round()?;
        our_quality.add_sample(scene, &race.ours.engine.poses(), ROUNDS);
        their_quality.add_sample(scene, &race.theirs.engine.poses(), ROUNDS);
    }

    race.print("", scene, format);
    eprintln!("  ours:  {our_quality}\n  {PEER}: {their_quality}");
    Ok(our_quality.fault_beside(&their_quality).map(|fault| format!("{fault} in {}", scene.name())))
}

/// Races a pyramid that has fallen asleep, alone and with a ball that never does.
fn race_asleep(format: Format) -> Result<(), Failure> {
    let mut scene = scenes::pyramid(SIZES[0]);
    race_settled(&scene, format)?;

    // It is thrown so high that it is still in the air at the end.
    let ball = Collider::new(Form::Circle(Vec2::ZERO, 0.5), 1.0);
    scene.bodies.push(Body::new(Vec2::new(40.0, 1.0), [ball]).moving(Vec2::Y * 200.0, 0.0));
    scene.kind = "pyramid_and_ball";
    race_settled(&scene, format)
}

fn race_settled(scene: &Scene, format: Format) -> Result<(), Failure> {
    let mut race = Race::new(scene, Sleep::Allowed, SETTLING_TICKS);
    for _ in 0..ROUNDS {
        race.play_round()?;
    }
    race.print("asleep_", scene, format);

    let asleep = TickCost::measure(scene, Sleep::Allowed);
    let awake = TickCost::measure(scene, Sleep::Never);
    eprintln!(
        "  of what ours takes with all awake: {:.2}% to step, and {:.2}% of {:.4} ms to save",
        100.0 * asleep.step_ms / awake.step_ms,
        100.0 * asleep.save_ms / awake.save_ms,
        awake.save_ms,
    );
    Ok(())
}

/// Our median times in a settled scene that is saved after every step. They include reading the clock.
struct TickCost {
    step_ms: f64,
    save_ms: f64,
}

impl TickCost {
    fn measure(scene: &Scene, sleep: Sleep) -> Self {
        let mut engine = Runner::<Ours>::new(scene, sleep, SETTLING_TICKS).engine;
        let mut steps = Vec::new();
        let mut saves = Vec::new();
        for tick in 0..ROUNDS * ROUND_TICKS {
            steps.push(mean_ms(1, &mut || engine.step()));
            saves.push(mean_ms(1, &mut || engine.save(tick % SAVES)));
        }
        Self { step_ms: median(steps), save_ms: median(saves) }
    }
}
