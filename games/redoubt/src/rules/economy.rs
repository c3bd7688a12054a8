//! Metal and energy.

use super::wind::turbine_efficiency;
use super::{Beam, Condition, Device, Refusal, Step};
use crate::data::{Data, DeviceKind, Gun, MAX_SEATS, Material, Upgrade};
use serde::{Deserialize, Serialize};
use std::ops::{Add, AddAssign, Mul};
use tickwright::{Entity, Seat, TICK_RATE, TICK_SECONDS, World, math};

const TICKS_PER_SECOND: u64 = TICK_RATE as u64;

/// An amount of metal and of energy: a cost, a stock or a rate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Resources {
    pub metal: f32,
    pub energy: f32,
}

impl Resources {
    pub const ZERO: Self = Self { metal: 0.0, energy: 0.0 };

    pub fn new(metal: f32, energy: f32) -> Self {
        Self { metal, energy }
    }

    pub fn for_beam(material: &Material, length: f32) -> Self {
        Self::new(material.metal_build_cost, material.energy_build_cost) * length
    }

    pub fn for_device(kind: &DeviceKind) -> Self {
        Self::new(kind.metal_cost, kind.energy_cost)
    }

    pub fn for_upgrade(upgrade: &Upgrade) -> Self {
        Self::new(upgrade.metal_cost, upgrade.energy_cost)
    }

    pub fn for_burst(gun: &Gun) -> Self {
        Self::new(gun.metal_fire_cost, gun.energy_fire_cost)
    }
}

impl Add for Resources {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.metal + other.metal, self.energy + other.energy)
    }
}

impl AddAssign for Resources {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<f32> for Resources {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.metal * factor, self.energy * factor)
    }
}

/// One seat's resources.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Treasury {
    pub stock: Resources,
    pub capacity: Resources,
    /// For each second.
    pub income: Resources,
}

impl Treasury {
    pub fn of(world: &World, seat: Seat) -> Self {
        world.resource::<Treasuries>().0[seat.index()]
    }

    /// Refuses a `cost` that `seat` cannot pay.
    pub fn check_funds(world: &World, seat: Seat, cost: Resources) -> Result<(), Refusal> {
        let stock = Self::of(world, seat).stock;
        let rules = &world.data::<Data>().rules;
        let has_metal = rules.unlimited_metal || stock.metal >= cost.metal;
        let has_energy = rules.unlimited_energy || stock.energy >= cost.energy;
        if !has_metal {
            return Err(Refusal::NoMetal);
        }
        if !has_energy {
            return Err(Refusal::NoEnergy);
        }
        Ok(())
    }

    /// Adds `change`, which may be negative, to the stock.
    fn receive(&mut self, change: Resources) {
        self.stock.metal = add_to_stock(self.stock.metal, change.metal, self.capacity.metal);
        self.stock.energy = add_to_stock(self.stock.energy, change.energy, self.capacity.energy);
    }
}

/// Gains stop at the capacity, but what is already above it is kept.
fn add_to_stock(stock: f32, change: f32, capacity: f32) -> f32 {
    let ceiling = math::max(stock, capacity);
    math::max(0.0, math::min(stock + change, ceiling))
}

/// Each seat's treasury, in order.
#[derive(Default, Serialize, Deserialize)]
pub struct Treasuries(Vec<Treasury>);

impl Treasuries {
    pub(super) fn new(seats: usize, stock: Resources) -> Self {
        Self(vec![Treasury { stock, ..Treasury::default() }; seats])
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }
}

// Not derived, so that `clone_from` reuses the allocation.
impl Clone for Treasuries {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }
}

pub fn pay(step: &Step, seat: Seat, cost: Resources) -> Result<(), Refusal> {
    Treasury::check_funds(step, seat, cost)?;
    let rules = &step.data::<Data>().rules;
    let metal = if rules.unlimited_metal { 0.0 } else { -cost.metal };
    let energy = if rules.unlimited_energy { 0.0 } else { -cost.energy };
    receive(step, seat, Resources { metal, energy });
    Ok(())
}

pub fn receive(step: &Step, seat: Seat, amount: Resources) {
    step.resource_mut::<Treasuries>().0[seat.index()].receive(amount);
}

/// What one seat's devices and shields add up to.
#[derive(Clone, Copy, Default)]
struct Totals {
    income: Resources,
    capacity: Resources,
}

/// Works out each seat's income and capacity, and adds a tick's income to its stock.
pub fn collect(step: &Step) {
    let mut totals_by_seat = [Totals::default(); MAX_SEATS as usize];
    run_devices(step, &mut totals_by_seat);
    run_shields(step, &mut totals_by_seat);

    let mut treasuries = step.resource_mut::<Treasuries>();
    for (treasury, totals) in treasuries.0.iter_mut().zip(totals_by_seat) {
        treasury.income = totals.income;
        treasury.capacity = totals.capacity;
        treasury.receive(totals.income * TICK_SECONDS);
    }
}

fn run_devices(step: &Step, totals_by_seat: &mut [Totals]) {
    let data = step.data::<Data>();
    for (entity, device, condition) in &mut step.query::<(Entity, &mut Device, &Condition)>() {
        let Some(seat) = condition.working_for() else { continue };
        let kind = data.device(device.kind);

        // Once a second, and not all on one tick.
        if (step.tick().0 + u64::from(entity.index())).is_multiple_of(TICKS_PER_SECOND) {
            device.efficiency = turbine_efficiency(step, seat, device).unwrap_or(1.0);
        }

        let is_unpowered = kind.energy_production_rate < 0.0 && !has_energy(step, seat);
        let efficiency = if is_unpowered { 0.0 } else { device.efficiency };
        let rates = Resources::new(kind.metal_production_rate, kind.energy_production_rate);
        let storage = Resources::new(kind.metal_storage_capacity, kind.energy_storage_capacity);
        let totals = &mut totals_by_seat[seat.index()];
        totals.income += rates * efficiency;
        totals.capacity += storage;
    }
}

/// Marks a beam whose material needs power, so that no tick has to look at all the others.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shield;

/// Brings the [`Shield`] marks up to date with the beams' materials.
pub fn mark_shields(step: &Step) {
    let data = step.data::<Data>();
    for &entity in &step.find(|_: &Shield| true) {
        step.remove::<Shield>(entity);
    }
    for &entity in &step.find(|beam: &Beam| data.material(beam.material).is_shield()) {
        step.insert(entity, Shield);
    }
}

/// Charges for each shield that has power, and takes the others down for a second.
fn run_shields(step: &Step, totals_by_seat: &mut [Totals]) {
    let data = step.data::<Data>();
    for (entity, Shield) in &mut step.query::<(Entity, &Shield)>() {
        let Some(beam) = step.get::<Beam>(entity).map(|beam| *beam) else { continue };
        if let Some(condition) = step.get::<Condition>(entity)
            && let Some(seat) = condition.working_for()
            && has_energy(step, seat)
        {
            let cost = data.material(beam.material).energy_run_cost;
            totals_by_seat[seat.index()].income.energy -= cost;
        } else if let Some(mut beam) = step.get_mut::<Beam>(entity) {
            beam.hold_open(step.tick(), step.tick() + TICKS_PER_SECOND);
        }
    }
}

fn has_energy(world: &World, seat: Seat) -> bool {
    Treasury::check_funds(world, seat, Resources { metal: 0.0, energy: 1.0 }).is_ok()
}
