//! Beams, each a link of the truss.

use super::damage::{self, Blast};
use super::{Condition, Stats, Step, survey};
use crate::data::{Data, MaterialId};
use serde::{Deserialize, Serialize};
use tickwright::physics::{Environment, Error, LinkId, NodeId, Truss};
use tickwright::{Cue, Entity, Tick, Vec2, World};

/// Half the thickness of a beam, and how close a joint comes to the ground.
pub const RADIUS: f32 = 8.0;
/// Structure that lands faster than this does damage: this much for each unit of momentum beyond.
pub const HARMLESS_SPEED: f32 = 200.0;
const CRUSHING: f32 = 0.02;
/// Devices this close to where it lands are hurt too.
const CRUSH_RADIUS: f32 = 90.0;
/// The stress from which a beam creaks.
const CREAKING: f32 = 0.7;
/// Each beam is listened to once in this many ticks.
const CREAK_INTERVAL: u64 = 45;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Beam {
    pub link: LinkId,
    pub material: MaterialId,
    /// Shots pass from the first tick until the second: a door is open, or a shield is down.
    pub open: [Tick; 2],
}

impl Beam {
    pub fn is_open(&self, now: Tick) -> bool {
        (self.open[0]..self.open[1]).contains(&now)
    }

    /// Keeps it open until `until` at least. Returns whether it was shut.
    pub(super) fn hold_open(&mut self, now: Tick, until: Tick) -> bool {
        let was_shut = !self.is_open(now);
        self.open = [if was_shut { now } else { self.open[0] }, self.open[1].max(until)];
        was_shut
    }

    /// The beam that a link is.
    pub fn of(world: &World, truss: &Truss, link: LinkId) -> Option<(Entity, Self)> {
        let entity = truss.link_owner(link)?;
        Some((entity, *world.get::<Self>(entity)?))
    }
}

pub fn spawn(
    step: &Step,
    ends: [NodeId; 2],
    material: MaterialId,
    condition: Condition,
) -> Result<Entity, Error> {
    let mut truss = step.resource_mut::<Truss>();
    let spring = step
        .data::<Data>()
        .material(material)
        .spring(truss.position(ends[0]).distance(truss.position(ends[1])));
    let entity = step.spawn((condition,));
    let link = truss.add_link(ends, spring, Some(entity)).inspect_err(|_| step.despawn(entity))?;
    step.insert(entity, Beam { link, material, open: Default::default() });
    super::report(step, super::Happening::Created(entity));
    survey::request(step);
    Ok(entity)
}

/// Takes a despawned beam out of the truss, with any joint that it leaves bare.
pub fn detach(step: &Step, _: Entity, beam: &Beam) {
    let mut truss = step.resource_mut::<Truss>();
    let ends = truss.ends(beam.link);
    truss.remove_link(beam.link);
    for end in ends {
        if truss.links_at(end).is_empty() {
            truss.remove_node(end);
        }
    }
    survey::request(step);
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
pub fn crushing(mass: f32, speed: f32) -> f32 {
    CRUSHING * mass * (speed - HARMLESS_SPEED)
}

pub fn step_truss(step: &Step) {
    let mut truss = step.resource_mut::<Truss>();
    truss.step(&super::field(step).terrain, &environment(step.data()));
    super::places::forget(step);
    for entity in truss.overstrained().iter().filter_map(|&link| truss.link_owner(link)) {
        step.get_mut::<Condition>(entity)
            .into_iter()
            .for_each(|mut condition| condition.health = 0.0);
    }
    for impact in truss.impacts().filter(|impact| impact.speed > HARMLESS_SPEED) {
        let at = truss.position(impact.node);
        let damage = crushing(truss.mass(impact.node), impact.speed);
        impact
            .link
            .and_then(|link| truss.link_owner(link))
            .into_iter()
            .for_each(|beam| _ = damage::deal(step, beam, damage, |_| 1.0));
        step.send(Blast { at, to_devices: (damage, CRUSH_RADIUS), ..Blast::default() });
        step.cue(Cue::new("thud", at));
    }
    let turn = (step.tick().0 % CREAK_INTERVAL) as usize;
    for (entity, beam) in
        step.query::<(Entity, &Beam)>().iter().skip(turn).step_by(CREAK_INTERVAL as usize)
    {
        if truss.stress(beam.link).abs() > CREAKING {
            let [a, b] = truss.segment(beam.link);
            step.cue(Cue::new("creak", a.midpoint(b)).source(entity));
        }
    }
}

/// Breaks a beam.
pub fn shatter(step: &Step, entity: Entity, beam: &Beam, was_owned: bool) {
    let [a, b] = step.resource::<Truss>().segment(beam.link);
    let effect = &step.data::<Data>().material(beam.material).break_effect;
    step.cue(Cue::new(effect, a.midpoint(b)).source(entity).direction(b - a));
    step.resource_mut::<Stats>().links_broken += u64::from(was_owned);
    step.despawn(entity);
}
