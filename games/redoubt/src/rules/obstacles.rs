//! What is in the way of a shot or a ray.

use super::{Beam, Condition, Device, Step, beams, places};
use crate::data::{Data, Material, ProjectileKind};
use tickwright::physics::{LinkHit, LinkId, Truss};
use tickwright::{Entity, Vec2, World, math};

pub enum Obstacle<'a> {
    Ground,
    Beam(Entity, &'a Material, LinkHit),
    Device(Entity, Device),
}

impl Obstacle<'_> {
    pub fn entity(&self) -> Option<Entity> {
        match *self {
            Self::Ground => None,
            Self::Beam(entity, ..) | Self::Device(entity, _) => Some(entity),
        }
    }
}

/// Whether a link is in the way of `team`'s shots of this kind. Team 0 is nobody's friend.
pub fn stops_shot(
    world: &World,
    truss: &Truss,
    link: LinkId,
    kind: &ProjectileKind,
    team: u16,
) -> bool {
    let data = world.data::<Data>();
    Beam::of(world, truss, link).filter(|(_, beam)| !beam.is_open(world.tick())).is_some_and(
        |(entity, beam)| {
            let material = data.material(beam.material);
            let condition = world.get::<Condition>(entity);
            condition.filter(|condition| condition.health > 0.0).is_some_and(|condition| {
                match (condition.owner.is_some_and(|seat| data.team(seat) == team), kind.is_ray()) {
                    (true, false) => material.collides_with_friendly_projectiles,
                    (false, false) => material.collides_with_enemy_projectiles,
                    (true, true) => material.collides_with_friendly_beams,
                    (false, true) => material.collides_with_enemy_beams,
                }
            })
        },
    )
}

/// The first thing on `path` other than `passed`, and how far along the path it is.
pub fn first<'a>(
    step: &'a Step,
    kind: &ProjectileKind,
    team: u16,
    path: [Vec2; 2],
    passed: Option<Entity>,
) -> Option<(f32, Obstacle<'a>)> {
    let data = step.data::<Data>();
    let truss = step.resource::<Truss>();
    let ground = super::field(step)
        .terrain
        .cast(path[0], path[1])
        .map(|hit| (hit.fraction, Obstacle::Ground));
    let solid =
        |link| truss.link_owner(link) != passed && stops_shot(step, &truss, link, kind, team);
    let beam = truss.sweep(path, beams::RADIUS, solid).and_then(|hit| {
        let (entity, beam) = Beam::of(step, &truss, hit.link)?;
        Some((hit.fraction, Obstacle::Beam(entity, data.material(beam.material), hit)))
    });
    let near = places::devices_around(step, path, 0.0);
    let hostile = near.iter().filter(|(entity, _)| {
        step.get::<Condition>(*entity).is_some_and(|it| {
            it.health > 0.0 && it.owner.is_none_or(|seat| data.team(seat) != team)
        })
    });
    let devices = hostile.filter_map(|&(entity, device)| {
        let (line, radius) = device.pose(step)?.body(data.device(device.kind));
        Some((math::sweep_capsule(path, line, radius)?, Obstacle::Device(entity, device)))
    });
    devices.chain(beam).chain(ground).min_by(|a, b| a.0.total_cmp(&b.0))
}
