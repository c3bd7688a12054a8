//! Ownership, health and build progress, which beams and devices have alike.

use super::{
    Beam, Device, Refusal, Resources, ScriptEvent, Step, devices, economy, fire, notify_scripts,
};
use crate::data::Data;
use serde::{Deserialize, Serialize};
use tickwright::physics::Truss;
use tickwright::{Cue, Entity, Seat, TICK_SECONDS, World, math};

/// The health of something just begun. It gains the rest as it is built.
const INITIAL_HEALTH: f32 = 0.3;
/// Seconds to repair something from no health to full.
const REPAIR_SECONDS: f32 = 20.0;
/// What belongs to nobody crumbles within this many seconds, or up to half as long again.
const DECAY_SECONDS: f32 = 9.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Condition {
    /// `None` once it is cut off from its reactor.
    pub owner: Option<Seat>,
    /// From 0 to 1, as a fraction of its hit points.
    pub health: f32,
    /// Its build progress, from 0 to 1.
    pub built: f32,
    pub repairing: bool,
}

impl Condition {
    pub fn begun(owner: Seat) -> Self {
        Self { owner: Some(owner), health: INITIAL_HEALTH, built: 0.0, repairing: false }
    }

    pub fn finished(owner: Seat) -> Self {
        Self { health: 1.0, built: 1.0, ..Self::begun(owner) }
    }

    /// The condition of `entity`, if it is `seat`'s and still stands.
    pub fn if_owned(world: &World, entity: Entity, seat: Seat) -> Option<Self> {
        let condition = *world.get::<Self>(entity)?;
        (condition.owner == Some(seat) && condition.health > 0.0).then_some(condition)
    }

    /// Refuses an `entity` that is not `seat`'s, or not finished.
    pub(super) fn check_working(world: &World, entity: Entity, seat: Seat) -> Result<(), Refusal> {
        match Self::if_owned(world, entity, seat) {
            None => Err(Refusal::NotYours),
            Some(condition) if !condition.is_finished() => Err(Refusal::Unfinished),
            Some(_) => Ok(()),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.built >= 1.0
    }

    pub fn is_of_team(&self, data: &Data, team: u16) -> bool {
        self.owner.is_some_and(|seat| data.team(seat) == team)
    }

    /// The owner, if it is finished.
    pub fn working_for(&self) -> Option<Seat> {
        if self.is_finished() { self.owner } else { None }
    }

    /// The health that it has lost, not counting what is yet to be built.
    pub fn damage(&self) -> f32 {
        math::max(0.0, self.undamaged_health() - self.health)
    }

    fn undamaged_health(&self) -> f32 {
        INITIAL_HEALTH + (1.0 - INITIAL_HEALTH) * self.built
    }
}

/// Builds, repairs or decays each thing by a tick. A repair puts out fire.
pub fn advance(step: &Step) {
    step.update_each(|entity, condition: &mut Condition| {
        if condition.owner.is_none() && condition.health > 0.0 {
            decay(entity, condition);
        }
    });

    let is_worked_on = |condition: &Condition| condition.repairing || !condition.is_finished();
    for &entity in &step.find(is_worked_on) {
        let Some(mut condition) = step.get_mut::<Condition>(entity) else { continue };
        if condition.health <= 0.0 {
            continue;
        }
        if condition.repairing {
            fire::put_out(step, entity);
        }
        match condition.owner {
            Some(_) if !condition.is_finished() => build(step, entity, &mut condition),
            Some(seat) => repair(step, seat, entity, &mut condition),
            None => {}
        }
    }
}

fn decay(entity: Entity, condition: &mut Condition) {
    // From 0 to nearly a half, so that neighbours do not all crumble at once.
    let extra_time = (entity.index() * 7 % 16) as f32 / 32.0;
    condition.health -= TICK_SECONDS / (DECAY_SECONDS * (1.0 + extra_time));
}

fn build(step: &Step, entity: Entity, condition: &mut Condition) {
    let damage = condition.damage();
    let seconds = if step.data::<Data>().rules.sandbox { 0.0 } else { build_seconds(step, entity) };
    let progress = TICK_SECONDS / math::max(seconds, TICK_SECONDS);
    condition.built = math::min(1.0, condition.built + progress);
    condition.health = condition.undamaged_health() - damage;

    if condition.is_finished()
        && let Some(device) = step.get::<Device>(entity)
        && let Some(centre) = device.centre(step)
    {
        step.cue(Cue::new("complete", centre).source(entity));
        notify_scripts(step, ScriptEvent::Completed(entity));
    }
}

/// A repair that cannot be paid for waits.
fn repair(step: &Step, seat: Seat, entity: Entity, condition: &mut Condition) {
    let regained = math::min(1.0 - condition.health, TICK_SECONDS / REPAIR_SECONDS);
    let cost = full_repair_cost(step, entity) * regained;
    if economy::pay(step, seat, cost).is_ok() {
        condition.health += regained;
        condition.repairing = condition.health < 1.0;
    }
}

fn build_seconds(world: &World, entity: Entity) -> f32 {
    let data = world.data::<Data>();
    if let Some(beam) = world.get::<Beam>(entity) {
        data.material(beam.material).build_time
    } else if let Some(device) = world.get::<Device>(entity) {
        device.upgrade_time.unwrap_or(data.device(device.kind).build_time_complete)
    } else {
        0.0
    }
}

/// The cost of repairing something from no health to full.
fn full_repair_cost(world: &World, entity: Entity) -> Resources {
    if let Some(beam) = world.get::<Beam>(entity) {
        let material = world.data::<Data>().material(beam.material);
        let length = world.resource::<Truss>().rest_length(beam.link);
        Resources::new(material.metal_repair_cost, material.energy_repair_cost) * length
    } else if let Some(kind) = devices::kind_of(world, entity) {
        Resources::new(kind.metal_repair_cost, kind.energy_repair_cost)
    } else {
        Resources::ZERO
    }
}

/// What scrapping something gives back. Unfinished work gives back its whole cost, less damage.
pub fn refund(world: &World, entity: Entity, condition: &Condition) -> Resources {
    let data = world.data::<Data>();
    let health = condition.health;
    let reclaim = |cost: Resources, fraction: Resources| {
        Resources::new(cost.metal * fraction.metal, cost.energy * fraction.energy)
    };
    let cancel = |cost: Resources| cost * (1.0 - condition.damage());

    if let Some(beam) = world.get::<Beam>(entity) {
        let material = data.material(beam.material);
        let cost = Resources::for_beam(material, world.resource::<Truss>().rest_length(beam.link));
        if !condition.is_finished() {
            return cancel(cost);
        }
        reclaim(cost, Resources::new(material.metal_reclaim, material.energy_reclaim) * health)
    } else if let Some(device) = world.get::<Device>(entity) {
        let kind = data.device(device.kind);
        let cost = Resources::for_device(kind);
        let is_upgrade = device.upgrade_time.is_some();
        if !condition.is_finished() && !is_upgrade {
            return cancel(cost);
        }
        let when_ruined = Resources::new(kind.metal_reclaim_min, kind.energy_reclaim_min);
        let when_intact = Resources::new(kind.metal_reclaim_max, kind.energy_reclaim_max);
        reclaim(cost, when_ruined * (1.0 - health) + when_intact * health)
    } else {
        Resources::ZERO
    }
}
