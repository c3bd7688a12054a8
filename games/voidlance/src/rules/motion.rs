//! How everything but ships and pods moves.

use super::prey::Prey;
use super::spawning::{Attached, Born};
use super::{FIELD, GRAIN, Heading, Place, Ship, Step, stage};
use crate::data::Data;
use crate::data::parts::*;
use std::f32::consts::TAU;
use tickwright::data::Blueprint;
use tickwright::{Entity, TICK_RATE, TICK_SECONDS, Vec2, Without, World, math};

/// How far outside the field a thing's edge goes before it is gone, left or right and up or down.
const BEYOND: Vec2 = Vec2::new(80.0, 200.0);

fn nearest(places: impl Iterator<Item = Vec2>, to: Vec2) -> Option<Vec2> {
    places.min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to)))
}

/// How far a velocity carries in a tick. It is a rate that a snapshot holds exactly, so that what
/// flies straight never has to be sent again.
fn stride(velocity: Vec2) -> Vec2 {
    const FINEST: f32 = GRAIN / 128.0;
    (velocity / TICK_RATE as f32 / FINEST).round() * FINEST
}

pub fn nearest_ship(world: &World, to: Vec2) -> Option<Vec2> {
    nearest(world.query::<(&Ship, &Place)>().iter().map(|(_, place)| place.at), to)
}

/// Changes velocities.
pub fn steer(step: &Step) {
    for (gravity, velocity) in &mut step.query::<(&Gravity, &mut Velocity)>() {
        *velocity = Velocity::of(velocity.get() + Vec2::Y * gravity.pull.0 * TICK_SECONDS);
    }
    for (dive, born, place, velocity) in &mut step.query::<(&Dive, &Born, &Place, &mut Velocity)>()
    {
        if let Some(ship) =
            nearest_ship(step, place.at).filter(|_| step.tick().since(born.0) == dive.after.ticks())
        {
            *velocity = Velocity::of((ship - place.at).normalize_or(Vec2::NEG_X) * dive.speed.0);
        }
    }
    let mut prey = Prey::default();
    for (homing, born, place, collider, velocity) in
        &mut step.query::<(&Homing, &Born, &Place, &Collider, &mut Velocity)>()
    {
        if step.tick().since(born.0) < homing.until.ticks()
            && let Some(prey) = prey.nearest(step, collider.mask, place.at)
        {
            let off = math::wrap_angle((prey - place.at).to_angle() - velocity.get().to_angle());
            let most = homing.turn.0.abs().to_radians() * TICK_SECONDS;
            *velocity =
                Velocity::of(Vec2::from_angle(off.clamp(-most, most)).rotate(velocity.get()));
        }
    }
    for (heading, velocity) in &mut step.query::<(&mut Heading, &Velocity)>() {
        // Never a jump of a whole turn, which would be drawn as a spin.
        let turn = math::wrap_angle(velocity.get().to_angle() - heading.angle);
        heading.angle += if turn.abs() > 1e-3 { turn } else { 0.0 };
    }
}

/// Moves things by other means than their velocity.
pub fn drift(step: &Step) {
    let pace = stage(step).pace.0;
    step.query::<(&Scrolls, &mut Place)>()
        .iter()
        .for_each(|(_, place)| place.at -= stride(Vec2::X * pace));
    for (wave, born, place) in &mut step.query::<(&WaveMotion, &Born, &mut Place)>() {
        let (age, height) = (step.tick().since(born.0), |age: u64| {
            wave.amplitude.0
                * math::sin(TAU * (wave.frequency.0 * age as f32 * TICK_SECONDS).fract())
        });
        place.at.y += height(age + 1) - height(age);
    }
    for (entity, hover, born, velocity) in &mut step.query::<(Entity, &Hover, &Born, &Velocity)>() {
        let Some(at) = step.get::<Place>(entity).map(|place| place.at) else { continue };
        if at.x <= hover.x.0 && step.tick().since(born.0) < hover.until.ticks() {
            let off = nearest_ship(step, at).map_or(0.0, |ship| ship.y - at.y);
            let most = hover.track.0.abs() * TICK_SECONDS;
            step.insert(
                entity,
                Place { at: at - stride(velocity.get()) + Vec2::Y * off.clamp(-most, most) },
            );
        }
    }
}

/// Moves things by their velocity, and removes what has left the field.
pub fn fly(step: &Step) {
    for (velocity, place) in &mut step.query::<(&Velocity, &mut Place)>() {
        place.at += stride(velocity.get());
    }
    for (entity, place, &blueprint, ()) in
        &mut step.query::<(Entity, &Place, &Blueprint, Without<Attached>)>()
    {
        let outside = (place.at - FIELD / 2.0).abs() - FIELD / 2.0 - BEYOND;
        if outside.max_element() > 0.0 && outside.cmpgt(half_size(step, blueprint)).any() {
            step.despawn(entity);
        }
    }
}

/// Half the size of a blueprint's collider.
pub fn half_size(world: &World, blueprint: Blueprint) -> Vec2 {
    world.data::<Data>().blueprints.get(blueprint).map_or(Vec2::ZERO, Collider::size) / 2.0
}
