//! Beams, each a link of the truss.

use super::damage::{self, Blast, DamageType, Splash};
use super::{
    Condition, ScriptEvent, Stats, Step, connectivity, device_index, field, notify_scripts, wind,
};
use crate::data::{Data, Material, MaterialId};
use serde::{Deserialize, Serialize};
use tickwright::physics::{Environment, Error, LinkId, NodeId, Truss};
use tickwright::{Cue, Entity, Tick, Vec2, World};

/// Half the thickness of a beam, and how close a joint comes to the ground.
pub const RADIUS: f32 = 8.0;
/// What lands faster than this does damage.
pub const HARMLESS_SPEED: f32 = 200.0;
/// That damage, for each unit of momentum beyond the harmless speed.
const DAMAGE_PER_MOMENTUM: f32 = 0.02;
/// Devices this close to where structure lands are hurt too.
const CRUSH_RADIUS: f32 = 90.0;
/// The stress from which a beam creaks.
const CREAK_STRESS: f32 = 0.7;
/// Each beam is checked for creaking once in this many ticks.
const CREAK_INTERVAL: u64 = 45;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Beam {
    pub link: LinkId,
    pub material: MaterialId,
    /// Shots pass from the first tick until the second: a door is open, or a shield is down.
    /// Saves and scripts see a pair.
    pub open: [Tick; 2],
}

impl Beam {
    /// The value of `open` for a beam that has never been.
    pub(super) const NEVER_OPEN: [Tick; 2] = [Tick(0); 2];

    /// The beam that owns `link`.
    pub fn of(world: &World, truss: &Truss, link: LinkId) -> Option<(Entity, Self)> {
        let entity = truss.link_owner(link)?;
        Some((entity, *world.get::<Self>(entity)?))
    }

    /// The material of the beam that owns `link`.
    pub fn material_of<'a>(world: &'a World, truss: &Truss, link: LinkId) -> Option<&'a Material> {
        let (_, beam) = Self::of(world, truss, link)?;
        Some(world.data::<Data>().material(beam.material))
    }

    pub fn centre(&self, truss: &Truss) -> Vec2 {
        let [a, b] = truss.segment(self.link);
        a.midpoint(b)
    }

    pub fn is_open(&self, now: Tick) -> bool {
        let [opens, closes] = self.open;
        (opens..closes).contains(&now)
    }

    /// Keeps it open until `until` at least. Returns whether it was shut.
    pub(super) fn hold_open(&mut self, now: Tick, until: Tick) -> bool {
        let was_shut = !self.is_open(now);
        let [opens, closes] = &mut self.open;
        if was_shut {
            *opens = now;
        }
        *closes = until.max(*closes);
        was_shut
    }
}

pub fn spawn(
    step: &Step,
    ends: [NodeId; 2],
    material: MaterialId,
    condition: Condition,
) -> Result<Entity, Error> {
    let mut truss = step.resource_mut::<Truss>();
    let [a, b] = ends.map(|joint| truss.position(joint));
    let spring = step.data::<Data>().material(material).spring(a.distance(b));

    let entity = step.spawn((condition,));
    let link = match truss.add_link(ends, spring, Some(entity)) {
        Ok(link) => link,
        Err(error) => {
            step.despawn(entity);
            return Err(error);
        }
    };
    step.insert(entity, Beam { link, material, open: Beam::NEVER_OPEN });

    notify_scripts(step, ScriptEvent::Created(entity));
    connectivity::request_update(step);
    Ok(entity)
}

/// Takes a despawned beam out of the truss, with any joint that it leaves bare.
pub fn remove_link(step: &Step, _: Entity, beam: &Beam) {
    let mut truss = step.resource_mut::<Truss>();
    let ends = truss.ends(beam.link);
    truss.remove_link(beam.link);
    for end in ends {
        if truss.links_at(end).is_empty() {
            truss.remove_node(end);
        }
    }
    connectivity::request_update_soon(step);
}

/// Despawns a beam that has no health left.
pub fn shatter(step: &Step, entity: Entity, beam: &Beam) {
    let [a, b] = step.resource::<Truss>().segment(beam.link);
    let effect = &step.data::<Data>().material(beam.material).break_effect;
    step.cue(Cue::new(effect, a.midpoint(b)).source(entity).direction(b - a));

    // One that belongs to nobody was counted when it was cut off.
    if step.get::<Condition>(entity).is_some_and(|condition| condition.owner.is_some()) {
        step.resource_mut::<Stats>().links_broken += 1;
    }
    step.despawn(entity);
}

pub fn environment(data: &Data) -> Environment {
    let physics = &data.constants.physics;
    let mut environment = Environment::new(Vec2::Y * physics.gravity, RADIUS);
    environment.drag = physics.air_drag;
    environment.friction = physics.ground_friction;
    environment.speed_limit = physics.limits.structure_speed;
    environment.groups_collide = true;
    environment
}

/// The damage that something does by landing.
pub fn impact_damage(mass: f32, speed: f32) -> f32 {
    DAMAGE_PER_MOMENTUM * mass * (speed - HARMLESS_SPEED)
}

pub fn step_truss(step: &Step) {
    let mut truss = step.resource_mut::<Truss>();
    let environment = environment(step.data());
    truss.step_with_loads(&field(step).terrain, &environment, |loads| wind::blow(step, loads));
    device_index::invalidate(step);

    snap_overstrained(step, &truss);
    deal_impact_damage(step, &truss);
    creak(step, &truss);
}

fn snap_overstrained(step: &Step, truss: &Truss) {
    for &link in truss.overstrained() {
        if let Some(beam) = truss.link_owner(link) {
            damage::kill(step, beam);
        }
    }
}

fn deal_impact_damage(step: &Step, truss: &Truss) {
    for impact in truss.impacts().filter(|impact| impact.speed > HARMLESS_SPEED) {
        let at = truss.position(impact.node);
        let damage = impact_damage(truss.mass(impact.node), impact.speed);
        if let Some(link) = impact.link
            && let Some(beam) = truss.link_owner(link)
        {
            damage::deal(step, beam, damage, DamageType::Plain);
        }
        let to_devices = Splash { damage, radius: CRUSH_RADIUS };
        step.send(Blast { at, to_devices, ..Blast::default() });
        step.cue(Cue::new("thud", at));
    }
}

fn creak(step: &Step, truss: &Truss) {
    let first = (step.tick().0 % CREAK_INTERVAL) as usize;
    let mut beams = step.query::<(Entity, &Beam)>();
    for (entity, beam) in beams.iter().skip(first).step_by(CREAK_INTERVAL as usize) {
        if truss.stress(beam.link).abs() > CREAK_STRESS {
            step.cue(Cue::new("creak", beam.centre(truss)).source(entity));
        }
    }
}
