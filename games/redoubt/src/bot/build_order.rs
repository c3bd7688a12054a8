//! What to build next.

use super::role::Role;
use super::{Scored, Situation, best_scored, is_feasible, placement};
use crate::data::{DeviceId, DeviceKind};
use crate::rules::DevicePlan;
use tickwright::{Rng, math};

/// A turbine that is less efficient than this counts as a part of one.
const FAIR_EFFICIENCY: f32 = 0.5;
/// What a weapon's appeal is multiplied by while it is locked.
const LOCKED_APPEAL: f32 = 0.6;
/// The most steps that it follows, since a mod's prerequisites may go round in a circle.
const MAX_PREREQUISITE_DEPTH: usize = 8;
/// It builds no turbine while its energy is this fraction of its capacity.
const NEARLY_FULL: f32 = 0.9;
const MAX_ANTI_AIR: usize = 3;
/// Once it has a siege weapon, it builds batteries until it can store this much.
const WANTED_ENERGY_CAPACITY: f32 = 7000.0;
/// It unlocks upgrades once it has this many weapons that attack.
const WEAPONS_BEFORE_UPGRADES: usize = 3;

/// The next weapon to work towards: one that the enemy has little answer to, and as the match
/// goes on a heavy one.
pub fn choose_weapon(situation: &Situation, rng: &mut Rng) -> Option<DeviceId> {
    let is_hanging = situation.is_hanging();
    let mut weapons = Vec::new();
    for (id, kind) in situation.data.each_device().filter(|(_, kind)| kind.enabled) {
        // Under a ceiling a high arc is seldom clear, and growing in search of one wastes minutes.
        if is_hanging
            && Role::of(situation.data, kind) == Role::Artillery
            && placement::best_site(situation, id, rng).is_none()
        {
            continue;
        }
        let score = appeal(situation, kind) * rng.range(0.2..1.0);
        if score > 0.0 {
            weapons.push(Scored { score, option: id });
        }
    }
    best_scored(weapons)
}

/// How much it would like one more of `kind` to attack with; 0 for what does not attack.
fn appeal(situation: &Situation, kind: &DeviceKind) -> f32 {
    let own = |role| situation.count_own(role) as f32;
    let enemy_anti_air = situation.count_enemy(Role::AntiAir) as f32;
    let fires_ray = kind.gun.as_ref().is_some_and(|gun| situation.fires_ray(gun));

    let appeal = match Role::of(situation.data, kind) {
        Role::Sniper => (0.5 + 0.3 * enemy_anti_air) / (1.0 + 6.0 * own(Role::Sniper)),
        Role::Artillery => 2.5 / (1.0 + 0.3 * enemy_anti_air + own(Role::Artillery)),
        Role::Siege if fires_ray && situation.enemy_has_shields() => 0.3,
        Role::Siege => {
            let heavy_weapons = own(Role::Artillery) + own(Role::Siege);
            0.25 * heavy_weapons + situation.world.tick().seconds() / 150.0
        }
        Role::Metal | Role::Energy | Role::AntiAir | Role::Other => 0.0,
    };
    let is_locked = situation.missing(&kind.prerequisite).is_some();
    if is_locked { appeal * LOCKED_APPEAL } else { appeal }
}

/// The devices that the fort lacks, the most urgent first.
pub fn wanted_devices(situation: &Situation, planned_weapon: Option<DeviceId>) -> Vec<DeviceId> {
    let mut wanted = Vec::new();
    if let Some(mine) = best_available(situation, Role::Metal)
        && has_free_ore(situation, mine)
    {
        wanted.push(mine);
    }
    if needs_turbine(situation) {
        wanted.extend(best_available(situation, Role::Energy));
    }
    if needs_anti_air(situation) {
        wanted.extend(best_available(situation, Role::AntiAir));
    }
    if needs_battery(situation) {
        let battery = available(situation).find(|(_, kind)| kind.energy_storage_capacity > 0.0);
        wanted.extend(battery.map(|(id, _)| id));
    }
    wanted.extend(upgrade_prerequisite(situation));
    if let Some(weapon) = planned_weapon {
        wanted.extend(next_step_towards(situation, weapon));
    }
    wanted
}

/// The kinds of device that it has unlocked.
fn available<'a>(situation: &'a Situation) -> impl Iterator<Item = (DeviceId, &'a DeviceKind)> {
    let kinds = situation.data.each_device();
    kinds.filter(|(_, kind)| kind.enabled && situation.missing(&kind.prerequisite).is_none())
}

/// The dearest kind with `role` that it has unlocked.
fn best_available(situation: &Situation, role: Role) -> Option<DeviceId> {
    let kinds = available(situation).filter(|(_, kind)| Role::of(situation.data, kind) == role);
    let (id, _) = kinds.max_by(|(_, a), (_, b)| a.metal_cost.total_cmp(&b.metal_cost))?;
    Some(id)
}

fn has_free_ore(situation: &Situation, mine: DeviceId) -> bool {
    let plan = |ore| DevicePlan::new(situation.world, situation.seat, mine, ore);
    situation.own_ore().into_iter().any(|ore| is_feasible(plan(ore).verdict))
}

fn needs_turbine(situation: &Situation) -> bool {
    // It counts its turbines by what they make or, while they are being built, should.
    let mut turbines = 0.0_f32;
    for seen in situation.own_devices.iter().filter(|seen| seen.role == Role::Energy) {
        turbines += if seen.condition.is_finished() {
            math::min(1.0, seen.device.efficiency / FAIR_EFFICIENCY)
        } else {
            1.0
        };
    }

    let needed = 2 + situation.count_own(Role::Siege) + situation.count_own(Role::Artillery) / 2;
    let treasury = situation.treasury;
    turbines.round() < needed as f32
        && treasury.stock.energy < NEARLY_FULL * treasury.capacity.energy
}

fn needs_anti_air(situation: &Situation) -> bool {
    let artillery_per_fort =
        situation.count_enemy(Role::Artillery) / situation.count_enemy_reactors();
    situation.count_own(Role::AntiAir) < artillery_per_fort.clamp(1, MAX_ANTI_AIR)
}

fn needs_battery(situation: &Situation) -> bool {
    situation.count_own(Role::Siege) > 0
        && situation.treasury.capacity.energy < WANTED_ENERGY_CAPACITY
}

/// The device that its first locked upgrade needs, once it is well enough armed.
fn upgrade_prerequisite(situation: &Situation) -> Option<DeviceId> {
    let weapons = situation.count_own(Role::Artillery)
        + situation.count_own(Role::Siege)
        + situation.count_own(Role::Sniper);
    if weapons < WEAPONS_BEFORE_UPGRADES {
        return None;
    }

    let mut upgrades = situation.own_devices.iter().flat_map(|seen| &seen.kind.upgrades);
    let name = upgrades.find_map(|upgrade| situation.missing(&upgrade.prerequisite))?;
    situation.unstarted_device(name)
}

/// What has to be built first on the way to having `kind`; `None` while that is being built.
fn next_step_towards(situation: &Situation, mut kind: DeviceId) -> Option<DeviceId> {
    for _ in 0..MAX_PREREQUISITE_DEPTH {
        match situation.missing(&situation.data.device(kind).prerequisite) {
            Some(name) => kind = situation.unstarted_device(name)?,
            None => return Some(kind),
        }
    }
    None
}
