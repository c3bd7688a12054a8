//! Fire, which spreads along what burns, weakens it, and is put out by repair.

use super::{Beam, Condition, Stats, Step, beams, damage, places, wind};
use crate::data::Data;
use serde::{Deserialize, Serialize};
use tickwright::physics::Truss;
use tickwright::{Cue, Entity, Scratch, Tick, Vec2, math};

/// A fire acts once in this many ticks.
const INTERVAL: u64 = 20;
/// Hit points that it takes each time, from its beam and from a device on it.
const BURN: [f32; 2] = [4.0, 1.5];
/// Ticks that it burns before it spreads, and before it dies down.
const TAKING_HOLD: u64 = 150;
const LIFE: u64 = 1500;
/// The chance each time that it reaches a neighbour on its own level, in still air.
const SPREAD: f32 = 0.012;
/// The share of its strength that a beam has left when it is nearly burnt through.
const CHARRED: f32 = 0.3;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Burning {
    pub since: Tick,
}

/// Sets fire to a beam, if it burns and is not being repaired.
pub fn ignite(step: &Step, entity: Entity) {
    let beam = step
        .get::<Beam>(entity)
        .map(|beam| *beam)
        .filter(|beam| step.data::<Data>().material(beam.material).catches_fire);
    let dry = step.get::<Burning>(entity).is_none()
        && step.get::<Condition>(entity).is_some_and(|it| !it.repairing && it.health > 0.0);
    if let Some(beam) = beam.filter(|_| dry) {
        step.insert(entity, Burning { since: step.tick() });
        step.cue(Cue::new("ignite", step.resource::<Truss>().segment(beam.link)[0]).source(entity));
        step.resource_mut::<Stats>().fires_started += 1;
    }
}

pub fn burn(step: &Step) {
    let mut reached = Scratch::default();
    for (entity, burning, beam) in &mut step.query::<(Entity, &Burning, &Beam)>() {
        let age = step.tick().since(burning.since);
        let material = step.data::<Data>().material(beam.material);
        if age >= LIFE
            || !material.catches_fire
            || step.get::<Condition>(entity).is_none_or(|it| it.repairing)
        {
            step.remove::<Burning>(entity);
            weaken(step, beam, 1.0);
        } else if age % INTERVAL == INTERVAL - 1 {
            damage::deal(step, entity, BURN[0], |_| 1.0);
            let segment = step.resource::<Truss>().segment(beam.link);
            let near = places::devices_around(step, segment, beams::RADIUS);
            for &(device, _) in near.iter().filter(|(_, device)| device.mount.is_on(entity)) {
                damage::deal(step, device, BURN[1], |_| 1.0);
            }
            weaken(
                step,
                beam,
                CHARRED
                    + (1.0 - CHARRED)
                        * step.get::<Condition>(entity).map_or(0.0, |it| it.health.clamp(0.0, 1.0)),
            );
            if age >= TAKING_HOLD {
                spread(step, beam, &mut reached);
            }
        }
    }
    reached.iter().for_each(|&entity| ignite(step, entity));
}

/// Leaves a beam `share` of the strain that it can take.
fn weaken(step: &Step, beam: &Beam, share: f32) {
    let mut truss = step.resource_mut::<Truss>();
    let sound = step.data::<Data>().material(beam.material).spring(truss.rest_length(beam.link));
    let shortest = if sound.rope { 0.0 } else { 1.0 - (1.0 - sound.shortest) * share };
    let spring = sound.snapping(shortest, 1.0 + (sound.longest - 1.0) * share);
    truss.set_spring(beam.link, spring).expect("the data's limits are within the solver's");
}

fn spread(step: &Step, beam: &Beam, reached: &mut Vec<Entity>) {
    let truss = step.resource::<Truss>();
    let draught = Vec2::new((wind::wind(step) / 200.0).clamp(-1.0, 1.0), -1.6);
    let middle = |link| truss.segment(link).into_iter().sum::<Vec2>() / 2.0;
    for &link in truss
        .ends(beam.link)
        .iter()
        .flat_map(|&end| truss.links_at(end))
        .filter(|&&link| link != beam.link)
    {
        let favour = (middle(link) - middle(beam.link)).normalize_or_zero().dot(draught);
        if step.rng().chance(SPREAD * math::max(0.15, 1.0 + favour)) {
            reached.extend(truss.link_owner(link));
        }
    }
}
