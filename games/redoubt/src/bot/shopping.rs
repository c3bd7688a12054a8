//! What to build next.

use super::{Seen, Survey, builder};
use crate::data::{Data, DeviceId, DeviceKind};
use crate::rules::{Refusal, Siting, lacking, population};
use tickwright::{Rng, math};

/// A turbine that is less efficient than this counts as a part of one.
const FAIR_WIND: f32 = 0.5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Metal,
    Energy,
    AntiAir,
    /// Throws in a high arc, or launches missiles: what anti-air weapons stop.
    Lobber,
    /// Fires flat, at structure.
    Breaker,
    /// Fires flat, at exposed devices.
    Marksman,
    Other,
}

impl Role {
    pub fn of(data: &Data, kind: &DeviceKind) -> Self {
        match kind.gun.as_ref().map(|gun| (gun, data.projectile(gun.shot))) {
            _ if kind.vital => Self::Other,
            Some((gun, _)) if gun.anti_air_range > 0.0 => Self::AntiAir,
            Some((_, shot)) if shot.anti_air_hitpoints > 0.0 => Self::Lobber,
            Some((_, shot)) if shot.is_ray() || shot.projectile_splash_damage > 0.0 => {
                Self::Breaker
            }
            Some(_) => Self::Marksman,
            None if kind.metal_production_rate > 0.0 => Self::Metal,
            None if kind.energy_production_rate > 0.0 => Self::Energy,
            None => Self::Other,
        }
    }
}

fn count(data: &Data, devices: &[Seen], role: Role) -> usize {
    devices.iter().filter(|seen| Role::of(data, seen.kind) == role).count()
}

/// How many turbines it has, by what they make or, while they are being built, should.
fn turbines(survey: &Survey) -> f32 {
    let worth = |seen: &Seen| match seen.condition.is_finished() {
        true => math::min(1.0, seen.device.efficiency / FAIR_WIND),
        false => 1.0,
    };
    survey
        .own
        .iter()
        .filter(|seen| Role::of(survey.data, seen.kind) == Role::Energy)
        .map(worth)
        .sum()
}

/// The next weapon to work towards: one that the enemy has little answer to, and as the match
/// goes on a heavy one.
pub fn ambition(survey: &Survey, rng: &mut Rng) -> Option<DeviceId> {
    let data = survey.data;
    let [own, enemy] =
        [&survey.own, &survey.enemy].map(|devices| |role| count(data, devices, role) as f32);
    let shielded = survey.enemy_has(|material| material.reflects_beams);
    let appeal = |kind: &DeviceKind| {
        let fit = match Role::of(data, kind) {
            Role::Marksman => {
                (0.5 + 0.3 * enemy(Role::AntiAir)) / (1.0 + 6.0 * own(Role::Marksman))
            }
            Role::Lobber => 2.5 / (1.0 + 0.3 * enemy(Role::AntiAir) + own(Role::Lobber)),
            Role::Breaker
                if shielded
                    && kind.gun.as_ref().is_some_and(|gun| data.projectile(gun.shot).is_ray()) =>
            {
                0.3
            }
            Role::Breaker => {
                0.25 * (own(Role::Lobber) + own(Role::Breaker))
                    + survey.world.tick().seconds() / 150.0
            }
            _ => 0.0,
        };
        fit * if lacking(survey.world, survey.seat, &kind.prerequisite).is_some() {
            0.6
        } else {
            1.0
        }
    };
    let hangs = survey.hangs();
    let rolls = data.each_device().filter(|(_, kind)| kind.enabled).filter_map(|(id, kind)| {
        // Under a ceiling a high arc is seldom clear, and growing in search of one wastes minutes.
        let is_futile =
            hangs && Role::of(data, kind) == Role::Lobber && !builder::has_site(survey, id, rng);
        (!is_futile).then(|| (appeal(kind) * rng.range(0.2..1.0), id))
    });
    rolls.filter(|(roll, _)| *roll > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
}

/// What has to be built first on the way to having `kind`; `None` while that is being built.
fn next_step(survey: &Survey, mut kind: DeviceId) -> Option<DeviceId> {
    // Bounded, since a mod's prerequisites may go round in a circle.
    for _ in 0..8 {
        let Some(name) = lacking(survey.world, survey.seat, &survey.data.device(kind).prerequisite)
        else {
            return Some(kind);
        };
        kind = survey
            .data
            .find_device(name)
            .filter(|_| population(survey.world, survey.seat, name, false) == 0)?;
    }
    None
}

/// The devices that the fort lacks, the most urgent first.
pub fn wishes(survey: &Survey, ambition: Option<DeviceId>) -> Vec<DeviceId> {
    let data = survey.data;
    let available = || {
        data.each_device().filter(|(_, kind)| {
            kind.enabled && lacking(survey.world, survey.seat, &kind.prerequisite).is_none()
        })
    };
    let best = |role: Role| {
        available()
            .filter(|(_, kind)| Role::of(data, kind) == role)
            .max_by(|a, b| a.1.metal_cost.total_cmp(&b.1.metal_cost))
            .map(|(id, _)| id)
    };
    let free_ore =
        best(Role::Metal).is_some_and(|mine| {
            let plan = |&ore| Siting::plan(survey.world, survey.seat, mine, ore).verdict;
            survey.near_ore().iter().map(plan).any(|verdict| {
                matches!(verdict, Ok(()) | Err(Refusal::NoMetal | Refusal::NoEnergy))
            })
        });
    let [anti_air, lobbers, breakers, marksmen] =
        [Role::AntiAir, Role::Lobber, Role::Breaker, Role::Marksman]
            .map(|role| count(data, &survey.own, role));
    let threats = count(data, &survey.enemy, Role::Lobber)
        / survey.enemy.iter().filter(|seen| seen.kind.vital).count();
    let upgrades = survey.own.iter().flat_map(|seen| &seen.kind.upgrades);
    let centre = upgrades
        .filter_map(|upgrade| lacking(survey.world, survey.seat, &upgrade.prerequisite))
        .next();
    let centre = centre.filter(|name| {
        lobbers + breakers + marksmen >= 3
            && population(survey.world, survey.seat, name, false) == 0
    });
    let stock = survey.treasury.stock;
    let capacity = survey.treasury.capacity;
    let battery =
        available().find(|(_, kind)| kind.energy_storage_capacity > 0.0).map(|(id, _)| id);
    [
        best(Role::Metal).filter(|_| free_ore),
        best(Role::Energy).filter(|_| {
            turbines(survey).round() < (2 + breakers + lobbers / 2) as f32
                && stock.energy < 0.9 * capacity.energy
        }),
        best(Role::AntiAir).filter(|_| anti_air < threats.clamp(1, 3)),
        battery.filter(|_| breakers > 0 && capacity.energy < 7000.0),
        centre.and_then(|name| data.find_device(name)),
        ambition.and_then(|kind| next_step(survey, kind)),
    ]
    .into_iter()
    .flatten()
    .collect()
}
