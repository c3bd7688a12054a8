//! Choosing targets and aiming at them.

use super::Situation;
use super::role::Role;
use super::situation::{SeenDevice, is_floor, is_wall};
use crate::data::{DeviceKind, Gun, MaterialId};
use crate::rules::{Aim, Beam, Command, Flight, Pose, Refusal};
use crate::rules::{beams_ahead, can_fire, conversion_cost, solve_aim, wind};
use tickwright::{Entity, Rng, Vec2};

/// A shot that is stopped this close to its target is good enough.
const CLOSE_ENOUGH: f32 = 250.0;
const MAX_FLIGHT_TICKS: usize = 600;
/// It will not open up more of its own beams than this for one shot.
const MAX_BLOCKERS: usize = 4;
/// The most weapons that it looks for a shot with in one decision.
const MAX_WEAPONS_TRIED: usize = 4;
/// How many random devices a sniper chooses its target among.
const SNIPER_CANDIDATES: usize = 5;
/// It keeps energy back for a device once it has this fraction of the metal.
const NEARLY_AFFORDED: f32 = 0.8;
/// The minute at which urgency begins to rise, and the minutes that it takes to reach 1.
const URGENCY_START_MINUTES: f32 = 9.0;
const URGENCY_RISE_MINUTES: f32 = 5.0;

/// An aim whose shot gets to its target over the ground.
pub struct FiringSolution {
    pub aim: Aim,
    /// Its own beams that are in the way, all of which could be opened up.
    pub blockers: Vec<Blocker>,
}

pub struct Blocker {
    entity: Entity,
    segment: [Vec2; 2],
}

/// A weapon that could fire now.
struct ReadyWeapon<'a> {
    seen: &'a SeenDevice<'a>,
    gun: &'a Gun,
}

/// Fires one weapon that is ready, or opens up a beam that is in its way. It leaves enough energy
/// for the device that it is `saving_for` once it nearly has the metal.
pub fn fire(
    situation: &Situation,
    saving_for: Option<&DeviceKind>,
    rng: &mut Rng,
) -> Option<Command> {
    let spare_energy = spare_energy(situation, saving_for);
    let mut ready = ready_weapons(situation);
    rng.shuffle(&mut ready);
    ready.sort_by(|a, b| b.gun.energy_fire_cost.total_cmp(&a.gun.energy_fire_cost));

    // Light weapons fired at every chance would never leave enough for a heavy one.
    if is_heavy_weapon_waiting(situation, spare_energy) && rng.chance(0.8 * urgency(situation)) {
        return None;
    }

    let affordable = ready.iter().filter(|weapon| weapon.gun.energy_fire_cost <= spare_energy);
    for weapon in affordable.take(MAX_WEAPONS_TRIED) {
        if let Some(command) = attack_with(situation, weapon, rng) {
            return Some(command);
        }
    }
    None
}

/// Rises from 0 to 1 late in a match. Repairs outrun scattered fire, so to end a long siege it
/// closes its aim in on the reactor, and spends its energy on shots before new devices.
fn urgency(situation: &Situation) -> f32 {
    let minutes = situation.world.tick().seconds() / 60.0;
    ((minutes - URGENCY_START_MINUTES) / URGENCY_RISE_MINUTES).clamp(0.0, 1.0)
}

/// The energy that it may spend on a shot. It never keeps back more than half of its capacity.
fn spare_energy(situation: &Situation, saving_for: Option<&DeviceKind>) -> f32 {
    if situation.data.rules.unlimited_energy {
        return f32::MAX;
    }
    let treasury = situation.treasury;
    let reserve = match saving_for {
        Some(kind) if treasury.stock.metal >= NEARLY_AFFORDED * kind.metal_cost => {
            kind.energy_cost * (1.0 - urgency(situation))
        }
        _ => 0.0,
    };
    treasury.stock.energy - reserve.clamp(0.0, 0.5 * treasury.capacity.energy)
}

/// Anti-air weapons are left out, since they fire by themselves.
fn ready_weapons<'a>(situation: &'a Situation) -> Vec<ReadyWeapon<'a>> {
    let mut ready = Vec::new();
    for seen in &situation.own_devices {
        if seen.role != Role::AntiAir
            && let Ok(gun) = can_fire(situation.world, situation.seat, seen.entity)
        {
            ready.push(ReadyWeapon { seen, gun });
        }
    }
    ready
}

/// Whether a loaded weapon needs more energy than it can spare, but no more than it can store.
fn is_heavy_weapon_waiting(situation: &Situation, spare_energy: f32) -> bool {
    situation.own_devices.iter().any(|seen| {
        let Some(gun) = &seen.kind.gun else { return false };
        let verdict = can_fire(situation.world, situation.seat, seen.entity);
        matches!(verdict, Ok(_) | Err(Refusal::NoEnergy))
            && gun.energy_fire_cost > spare_energy
            && gun.energy_fire_cost <= situation.treasury.capacity.energy
    })
}

/// An order to fire `weapon`, or to open up the first beam that is in its way.
fn attack_with(situation: &Situation, weapon: &ReadyWeapon, rng: &mut Rng) -> Option<Command> {
    let &ReadyWeapon { seen, gun } = weapon;
    let pose = seen.device.pose(situation.world)?;

    let intended = match seen.role {
        Role::Sniper => choose_exposed_device(situation, gun, pose, rng)?,
        _ => choose_target_near_reactor(situation, rng),
    };
    let scatter = Vec2::new(rng.normal(), rng.normal()) * situation.difficulty.aim_error;
    let target = intended + scatter * (1.0 - 0.6 * urgency(situation));
    if is_shielded(situation, gun, [pose.pivot(gun), target]) {
        return None;
    }

    let solution = find_solution(situation, gun, pose, target, rng)?;
    match solution.blockers.first() {
        Some(blocker) => open_up(situation, blocker),
        None => Some(Command::Fire { weapon: seen.entity, aim: solution.aim }),
    }
}

