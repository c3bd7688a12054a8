//! Shots in flight, and what they hit.

use super::damage::{self, Blast, DamageType, Splash};
use super::obstacles::{self, Collision, Obstacle};
use super::scripting::ProjectileHit;
use super::{Flight, ScriptEvent, Stats, Step, notify_scripts, ticks, wind};
use crate::data::{Data, Material, ProjectileId};
use serde::{Deserialize, Serialize};
use tickwright::physics::{LinkHit, Truss};
use tickwright::{Cue, Entity, Tick, Vec2, World};

/// A shot can ricochet when the sine of its angle to the beam is less than this.
const MAX_RICOCHET_SINE: f32 = 0.55;
/// The fraction of its damage that a shot keeps when it ricochets or penetrates, and of its speed
/// when it ricochets.
const KEPT_FRACTION: f32 = 0.75;
/// The most things that one shot hits in a tick.
const MAX_HITS_PER_TICK: usize = 8;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shot {
    pub kind: ProjectileId,
    pub team: u16,
    pub flight: Flight,
    pub fired_at: Tick,
    /// The direct damage that it has left to do.
    pub(super) damage: f32,
    /// Its hit points against anti-air fire; 0 if it cannot be shot down.
    pub toughness: f32,
    /// The beam that it last glanced off or passed through.
    passed: Option<Entity>,
    /// Whether it has ended, and only waits to be despawned.
    pub(super) spent: bool,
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

    pub(super) fn can_be_shot_down(&self) -> bool {
        self.toughness > 0.0
    }

    fn heading(&self) -> Vec2 {
        self.flight.velocity.normalize_or_zero()
    }
}

/// What a beam does to a shot that hits it.
#[derive(PartialEq)]
enum BeamResponse {
    Deflects,
    LetsThrough,
    Stops,
}

pub fn fly(step: &Step) {
    let data = step.data::<Data>();
    let wind = wind(step);
    for (entity, shot) in &mut step.query::<(Entity, &mut Shot)>() {
        let kind = data.projectile(shot.kind);
        let path = shot.flight.advance(kind, wind);
        collide_along(step, entity, shot, path);

        let has_expired = step.tick().since(shot.fired_at) >= ticks(kind.max_age);
        if has_expired && !shot.spent {
            fizzle(step, entity, shot);
        }
    }
}

/// Hits whatever is on the path that a shot has just flown, until it has no damage left.
fn collide_along(step: &Step, entity: Entity, shot: &mut Shot, [mut from, mut to]: [Vec2; 2]) {
    let kind = step.data::<Data>().projectile(shot.kind);
    for _ in 0..MAX_HITS_PER_TICK {
        let collision = obstacles::first_on_path(step, kind, shot.team, [from, to], shot.passed);
        let Some(Collision { fraction, obstacle }) = collision else { return };
        let at = from.lerp(to, fraction);

        let hit = ProjectileHit {
            shot: entity,
            kind: shot.kind,
            team: shot.team,
            target: obstacle.entity(),
            at,
            damage: shot.damage,
        };
        notify_scripts(step, ScriptEvent::Hit(hit));
        strike(step, entity, shot, &obstacle, at);
        if shot.damage <= 0.0 {
            detonate(step, entity, shot, at);
            return;
        }

        // It flies the rest of the distance, perhaps in a new direction.
        from = at;
        to = at + shot.heading() * at.distance(to);
        shot.flight.at = to;
    }
}

/// Does a shot's damage to one thing. It has some left if it glances off, passes through, or
/// breaks the thing with damage to spare.
fn strike(step: &Step, entity: Entity, shot: &mut Shot, obstacle: &Obstacle, at: Vec2) {
    let kind = step.data::<Data>().projectile(shot.kind);
    let target = match *obstacle {
        Obstacle::Ground => {
            shot.damage = 0.0;
            return;
        }
        Obstacle::Device { entity: target, device } => {
            device.push(step, at, shot.heading() * kind.impact);
            target
        }
        Obstacle::Beam { entity: beam, material, hit } => {
            let response = push_beam(step, shot, material, hit);
            if response == BeamResponse::Deflects {
                shot.flight.velocity = shot.flight.velocity.reflect(hit.normal) * KEPT_FRACTION;
                step.cue(Cue::new(&kind.effects.deflect, at).source(entity).direction(hit.normal));
            }
            if response != BeamResponse::Stops {
                let damage = shot.damage * (1.0 - KEPT_FRACTION);
                damage::deal(step, beam, damage, DamageType::Direct(kind));
                shot.damage *= KEPT_FRACTION;
                shot.passed = Some(beam);
                return;
            }
            beam
        }
    };

    step.resource_mut::<Stats>().count_hit(shot.kind);
    shot.damage = damage::deal(step, target, shot.damage, DamageType::Direct(kind));
}

/// Gives a beam the impulse of a shot that hits it, and returns what becomes of the shot.
fn push_beam(step: &Step, shot: &Shot, material: &Material, hit: LinkHit) -> BeamResponse {
    let kind = step.data::<Data>().projectile(shot.kind);
    let heading = shot.heading();
    let momentum = kind.projectile_mass * shot.flight.velocity.length();
    let sine = -heading.dot(hit.normal);
    let ricochets = (0.0..MAX_RICOCHET_SINE).contains(&sine)
        && momentum < material.reflection_momentum_threshold;

    let push = if ricochets { -hit.normal * sine } else { heading };
    step.resource_mut::<Truss>().push_link(hit.link, hit.along, kind.impact * push);

    if ricochets {
        BeamResponse::Deflects
    } else if momentum > material.penetration_momentum_threshold {
        BeamResponse::LetsThrough
    } else {
        BeamResponse::Stops
    }
}

/// Ends a shot with its blast.
fn detonate(step: &Step, entity: Entity, shot: &mut Shot, at: Vec2) {
    let kind = step.data::<Data>().projectile(shot.kind);
    step.cue(Cue::new(&kind.effects.impact, at).source(entity).direction(-shot.heading()));

    let splash = Splash {
        damage: kind.projectile_splash_damage,
        radius: kind.projectile_splash_damage_max_radius,
    };
    step.send(Blast {
        at,
        to_beams: splash,
        to_devices: splash,
        impulse: kind.projectile_splash_max_force,
        ignition_radius: kind.ignition_radius(),
        projectile: Some(shot.kind),
    });
    end(step, entity, shot);
}

/// Ends a shot without harm.
pub fn fizzle(step: &Step, entity: Entity, shot: &mut Shot) {
    let effect = &step.data::<Data>().projectile(shot.kind).effects.age;
    if !effect.is_empty() {
        step.cue(Cue::new(effect, shot.flight.at).source(entity));
    }
    end(step, entity, shot);
}

fn end(step: &Step, entity: Entity, shot: &mut Shot) {
    notify_scripts(step, ScriptEvent::ShotEnded { shot: entity, kind: shot.kind, team: shot.team });
    step.despawn(entity);
    shot.spent = true;
}
