//! Firing, for ships and enemies alike.

use super::motion::nearest_ship;
use super::spawning::Born;
use super::{FIELD, Flipped, GRAIN, Place, Progress, Step, spawn};
use crate::data::parts::{Gun, Guns, vector};
use serde::{Deserialize, Serialize};
use tickwright::{Cue, Entity, Seat, TICK_RATE, TICK_SECONDS, Vec2};

/// Ticks from one round of a burst to the next.
const ROUND: u64 = 6;
/// An enemy holds its fire this close to a ship, which could not dodge.
const POINT_BLANK: f32 = 150.0;

/// Who is credited with what a shot or a pod destroys.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct FiredBy(pub Seat);

/// One round, fanned out around `angle`. A player's comes with their seat, and whether they
/// predict it.
pub fn salvo(step: &Step, gun: &Gun, from: Vec2, angle: f32, player: Option<(Seat, bool)>) {
    let Some(shot) = gun.shot else { return };
    let from = from + vector(gun.offset);
    let owner = player.and_then(|(seat, predicted)| predicted.then_some(seat));
    for number in 0..gun.count {
        let aside =
            (f32::from(number) - f32::from(gun.count - 1) / 2.0) * gun.spread.0.to_radians();
        let mut from = from;
        let mut velocity = Vec2::from_angle(angle + aside) * gun.speed.0;
        if owner.is_some() {
            // Its owner is sent it exactly. On the grid, that is no dearer than for anyone else.
            let pace = GRAIN * TICK_RATE as f32;
            from = (from / GRAIN).round() * GRAIN;
            velocity = (velocity / pace).round() * pace;
        }
        let entity = spawn(step, shot, from, Some(velocity), owner);
        entity
            .zip(player)
            .into_iter()
            .for_each(|(entity, (seat, _))| step.insert(entity, FiredBy(seat)));
    }
}

/// An enemy's round. What is upside down fires upside down.
pub fn fire_at_ships(step: &Step, gun: &Gun, at: Vec2, age: u64, flipped: bool) {
    let aimed =
        || (nearest_ship(step, at).unwrap_or(at - Vec2::X) - at - vector(gun.offset)).to_angle();
    let turned = gun.spin.0 * age as f32 * TICK_SECONDS;
    let side = if flipped { -1.0 } else { 1.0 };
    let angle =
        gun.angle.map_or_else(aimed, |angle| side * ((angle.0 + turned) % 360.0).to_radians());
    salvo(step, gun, at, angle, None);
}

pub fn fire(step: &Step) {
    let phase = step.resource::<Progress>().phase();
    for (entity, guns, place, born, flipped) in
        &mut step.query::<(Entity, &Guns, &Place, &Born, Option<&Flipped>)>()
    {
        let age = step.tick().since(born.0);
        let at = place.at;
        let is_due = |gun: &&Gun| {
            age.checked_sub(gun.first.ticks())
                .map(|since| since % gun.every.ticks().max(1))
                .is_some_and(|beat| {
                    beat % ROUND == 0
                        && beat / ROUND < gun.burst.into()
                        && (gun.phases[0]..=gun.phases[1]).contains(&phase)
                })
        };
        let is_fair = || {
            at.clamp(Vec2::ZERO, FIELD) == at
                && nearest_ship(step, at).is_some_and(|ship| ship.distance(at) > POINT_BLANK)
        };
        for gun in guns.0.iter().filter(is_due).filter(|_| is_fair()) {
            fire_at_ships(step, gun, at, age, flipped.is_some());
            step.cue(Cue::new("enemy_shot", at).source(entity));
        }
    }
}
