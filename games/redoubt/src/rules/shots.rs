//! Shots in flight, and what they meet.

use super::damage::{self, Blast};
use super::{Beam, Condition, Device, Flight, Stats, Step, beams, ticks};
use crate::data::{Data, ProjectileId, ProjectileKind};
use serde::{Deserialize, Serialize};
use tickwright::physics::{LinkHit, LinkId, Truss};
use tickwright::{Cue, Entity, TICK_SECONDS, Tick, Vec2, World, math};

/// The most things that one shot passes through in a tick.
const PENETRATIONS: usize = 8;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shot {
    pub kind: ProjectileId,
    pub team: u16,
    pub flight: Flight,
    pub fired_at: Tick,
    /// The damage that it has left to do; 0 once it is spent.
    damage: f32,
    /// What anti-air fire has still to do to it.
    pub toughness: f32,
    spent: bool,
}

impl Shot {
    pub fn new(world: &World, kind: ProjectileId, team: u16, flight: Flight) -> Self {
        let stats = world.data::<Data>().projectile(kind);
        Self {
            kind,
            team,
            flight,
            fired_at: world.tick(),
            damage: stats.projectile_damage,
            toughness: stats.anti_air_hitpoints,
            spent: false,
        }
    }
}

/// Whether a link is in the way of `team`'s shots.
pub fn stops_shot(world: &World, truss: &Truss, link: LinkId, team: u16) -> bool {
    let data = world.data::<Data>();
    Beam::of(world, truss, link).is_some_and(|(entity, beam)| {
        let (material, condition) = (data.material(beam.material), world.get::<Condition>(entity));
        condition.filter(|condition| condition.health > 0.0).is_some_and(
            |condition| match condition.owner {
                Some(seat) if data.team(seat) == team => {
                    material.collides_with_friendly_projectiles
                }
                _ => material.collides_with_enemy_projectiles,
            },
        )
    })
}

enum Obstacle {
    Ground,
    Beam(LinkHit),
    Device(Entity, Device),
}

/// The first thing on `path`, and how far along the path it is.
fn first_obstacle(world: &World, team: u16, path: [Vec2; 2]) -> Option<(f32, Obstacle)> {
    let (data, truss) = (world.data::<Data>(), world.resource::<Truss>());
    let ground = data.terrain.cast(path[0], path[1]).map(|hit| (hit.fraction, Obstacle::Ground));
    let beam = truss
        .sweep(path, beams::RADIUS, |link| stops_shot(world, &truss, link, team))
        .map(|hit| (hit.fraction, Obstacle::Beam(hit)));
    let mut devices = world.query::<(Entity, &Device, &Condition)>();
    let hostile = devices.iter().filter(|(_, _, it)| {
        it.health > 0.0 && it.owner.is_none_or(|seat| data.team(seat) != team)
    });
    let devices = hostile.filter_map(|(entity, device, _)| {
        let (line, radius) = device.pose(world)?.body(data.device(device.kind));
        Some((math::sweep_capsule(path, line, radius)?, Obstacle::Device(entity, *device)))
    });
    devices.chain(beam).chain(ground).min_by(|a, b| a.0.total_cmp(&b.0))
}

pub fn fly(step: &Step) {
    let data = step.data::<Data>();
    for (entity, shot) in &mut step.query::<(Entity, &mut Shot)>() {
        let kind = data.projectile(shot.kind);
        let path = shot.flight.advance(kind);
        for _ in 0..PENETRATIONS {
            let Some((fraction, obstacle)) = first_obstacle(step, shot.team, path) else { break };
            strike(step, shot, kind, &obstacle);
            if shot.damage <= 0.0 {
                detonate(step, entity, shot, path[0].lerp(path[1], fraction));
                break;
            }
        }
        if !shot.spent && step.tick().since(shot.fired_at) >= ticks(kind.max_age).into() {
            fizzle(step, entity, shot);
        }
    }
}

/// Does a shot's damage to one thing. If that breaks, the shot keeps what it did not need.
fn strike(step: &Step, shot: &mut Shot, kind: &ProjectileKind, obstacle: &Obstacle) {
    let impulse = shot.flight.velocity.normalize_or_zero() * kind.impact;
    let target = match *obstacle {
        Obstacle::Ground => None,
        Obstacle::Beam(hit) => {
            let mut truss = step.resource_mut::<Truss>();
            truss.push_link(hit.link, hit.along, impulse);
            truss.link_owner(hit.link)
        }
        Obstacle::Device(entity, device) => {
            device.push(step, impulse);
            Some(entity)
        }
    };
    step.resource_mut::<Stats>().hits += u64::from(target.is_some());
    shot.damage = target.map_or(0.0, |target| {
        damage::deal(step, target, shot.damage, |name| kind.multipliers(name)[0])
    });
}

fn detonate(step: &Step, entity: Entity, shot: &mut Shot, at: Vec2) {
    let kind = step.data::<Data>().projectile(shot.kind);
    let splash = (kind.projectile_splash_damage, kind.projectile_splash_damage_max_radius);
    step.cue(
        Cue::new(&kind.effects.impact, at)
            .source(entity)
            .direction(-shot.flight.velocity.normalize_or_zero()),
    );
    step.send(Blast {
        at,
        to_beams: splash,
        to_devices: splash,
        impulse: kind.projectile_splash_max_force,
        shot: Some(shot.kind),
    });
    step.despawn(entity);
    shot.spent = true;
}

/// Ends a shot without harm.
fn fizzle(step: &Step, entity: Entity, shot: &mut Shot) {
    let effect = &step.data::<Data>().projectile(shot.kind).effects.age;
    if !effect.is_empty() {
        step.cue(Cue::new(effect, shot.flight.at).source(entity));
    }
    step.despawn(entity);
    shot.spent = true;
}

/// Shots that cannot themselves be shot down wear away those that can.
pub fn intercept(step: &Step) {
    let data = step.data::<Data>();
    let mut meetings = Vec::new();
    for (target_id, target) in step
        .query::<(Entity, &Shot)>()
        .iter()
        .filter(|(_, shot)| shot.toughness > 0.0 && !shot.spent)
    {
        let radius = data.projectile(target.kind).projectile_shoot_down_radius;
        let meets = |shot: &Shot| {
            let travelled = (shot.flight.velocity - target.flight.velocity) * TICK_SECONDS;
            math::sweep_circle(
                [shot.flight.at - travelled, shot.flight.at],
                target.flight.at,
                radius,
            )
            .is_some()
        };
        let mut shots = step.query::<(Entity, &Shot)>();
        let hostile = shots
            .iter()
            .filter(|(_, shot)| shot.team != target.team && shot.toughness <= 0.0 && meets(shot));
        meetings.extend(hostile.map(|(shot_id, _)| (shot_id, target_id)));
    }
    for (shot_id, target_id) in meetings {
        let Some(damage) =
            step.get_mut::<Shot>(shot_id).filter(|shot| !shot.spent).map(|mut shot| {
                fizzle(step, shot_id, &mut shot);
                shot.damage
            })
        else {
            continue;
        };
        if let Some(mut target) = step.get_mut::<Shot>(target_id).filter(|target| !target.spent) {
            target.toughness -= damage;
            if target.toughness <= 0.0 {
                step.resource_mut::<Stats>().shells_shot_down += 1;
                fizzle(step, target_id, &mut target);
            }
        }
    }
}
