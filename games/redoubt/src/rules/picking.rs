//! Finding a seat's joints and beams near a point.

use super::{Beam, Condition};
use tickwright::physics::{LinkId, NodeId, Truss};
use tickwright::{Entity, Seat, Vec2, World, math};

/// A joint that is near a point.
#[derive(Clone, Copy)]
pub struct PickedJoint {
    pub node: NodeId,
    pub distance: f32,
}

/// A beam that is near a point.
#[derive(Clone, Copy, Debug)]
pub struct PickedBeam {
    pub entity: Entity,
    pub beam: Beam,
    /// Where it is nearest to the point: from 0 at its first joint to 1 at its second.
    pub along: f32,
    distance: f32,
}

/// The nearest joint of `seat` within `reach` of `point`.
pub fn joint_at(world: &World, seat: Seat, point: Vec2, reach: f32) -> Option<NodeId> {
    let truss = world.resource::<Truss>();
    nearest_joint(joints_near(world, &truss, seat, point, reach))
}

/// The joints of `seat` within `reach` of `point`.
pub fn joints_near(
    world: &World,
    truss: &Truss,
    seat: Seat,
    point: Vec2,
    reach: f32,
) -> impl Iterator<Item = PickedJoint> {
    truss.nodes().filter_map(move |node| {
        let distance = truss.position(node).distance(point);
        let is_picked = distance <= reach
            && truss.links_at(node).iter().any(|&link| owns_link(world, truss, seat, link));
        is_picked.then_some(PickedJoint { node, distance })
    })
}

/// Of several equally near, the first.
pub fn nearest_joint(joints: impl Iterator<Item = PickedJoint>) -> Option<NodeId> {
    let nearest = joints.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
    Some(nearest.node)
}

/// The nearest beam of `seat` within `reach` of `point` that `is_wanted` accepts.
pub fn beam_at(
    world: &World,
    seat: Seat,
    point: Vec2,
    reach: f32,
    is_wanted: impl Fn(&Beam) -> bool,
) -> Option<PickedBeam> {
    let truss = world.resource::<Truss>();
    let mut nearest: Option<PickedBeam> = None;
    for (link, along) in truss.links_near(point, reach) {
        let Some((entity, beam)) = Beam::of(world, &truss, link) else { continue };
        if !owns_link(world, &truss, seat, link) || !is_wanted(&beam) {
            continue;
        }
        let [a, b] = truss.segment(link);
        let distance = math::distance_to_segment(a, b, point);
        if nearest.is_none_or(|nearest| distance < nearest.distance) {
            nearest = Some(PickedBeam { entity, beam, along, distance });
        }
    }
    nearest
}

fn owns_link(world: &World, truss: &Truss, seat: Seat, link: LinkId) -> bool {
    truss.link_owner(link).is_some_and(|beam| Condition::if_owned(world, beam, seat).is_some())
}