/// Converts a wall or a floor into a door, or failing that into what its shots pass through.
fn open_up(situation: &Situation, blocker: &Blocker) -> Option<Command> {
    if (is_wall(blocker.segment) || is_floor(blocker.segment))
        && let Some(door) = situation.find_material(|material| material.is_door)
    {
        return situation.convert(blocker.entity, door);
    }
    let see_through = situation.find_material(|material| {
        !material.collides_with_friendly_projectiles && !material.is_rope
    })?;
    situation.convert(blocker.entity, see_through)
}

/// Whether `gun` fires a ray that a shield on `line` would reflect.
fn is_shielded(situation: &Situation, gun: &Gun, line: [Vec2; 2]) -> bool {
    let reflects = |link| {
        situation.stops_own_shot(link, gun)
            && Beam::material_of(situation.world, situation.truss, link)
                .is_some_and(|material| material.reflects_beams)
    };
    situation.fires_ray(gun) && situation.truss.cast(line, 0.0, reflects).is_some()
}

fn random_enemy_device<'a>(situation: &'a Situation, rng: &mut Rng) -> &'a SeenDevice<'a> {
    let devices = &situation.enemy_devices;
    &devices[rng.below(devices.len() as u32) as usize]
}

/// Mostly the enemy's reactor, and otherwise the nearer to it of two random devices.
fn choose_target_near_reactor(situation: &Situation, rng: &mut Rng) -> Vec2 {
    let reactor = situation.enemy_reactor;
    let first = random_enemy_device(situation, rng).centre;
    let second = random_enemy_device(situation, rng).centre;

    if rng.chance(0.6 + 0.4 * urgency(situation)) {
        reactor
    } else if second.distance(reactor) < first.distance(reactor) {
        second
    } else {
        first
    }
}

/// Of a few random devices it prefers one with no cover, then one that is not a reactor, and then
/// a weapon.
fn choose_exposed_device(
    situation: &Situation,
    gun: &Gun,
    pose: Pose,
    rng: &mut Rng,
) -> Option<Vec2> {
    let is_covered = |at: Vec2| {
        let enemy_half = [at, at.midpoint(pose.foot)];
        situation.truss.cast(enemy_half, 8.0, |link| situation.stops_own_shot(link, gun)).is_some()
    };
    let candidates = (0..SNIPER_CANDIDATES).map(|_| random_enemy_device(situation, rng));
    let best = candidates
        .min_by_key(|seen| (is_covered(seen.centre), seen.kind.vital, seen.kind.gun.is_none()))?;
    Some(best.centre)
}

/// Tries a few arcs from `pose` to `target`, and returns the one with the fewest blockers.
pub fn find_solution(
    situation: &Situation,
    gun: &Gun,
    pose: Pose,
    target: Vec2,
    rng: &mut Rng,
) -> Option<FiringSolution> {
    let kind = situation.data.projectile(gun.shot);
    let pivot = pose.pivot(gun);
    let wind = wind(situation.world);
    let see_through =
        situation.find_material(|material| !material.collides_with_friendly_projectiles);

    let mut solutions = Vec::new();
    for loft in [rng.range(0.15..0.5), 0.0, 0.65] {
        if let Some(aim) = solve_aim(gun, kind, wind, pivot, target, loft)
            && clears_ground(situation, gun, Flight::leaving(gun, pivot, aim), target)
            && let Some(blockers) = find_blockers(situation, gun, pose, aim, see_through)
        {
            solutions.push(FiringSolution { aim, blockers });
        }
    }
    solutions.into_iter().min_by_key(|solution| solution.blockers.len())
}

/// Whether a shot gets close to `target` before it hits the ground.
fn clears_ground(situation: &Situation, gun: &Gun, mut flight: Flight, target: Vec2) -> bool {
    let kind = situation.data.projectile(gun.shot);
    let wind = wind(situation.world);
    for _ in 0..MAX_FLIGHT_TICKS {
        let [from, to] = flight.advance(kind, wind);
        if to.distance(target) < CLOSE_ENOUGH {
            return true;
        }
        if situation.data.field.terrain.cast(from, to).is_some() {
            return false;
        }
    }
    false
}

/// The beams in the way of a shot. `None` if there are too many, or if one of them could not be
/// converted to the material `see_through`.
fn find_blockers(
    situation: &Situation,
    gun: &Gun,
    pose: Pose,
    aim: Aim,
    see_through: Option<MaterialId>,
) -> Option<Vec<Blocker>> {
    let Situation { world, truss, seat, .. } = *situation;
    let mut blockers = Vec::new();
    for &link in &beams_ahead(world, gun, pose, aim) {
        let Some((entity, beam)) = Beam::of(world, truss, link) else { continue };
        let is_own_door = situation.data.material(beam.material).is_door
            && situation.beams.iter().any(|own| own.entity == entity);
        if is_own_door || !situation.stops_own_shot(link, gun) {
            continue;
        }

        match conversion_cost(world, seat, entity, see_through?) {
            Ok(_) | Err(Refusal::AlreadyThere) => {
                blockers.push(Blocker { entity, segment: truss.segment(link) });
            }
            Err(_) => return None,
        }
    }
    (blockers.len() <= MAX_BLOCKERS).then_some(blockers)
}
