//! What lies between a weapon's pivot and its muzzle, since a long barrel reaches through a wall.

use super::device_plan::{MAX_FLOOR_SLOPE, STOREY_HEIGHT, is_level};
use super::{Aim, Beam, Flight, Pose, beams, field, stops_shot};
use crate::data::{Data, Gun};
use tickwright::physics::{LinkHit, LinkId, Truss};
use tickwright::{Vec2, World, math};

/// How close a beam may be to the barrel. It allows for a weapon's scatter and its fort's sway.
const CLEARANCE: f32 = beams::RADIUS + 4.0;
/// A blocked shot starts this far short of what blocks it.
const RUN_UP: f32 = 1.0;

/// The first link that the barrel comes close to and that `is_solid` accepts.
pub fn cast(
    world: &World,
    gun: &Gun,
    pose: Pose,
    aim: Aim,
    mut is_solid: impl FnMut(LinkId) -> bool,
) -> Option<LinkHit> {
    let truss = world.resource::<Truss>();
    truss.cast(segment(gun, pose, aim), CLEARANCE, |link| {
        !is_own_brace(world, &truss, link, pose) && is_solid(link)
    })
}

/// A shot of `team`'s as it leaves the muzzle, or just short of a beam or the ground before that.
pub fn launch(world: &World, gun: &Gun, pose: Pose, aim: Aim, team: u16) -> Flight {
    let truss = world.resource::<Truss>();
    let kind = world.data::<Data>().projectile(gun.shot);
    let [pivot, muzzle] = segment(gun, pose, aim);

    let beam_hit = truss.cast([pivot, muzzle], beams::RADIUS, |link| {
        !is_own_brace(world, &truss, link, pose) && stops_shot(world, &truss, link, kind, team)
    });
    let ground_hit = field(world).terrain.cast(pivot, muzzle);

    let mut flight = Flight::leaving(gun, pivot, aim);
    let blocked_at = match (beam_hit, ground_hit) {
        (Some(beam), Some(ground)) => math::min(beam.fraction, ground.fraction),
        (Some(beam), None) => beam.fraction,
        (None, Some(ground)) => ground.fraction,
        (None, None) => return flight,
    };
    flight.at = pivot.lerp(muzzle, blocked_at).move_towards(pivot, RUN_UP);
    flight
}

/// From the pivot to the muzzle.
fn segment(gun: &Gun, pose: Pose, aim: Aim) -> [Vec2; 2] {
    let pivot = pose.pivot(gun);
    [pivot, Flight::leaving(gun, pivot, aim).at]
}

/// Whether a link is the wooden diagonal of the weapon's own bay, which passes behind it.
fn is_own_brace(world: &World, truss: &Truss, link: LinkId, pose: Pose) -> bool {
    let Some(material) = Beam::material_of(world, truss, link) else { return false };
    let segment = truss.segment(link);
    material.supports_devices
        && !is_level(segment, MAX_FLOOR_SLOPE)
        && math::crossing([pose.foot, pose.above(STOREY_HEIGHT)], segment).is_some()
}
