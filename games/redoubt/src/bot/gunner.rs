//! Choosing targets and aiming at them.

use super::{Seen, Survey, is_floor, is_wall, shopping::Role};
use crate::data::{DeviceKind, Gun};
use crate::rules::{Aim, Beam, Command, Flight, Pose, Refusal};
use crate::rules::{beams_ahead, can_fire, conversion, solve, stops_shot, wind};
use tickwright::{Entity, Rng, Vec2};

/// A shot that is stopped this close to its target is good enough.
const NEAR: f32 = 250.0;
const LONGEST_FLIGHT: usize = 600;
/// It will not open up more of its own beams than this for one shot.
const MOST_BLOCKERS: usize = 4;

/// A beam of its own that is in the way, and where it is.
type Blocker = (Entity, [Vec2; 2]);

/// Fires one weapon that is ready, or opens up a beam that is in its way. It leaves enough energy
/// for `saving` once it nearly has the metal.
pub fn fire(survey: &Survey, saving: Option<&DeviceKind>, rng: &mut Rng) -> Option<Command> {
    let stock = survey.treasury.stock;
    let reserve = saving
        .filter(|kind| stock.metal >= 0.8 * kind.metal_cost)
        .map_or(0.0, |kind| kind.energy_cost * (1.0 - urgency(survey)));
    let spare = if survey.data.rules.unlimited_energy {
        f32::MAX
    } else {
        stock.energy - reserve.clamp(0.0, 0.5 * survey.treasury.capacity.energy)
    };
    let attackers =
        survey.own.iter().filter(|seen| Role::of(survey.data, seen.kind) != Role::AntiAir);
    let mut ready: Vec<_> = attackers
        .filter_map(|seen| Some((seen, can_fire(survey.world, survey.seat, seen.entity).ok()?)))
        .collect();
    rng.shuffle(&mut ready);
    ready.sort_by(|a, b| b.1.energy_fire_cost.total_cmp(&a.1.energy_fire_cost));
    // Light weapons fired at every chance would never leave enough for a heavy one.
    let is_worth_a_wait = |gun: &Gun| {
        gun.energy_fire_cost > spare && gun.energy_fire_cost <= survey.treasury.capacity.energy
    };
    let is_loaded = |seen: &&Seen| {
        matches!(can_fire(survey.world, survey.seat, seen.entity), Ok(_) | Err(Refusal::NoEnergy))
    };
    let mut guns = survey.own.iter().filter(is_loaded).filter_map(|seen| seen.kind.gun.as_ref());
    if guns.any(is_worth_a_wait) && rng.chance(0.8 * urgency(survey)) {
        return None;
    }
    ready.into_iter().filter(|(_, gun)| gun.energy_fire_cost <= spare).take(4).find_map(
        |(seen, gun)| {
            let pose = seen.device.pose(survey.world)?;
            let target = choose_target(survey, seen, gun, pose, rng)?
                + Vec2::new(rng.normal(), rng.normal())
                    * survey.temper.error
                    * (1.0 - 0.6 * urgency(survey));
            if is_shielded(survey, gun, [pose.above(gun.barrel.height), target]) {
                return None;
            }
            let (aim, blockers) = aim_at(survey, gun, pose, target, rng)?;
            let Some(&(beam, segment)) = blockers.first() else {
                return Some(Command::Fire { weapon: seen.entity, aim });
            };
            let door = survey
                .material(|material| material.is_door)
                .filter(|_| is_wall(segment) || is_floor(segment));
            survey.convert(
                beam,
                door.or_else(|| {
                    survey.material(|material| {
                        !material.collides_with_friendly_projectiles && !material.is_rope
                    })
                })?,
            )
        },
    )
}

/// Rises from 0 to 1 late in a match. Repairs outrun scattered fire, so to end a long siege it
/// closes its aim in on the reactor, and spends its energy on shots before new devices.
fn urgency(survey: &Survey) -> f32 {
    ((survey.world.tick().seconds() / 60.0 - 9.0) / 5.0).clamp(0.0, 1.0)
}

