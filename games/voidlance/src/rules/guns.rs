//! Firing, for ships and enemies alike.

use super::motion::nearest_ship;
use super::spawning::Born;
use super::{FIELD, Flipped, GRAIN, Place, Progress, Step, spawn_shot};
use crate::data::components::{Gun, Guns};
use crate::data::vector;
use serde::{Deserialize, Serialize};
use tickwright::{Cue, Entity, Seat, TICK_RATE, TICK_SECONDS, Vec2};

/// Ticks from one round of a burst to the next.
const ROUND_TICKS: u64 = 6;
/// An enemy holds its fire this close to a ship, which could not dodge.
const POINT_BLANK: f32 = 150.0;
/// The speed that moves a shot by one `GRAIN` in a tick.
const SPEED_GRAIN: f32 = GRAIN * TICK_RATE as f32;

/// Who is credited with what a shot or a pod destroys.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct FiredBy(pub Seat);

#[derive(Clone, Copy)]
pub enum Shooter {
    Enemy,
    /// A player, whose snapshot client predicts the shots.
    Predicted(Seat),
    /// A player, whose snapshot client is sent the shots like any other.
    Unpredicted(Seat),
}

/// The enemy that carries a gun.
pub struct Mount {
    pub at: Vec2,
    /// In ticks.
    pub age: u64,
    pub is_flipped: bool,
}

/// One round, fanned out around `angle`.
pub fn salvo(step: &Step, gun: &Gun, from: Vec2, angle: f32, shooter: Shooter) {
    let Some(blueprint) = gun.shot else { return };
    let muzzle = from + vector(gun.offset);

    for number in 0..gun.count {
        let from_middle = f32::from(number) - f32::from(gun.count - 1) / 2.0;
        let direction = Vec2::from_angle(angle + from_middle * gun.spread.0.to_radians());
        let velocity = direction * gun.speed.0;

        let shot = if let Shooter::Predicted(owner) = shooter {
            // Its owner is sent it exactly. Once rounded, that costs no more than for anyone else.
            let muzzle = round_to(muzzle, GRAIN);
            let velocity = round_to(velocity, SPEED_GRAIN);
            spawn_shot(step, blueprint, muzzle, velocity, Some(owner))
        } else {
            spawn_shot(step, blueprint, muzzle, velocity, None)
        };
        if let Some(shot) = shot
            && let Shooter::Predicted(seat) | Shooter::Unpredicted(seat) = shooter
        {
            step.insert(shot, FiredBy(seat));
        }
    }
}

fn round_to(value: Vec2, grain: f32) -> Vec2 {
    (value / grain).round() * grain
}

/// An enemy's round. What is upside down fires upside down.
pub fn enemy_salvo(step: &Step, gun: &Gun, mount: &Mount) {
    let angle = match gun.angle {
        Some(degrees) => {
            let spun = gun.spin.0 * mount.age as f32 * TICK_SECONDS;
            let angle = ((degrees.0 + spun) % 360.0).to_radians();
            if mount.is_flipped { -angle } else { angle }
        }
        None => {
            let target = nearest_ship(step, mount.at).unwrap_or(mount.at - Vec2::X);
            (target - mount.at - vector(gun.offset)).to_angle()
        }
    };
    salvo(step, gun, mount.at, angle, Shooter::Enemy);
}

/// Fires each enemy gun that is due.
pub fn fire(step: &Step) {
    let phase = step.resource::<Progress>().phase();
    let mut enemies = step.query::<(Entity, &Guns, &Place, &Born, Option<&Flipped>)>();
    for (entity, Guns(guns), place, born, flipped) in &mut enemies {
        let mount = Mount { at: place.at, age: born.age(step), is_flipped: flipped.is_some() };
        for gun in guns.iter() {
            if is_due(gun, mount.age, phase) && can_be_dodged(step, mount.at) {
                enemy_salvo(step, gun, &mount);
                step.cue(Cue::new("enemy_shot", mount.at).source(entity));
            }
        }
    }
}

fn is_due(gun: &Gun, age: u64, phase: u8) -> bool {
    let Some(since_first) = age.checked_sub(gun.first.ticks()) else { return false };
    let since_burst = since_first % gun.every.ticks().max(1);
    let round = since_burst / ROUND_TICKS;
    let [first_phase, last_phase] = gun.phases;

    since_burst.is_multiple_of(ROUND_TICKS)
        && round < u64::from(gun.burst)
        && (first_phase..=last_phase).contains(&phase)
}

/// Whether a shot from here would come from on the field, and from far enough away.
fn can_be_dodged(step: &Step, from: Vec2) -> bool {
    let is_on_field = from.clamp(Vec2::ZERO, FIELD) == from;
    is_on_field && nearest_ship(step, from).is_some_and(|ship| ship.distance(from) > POINT_BLANK)
}
