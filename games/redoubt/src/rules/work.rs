//! Building, repairing and decaying, which beams and devices do alike.

use super::{Beam, Device, Goods, Step, economy};
use crate::data::Data;
use serde::{Deserialize, Serialize};
use tickwright::physics::Truss;
use tickwright::{Cue, Entity, Seat, TICK_SECONDS, World, math};

/// The health of something just begun. It gains the rest as it is built.
const FIRST_HEALTH: f32 = 0.3;
/// Seconds to repair something from nothing.
const REPAIR_TIME: f32 = 20.0;
/// What belongs to nobody crumbles within this many seconds, or up to half as long again.
const DECAY_TIME: f32 = 9.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Condition {
    /// `None` once it is cut off from its reactor.
    pub owner: Option<Seat>,
    /// From 0 to 1, as a share of its hit points.
    pub health: f32,
    /// From 0 to 1.
    pub built: f32,
    pub repairing: bool,
}

impl Condition {
    pub fn begun(owner: Seat) -> Self {
        Self { owner: Some(owner), health: FIRST_HEALTH, built: 0.0, repairing: false }
    }

    pub fn finished(owner: Seat) -> Self {
        Self { health: 1.0, built: 1.0, ..Self::begun(owner) }
    }

    pub fn is_finished(&self) -> bool {
        self.built >= 1.0
    }

    /// The owner, if it is finished.
    pub fn working_for(&self) -> Option<Seat> {
        self.owner.filter(|_| self.is_finished())
    }

    /// The share of its health that it has lost, not counting what is yet to be built.
    pub fn damage(&self) -> f32 {
        math::max(0.0, FIRST_HEALTH + (1.0 - FIRST_HEALTH) * self.built - self.health)
    }

    /// The condition of something of `seat`'s that still stands.
    pub fn owned(world: &World, entity: Entity, seat: Seat) -> Option<Self> {
        world
            .get::<Self>(entity)
            .map(|condition| *condition)
            .filter(|it| it.owner == Some(seat) && it.health > 0.0)
    }
}

/// The seconds that something takes to build, and the cost of repairing all of it.
fn terms(world: &World, entity: Entity) -> (f32, Goods) {
    let data = world.data::<Data>();
    if let Some(beam) = world.get::<Beam>(entity) {
        let material = data.material(beam.material);
        let length = world.resource::<Truss>().rest_length(beam.link);
        return (
            material.build_time,
            Goods::new(material.metal_repair_cost, material.energy_repair_cost) * length,
        );
    }
    let of_device = |device: &Device| {
        let kind = data.device(device.kind);
        (
            device.upgrade_time.unwrap_or(kind.build_time_complete),
            Goods::new(kind.metal_repair_cost, kind.energy_repair_cost),
        )
    };
    world.get::<Device>(entity).map(|device| of_device(&device)).unwrap_or_default()
}

/// What scrapping something gives back. Unfinished work gives back its whole cost, less damage.
pub fn refund(world: &World, entity: Entity, condition: &Condition) -> Goods {
    let data = world.data::<Data>();
    let health = condition.health;
    let (cost, reclaimed) = if let Some(beam) = world.get::<Beam>(entity) {
        let material = data.material(beam.material);
        let length = world.resource::<Truss>().rest_length(beam.link);
        (
            Goods::for_beam(material, length),
            Goods::new(material.metal_reclaim, material.energy_reclaim) * health,
        )
    } else if let Some(kind) = world.get::<Device>(entity).map(|device| data.device(device.kind)) {
        let least = Goods::new(kind.metal_reclaim_min, kind.energy_reclaim_min);
        let most = Goods::new(kind.metal_reclaim_max, kind.energy_reclaim_max);
        (Goods::for_device(kind), least * (1.0 - health) + most * health)
    } else {
        return Goods::default();
    };
    let is_upgrade =
        world.get::<Device>(entity).is_some_and(|device| device.upgrade_time.is_some());
    if condition.is_finished() || is_upgrade {
        Goods::new(cost.metal * reclaimed.metal, cost.energy * reclaimed.energy)
    } else {
        cost * (1.0 - condition.damage())
    }
}

pub fn advance(step: &Step) {
    for (entity, condition) in step
        .query::<(Entity, &mut Condition)>()
        .iter()
        .filter(|(_, condition)| condition.health > 0.0)
    {
        match condition.owner {
            None => {
                condition.health -=
                    TICK_SECONDS / (DECAY_TIME * (1.0 + (entity.index() * 7 % 16) as f32 / 32.0))
            }
            Some(_) if !condition.is_finished() => build(step, entity, condition),
            Some(seat) if condition.repairing => {
                let mended = math::min(1.0 - condition.health, TICK_SECONDS / REPAIR_TIME);
                if economy::pay(step, seat, terms(step, entity).1 * mended).is_ok() {
                    condition.health += mended;
                    condition.repairing = condition.health < 1.0;
                }
            }
            Some(_) => {}
        }
    }
}

fn build(step: &Step, entity: Entity, condition: &mut Condition) {
    let damage = condition.damage();
    let seconds = if step.data::<Data>().rules.sandbox { 0.0 } else { terms(step, entity).0 };
    condition.built =
        math::min(1.0, condition.built + TICK_SECONDS / math::max(seconds, TICK_SECONDS));
    condition.health = FIRST_HEALTH + (1.0 - FIRST_HEALTH) * condition.built - damage;
    if let Some(centre) = step
        .get::<Device>(entity)
        .filter(|_| condition.is_finished())
        .and_then(|device| device.centre(step))
    {
        step.cue(Cue::new("complete", centre).source(entity));
        super::report(step, super::Happening::Completed(entity));
    }
}