/// Whether `gun` fires a ray that a shield on `line` would turn away.
fn is_shielded(survey: &Survey, gun: &Gun, line: [Vec2; 2]) -> bool {
    let kind = survey.data.projectile(gun.shot);
    let team = survey.data.team(survey.seat);
    let reflects = |link| {
        stops_shot(survey.world, survey.truss, link, kind, team)
            && Beam::of(survey.world, survey.truss, link)
                .is_some_and(|(_, beam)| survey.data.material(beam.material).reflects_beams)
    };
    kind.is_ray() && survey.truss.cast(line, 0.0, reflects).is_some()
}

fn choose_target(
    survey: &Survey,
    weapon: &Seen,
    gun: &Gun,
    pose: Pose,
    rng: &mut Rng,
) -> Option<Vec2> {
    let mut pick = || &survey.enemy[rng.below(survey.enemy.len() as u32) as usize];
    if Role::of(survey.data, weapon.kind) != Role::Marksman {
        let other = [pick(), pick()]
            .into_iter()
            .map(|seen| seen.centre)
            .min_by(|a, b| a.distance(survey.goal).total_cmp(&b.distance(survey.goal)))?;
        return Some(if rng.chance(0.6 + 0.4 * urgency(survey)) { survey.goal } else { other });
    }
    // Whatever is least covered, and of those a weapon.
    let kind = survey.data.projectile(gun.shot);
    let team = survey.data.team(survey.seat);
    let is_covered = |at: Vec2| {
        survey
            .truss
            .cast([at, at.midpoint(pose.foot)], 8.0, |link| {
                stops_shot(survey.world, survey.truss, link, kind, team)
            })
            .is_some()
    };
    (0..5)
        .map(|_| pick())
        .min_by_key(|seen| (is_covered(seen.centre), seen.kind.vital, seen.kind.gun.is_none()))
        .map(|seen| seen.centre)
}

/// An aim whose shot gets to `target` over the ground, with its own beams that are in the way
/// and could be opened up.
pub fn aim_at(
    survey: &Survey,
    gun: &Gun,
    pose: Pose,
    target: Vec2,
    rng: &mut Rng,
) -> Option<(Aim, Vec<Blocker>)> {
    let kind = survey.data.projectile(gun.shot);
    let pivot = pose.above(gun.barrel.height);
    let wind = wind(survey.world);
    let arrives = |aim: &Aim| {
        let mut flight = Flight::leaving(gun, pivot, *aim);
        let mut paths = (0..LONGEST_FLIGHT).map(|_| flight.advance(kind, wind));
        paths
            .find(|[from, to]| {
                to.distance(target) < NEAR || survey.data.field.terrain.cast(*from, *to).is_some()
            })
            .is_some_and(|[_, to]| to.distance(target) < NEAR)
    };
    let open = survey.material(|material| !material.collides_with_friendly_projectiles);
    let with_blockers = |aim: Aim| {
        let ahead = beams_ahead(survey.world, gun, pose, aim);
        let solid = ahead.iter().copied().filter(|&link| {
            stops_shot(survey.world, survey.truss, link, kind, survey.data.team(survey.seat))
        });
        let beams = solid.filter_map(|link| Beam::of(survey.world, survey.truss, link));
        let shut = beams.filter(|(entity, beam)| {
            !(survey.data.material(beam.material).is_door
                && survey.beams.iter().any(|(own, ..)| own == entity))
        });
        let openable = |(entity, beam): (Entity, Beam)| {
            let verdict = conversion(survey.world, survey.seat, entity, open?);
            matches!(verdict, Ok(_) | Err(Refusal::AlreadyThere))
                .then(|| (entity, survey.truss.segment(beam.link)))
        };
        Some((
            aim,
            shut.map(openable)
                .collect::<Option<Vec<_>>>()
                .filter(|all| all.len() <= MOST_BLOCKERS)?,
        ))
    };
    let aims = [rng.range(0.15..0.5), 0.0, 0.65]
        .into_iter()
        .filter_map(|loft| solve(gun, kind, wind, pivot, target, loft));
    aims.filter(arrives).filter_map(with_blockers).min_by_key(|(_, blockers)| blockers.len())
}
