//! Fire, which spreads along what burns, weakens it, and is put out by repair.

use super::damage::{self, DamageType};
use super::{Beam, Condition, Stats, Step, beams, device_index, wind};
use crate::data::Data;
use serde::{Deserialize, Serialize};
use tickwright::physics::Truss;
use tickwright::{Cue, Entity, Scratch, Tick, Vec2, math};

/// A fire does damage, and may spread, once in this many ticks.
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
/// The fraction of its strength that a beam has left when it is nearly burnt through.
const CHARRED_STRENGTH: f32 = 0.3;

/// A beam that is on fire.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Burning {
    pub since: Tick,
}

/// Sets fire to a beam, if it burns and is not being repaired.
pub fn ignite(step: &Step, entity: Entity) {
    let Some(beam) = step.get::<Beam>(entity) else { return };
    let Some(condition) = step.get::<Condition>(entity) else { return };
    let can_ignite = step.data::<Data>().material(beam.material).catches_fire
        && step.get::<Burning>(entity).is_none()
        && !condition.repairing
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

pub fn burn(step: &Step) {
    if step.query::<&Burning>().iter().next().is_none() {
        return;
    }
    let doused = doused_beams(step);

    let mut spread_to = Scratch::default();
    for (entity, burning) in &mut step.query::<(Entity, &Burning)>() {
        let age = step.tick().since(burning.since);
        let goes_out = age >= LIFETIME || doused.binary_search(&entity).is_ok();
        let is_due = age % INTERVAL == INTERVAL - 1;
        if !goes_out && !is_due {
            continue;
        }

        let Some(beam) = step.get::<Beam>(entity) else { continue };
        if goes_out {
            step.remove::<Burning>(entity);
            set_strength(step, &beam, 1.0);
        } else {
            scorch(step, entity, &beam);
            if age >= SPREAD_DELAY {
                spread(step, &beam, &mut spread_to);
            }
        }
    }

    for &entity in &spread_to {
        ignite(step, entity);
    }
}

/// What burns but is being repaired, or has become of a material that does not burn, sorted.
///
/// In a large fire, reading each column from end to end is much faster than looking up every beam
/// that burns.
fn doused_beams(step: &Step) -> Scratch<Entity> {
    let data = step.data::<Data>();
    let mut doused = Scratch::default();
    for (entity, condition) in &mut step.query::<(Entity, &Condition)>() {
        if condition.repairing && step.get::<Burning>(entity).is_some() {
            doused.push(entity);
        }
    }
    for (entity, beam) in &mut step.query::<(Entity, &Beam)>() {
        if !data.material(beam.material).catches_fire && step.get::<Burning>(entity).is_some() {
            doused.push(entity);
        }
    }
    doused.sort_unstable();
    doused
}

/// Damages a burning beam and the devices on it, and weakens it to match.
fn scorch(step: &Step, entity: Entity, beam: &Beam) {
    damage::deal(step, entity, BEAM_DAMAGE, DamageType::Plain);

    let segment = step.resource::<Truss>().segment(beam.link);
    for &(device_entity, device) in &device_index::devices_near(step, segment, beams::RADIUS) {
        if device.mount.is_on(entity) {
            damage::deal(step, device_entity, DEVICE_DAMAGE, DamageType::Plain);
        }
    }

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
fn spread(step: &Step, beam: &Beam, spread_to: &mut Vec<Entity>) {
    let truss = step.resource::<Truss>();
    let draught = Vec2::new((wind(step) / FULL_WIND).clamp(-1.0, 1.0), -UPDRAUGHT);
    let centre = beam.centre(&truss);

    for joint in truss.ends(beam.link) {
        for &neighbour in truss.links_at(joint) {
            if neighbour == beam.link {
                continue;
            }
            let [a, b] = truss.segment(neighbour);
            let direction = (a.midpoint(b) - centre).normalize_or_zero();
            let factor = math::max(MIN_SPREAD_FACTOR, 1.0 + direction.dot(draught));
            if step.rng().chance(SPREAD_CHANCE * factor) {
                spread_to.extend(truss.link_owner(neighbour));
            }
        }
    }
}
