//! The functions about joints and beams, which scripts call nodes and links.

use super::devices::harm;
use super::values::{Amount, Node, Point, has_room, team_of};
use crate::Redoubt;
use crate::data::{Data, MaterialId};
use crate::rules::{Beam, Condition, Shot, Step, beams, fire};
use tickwright::physics::{NodeId, Truss};
use tickwright::scripts::Scripting;
use tickwright::{Entity, Seat, Vec2, World};

/// The lengths that a script's beam may have.
const LENGTHS: std::ops::Range<f32> = 10.0..5000.0;

pub fn add(api: Scripting<Redoubt>) -> Scripting<Redoubt> {
    api.function("NodeExists", |step, (node,): (Node,)| Ok(motion(step, node).is_some()))
        .function("NodePosition", |step, (node,): (Node,)| {
            Ok(Point(motion(step, node).unwrap_or_default()[0]))
        })
        .function("NodeVelocity", |step, (node,): (Node,)| {
            Ok(Point(motion(step, node).unwrap_or_default()[1]))
        })
        .function("NodeTeam", |step, (node,): (Node,)| {
            let of_joint =
                || owner(step, node).map_or(0, |(_, seat)| step.data::<Data>().team(seat));
            Ok(step.get::<Shot>(node.entity()).map_or_else(of_joint, |shot| shot.team))
        })
        .function("GetNodes", |step, (team,): (u16,)| {
            let truss = step.resource::<Truss>();
            let mut beams = step.query::<(Entity, &Beam)>();
            let own = beams.iter().filter(|(entity, _)| team_of(step, *entity) == team);
            Ok(own
                .flat_map(|(_, beam)| truss.ends(beam.link))
                .map(Node::number)
                .collect::<std::collections::BTreeSet<_>>())
        })
        .function("GetLinkedNodes", |step, (node,): (Node,)| {
            let truss = step.resource::<Truss>();
            let others = |joint| {
                truss
                    .links_at(joint)
                    .iter()
                    .map(|&link| Node::number(truss.other_end(link, joint)))
                    .collect()
            };
            Ok(node.joint(&truss).map_or(Vec::new(), others))
        })
        .function("GetLinkMaterialSaveName", |step, (a, b): (Node, Node)| {
            Ok(beam_between(step, a, b)
                .map(|(_, beam)| step.data::<Data>().material(beam.material).save_name.clone()))
        })
        .function("GetLinkHealth", |step, (a, b): (Node, Node)| {
            Ok(beam_between(step, a, b)
                .and_then(|(entity, _)| step.get::<Condition>(entity))
                .map_or(0.0, |it| it.health))
        })
        .function("ApplyDamageToLink", |step, (a, b, amount): (Node, Node, Amount)| {
            beam_between(step, a, b).into_iter().for_each(|(entity, _)| harm(step, entity, amount));
            Ok(())
        })
        .function("IgniteLink", |step, (a, b): (Node, Node)| {
            beam_between(step, a, b).into_iter().for_each(|(entity, _)| fire::ignite(step, entity));
            Ok(())
        })
        .function("DestroyLink", |step, (_, a, b): (Option<f64>, Node, Node)| {
            let condition =
                beam_between(step, a, b).and_then(|(entity, _)| step.get_mut::<Condition>(entity));
            condition.into_iter().for_each(|mut it| it.health = 0.0);
            Ok(())
        })
        .function("CreateLink", |step, (team, name, a, b): (u16, String, Node, Node)| {
            let material = step.data::<Data>().material_named(&name)?;
            let to = b.joint(&step.resource());
            Ok(to.and_then(|to| join(step, team, material, a, to)).map_or(-1, |()| 0))
        })
        .function("CreateNode", |step, (team, name, from, at): (u16, String, Node, Point)| {
            let material = step.data::<Data>().material_named(&name)?;
            let joint = step
                .resource_mut::<Truss>()
                .add_node(at.0, false, None)
                .map_err(|why| why.to_string())?;
            let joined = join(step, team, material, from, joint);
            Ok(joined.map(|()| Node::number(joint)).unwrap_or_else(|| {
                step.resource_mut::<Truss>().remove_node(joint);
                -1
            }))
        })
}

pub fn beam_between(world: &World, a: Node, b: Node) -> Option<(Entity, Beam)> {
    let truss = world.resource::<Truss>();
    Beam::of(world, &truss, truss.link_between(a.joint(&truss)?, b.joint(&truss)?)?)
}

/// The place and the velocity of a joint or a shot.
fn motion(world: &World, node: Node) -> Option<[Vec2; 2]> {
    let truss = world.resource::<Truss>();
    let of_joint = node.joint(&truss).map(|joint| [truss.position(joint), truss.velocity(joint)]);
    of_joint.or_else(|| {
        world.get::<Shot>(node.entity()).map(|shot| [shot.flight.at, shot.flight.velocity])
    })
}

/// A joint, if it is somebody's.
fn owner(world: &World, node: Node) -> Option<(NodeId, Seat)> {
    let truss = world.resource::<Truss>();
    let joint = node.joint(&truss)?;
    truss
        .links_at(joint)
        .iter()
        .find_map(|&link| Some((joint, world.get::<Condition>(truss.link_owner(link)?)?.owner?)))
}

fn join(step: &Step, team: u16, material: MaterialId, from: Node, to: NodeId) -> Option<()> {
    let (from, seat) =
        owner(step, from).filter(|(_, seat)| step.data::<Data>().team(*seat) == team)?;
    let truss = step.resource::<Truss>();
    let fits = LENGTHS.contains(&truss.position(from).distance(truss.position(to)))
        && truss.link_between(from, to).is_none();
    drop(truss);
    (fits && has_room(step)).then(|| {
        beams::spawn(step, [from, to], material, Condition::finished(seat)).ok().map(drop)
    })?
}
