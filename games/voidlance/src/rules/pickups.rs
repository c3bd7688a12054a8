//! What carriers leave behind, and what a ship gains from it.

use super::spawning::place_of;
use super::{Crew, Ship, Step, crew, has_pod, hits, pods, spawn};
use crate::data::blueprints;
use crate::data::components::{Cargo, Pickup};
use tickwright::data::Blueprint;
use tickwright::{Cue, Entity, Seat, Vec2};

const MAX_BOOSTS: u8 = 3;
const PICKUP_SCORE: u32 = 200;

/// Spawns a pick-up at `at`, if the entity that was destroyed there had cargo.
pub fn drop_cargo(step: &Step, destroyed: Entity, at: Vec2, killer: Option<Seat>) {
    // A copy, so that the spawn does not find the type borrowed.
    let Some(cargo) = step.get::<Cargo>(destroyed).map(|cargo| cargo.clone()) else { return };
    let next = match killer {
        Some(seat) if has_pod(step, seat) => take_next_drop(step, seat, &cargo.then),
        _ => None,
    };
    if let Some(blueprint) = next.or(cargo.first) {
        spawn(step, blueprint, at);
    }
}

/// Each pilot goes round the list in turn.
fn take_next_drop(step: &Step, seat: Seat, list: &[Blueprint]) -> Option<Blueprint> {
    let mut crew = step.resource_mut::<Crew>();
    let pilot = crew.pilot_mut(seat)?;
    let turn = usize::from(pilot.drops);
    pilot.drops = pilot.drops.wrapping_add(1);

    if list.is_empty() {
        return None;
    }
    Some(list[turn % list.len()])
}

/// Gives `item` to the `ship` of `entity`.
pub fn collect(step: &Step, entity: Entity, mut ship: Ship, item: Entity) {
    let Some(blueprint) = step.get::<Blueprint>(item).map(|blueprint| *blueprint) else { return };
    let Some(pickup) = blueprints(step).get::<Pickup>(blueprint) else { return };
    let at = place_of(step, item).unwrap_or_default();

    if pickup.weapon.is_some() {
        ship.weapon = Some(blueprint);
    }
    if pickup.missiles {
        ship.missiles = true;
    }
    if pickup.speed {
        ship.boosts = ship.boosts.saturating_add(1);
    }
    ship.boosts = ship.boosts.min(MAX_BOOSTS);
    step.insert(entity, ship);

    let gives_pod = !pickup.missiles && !pickup.speed;
    if gives_pod && !has_pod(step, ship.seat) {
        pods::attach_new(step, ship.seat, place_of(step, entity).unwrap_or_default());
    }

    crew::award(step, ship.seat, PICKUP_SCORE);
    step.cue(Cue::new("pickup", at));
    hits::remove_from_play(step, item);
}
