//! Weapons that fire a ray, which arrives at once and burns for as long as it lasts.

use super::obstacles::{self, Obstacle};
use super::{Flight, Stats, Step, damage};
use crate::data::{Data, ProjectileId};
use serde::{Deserialize, Serialize};
use tickwright::{Entity, TICK_SECONDS, Vec2};

const REACH: f32 = 14_000.0;
/// The muzzle, up to three reflections, and the end.
const CORNERS: usize = 5;

/// The path of a weapon's ray in the last tick. Corners that it does not need repeat its end.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Ray(pub [Vec2; CORNERS]);

/// A weapon is shining during this tick.
pub struct Shining {
    pub weapon: Entity,
    pub kind: ProjectileId,
    pub team: u16,
    pub muzzle: Flight,
}

pub fn shine(step: &Step, &Shining { weapon, kind: id, mut team, muzzle }: &Shining) {
    let kind = step.data::<Data>().projectile(id);
    let mut corners = [muzzle.at; CORNERS];
    let mut direction = muzzle.velocity.normalize_or(Vec2::X);
    let mut mirror = None;
    for corner in 1..CORNERS {
        let path = [corners[corner - 1], corners[corner - 1] + direction * REACH];
        let met = obstacles::first(step, kind, team, path, mirror);
        let end = path[0].lerp(path[1], met.as_ref().map_or(1.0, |(fraction, _)| *fraction));
        corners[corner..].fill(end);
        match met {
            // Once turned, it burns its own side too.
            Some((_, Obstacle::Beam(entity, material, hit))) if material.reflects_beams => {
                direction = direction.reflect(hit.normal);
                mirror = Some(entity);
                team = 0;
            }
            met => {
                if let Some(target) = met.and_then(|(_, obstacle)| obstacle.entity()) {
                    let damage = kind.projectile_damage * TICK_SECONDS;
                    super::report(
                        step,
                        super::Happening::Hit {
                            shot: weapon,
                            kind: id,
                            team,
                            target: Some(target),
                            at: end,
                            damage,
                        },
                    );
                    damage::deal(step, target, damage, |name| kind.multipliers(name)[0]);
                    step.send(damage::Blast {
                        at: end,
                        igniting: kind.igniting(),
                        ..Default::default()
                    });
                    step.resource_mut::<Stats>().count_hit(id);
                }
                break;
            }
        }
    }
    step.insert(weapon, Ray(corners));
}
