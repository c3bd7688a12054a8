//! Weapons that fire a ray, which arrives at once and burns for as long as it lasts.

use super::damage::{self, Blast, DamageType};
use super::obstacles::{self, Collision, Obstacle};
use super::scripting::ProjectileHit;
use super::{Flight, NO_TEAM, ScriptEvent, Stats, Step, notify_scripts};
use crate::data::{Data, ProjectileId};
use serde::{Deserialize, Serialize};
use tickwright::{Entity, TICK_SECONDS, Vec2};

/// How far a ray goes from the muzzle, and from each reflection.
const RANGE: f32 = 14_000.0;
/// The muzzle, up to three reflections, and the end.
const POINTS: usize = 5;

/// The path of a weapon's ray in the last tick. Points that it does not need repeat its end.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Ray(pub [Vec2; POINTS]);

/// An event for each tick in which a weapon fires its ray.
pub struct RayFired {
    pub weapon: Entity,
    pub kind: ProjectileId,
    pub team: u16,
    pub muzzle: Flight,
}

/// Follows a ray through its reflections, and burns what it ends on.
pub fn trace(step: &Step, fired: &RayFired) {
    let kind = step.data::<Data>().projectile(fired.kind);
    let mut points = [fired.muzzle.at; POINTS];
    let mut direction = fired.muzzle.velocity.normalize_or(Vec2::X);
    let mut team = fired.team;
    let mut last_mirror = None;

    for next in 1..POINTS {
        let from = points[next - 1];
        let to = from + direction * RANGE;
        let collision = obstacles::first_on_path(step, kind, team, [from, to], last_mirror);
        let end = from.lerp(to, collision.as_ref().map_or(1.0, |collision| collision.fraction));
        points[next..].fill(end);

        let Some(Collision { obstacle, .. }) = collision else { break };
        if let Obstacle::Beam { entity, material, hit } = obstacle
            && material.reflects_beams
        {
            direction = direction.reflect(hit.normal);
            last_mirror = Some(entity);
            // Once reflected, it burns its own side too.
            team = NO_TEAM;
            continue;
        }
        if let Some(target) = obstacle.entity() {
            burn(step, fired, team, target, end);
        }
        break;
    }
    step.insert(fired.weapon, Ray(points));
}

/// Does a tick's damage to `target`, for a ray that now counts as `team`'s.
fn burn(step: &Step, fired: &RayFired, team: u16, target: Entity, at: Vec2) {
    let kind = step.data::<Data>().projectile(fired.kind);
    let damage = kind.projectile_damage * TICK_SECONDS;
    let shot = fired.weapon;
    let hit = ProjectileHit { shot, kind: fired.kind, team, target: Some(target), at, damage };
    notify_scripts(step, ScriptEvent::Hit(hit));

    damage::deal(step, target, damage, DamageType::Direct(kind));
    step.send(Blast { at, ignition_radius: kind.ignition_radius(), ..Blast::default() });
    step.resource_mut::<Stats>().count_hit(fired.kind);
}
