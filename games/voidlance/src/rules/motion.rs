//! How everything but ships and pods moves.

use super::spawning::{Attached, Born, place_of};
use super::targets::TargetIndex;
use super::{FIELD, GRAIN, Heading, Place, Ship, Step, stage};
use crate::data::blueprints;
use crate::data::components::{
    Collider, Dive, Gravity, Homing, Hover, Scrolls, Velocity, WaveMotion,
};
use std::f32::consts::TAU;
use tickwright::data::Blueprint;
use tickwright::{Entity, TICK_RATE, TICK_SECONDS, Vec2, Without, World, math};

/// How far outside the field an entity's edge goes before it is removed.
const DESPAWN_MARGIN: Vec2 = Vec2::new(80.0, 200.0);
/// The finest movement in a tick that a snapshot holds exactly.
const STRIDE_GRAIN: f32 = GRAIN / 128.0;
/// A heading ignores a turn of fewer radians.
const MIN_TURN: f32 = 1e-3;

/// How far a velocity carries in a tick. It is a rate that a snapshot holds exactly, so that what
/// flies straight never has to be sent again.
fn stride(velocity: Vec2) -> Vec2 {
    (velocity / TICK_RATE as f32 / STRIDE_GRAIN).round() * STRIDE_GRAIN
}

/// The place of the ship that is nearest to `to`.
pub fn nearest_ship(world: &World, to: Vec2) -> Option<Vec2> {
    let mut ships = world.query::<(&Ship, &Place)>();
    let places = ships.iter().map(|(_, place)| place.at);
    places.min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to)))
}

/// Half the size of a blueprint's collider, or zero if it has none.
pub fn half_size(world: &World, blueprint: Blueprint) -> Vec2 {
    match blueprints(world).get::<Collider>(blueprint) {
        Some(collider) => collider.size() / 2.0,
        None => Vec2::ZERO,
    }
}

/// Changes velocities, and the headings that follow them.
pub fn steer(step: &Step) {
    apply_gravity(step);
    start_dives(step);
    home_in(step);
    turn_headings(step);
}

fn apply_gravity(step: &Step) {
    for (gravity, velocity) in &mut step.query::<(&Gravity, &mut Velocity)>() {
        *velocity = Velocity::new(velocity.get() + Vec2::Y * gravity.pull.0 * TICK_SECONDS);
    }
}

fn start_dives(step: &Step) {
    let mut divers = step.query::<(&Dive, &Born, &Place, &mut Velocity)>();
    for (dive, born, place, velocity) in &mut divers {
        if born.age(step) == dive.after.ticks()
            && let Some(ship) = nearest_ship(step, place.at)
        {
            let direction = (ship - place.at).normalize_or(Vec2::NEG_X);
            *velocity = Velocity::new(direction * dive.speed.0);
        }
    }
}

fn home_in(step: &Step) {
    let mut targets = TargetIndex::default();
    let mut seekers = step.query::<(&Homing, &Born, &Place, &Collider, &mut Velocity)>();
    for (homing, born, place, collider, velocity) in &mut seekers {
        if born.age(step) < homing.until.ticks()
            && let Some(target) = targets.nearest(step, collider.mask, place.at)
        {
            let wanted_angle = (target - place.at).to_angle();
            let wanted_turn = math::wrap_angle(wanted_angle - velocity.get().to_angle());
            let max_turn = homing.turn.0.abs().to_radians() * TICK_SECONDS;
            let rotation = Vec2::from_angle(wanted_turn.clamp(-max_turn, max_turn));
            *velocity = Velocity::new(rotation.rotate(velocity.get()));
        }
    }
}

fn turn_headings(step: &Step) {
    for (heading, velocity) in &mut step.query::<(&mut Heading, &Velocity)>() {
        // Never a jump of a whole turn, which would be drawn as a spin.
        let turn = math::wrap_angle(velocity.get().to_angle() - heading.angle);
        // Adding zero counts too: it turns -0.0 into 0.0, which has another hash.
        heading.angle += if turn.abs() > MIN_TURN { turn } else { 0.0 };
    }
}

/// Moves entities by other means than their velocity.
pub fn drift(step: &Step) {
    scroll(step);
    weave(step);
    hover(step);
}

fn scroll(step: &Step) {
    let scrolled = stride(Vec2::X * stage(step).pace.0);
    for (_, place) in &mut step.query::<(&Scrolls, &mut Place)>() {
        place.at -= scrolled;
    }
}

fn weave(step: &Step) {
    for (wave, born, place) in &mut step.query::<(&WaveMotion, &Born, &mut Place)>() {
        let age = born.age(step);
        place.at.y += wave_height(wave, age + 1) - wave_height(wave, age);
    }
}

fn wave_height(wave: &WaveMotion, age: u64) -> f32 {
    let cycles = wave.frequency.0 * age as f32 * TICK_SECONDS;
    wave.amplitude.0 * math::sin(TAU * cycles.fract())
}

fn hover(step: &Step) {
    for (entity, hover, born, velocity) in &mut step.query::<(Entity, &Hover, &Born, &Velocity)>() {
        let Some(at) = place_of(step, entity) else { continue };
        if at.x <= hover.x.0 && born.age(step) < hover.until.ticks() {
            let to_ship = match nearest_ship(step, at) {
                Some(ship) => ship.y - at.y,
                None => 0.0,
            };
            let max_move = hover.track.0.abs() * TICK_SECONDS;
            let tracking = Vec2::Y * to_ship.clamp(-max_move, max_move);
            // It keeps its velocity for later, so this undoes what `fly` is about to add.
            step.insert(entity, Place { at: at - stride(velocity.get()) + tracking });
        }
    }
}

/// Moves entities by their velocity, and removes those that have left the field.
pub fn fly(step: &Step) {
    for (velocity, place) in &mut step.query::<(&Velocity, &mut Place)>() {
        place.at += stride(velocity.get());
    }

    let mut wholes = step.query::<(Entity, &Place, &Blueprint, Without<Attached>)>();
    for (entity, place, &blueprint, ()) in &mut wholes {
        let past_margin = (place.at - FIELD / 2.0).abs() - FIELD / 2.0 - DESPAWN_MARGIN;
        // The first test spares most entities the look-up of their size.
        if past_margin.max_element() > 0.0 && past_margin.cmpgt(half_size(step, blueprint)).any() {
            step.despawn(entity);
        }
    }
}
