//! The course of a stage: its waves, its checkpoints and its boss.

use super::motion::half_size;
use super::{Crew, FIELD, Place, Stats, Step, hits, spawn};
use crate::data::parts::{Collider, Layers};
use crate::data::{Data, Stage, Wave};
use serde::{Deserialize, Serialize};
use tickwright::scripts::{Id, Scripts};
use tickwright::{Cue, Entity, Rng, Tick, Vec2, World};

/// Ticks from the end of one stage to the next.
const INTERLUDE: u64 = 300;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Act {
    #[default]
    Flight,
    Boss,
    Cleared,
    /// Nobody is flying.
    Down,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    /// A place in [`Data::stages`].
    pub stage: u16,
    /// Ticks into the stage. It goes back at a restart.
    pub clock: f32,
    pub act: Act,
    /// When that act began.
    pub since: Tick,
    /// The boss's health, from 0 to 100.
    pub boss: u8,
}

/// What this attempt's waves are varied by.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Dice(u32);

impl Progress {
    /// From 1 to 3, as the boss weakens.
    pub fn phase(&self) -> u8 {
        if self.act == Act::Boss { 3 - self.boss.min(100) / 34 } else { 1 }
    }
}

pub fn stage(world: &World) -> &Stage {
    let stages = &world.data::<Data>().stages;
    &stages[usize::from(world.resource::<Progress>().stage).min(stages.len() - 1)].1
}

pub fn enter(step: &Step, act: Act) {
    let mut progress = step.resource_mut::<Progress>();
    progress.act = act;
    progress.since = step.tick();
}

fn start(step: &Step, stage: u16, clock: u64) {
    *step.resource_mut() =
        Progress { stage, clock: clock as f32, act: Act::Flight, since: step.tick(), boss: 100 };
    step.resource_mut::<Dice>().0 = step.rng().bits();
}

pub fn begin(step: &Step) {
    start(step, step.data::<Data>().first, 0);
}

/// Empties the field, and goes back to the last checkpoint.
pub fn restart(step: &Step) {
    let Progress { stage: number, clock, since, .. } = *step.resource::<Progress>();
    // The stage has scrolled on since the last ship was lost.
    let reached = (clock as u64).saturating_sub(step.tick().since(since));
    let passed =
        stage(step).checkpoints.iter().map(|time| time.ticks()).filter(|&tick| tick <= reached);
    step.query::<(Entity, &Place)>().iter().for_each(|(entity, _)| step.despawn(entity));
    start(step, number, passed.max().unwrap_or(0));
}

/// Ends a stage. Everyone gains a life, also those who were out.
pub fn clear(step: &Step) {
    let hostile = const { Layers::named("enemy").and(Layers::named("enemy_shot")) };
    for (entity, _) in
        step.query::<(Entity, &Collider)>().iter().filter(|(_, it)| it.layer.meets(hostile))
    {
        hits::end(step, entity);
    }
    step.resource_mut::<Crew>()
        .0
        .iter_mut()
        .for_each(|pilot| pilot.lives = pilot.lives.saturating_add(1));
    step.resource_mut::<Stats>().stages_cleared += 1;
    step.cue(Cue::new("stage_clear", FIELD / 2.0));
    enter(step, Act::Cleared);
}

pub fn advance(step: &Step) {
    let progress = *step.resource::<Progress>();
    let stage = stage(step);
    let clock = progress.clock as u64;
    step.resource_mut::<Progress>().clock += 1.0;
    match progress.act {
        Act::Flight if clock >= stage.seconds.ticks() => match stage.boss {
            Some(boss) => {
                let spawned = spawn(
                    step,
                    boss,
                    Vec2::new(FIELD.x + half_size(step, boss).x + 70.0, FIELD.y / 2.0),
                    None,
                    None,
                );
                Scripts::tell(step, "on_boss", || {
                    Some((Id(spawned?), step.data::<Data>().blueprints.name(boss)?))
                });
                step.cue(Cue::new("warning", FIELD / 2.0));
                enter(step, Act::Boss);
            }
            None => clear(step),
        },
        Act::Flight => {
            (0..)
                .zip(&stage.waves)
                .for_each(|(number, wave)| _ = release(step, number, wave, clock));
            if step.tick() > progress.since + 1
                && stage.checkpoints.iter().any(|time| time.ticks() == clock)
            {
                step.cue(Cue::new("checkpoint", FIELD / 2.0));
            }
        }
        Act::Cleared if step.tick() >= progress.since + INTERLUDE => {
            match usize::from(progress.stage) + 1 < step.data::<Data>().stages.len() {
                true => start(step, progress.stage + 1, 0),
                false => step.finish(Some(1)),
            }
        }
        _ => {}
    }
}

/// Spawns whichever of a wave are due.
fn release(step: &Step, number: u64, wave: &Wave, clock: u64) -> Option<()> {
    let since = clock.checked_sub(wave.at.ticks())?;
    let every = wave.every.ticks();
    let due = match every {
        0 if since == 0 => 0..wave.count.into(),
        1.. if since.is_multiple_of(every) => {
            since / every..(since / every + 1).min(wave.count.into())
        }
        _ => return None,
    };
    // The same for each of the wave.
    let mut rng = Rng::new(u64::from(step.resource::<Dice>().0) << 32 | number);
    let kind = wave.or.get(rng.below(wave.or.len() as u32 + 1) as usize);
    let y = wave.y.0 + wave.jitter.0 * rng.range(-1.0..1.0);
    for index in due {
        let blueprint = wave.then.filter(|_| index > 0).or(kind.copied()).or(wave.spawn)?;
        let at = Vec2::new(
            FIELD.x + half_size(step, blueprint).x + 30.0,
            y + wave.step.0 * index as f32,
        );
        // Once the field is full, the rest would not fit either.
        spawn(step, blueprint, at, None, None)?;
    }
    Some(())
}
