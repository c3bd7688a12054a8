//! The course of a stage: its waves, its checkpoints and its boss.

use super::motion::half_size;
use super::{Crew, FIELD, Place, Stats, Step, hits, spawn};
use crate::data::components::Collider;
use crate::data::layers::{ENEMY, ENEMY_SHOT};
use crate::data::{Data, Stage, Wave, blueprints};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use tickwright::data::Blueprint;
use tickwright::scripts::{Id, Scripts};
use tickwright::{Cue, Entity, Rng, Tick, Vec2, World};

/// Ticks from the end of one stage to the next.
const INTERLUDE_TICKS: u64 = 300;
/// How far beyond the field the edge of a wave's member starts, and that of a boss.
const WAVE_MARGIN: f32 = 30.0;
const BOSS_MARGIN: f32 = 70.0;
/// The team of all the seats.
const CREW_TEAM: u16 = 1;

/// The part of a stage that is being played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Act {
    /// The waves are coming.
    #[default]
    Flight,
    Boss,
    /// The pause before the next stage.
    Cleared,
    /// Nobody is flying.
    Down,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    /// An index into [`Data::stages`].
    pub stage: u16,
    /// Ticks into the stage. It goes back at a restart.
    pub clock: f32,
    pub act: Act,
    /// When that act began.
    pub since: Tick,
    /// The boss's health, from 0 to 100.
    pub boss: u8,
}

impl Progress {
    /// How much of the boss's health each of its phases lasts for.
    pub const PHASE_HEALTH: u8 = 34;

    /// From 1 to 3, as the boss weakens.
    pub fn phase(&self) -> u8 {
        if self.act == Act::Boss { 3 - self.boss.min(100) / Self::PHASE_HEALTH } else { 1 }
    }

    pub fn is_last_stage(&self, world: &World) -> bool {
        usize::from(self.stage) + 1 >= world.data::<Data>().stages.len()
    }
}

/// The seed that varies the waves, drawn anew for each attempt at a stage.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Dice(u32);

/// The stage that is being played. After a hot reload has removed it, that is the last.
pub fn stage(world: &World) -> &Stage {
    let stages = &world.data::<Data>().stages;
    let index = usize::from(world.resource::<Progress>().stage).min(stages.len() - 1);
    let (_name, stage) = &stages[index];
    stage
}

pub fn enter(step: &Step, act: Act) {
    let mut progress = step.resource_mut::<Progress>();
    progress.act = act;
    progress.since = step.tick();
}

/// Starts an attempt at a stage, `clock` ticks into it.
fn start(step: &Step, stage: u16, clock: u64) {
    *step.resource_mut() =
        Progress { stage, clock: clock as f32, act: Act::Flight, since: step.tick(), boss: 100 };
    *step.resource_mut() = Dice(step.rng().bits());
}

/// Starts the match's first stage.
pub fn begin(step: &Step) {
    start(step, step.data::<Data>().first, 0);
}

/// Empties the field, and goes back to the last checkpoint.
pub fn restart(step: &Step) {
    for (entity, _) in &mut step.query::<(Entity, &Place)>() {
        step.despawn(entity);
    }

    let progress = *step.resource::<Progress>();
    // The stage has scrolled on since the last ship was lost.
    let reached = (progress.clock as u64).saturating_sub(step.tick().since(progress.since));
    let checkpoints = stage(step).checkpoints.iter().map(|time| time.ticks());
    let last_passed = checkpoints.filter(|&checkpoint| checkpoint <= reached).max();
    start(step, progress.stage, last_passed.unwrap_or(0));
}

/// Ends a stage. Everyone gains a life, also those who were out.
pub fn clear(step: &Step) {
    for (entity, collider) in &mut step.query::<(Entity, &Collider)>() {
        if collider.layer.meets(ENEMY.and(ENEMY_SHOT)) {
            hits::remove_from_play(step, entity);
        }
    }
    step.resource_mut::<Crew>().grant_life();
    step.resource_mut::<Stats>().stages_cleared += 1;
    step.cue(Cue::new("stage_clear", FIELD / 2.0));
    enter(step, Act::Cleared);
}

/// Runs the stage's clock, and does what is due by it.
pub fn advance(step: &Step) {
    let progress = *step.resource::<Progress>();
    let clock = progress.clock as u64;
    let stage = stage(step);
    step.resource_mut::<Progress>().clock += 1.0;

    match progress.act {
        Act::Flight if clock >= stage.seconds.ticks() => match stage.boss {
            Some(boss) => spawn_boss(step, boss),
            None => clear(step),
        },
        Act::Flight => {
            for (number, wave) in (0..).zip(&stage.waves) {
                spawn_wave(step, number, wave, clock);
            }
            let has_just_started = step.tick() <= progress.since + 1;
            if !has_just_started && stage.checkpoints.iter().any(|time| time.ticks() == clock) {
                step.cue(Cue::new("checkpoint", FIELD / 2.0));
            }
        }
        Act::Cleared if step.tick() >= progress.since + INTERLUDE_TICKS => {
            if progress.is_last_stage(step) {
                step.finish(Some(CREW_TEAM));
            } else {
                start(step, progress.stage + 1, 0);
            }
        }
        Act::Cleared | Act::Boss | Act::Down => {}
    }
}

fn spawn_boss(step: &Step, blueprint: Blueprint) {
    let x = FIELD.x + half_size(step, blueprint).x + BOSS_MARGIN;
    let boss = spawn(step, blueprint, Vec2::new(x, FIELD.y / 2.0));
    Scripts::tell(step, "on_boss", || Some((Id(boss?), blueprints(step).name(blueprint)?)));
    step.cue(Cue::new("warning", FIELD / 2.0));
    enter(step, Act::Boss);
}

/// Spawns whichever members of the stage's wave of this number are due.
fn spawn_wave(step: &Step, number: u64, wave: &Wave, clock: u64) {
    let due = due_members(wave, clock);
    if due.is_empty() {
        return;
    }

    // Seeded alike in each tick, so that all members get the same variation.
    let dice = u64::from(step.resource::<Dice>().0);
    let mut rng = Rng::new((dice << 32) | number);
    // One past the end of `or` stands for `spawn`.
    let choice = rng.below(wave.or.len() as u32 + 1) as usize;
    let leader = wave.or.get(choice).copied().or(wave.spawn);
    let first_y = wave.y.0 + wave.jitter.0 * rng.range(-1.0..1.0);

    for index in due {
        let blueprint = if index == 0 { leader } else { wave.then.or(leader) };
        let Some(blueprint) = blueprint else { return };
        let x = FIELD.x + half_size(step, blueprint).x + WAVE_MARGIN;
        let y = first_y + wave.step.0 * index as f32;
        if spawn(step, blueprint, Vec2::new(x, y)).is_none() {
            // The field is full, so the rest would not fit either.
            return;
        }
    }
}

/// The indices of the members of a wave that come in this tick.
fn due_members(wave: &Wave, clock: u64) -> Range<u64> {
    const NONE: Range<u64> = 0..0;
    let Some(elapsed) = clock.checked_sub(wave.at.ticks()) else { return NONE };
    let count = u64::from(wave.count);
    let every = wave.every.ticks();

    if every == 0 {
        return if elapsed == 0 { 0..count } else { NONE };
    }
    let index = elapsed / every;
    if elapsed.is_multiple_of(every) && index < count { index..index + 1 } else { NONE }
}
