//! What a seat may build, and upgrades.

use super::{Condition, Device, Goods, Happening, Refusal, Step, Treasury, economy, survey};
use crate::data::{Data, DeviceId, Prerequisite, Upgrade};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};
use tickwright::{Cue, Entity, Seat, World};

/// What a seat lacks for something that is not enabled for it.
const PERMIT: &str = "the match's rules to allow it";

/// Where scripts have overruled `Enabled`: by SaveName, for each team.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Permits(pub Arc<BTreeMap<String, [Option<bool>; 2]>>);

impl Permits {
    /// Whether a script has enabled it for anybody.
    pub fn offers(&self, save_name: &str) -> bool {
        self.0.get(save_name).is_some_and(|teams| teams.contains(&Some(true)))
    }
}

/// How many devices of a kind `seat` has; with `finished`, only those that are.
pub fn population(world: &World, seat: Seat, save_name: &str, finished: bool) -> usize {
    let data = world.data::<Data>();
    let mut devices = world.query::<(&Device, &Condition)>();
    let own =
        devices.iter().filter(|(_, it)| it.owner == Some(seat) && (it.is_finished() || !finished));
    own.filter(|(device, _)| data.device(device.kind).save_name == save_name).count()
}

/// The first thing that `seat` lacks for the first of the ways to meet `prerequisite`; `None`
/// if any way is met.
pub fn lacking<'a>(world: &World, seat: Seat, prerequisite: &'a Prerequisite) -> Option<&'a str> {
    let permits = world.resource::<Permits>();
    let team = world.data::<Data>().team(seat);
    let permit = |name| permits.0.get(name).and_then(|teams| teams[usize::from(team != 1)]);
    if prerequisite
        .unlocks
        .as_ref()
        .is_some_and(|(name, enabled)| !permit(name).unwrap_or(*enabled))
    {
        return Some(PERMIT);
    }
    if world.data::<Data>().rules.sandbox {
        return None;
    }
    let first_missing = |all: &'a Vec<String>| {
        all.iter().find(|name| population(world, seat, name, true) == 0).map(String::as_str)
    };
    let mut ways = prerequisite.ways.iter().map(first_missing);
    let first = ways.next().flatten();
    first.filter(|_| ways.all(|missing| missing.is_some()))
}

pub fn unlocked(world: &World, seat: Seat, prerequisite: &Prerequisite) -> Result<(), Refusal> {
    lacking(world, seat, prerequisite).map_or(Ok(()), |_| Err(Refusal::Locked))
}

/// The upgrade of a device into `to`, if `seat` can have it now, and its cost.
pub fn upgrade_terms(
    world: &World,
    seat: Seat,
    entity: Entity,
    to: DeviceId,
) -> Result<(&Upgrade, Goods), Refusal> {
    let device = world.get::<Device>(entity).ok_or(Refusal::NoUpgrade)?;
    let upgrade = world
        .data::<Data>()
        .device(device.kind)
        .upgrades
        .iter()
        .find(|upgrade| upgrade.to == to)
        .ok_or(Refusal::NoUpgrade)?;
    if !Condition::owned(world, entity, seat).ok_or(Refusal::NotYours)?.is_finished() {
        return Err(Refusal::Unfinished);
    }
    let cost = Goods::new(upgrade.metal_cost, upgrade.energy_cost);
    unlocked(world, seat, &upgrade.prerequisite)
        .and(Treasury::covers(world, seat, cost))
        .map(|()| (upgrade, cost))
}

pub fn upgrade(step: &Step, seat: Seat, entity: Entity, to: DeviceId) -> Result<(), Refusal> {
    let (upgrade, cost) = upgrade_terms(step, seat, entity, to)?;
    economy::pay(step, seat, cost)?;
    let old = *step.get::<Device>(entity).ok_or(Refusal::NoUpgrade)?;
    step.insert(entity, Device { kind: to, upgrade_time: Some(upgrade.build_duration), ..old });
    step.insert(entity, Condition::begun(seat));
    let orders = step.get::<super::Weapon>(entity).map(|weapon| (weapon.ordered, weapon.automatic));
    super::devices::arm(step, entity);
    if let Some((mut weapon, orders)) = step.get_mut::<super::Weapon>(entity).zip(orders) {
        (weapon.ordered, weapon.automatic) = orders;
    }
    old.centre(step).into_iter().for_each(|at| step.cue(Cue::new("place", at).source(entity)));
    super::report(step, Happening::Upgraded(entity));
    survey::request(step);
    Ok(())
}
