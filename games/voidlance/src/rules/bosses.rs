//! Things of several parts, and the end of a boss.

use super::spawning::{Attached, Born};
use super::{Act, Place, Progress, Step, stages};
use crate::data::Data;
use crate::data::parts::{Health, Shutter, WeakPoint};
use tickwright::data::Blueprint;
use tickwright::{Entity, Vec2, World};

/// Ticks that a shutter takes to slide.
const SLIDING: f32 = 24.0;

/// Parts move with what they are fixed to, and go with it.
pub fn carry_parts(step: &Step) {
    for (entity, attached, born, shutter) in
        &mut step.query::<(Entity, &Attached, &Born, Option<&Shutter>)>()
    {
        let Some(at) = step.get::<Place>(attached.to).map(|place| place.at) else {
            step.despawn(entity);
            continue;
        };
        let slid = shutter.map_or(0.0, |it| {
            let [shut, open] = [it.shut, it.open].map(|time| time.ticks());
            let beat = step.tick().since(born.0) % (shut + open).max(1);
            it.slide.0
                * (beat.saturating_sub(shut).min(shut + open - beat) as f32 / SLIDING)
                    .clamp(0.0, 1.0)
        });
        step.insert(entity, Place { at: at + attached.offset - Vec2::Y * slid });
    }
}

/// What a weak point starts with: its blueprint's health for each seat. `None` for anything else.
pub fn full_health(world: &World, blueprint: Blueprint) -> Option<u32> {
    let blueprints = &world.data::<Data>().blueprints;
    let health = blueprints.get::<WeakPoint>(blueprint).and(blueprints.get::<Health>(blueprint))?;
    Some(health.points.saturating_mul(world.seats().len() as u32))
}

/// Keeps the boss's meter, and ends the stage with its last weak point.
pub fn watch(step: &Step) {
    if step.resource::<Progress>().act != Act::Boss {
        return;
    }
    let mut weak = step.query::<(&WeakPoint, &Health, &Blueprint)>();
    let shares = weak.iter().map(|(_, health, &blueprint)| {
        health.points as f32 / full_health(step, blueprint).map_or(1, |full| full.max(1)) as f32
    });
    match shares.reduce(tickwright::math::max) {
        Some(share) => step.resource_mut::<Progress>().boss = (100.0 * share).ceil() as u8,
        None => stages::clear(step),
    }
}
