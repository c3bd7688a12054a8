//! Shots in flight, and what they meet.

use super::damage::{self, Blast};
use super::obstacles::{self, Obstacle};
use super::{Flight, Happening, Stats, Step, report, ticks, wind};
use crate::data::{Data, ProjectileId};
use serde::{Deserialize, Serialize};
use tickwright::physics::Truss;
use tickwright::{Cue, Entity, Scratch, TICK_SECONDS, Tick, Vec2, World, math};

/// A hit is shallow when the sine of its angle to the beam is less than this.
const SHALLOW: f32 = 0.55;
/// What a shot keeps of its speed and its damage when it glances off a beam or passes through.
const KEPT: f32 = 0.75;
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
    /// The beam that it last glanced off or passed through.
    passed: Option<Entity>,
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
            passed: None,
            spent: false,
        }
    }
}

pub fn fly(step: &Step) {
    let data = step.data::<Data>();
    let wind = wind(step);
    for (entity, shot) in &mut step.query::<(Entity, &mut Shot)>() {
        let kind = data.projectile(shot.kind);
        let mut path = shot.flight.advance(kind, wind);
        for _ in 0..PENETRATIONS {
            let Some((fraction, obstacle)) =
                obstacles::first(step, kind, shot.team, path, shot.passed)
            else {
                break;
            };
            let at = path[0].lerp(path[1], fraction);
            let Shot { kind, team, damage, .. } = *shot;
            report(
                step,
                Happening::Hit { shot: entity, kind, team, target: obstacle.entity(), at, damage },
            );
            strike(step, entity, shot, &obstacle, at);
            if shot.damage <= 0.0 {
                detonate(step, entity, shot, at);
                break;
            }
            shot.flight.at = at + shot.flight.velocity.normalize_or_zero() * at.distance(path[1]);
            path = [at, shot.flight.at];
        }
        if !shot.spent && step.tick().since(shot.fired_at) >= ticks(kind.max_age).into() {
            fizzle(step, entity, shot);
        }
    }
}

/// Does a shot's damage to one thing. It flies on if it glances off, passes through, or breaks
/// the thing with damage to spare.
fn strike(step: &Step, entity: Entity, shot: &mut Shot, obstacle: &Obstacle, at: Vec2) {
    let kind = step.data::<Data>().projectile(shot.kind);
    let heading = shot.flight.velocity.normalize_or_zero();
    let deal = |damage: f32| {
        obstacle.entity().map_or(0.0, |target| {
            damage::deal(step, target, damage, |name| kind.multipliers(name)[0])
        })
    };
    match *obstacle {
        Obstacle::Ground => {}
        Obstacle::Device(_, device) => device.push(step, at, heading * kind.impact),
        Obstacle::Beam(beam, material, hit) => {
            let momentum = kind.projectile_mass * shot.flight.velocity.length();
            let squareness = -heading.dot(hit.normal);
            let glances = (0.0..SHALLOW).contains(&squareness)
                && momentum < material.reflection_momentum_threshold;
            step.resource_mut::<Truss>().push_link(
                hit.link,
                hit.along,
                kind.impact * if glances { -hit.normal * squareness } else { heading },
            );
            if glances {
                shot.flight.velocity = shot.flight.velocity.reflect(hit.normal);
                step.cue(Cue::new(&kind.effects.deflect, at).source(entity).direction(hit.normal));
            }
            if glances || momentum > material.penetration_momentum_threshold {
                deal(shot.damage * (1.0 - KEPT));
                shot.damage = shot.damage * KEPT;
                shot.passed = Some(beam);
                shot.flight.velocity *= if glances { KEPT } else { 1.0 };
                return;
            }
        }
    }
    if obstacle.entity().is_some() {
        step.resource_mut::<Stats>().count_hit(shot.kind);
    }
    shot.damage = deal(shot.damage);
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
        igniting: kind.igniting(),
        shot: Some(shot.kind),
    });
    end(step, entity, shot);
}

/// Ends a shot without harm.
fn fizzle(step: &Step, entity: Entity, shot: &mut Shot) {
    let effect = &step.data::<Data>().projectile(shot.kind).effects.age;
    if !effect.is_empty() {
        step.cue(Cue::new(effect, shot.flight.at).source(entity));
    }
    end(step, entity, shot);
}

fn end(step: &Step, entity: Entity, shot: &mut Shot) {
    report(step, Happening::ShotEnded { shot: entity, kind: shot.kind, team: shot.team });
    step.despawn(entity);
    shot.spent = true;
}

/// Shots that cannot themselves be shot down wear away those that can: by hitting one, or by
/// bursting among them.
pub fn intercept(step: &Step) {
    let data = step.data::<Data>();
    let mut shots = step.query::<(Entity, &Shot)>();
    let live = |fragile: bool| {
        move |(_, shot): &(Entity, &Shot)| !shot.spent && (shot.toughness > 0.0) == fragile
    };
    let targets: Scratch<(Entity, Shot)> =
        shots.iter().filter(live(true)).map(|(entity, shot)| (entity, *shot)).collect();
    let mut meetings = Scratch::default();
    for (entity, shot) in shots.iter().filter(live(false)) {
        let kind = data.projectile(shot.kind);
        let hostile = || targets.iter().filter(|(_, target)| target.team != shot.team);
        let meets = |(_, target): &&(Entity, Shot)| {
            let travelled = (shot.flight.velocity - target.flight.velocity) * TICK_SECONDS;
            let radius =
                data.projectile(target.kind).projectile_shoot_down_radius + kind.proximity_fuse;
            math::sweep_circle(
                [shot.flight.at - travelled, shot.flight.at],
                target.flight.at,
                radius,
            )
            .is_some()
        };
        let Some(&(met, _)) = hostile().find(meets) else { continue };
        let in_burst = |target: &Shot| {
            kind.proximity_fuse > 0.0
                && target.flight.at.distance(shot.flight.at)
                    <= kind.projectile_splash_damage_max_radius
        };
        let damage =
            if kind.proximity_fuse > 0.0 { kind.projectile_splash_damage } else { shot.damage };
        meetings.extend(
            hostile()
                .filter(|(id, target)| *id == met || in_burst(target))
                .map(|(target, _)| (entity, *target, damage)),
        );
    }
    drop(shots);
    for &(entity, target_id, damage) in &meetings {
        if let Some(mut shot) = step.get_mut::<Shot>(entity).filter(|shot| !shot.spent) {
            step.resource_mut::<Stats>().count_hit(shot.kind);
            fizzle(step, entity, &mut shot);
        }
        if let Some(mut target) = step.get_mut::<Shot>(target_id).filter(|target| !target.spent) {
            target.toughness -= damage;
            if target.toughness <= 0.0 {
                step.resource_mut::<Stats>().shells_shot_down += 1;
                fizzle(step, target_id, &mut target);
            }
        }
    }
}
