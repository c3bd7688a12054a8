//! Metal and energy.

use super::{Beam, Condition, Device, Pose, Refusal, Step};
use crate::data::{Data, DeviceKind, Gun, MAX_SEATS, Material};
use serde::{Deserialize, Serialize};
use std::ops::{Add, Mul};
use tickwright::physics::{Space, Thing, Truss};
use tickwright::{Entity, Seat, TICK_RATE, TICK_SECONDS, Vec2, World, math};

/// How far to each side a turbine wants clear air, and what each blocked side costs it.
pub const CLEAR_AIR: f32 = 250.0;
const SHELTER_LOSS: f32 = 0.35;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goods {
    pub metal: f32,
    pub energy: f32,
}

impl Goods {
    pub fn new(metal: f32, energy: f32) -> Self {
        Self { metal, energy }
    }

    pub fn for_beam(material: &Material, length: f32) -> Self {
        Self::new(material.metal_build_cost, material.energy_build_cost) * length
    }

    pub fn for_device(kind: &DeviceKind) -> Self {
        Self::new(kind.metal_cost, kind.energy_cost)
    }

    pub fn for_shot(gun: &Gun) -> Self {
        Self::new(gun.metal_fire_cost, gun.energy_fire_cost)
    }
}

impl Add for Goods {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.metal + other.metal, self.energy + other.energy)
    }
}

impl Mul<f32> for Goods {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.metal * factor, self.energy * factor)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Treasury {
    pub stock: Goods,
    pub capacity: Goods,
    /// For each second.
    pub income: Goods,
}

/// By seat.
#[derive(Default, Serialize, Deserialize)]
pub struct Treasuries(pub Vec<Treasury>);

impl Clone for Treasuries {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }
}

impl Treasury {
    pub fn of(world: &World, seat: Seat) -> Self {
        world.resource::<Treasuries>().0[seat.index()]
    }

    /// Whether `seat` can pay `cost`.
    pub fn covers(world: &World, seat: Seat, cost: Goods) -> Result<(), Refusal> {
        let stock = Self::of(world, seat).stock;
        let rules = &world.data::<Data>().rules;
        match (
            stock.metal >= cost.metal || rules.unlimited_metal,
            stock.energy >= cost.energy || rules.unlimited_energy,
        ) {
            (false, _) => Err(Refusal::NoMetal),
            (_, false) => Err(Refusal::NoEnergy),
            _ => Ok(()),
        }
    }

    /// Gains stop at the capacity, but what is already above it is kept.
    fn receive(&mut self, goods: Goods) {
        let add = |stock: f32, gain: f32, capacity: f32| {
            math::max(0.0, math::min(stock + gain, math::max(stock, capacity)))
        };
        let Self { stock, capacity, .. } = *self;
        self.stock = Goods::new(
            add(stock.metal, goods.metal, capacity.metal),
            add(stock.energy, goods.energy, capacity.energy),
        );
    }
}

pub fn pay(step: &Step, seat: Seat, cost: Goods) -> Result<(), Refusal> {
    Treasury::covers(step, seat, cost)?;
    let rules = &step.data::<Data>().rules;
    let due = |cost: f32, unlimited: bool| if unlimited { 0.0 } else { -cost };
    receive(
        step,
        seat,
        Goods::new(
            due(cost.metal, rules.unlimited_metal),
            due(cost.energy, rules.unlimited_energy),
        ),
    );
    Ok(())
}

pub fn receive(step: &Step, seat: Seat, goods: Goods) {
    step.resource_mut::<Treasuries>().0[seat.index()].receive(goods);
}

pub fn collect(step: &Step) {
    let data = step.data::<Data>();
    let mut totals = [Treasury::default(); MAX_SEATS as usize];
    for (entity, device, condition) in &mut step.query::<(Entity, &mut Device, &Condition)>() {
        let (kind, Some(seat)) = (data.device(device.kind), condition.working_for()) else {
            continue;
        };
        // Once a second, and not all on one tick.
        if (step.tick().0 + u64::from(entity.index())).is_multiple_of(TICK_RATE.into()) {
            device.efficiency = efficiency(step, seat, device, kind);
        }
        let starved = kind.energy_production_rate < 0.0
            && Treasury::covers(step, seat, Goods::new(0.0, 1.0)).is_err();
        let output = Goods::new(kind.metal_production_rate, kind.energy_production_rate)
            * if starved { 0.0 } else { device.efficiency };
        let total = &mut totals[seat.index()];
        total.income = total.income + output;
        total.capacity =
            total.capacity + Goods::new(kind.metal_storage_capacity, kind.energy_storage_capacity);
    }
    for (beam, condition) in &mut step.query::<(&mut Beam, &Condition)>() {
        let cost = data.material(beam.material).energy_run_cost;
        match condition.working_for().filter(|&seat| {
            cost > 0.0 && Treasury::covers(step, seat, Goods::new(0.0, 1.0)).is_ok()
        }) {
            Some(seat) => totals[seat.index()].income.energy -= cost,
            None if cost > 0.0 => {
                _ = beam.hold_open(step.tick(), step.tick() + u64::from(TICK_RATE))
            }
            None => {}
        }
    }
    for (treasury, total) in step.resource_mut::<Treasuries>().0.iter_mut().zip(totals) {
        treasury.income = total.income;
        treasury.capacity = total.capacity;
        treasury.receive(total.income * TICK_SECONDS);
    }
}

/// Where a turbine meets the wind.
pub fn hub(pose: Pose, kind: &DeviceKind) -> Vec2 {
    pose.above(0.7 * kind.selection_height)
}

fn efficiency(world: &World, seat: Seat, device: &Device, kind: &DeviceKind) -> f32 {
    let (Some(full_height), Some(pose)) = (kind.max_wind_height, device.pose(world)) else {
        return 1.0;
    };
    let data = world.data::<Data>();
    let truss = world.resource::<Truss>();
    let field = super::field(world);
    let hub = hub(pose, kind);
    let lowest = field.bases[seat.index()];
    let share = kind.min_wind_efficiency
        + (1.0 - kind.min_wind_efficiency) * ((lowest - hub.y) / full_height).clamp(0.0, 1.0);
    let breaks_wind = |thing| match thing {
        Thing::Link(link) => Beam::of(world, &truss, link)
            .is_some_and(|(_, beam)| data.material(beam.material).collides_with_wind),
        _ => true,
    };
    let space = Space::new(&field.terrain).with_truss(&truss);
    let sheltered =
        |side: &f32| !space.can_see(hub, hub + Vec2::X * (side * CLEAR_AIR), breaks_wind);
    let blowing = (field.map.wind.abs().midpoint(super::wind(world).abs()) / super::RATED_WIND)
        .clamp(0.7, 1.25);
    share
        * blowing
        * (1.0 - SHELTER_LOSS * [-1.0, 1.0].into_iter().filter(sheltered).count() as f32)
}
