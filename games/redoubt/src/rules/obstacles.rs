//! What is in the way of a shot or a ray.

use super::{Beam, Condition, Device, Step, beams, device_index, field};
use crate::data::{Data, Material, ProjectileKind};
use tickwright::physics::{LinkHit, LinkId, Truss};
use tickwright::{Entity, Vec2, World};

pub enum Obstacle<'a> {
    Ground,
    Beam { entity: Entity, material: &'a Material, hit: LinkHit },
    Device { entity: Entity, device: Device },
}

impl Obstacle<'_> {
    pub fn entity(&self) -> Option<Entity> {
        match *self {
            Self::Ground => None,
            Self::Beam { entity, .. } | Self::Device { entity, .. } => Some(entity),
        }
    }
}

/// Where a path meets an obstacle.
pub struct Collision<'a> {
    /// From 0 at the start of the path to 1 at its end.
    pub fraction: f32,
    pub obstacle: Obstacle<'a>,
}

/// Whether a link is in the way of `team`'s shots of this kind. Team 0 is nobody's friend.
pub fn stops_shot(
    world: &World,
    truss: &Truss,
    link: LinkId,
    kind: &ProjectileKind,
    team: u16,
) -> bool {
    let Some((entity, beam)) = Beam::of(world, truss, link) else { return false };
    let Some(condition) = world.get::<Condition>(entity) else { return false };
    let is_solid = !beam.is_open(world.tick()) && condition.health > 0.0;
    if !is_solid {
        return false;
    }

    let data = world.data::<Data>();
    let material = data.material(beam.material);
    let is_friendly = condition.is_of_team(data, team);
    match (is_friendly, kind.is_ray()) {
        (true, false) => material.collides_with_friendly_projectiles,
        (false, false) => material.collides_with_enemy_projectiles,
        (true, true) => material.collides_with_friendly_beams,
        (false, true) => material.collides_with_enemy_beams,
    }
}

/// The first thing on `path` that stops `team`'s shots of this kind, other than `ignored_beam`.
pub fn first_on_path<'a>(
    step: &'a Step,
    kind: &ProjectileKind,
    team: u16,
    path: [Vec2; 2],
    ignored_beam: Option<Entity>,
) -> Option<Collision<'a>> {
    let ground = first_ground(step, path);
    let beam = first_beam(step, kind, team, path, ignored_beam);
    let device = first_device(step, team, path);

    // A tie goes to the earlier in this list.
    [device, beam, ground].into_iter().flatten().min_by(|a, b| a.fraction.total_cmp(&b.fraction))
}

fn first_ground<'a>(world: &World, [from, to]: [Vec2; 2]) -> Option<Collision<'a>> {
    let hit = field(world).terrain.cast(from, to)?;
    Some(Collision { fraction: hit.fraction, obstacle: Obstacle::Ground })
}

fn first_beam<'a>(
    world: &'a World,
    kind: &ProjectileKind,
    team: u16,
    path: [Vec2; 2],
    ignored: Option<Entity>,
) -> Option<Collision<'a>> {
    let truss = world.resource::<Truss>();
    let is_solid =
        |link| truss.link_owner(link) != ignored && stops_shot(world, &truss, link, kind, team);
    let hit = truss.sweep(path, beams::RADIUS, is_solid)?;

    let (entity, beam) = Beam::of(world, &truss, hit.link)?;
    let material = world.data::<Data>().material(beam.material);
    Some(Collision { fraction: hit.fraction, obstacle: Obstacle::Beam { entity, material, hit } })
}

/// Shots pass through their own team's devices.
fn first_device<'a>(step: &Step, team: u16, path: [Vec2; 2]) -> Option<Collision<'a>> {
    let data = step.data::<Data>();
    let collide = |&(entity, device): &(Entity, Device)| {
        let condition = step.get::<Condition>(entity)?;
        let is_target = condition.health > 0.0 && !condition.is_of_team(data, team);
        if !is_target {
            return None;
        }
        let fraction = device.capsule(step)?.cast(path)?;
        Some(Collision { fraction, obstacle: Obstacle::Device { entity, device } })
    };

    let near = device_index::devices_near(step, path, 0.0);
    near.iter().filter_map(collide).min_by(|a, b| a.fraction.total_cmp(&b.fraction))
}
