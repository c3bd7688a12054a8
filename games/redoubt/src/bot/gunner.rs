//! Choosing targets and aiming at them.

use super::{Survey, shopping::Role};
use crate::data::{DeviceId, Gun};
use crate::rules::{Aim, Command, Flight, Pose, can_fire, solve, stops_shot};
use tickwright::{Rng, Vec2};

/// How far from its target it aims, in world units, as a standard deviation.
const ERROR: f32 = 35.0;
/// A shot that is stopped this close to its target is good enough.
const NEAR: f32 = 350.0;
/// Ticks of a flight that are checked for its own armour, and for the ground.
const CLEARING: usize = 20;
const LONGEST_FLIGHT: usize = 600;

/// Fires one weapon that is ready.
pub fn fire(survey: &Survey, wish: Option<DeviceId>, rng: &mut Rng) -> Option<Command> {
    // Weapons would otherwise eat the energy that the next one needs.
    let wanted = wish
        .map(|kind| survey.data.device(kind))
        .filter(|kind| survey.treasury.stock.metal >= 0.8 * kind.metal_cost);
    let reserve = wanted
        .map_or(0.0, |kind| kind.energy_cost)
        .clamp(0.0, 0.7 * survey.treasury.capacity.energy);
    let attackers = survey
        .own
        .iter()
        .filter(|seen| matches!(Role::of(seen.kind), Role::Lobber | Role::Breaker));
    let mut ready: Vec<_> = attackers
        .filter_map(|seen| Some((seen, can_fire(survey.world, survey.seat, seen.entity).ok()?)))
        .collect();
    rng.shuffle(&mut ready);
    let (seen, gun) =
        ready.into_iter().max_by(|a, b| a.1.energy_fire_cost.total_cmp(&b.1.energy_fire_cost))?;
    if survey.treasury.stock.energy - gun.energy_fire_cost < reserve
        && !survey.data.rules.unlimited_energy
    {
        return None;
    }
    let other = &survey.enemy[rng.below(survey.enemy.len() as u32) as usize];
    let target = if rng.chance(0.55) { survey.goal } else { other.centre }
        + Vec2::new(rng.normal(), rng.normal()) * ERROR;
    Some(Command::Fire {
        weapon: seen.entity,
        aim: aim_at(survey, gun, seen.device.pose(survey.world)?, target, rng)?,
    })
}

/// An aim whose shot gets to `target` past the ground and its own side's beams.
pub fn aim_at(survey: &Survey, gun: &Gun, pose: Pose, target: Vec2, rng: &mut Rng) -> Option<Aim> {
    let (kind, pivot, team) = (
        survey.data.projectile(gun.shot),
        pose.above(gun.barrel.height),
        survey.data.team(survey.seat),
    );
    let arrives = |aim: &Aim| {
        let mut flight = Flight::leaving(gun, pivot, *aim);
        for tick in 0..LONGEST_FLIGHT {
            let path = flight.advance(kind);
            if path[1].distance(target) < NEAR {
                return true;
            }
            let near_home = tick < CLEARING && path[0].distance(pivot) < path[0].distance(target);
            let by_beam = near_home
                && survey
                    .truss
                    .cast(path, 16.0, |link| stops_shot(survey.world, survey.truss, link, team))
                    .is_some();
            if by_beam || survey.data.terrain.cast(path[0], path[1]).is_some() {
                break;
            }
        }
        false
    };
    [rng.range(0.15..0.5), 0.0, 0.7]
        .into_iter()
        .filter_map(|loft| solve(gun, kind, pivot, target, loft))
        .find(arrives)
}
