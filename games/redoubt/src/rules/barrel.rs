//! What lies between a weapon's pivot and its muzzle, since a long barrel reaches through a wall.

use super::siting::{STOREY, is_level};
use super::{Aim, Beam, Flight, Pose, beams, field, stops_shot};
use crate::data::{Data, Gun};
use tickwright::physics::{LinkHit, LinkId, Truss};
use tickwright::{Vec2, World, math};

/// Allows for a weapon's scatter, and for its fort's sway.
const BERTH: f32 = beams::RADIUS + 4.0;
/// A blocked shot starts this far short of what blocks it.
const RUN_UP: f32 = 1.0;

/// From the pivot to the muzzle.
fn line(gun: &Gun, pose: Pose, aim: Aim) -> [Vec2; 2] {
    let pivot = pose.above(gun.barrel.height);
    [pivot, Flight::leaving(gun, pivot, aim).at]
}

/// Whether a link is the wooden diagonal of the weapon's own bay, which passes behind it.
fn is_brace(world: &World, truss: &Truss, link: LinkId, pose: Pose) -> bool {
    let Some((_, beam)) = Beam::of(world, truss, link) else { return false };
    let segment = truss.segment(link);
    world.data::<Data>().material(beam.material).supports_devices
        && !is_level(segment, 30.0)
        && math::crossing([pose.foot, pose.above(STOREY)], segment).is_some()
}

/// The first `solid` link that the barrel comes close to.
pub fn cast(
    world: &World,
    gun: &Gun,
    pose: Pose,
    aim: Aim,
    mut solid: impl FnMut(LinkId) -> bool,
) -> Option<LinkHit> {
    let truss = world.resource::<Truss>();
    truss.cast(line(gun, pose, aim), BERTH, |link| {
        !is_brace(world, &truss, link, pose) && solid(link)
    })
}

/// A shot of `team`'s as it leaves the muzzle, or just short of a beam or the ground before that.
pub fn launch(world: &World, gun: &Gun, pose: Pose, aim: Aim, team: u16) -> Flight {
    let truss = world.resource::<Truss>();
    let kind = world.data::<Data>().projectile(gun.shot);
    let [pivot, muzzle] = line(gun, pose, aim);
    let beam = truss.cast([pivot, muzzle], beams::RADIUS, |link| {
        !is_brace(world, &truss, link, pose) && stops_shot(world, &truss, link, kind, team)
    });
    let ground = field(world).terrain.cast(pivot, muzzle);
    let blocks = [beam.map(|hit| hit.fraction), ground.map(|hit| hit.fraction)];

    let mut flight = Flight::leaving(gun, pivot, aim);
    if let Some(fraction) = blocks.into_iter().flatten().reduce(math::min) {
        flight.at = pivot.lerp(muzzle, fraction).move_towards(pivot, RUN_UP);
    }
    flight
}
