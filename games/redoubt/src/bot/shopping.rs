//! What to build next.

use super::{Seen, Survey};
use crate::data::{DeviceId, DeviceKind};
use crate::rules::{Refusal, Siting};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Metal,
    Energy,
    AntiAir,
    /// Throws in a high arc.
    Lobber,
    /// Fires flat.
    Breaker,
    Other,
}

impl Role {
    pub fn of(kind: &DeviceKind) -> Self {
        match &kind.gun {
            _ if kind.vital => Self::Other,
            Some(gun) if gun.anti_air_range > 0.0 => Self::AntiAir,
            Some(gun) if gun.min_fire_angle >= 30.0 => Self::Lobber,
            Some(_) => Self::Breaker,
            None if kind.metal_production_rate > 0.0 => Self::Metal,
            None if kind.energy_production_rate > 0.0 => Self::Energy,
            None => Self::Other,
        }
    }
}

fn count(devices: &[Seen], role: Role) -> usize {
    devices.iter().filter(|seen| Role::of(seen.kind) == role).count()
}

/// The device that the fort lacks most.
pub fn wish(survey: &Survey) -> Option<DeviceId> {
    let cheapest = |role: Role| {
        let kinds =
            survey.data.each_device().filter(|(_, kind)| kind.enabled && Role::of(kind) == role);
        kinds.min_by(|a, b| a.1.metal_cost.total_cmp(&b.1.metal_cost)).map(|(id, _)| id)
    };
    let free_ore =
        cheapest(Role::Metal).is_some_and(|mine| {
            let plan = |&ore| Siting::plan(survey.world, survey.seat, mine, ore).verdict;
            survey.data.map().ore.iter().map(plan).any(|verdict| {
                matches!(verdict, Ok(()) | Err(Refusal::NoMetal | Refusal::NoEnergy))
            })
        });
    let [energy, anti_air, lobbers, breakers] =
        [Role::Energy, Role::AntiAir, Role::Lobber, Role::Breaker]
            .map(|role| count(&survey.own, role));
    let needs = [
        (Role::Metal, free_ore),
        (Role::Energy, energy < 2 + breakers + lobbers / 3),
        (Role::Lobber, lobbers < 1),
        (Role::AntiAir, anti_air < count(&survey.enemy, Role::Lobber).div_ceil(2).min(2)),
        (Role::Lobber, lobbers < 2 + breakers / 2),
        (Role::Breaker, true),
    ];
    needs.into_iter().filter(|(_, lacking)| *lacking).find_map(|(role, _)| cheapest(role))
}
