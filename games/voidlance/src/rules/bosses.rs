//! Entities of several parts, and the end of a boss.

use super::spawning::{Attached, Born, place_of};
use super::{Act, Place, Progress, Step, stages};
use crate::data::blueprints;
use crate::data::components::{Health, Shutter, WeakPoint};
use tickwright::data::Blueprint;
use tickwright::{Entity, Vec2, World, math};

/// Ticks that a shutter takes to open, or to shut.
const SLIDE_TICKS: f32 = 24.0;

/// Parts move with what they are fixed to, and are removed with it.
pub fn carry_parts(step: &Step) {
    let mut parts = step.query::<(Entity, &Attached, &Born, Option<&Shutter>)>();
    for (entity, attached, born, shutter) in &mut parts {
        let Some(whole_at) = place_of(step, attached.to) else {
            step.despawn(entity);
            continue;
        };
        let lift = match shutter {
            Some(shutter) => shutter_lift(shutter, born.age(step)),
            None => 0.0,
        };
        step.insert(entity, Place { at: whole_at + attached.offset - Vec2::Y * lift });
    }
}

/// How far a shutter has slid up at this age.
fn shutter_lift(shutter: &Shutter, age: u64) -> f32 {
    let shut_ticks = shutter.shut.ticks();
    let period = shut_ticks + shutter.open.ticks();
    let time = age % period.max(1);

    let since_opening = time.saturating_sub(shut_ticks);
    let until_shut = period - time;
    let share_open = since_opening.min(until_shut) as f32 / SLIDE_TICKS;
    shutter.slide.0 * share_open.clamp(0.0, 1.0)
}

/// What a weak point starts with: its blueprint's health for each seat. `None` for anything else.
pub fn full_health(world: &World, blueprint: Blueprint) -> Option<u32> {
    let blueprints = blueprints(world);
    blueprints.get::<WeakPoint>(blueprint)?;
    let health = blueprints.get::<Health>(blueprint)?;
    Some(health.points.saturating_mul(world.seats().len() as u32))
}

/// Keeps the boss's meter, and ends the stage with its last weak point.
pub fn update_meter(step: &Step) {
    if step.resource::<Progress>().act != Act::Boss {
        return;
    }
    match healthiest_weak_point(step) {
        Some(share) => step.resource_mut::<Progress>().boss = (100.0 * share).ceil() as u8,
        None => stages::clear(step),
    }
}

/// The greatest share of its full health that any weak point has left.
fn healthiest_weak_point(world: &World) -> Option<f32> {
    let mut weak_points = world.query::<(&WeakPoint, &Health, &Blueprint)>();
    let shares = weak_points.iter().map(|(_, health, &blueprint)| {
        let full = full_health(world, blueprint).unwrap_or(1).max(1);
        health.points as f32 / full as f32
    });
    shares.reduce(math::max)
}
