//! Shooting down shells and missiles.

use super::weapons::{FORT_CLEARANCE, begin_burst};
use super::{Aim, Beam, Condition, Device, Flight, Pose, Shot, Stats, Step, Weapon};
use super::{barrel, shots, stops_shot, ticks};
use crate::data::{Data, Gun};
use tickwright::physics::Truss;
use tickwright::{Entity, Scratch, TICK_SECONDS, Vec2, World, math};

/// A weapon holds its fire unless the cosine of the angle from its barrel to its target is this.
const ON_TARGET_COSINE: f32 = 0.99;
/// How many times the lead on a target is refined, and the most seconds that it can be.
const LEAD_ITERATIONS: usize = 3;
const MAX_LEAD_SECONDS: f32 = 5.0;

/// Anti-air weapons track the nearest enemy shell, and open fire at it.
pub fn defend(step: &Step) {
    let data = step.data::<Data>();
    for (weapon, device, condition) in &mut step.query::<(&mut Weapon, &Device, &Condition)>() {
        let Some(gun) = &data.device(device.kind).gun else { continue };
        let is_firing_an_order = weapon.rounds > 0 && !weapon.guarding;
        if gun.anti_air_range <= 0.0 || is_firing_an_order {
            continue;
        }
        let Some(seat) = condition.working_for() else { continue };
        let Some(pose) = device.pose(step) else { continue };

        let team = data.team(seat);
        let pivot = pose.pivot(gun);
        let Some(threat) = nearest_threat(step, team, gun, pivot) else { continue };
        let wanted = Aim::straight_at(pivot, lead_target(data, gun, pivot, &threat));
        weapon.aim = wanted.within(gun);

        let is_out_of_arc = weapon.aim.direction().dot(wanted.direction()) < ON_TARGET_COSINE;
        if is_out_of_arc || is_blocked(step, team, gun, pose, weapon.aim) {
            // It would only miss, or hit its own fort.
            if weapon.rounds > 0 {
                weapon.rounds = 0;
                weapon.ready_at = step.tick() + ticks(gun.reload_time);
            }
        } else if weapon.is_ready(step.tick()) {
            weapon.guarding = begin_burst(step, seat, weapon, gun, pose).is_ok();
        }
    }
}

/// The nearest enemy shot in range that can be shot down.
fn nearest_threat(world: &World, team: u16, gun: &Gun, pivot: Vec2) -> Option<Shot> {
    let distance = |shot: &Shot| shot.flight.at.distance(pivot);
    let mut shots = world.query::<&Shot>();
    let threats = shots.iter().filter(|shot| {
        shot.team != team && shot.can_be_shot_down() && distance(shot) <= gun.anti_air_range
    });
    threats.min_by(|a, b| distance(a).total_cmp(&distance(b))).copied()
}

/// Where to aim in order to meet `target`.
fn lead_target(data: &Data, gun: &Gun, pivot: Vec2, target: &Shot) -> Vec2 {
    let Flight { at, velocity, .. } = target.flight;
    let relative_gravity =
        Vec2::Y * (data.projectile(target.kind).gravity - data.projectile(gun.shot).gravity);

    let mut meeting = at;
    for _ in 0..LEAD_ITERATIONS {
        let distance = meeting.distance(pivot) - gun.barrel.length;
        let time = math::min(MAX_LEAD_SECONDS, distance / gun.max_fire_speed);
        meeting = at + velocity * time + relative_gravity * (time * time / 2.0);
    }
    meeting
}

/// Whether a beam other than a door lies between a weapon and the target of its `aim`.
fn is_blocked(world: &World, team: u16, gun: &Gun, pose: Pose, aim: Aim) -> bool {
    let truss = world.resource::<Truss>();
    let kind = world.data::<Data>().projectile(gun.shot);
    let is_wall = |link| {
        let is_door =
            Beam::material_of(world, &truss, link).is_some_and(|material| material.is_door);
        !is_door && stops_shot(world, &truss, link, kind, team)
    };

    let muzzle = Flight::leaving(gun, pose.pivot(gun), aim).at;
    barrel::cast(world, gun, pose, aim, is_wall).is_some()
        || truss.cast([muzzle, aim.target], FORT_CLEARANCE, is_wall).is_some()
}

/// One shot damaging another.
#[derive(Clone, Copy)]
struct Interception {
    interceptor: Entity,
    target: Entity,
    damage: f32,
}

/// Shots that cannot themselves be shot down damage those that can: by hitting one, or by
/// bursting among them.
pub fn intercept(step: &Step) {
    for &Interception { interceptor, target, damage } in &find_interceptions(step) {
        if let Some(mut shot) = step.get_mut::<Shot>(interceptor)
            && !shot.spent
        {
            step.resource_mut::<Stats>().count_hit(shot.kind);
            shots::fizzle(step, interceptor, &mut shot);
        }

        if let Some(mut shot) = step.get_mut::<Shot>(target)
            && !shot.spent
        {
            shot.toughness -= damage;
            if shot.toughness <= 0.0 {
                step.resource_mut::<Stats>().shells_shot_down += 1;
                shots::fizzle(step, target, &mut shot);
            }
        }
    }
}

fn find_interceptions(world: &World) -> Scratch<Interception> {
    let data = world.data::<Data>();
    let mut shots = world.query::<(Entity, &Shot)>();
    let mut targets = Scratch::default();
    for (entity, shot) in &mut shots {
        if !shot.spent && shot.can_be_shot_down() {
            targets.push((entity, *shot));
        }
    }

    let mut interceptions = Scratch::default();
    for (interceptor, shot) in &mut shots {
        if shot.spent || shot.can_be_shot_down() {
            continue;
        }
        let enemies = targets.iter().filter(|(_, target)| target.team != shot.team);
        let touched = enemies.clone().find(|(_, target)| have_touched(data, shot, target));
        let Some(&(touched, _)) = touched else { continue };

        let kind = data.projectile(shot.kind);
        let bursts = kind.proximity_fuse > 0.0;
        let damage = if bursts { kind.projectile_splash_damage } else { shot.damage };
        for &(target, Shot { flight, .. }) in enemies {
            let distance = flight.at.distance(shot.flight.at);
            let is_in_burst = bursts && distance <= kind.projectile_splash_damage_max_radius;
            if target == touched || is_in_burst {
                interceptions.push(Interception { interceptor, target, damage });
            }
        }
    }
    interceptions
}

/// Whether `shot` came close enough to `target` during this tick to hit it or to set off its fuse.
fn have_touched(data: &Data, shot: &Shot, target: &Shot) -> bool {
    let relative_motion = (shot.flight.velocity - target.flight.velocity) * TICK_SECONDS;
    let path = [shot.flight.at - relative_motion, shot.flight.at];
    let radius = data.projectile(target.kind).projectile_shoot_down_radius
        + data.projectile(shot.kind).proximity_fuse;
    math::sweep_circle(path, target.flight.at, radius).is_some()
}
