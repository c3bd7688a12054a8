//! Fire, which spreads along what burns, weakens it, and is put out by repair.

use super::damage::{self, DamageType};
use super::{Beam, Condition, Device, Mount, Stats, Step, wind};
use crate::data::Data;
use serde::{Deserialize, Serialize};
use tickwright::physics::Truss;
use tickwright::{Cue, Entity, Scratch, Tick, Vec2, math};

/// Fires do damage, and may spread, once in this many ticks. They all do so in the same tick, which
/// goes through the beams in the order of their memory.
const INTERVAL: u64 = 20;
/// The hit points that it takes each time, from its beam and from each device on that.
const BEAM_DAMAGE: f32 = 4.0;
const DEVICE_DAMAGE: f32 = 1.5;
/// Ticks that it burns before it spreads, and before it dies down.
const SPREAD_DELAY: u64 = 150;
const LIFETIME: u64 = 1500;
/// The chance each time that it reaches a neighbour on its own level, in still air.
const SPREAD_CHANCE: f32 = 0.012;
/// The fraction of that chance that is left downwards or against the wind.
const MIN_SPREAD_FACTOR: f32 = 0.15;
/// The wind speed that doubles the chance downwind. A stronger wind adds no more.
const FULL_WIND: f32 = 200.0;
/// What rising air adds to the chance straight upwards, as a multiple of it.
const UPDRAUGHT: f32 = 1.6;
/// No wind and updraught together multiply the chance by as much.
const MAX_SPREAD_FACTOR: f32 = 2.0 + UPDRAUGHT;
/// The fraction of its strength that a beam has left when it is nearly burnt through.
const CHARRED_STRENGTH: f32 = 0.3;

/// A beam that is on fire.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Burning {
    pub since: Tick,
}

fn can_burn(data: &Data, beam: &Beam, condition: &Condition) -> bool {
    data.material(beam.material).catches_fire && !condition.repairing
}

/// Sets fire to a beam, if it burns and is not being repaired.
pub fn ignite(step: &Step, entity: Entity) {
    let Some(beam) = step.get::<Beam>(entity) else { return };
    let Some(condition) = step.get::<Condition>(entity) else { return };
    let can_ignite = can_burn(step.data(), &beam, &condition)
        && step.get::<Burning>(entity).is_none()
        && condition.health > 0.0;
    if !can_ignite {
        return;
    }

    step.insert(entity, Burning { since: step.tick() });
    let [at, _] = step.resource::<Truss>().segment(beam.link);
    step.cue(Cue::new("ignite", at).source(entity));
    step.resource_mut::<Stats>().fires_started += 1;
}

/// Sets fire to the beams within `radius` of `centre`.
pub fn ignite_around(step: &Step, centre: Vec2, radius: f32) {
    let truss = step.resource::<Truss>();
    for (link, _) in truss.links_near(centre, radius) {
        if let Some(beam) = truss.link_owner(link) {
            ignite(step, beam);
        }
    }
}

/// Puts out a beam's fire, if it has one.
pub fn put_out(step: &Step, entity: Entity) {
    if step.get::<Burning>(entity).is_some()
        && let Some(beam) = step.get::<Beam>(entity)
    {
        step.remove::<Burning>(entity);
        set_strength(step, &beam, 1.0);
    }
}

pub fn burn(step: &Step) {
    if !step.tick().0.is_multiple_of(INTERVAL) {
        return;
    }

    let draught = Vec2::new((wind(step) / FULL_WIND).clamp(-1.0, 1.0), -UPDRAUGHT);
    let mut spread_to = Scratch::default();
    for (entity, beam, burning) in &mut step.query::<(Entity, &Beam, &Burning)>() {
        let age = step.tick().since(burning.since);
        let has_fuel = step
            .get::<Condition>(entity)
            .is_some_and(|condition| can_burn(step.data(), beam, &condition));
        if age >= LIFETIME || !has_fuel {
            put_out(step, entity);
            continue;
        }
        scorch(step, entity, beam);
        if age >= SPREAD_DELAY {
            spread(step, beam, draught, &mut spread_to);
        }
    }

    scorch_devices(step);
    for &entity in &spread_to {
        ignite(step, entity);
    }
}

/// Damages each device whose floor is on fire.
fn scorch_devices(step: &Step) {
    for (entity, device) in &mut step.query::<(Entity, &Device)>() {
        if let Mount::Beam { beam, .. } = device.mount
            && step.get::<Burning>(beam).is_some()
        {
            damage::deal(step, entity, DEVICE_DAMAGE, DamageType::Plain);
        }
    }
}

/// Damages a burning beam, and weakens it to match.
fn scorch(step: &Step, entity: Entity, beam: &Beam) {
    damage::deal(step, entity, BEAM_DAMAGE, DamageType::Plain);

    let health = step.get::<Condition>(entity).map_or(0.0, |condition| condition.health);
    let strength = CHARRED_STRENGTH + (1.0 - CHARRED_STRENGTH) * health.clamp(0.0, 1.0);
    set_strength(step, beam, strength);
}

/// Makes a beam snap at `strength` times the strain that its material can take.
fn set_strength(step: &Step, beam: &Beam, strength: f32) {
    let mut truss = step.resource_mut::<Truss>();
    let intact = step.data::<Data>().material(beam.material).spring(truss.rest_length(beam.link));
    let shortest = if intact.rope { 0.0 } else { 1.0 - (1.0 - intact.shortest) * strength };
    let longest = 1.0 + (intact.longest - 1.0) * strength;
    let spring = intact.snapping(shortest, longest);
    truss.set_spring(beam.link, spring).expect("the data's limits are within the solver's");
}

/// Adds to `spread_to` those of a burning beam's neighbours that the fire reaches this time.
fn spread(step: &Step, beam: &Beam, draught: Vec2, spread_to: &mut Vec<Entity>) {
    let truss = step.resource::<Truss>();

    for joint in truss.ends(beam.link) {
        for &neighbour in truss.links_at(joint) {
            if neighbour == beam.link {
                continue;
            }
            // Most rolls fail wherever the neighbour is.
            let roll = step.rng().unit();
            if roll >= SPREAD_CHANCE * MAX_SPREAD_FACTOR {
                continue;
            }
            let [a, b] = truss.segment(neighbour);
            let direction = (a.midpoint(b) - beam.centre(&truss)).normalize_or_zero();
            let factor = math::max(MIN_SPREAD_FACTOR, 1.0 + direction.dot(draught));
            if roll < SPREAD_CHANCE * factor {
                spread_to.extend(truss.link_owner(neighbour));
            }
        }
    }
}
