//! The tech tree: what a seat may build, and upgrades.

use super::{Condition, Device, Refusal, Resources, ScriptEvent, Step, Treasury, Weapon};
use super::{connectivity, devices, economy, notify_scripts};
use crate::data::{Data, DeviceId, Prerequisite, Upgrade};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;
use tickwright::{Cue, Entity, Seat, World};

/// What a seat is said to need for something that is disabled for its team.
const NEEDS_ENABLING: &str = "the match's rules to allow it";

/// Where scripts have overridden `Enabled`: by SaveName, for team 1 and for team 2.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct EnabledOverrides(Arc<BTreeMap<String, [Option<bool>; 2]>>);

impl EnabledOverrides {
    /// Whether a script has enabled it for either team.
    pub fn enables_for_any_team(&self, save_name: &str) -> bool {
        self.0.get(save_name).is_some_and(|teams| teams.contains(&Some(true)))
    }

    fn get(&self, save_name: &str, team: u16) -> Option<bool> {
        let [team_1, team_2] = *self.0.get(save_name)?;
        if team == 1 { team_1 } else { team_2 }
    }

    /// Sets it for one team, or for both if `team` is `None`.
    pub(super) fn set(&mut self, save_name: String, team: Option<u16>, enabled: bool) {
        let [team_1, team_2] = Arc::make_mut(&mut self.0).entry(save_name).or_default();
        if matches!(team, None | Some(1)) {
            *team_1 = Some(enabled);
        }
        if matches!(team, None | Some(2)) {
            *team_2 = Some(enabled);
        }
    }
}

/// How many devices of a kind `seat` has, finished or not.
pub fn count_devices(world: &World, seat: Seat, save_name: &str) -> usize {
    count_matching(world, save_name, |condition| condition.owner == Some(seat))
}

fn has_finished_device(world: &World, seat: Seat, save_name: &str) -> bool {
    count_matching(world, save_name, |condition| condition.working_for() == Some(seat)) > 0
}

fn count_matching(world: &World, save_name: &str, matches: impl Fn(&Condition) -> bool) -> usize {
    let data = world.data::<Data>();
    let mut count = 0;
    for (device, condition) in &mut world.query::<(&Device, &Condition)>() {
        if matches(condition) && data.device(device.kind).save_name == save_name {
            count += 1;
        }
    }
    count
}

/// `None` if `seat` meets `prerequisite`. Otherwise the first thing that it lacks for the first
/// alternative.
pub fn missing_prerequisite<'a>(
    world: &World,
    seat: Seat,
    prerequisite: &'a Prerequisite,
) -> Option<&'a str> {
    let data = world.data::<Data>();
    if let Some(item) = &prerequisite.unlocks {
        let overridden = world.resource::<EnabledOverrides>().get(&item.save_name, data.team(seat));
        if !overridden.unwrap_or(item.enabled) {
            return Some(NEEDS_ENABLING);
        }
    }
    if data.rules.sandbox {
        return None;
    }

    let has = |name: &String| has_finished_device(world, seat, name);
    let (first, others) = prerequisite.alternatives.split_first()?;
    let missing = first.iter().find(|name| !has(name))?;
    if others.iter().any(|alternative| alternative.iter().all(has)) {
        return None;
    }
    Some(missing)
}

pub fn check_unlocked(
    world: &World,
    seat: Seat,
    prerequisite: &Prerequisite,
) -> Result<(), Refusal> {
    match missing_prerequisite(world, seat, prerequisite) {
        Some(_) => Err(Refusal::Locked),
        None => Ok(()),
    }
}

/// The upgrade of a device into `to`, if `seat` can have it and pay for it now.
pub fn check_upgrade(
    world: &World,
    seat: Seat,
    entity: Entity,
    to: DeviceId,
) -> Result<&Upgrade, Refusal> {
    let kind = devices::kind_of(world, entity).ok_or(Refusal::NoUpgrade)?;
    let upgrade =
        kind.upgrades.iter().find(|upgrade| upgrade.to == to).ok_or(Refusal::NoUpgrade)?;
    Condition::check_working(world, entity, seat)?;
    check_unlocked(world, seat, &upgrade.prerequisite)?;
    Treasury::check_funds(world, seat, Resources::for_upgrade(upgrade))?;
    Ok(upgrade)
}

pub fn upgrade(step: &Step, seat: Seat, entity: Entity, to: DeviceId) -> Result<(), Refusal> {
    let upgrade = check_upgrade(step, seat, entity, to)?;
    economy::pay(step, seat, Resources::for_upgrade(upgrade))?;

    let old = *step.get::<Device>(entity).ok_or(Refusal::NoUpgrade)?;
    step.insert(entity, Device { kind: to, upgrade_time: Some(upgrade.build_duration), ..old });
    step.insert(entity, Condition::begun(seat));

    // A weapon keeps its last order and its auto-fire.
    let old_weapon = step.get::<Weapon>(entity).as_deref().copied();
    devices::reset_weapon(step, entity);
    if let Some(old_weapon) = old_weapon
        && let Some(mut weapon) = step.get_mut::<Weapon>(entity)
    {
        weapon.ordered = old_weapon.ordered;
        weapon.automatic = old_weapon.automatic;
    }

    if let Some(at) = old.centre(step) {
        step.cue(Cue::new("place", at).source(entity));
    }
    notify_scripts(step, ScriptEvent::Upgraded(entity));
    connectivity::request_update(step);
    Ok(())
}
