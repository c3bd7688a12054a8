//! The script functions about joints and beams, which scripts call nodes and links.

use super::devices::damage_or_heal;
use super::values::{Amount, CallError, NO_ID, Node, Point, is_world_full, status_code, team_of};
use crate::Redoubt;
use crate::data::{Data, MaterialId};
use crate::rules::{Beam, Condition, NO_TEAM, Shot, Step, beams, damage, fire};
use std::collections::BTreeSet;
use std::ops::Range;
use tickwright::physics::{NodeId, Truss};
use tickwright::scripts::Scripting;
use tickwright::{Entity, Seat, Vec2, World};

/// The lengths that a script's beam may have.
const LENGTHS: Range<f32> = 10.0..5000.0;

/// How a joint or a shot is moving.
#[derive(Default)]
struct Motion {
    position: Vec2,
    velocity: Vec2,
}

pub fn add_functions(api: Scripting<Redoubt>) -> Scripting<Redoubt> {
    api.function("NodeExists", |step, (node,)| Ok(motion(step, node).is_some()))
        .function("NodePosition", |step, (node,)| {
            Ok(Point(motion(step, node).unwrap_or_default().position))
        })
        .function("NodeVelocity", |step, (node,)| {
            Ok(Point(motion(step, node).unwrap_or_default().velocity))
        })
        .function("NodeTeam", |step, (node,)| Ok(node_team(step, node)))
        .function("GetNodes", |step, (team,)| Ok(team_nodes(step, team)))
        .function("GetLinkedNodes", |step, (node,)| Ok(linked_nodes(step, node)))
        .function("GetLinkMaterialSaveName", |step, (a, b)| Ok(link_material(step, a, b)))
        .function("GetLinkHealth", |step, (a, b)| Ok(link_health(step, a, b).unwrap_or(0.0)))
        .function("ApplyDamageToLink", |step, (a, b, Amount(damage))| {
            if let Some((entity, _)) = beam_between(step, a, b) {
                damage_or_heal(step, entity, damage);
            }
            Ok(())
        })
        .function("IgniteLink", |step, (a, b)| {
            if let Some((entity, _)) = beam_between(step, a, b) {
                fire::ignite(step, entity);
            }
            Ok(())
        })
        .function("DestroyLink", |step, (_team, a, b): (Option<f64>, _, _)| {
            if let Some((entity, _)) = beam_between(step, a, b) {
                damage::kill(step, entity);
            }
            Ok(())
        })
        .function("CreateLink", |step, (team, material, a, b): (_, String, _, _)| {
            Ok(create_link(step, team, &material, a, b)?)
        })
        .function("CreateNode", |step, (team, material, from, Point(at)): (_, String, _, _)| {
            Ok(create_node(step, team, &material, from, at)?)
        })
}

pub fn beam_between(world: &World, a: Node, b: Node) -> Option<(Entity, Beam)> {
    let truss = world.resource::<Truss>();
    let link = truss.link_between(a.joint(&truss)?, b.joint(&truss)?)?;
    Beam::of(world, &truss, link)
}

fn motion(world: &World, node: Node) -> Option<Motion> {
    let truss = world.resource::<Truss>();
    if let Some(joint) = node.joint(&truss) {
        return Some(Motion { position: truss.position(joint), velocity: truss.velocity(joint) });
    }
    let flight = world.get::<Shot>(node.entity())?.flight;
    Some(Motion { position: flight.at, velocity: flight.velocity })
}

fn node_team(world: &World, node: Node) -> u16 {
    if let Some(shot) = world.get::<Shot>(node.entity()) {
        shot.team
    } else if let Some(joint) = node.joint(&world.resource())
        && let Some(seat) = joint_owner(world, joint)
    {
        world.data::<Data>().team(seat)
    } else {
        NO_TEAM
    }
}

/// The owner of the first beam at `joint` that has one.
fn joint_owner(world: &World, joint: NodeId) -> Option<Seat> {
    let truss = world.resource::<Truss>();
    let mut beams = truss.links_at(joint).iter().filter_map(|&link| truss.link_owner(link));
    beams.find_map(|beam| world.get::<Condition>(beam)?.owner)
}

fn team_nodes(world: &World, team: u16) -> BTreeSet<i64> {
    let truss = world.resource::<Truss>();
    let mut nodes = BTreeSet::new();
    for (entity, beam) in &mut world.query::<(Entity, &Beam)>() {
        if team_of(world, entity) == team {
            nodes.extend(truss.ends(beam.link).map(Node::id_of));
        }
    }
    nodes
}

fn linked_nodes(world: &World, node: Node) -> Vec<i64> {
    let truss = world.resource::<Truss>();
    let Some(joint) = node.joint(&truss) else { return Vec::new() };
    truss.links_at(joint).iter().map(|&link| Node::id_of(truss.other_end(link, joint))).collect()
}

fn link_material(world: &World, a: Node, b: Node) -> Option<String> {
    let (_, beam) = beam_between(world, a, b)?;
    Some(world.data::<Data>().material(beam.material).save_name.clone())
}

fn link_health(world: &World, a: Node, b: Node) -> Option<f32> {
    let (entity, _) = beam_between(world, a, b)?;
    Some(world.get::<Condition>(entity)?.health)
}

fn create_link(step: &Step, team: u16, material: &str, a: Node, b: Node) -> Result<i32, CallError> {
    let material = step.data::<Data>().material_named(material)?;
    let to = b.joint(&step.resource());
    let beam = to.and_then(|to| spawn_beam(step, team, material, a, to));
    Ok(status_code(beam.is_some()))
}

/// Adds a joint at `at` with a beam to it, and returns the joint's id.
fn create_node(
    step: &Step,
    team: u16,
    material: &str,
    from: Node,
    at: Vec2,
) -> Result<i64, CallError> {
    let material = step.data::<Data>().material_named(material)?;
    let joint = step.resource_mut::<Truss>().add_node(at, false, None)?;
    if spawn_beam(step, team, material, from, joint).is_none() {
        step.resource_mut::<Truss>().remove_node(joint);
        return Ok(NO_ID);
    }
    Ok(Node::id_of(joint))
}

/// Spawns a finished beam from a joint of `team`'s, if one fits there.
fn spawn_beam(
    step: &Step,
    team: u16,
    material: MaterialId,
    from: Node,
    to: NodeId,
) -> Option<Entity> {
    let from = from.joint(&step.resource())?;
    let seat = joint_owner(step, from)?;
    let is_own_joint = step.data::<Data>().team(seat) == team;
    if !is_own_joint || !can_link(&step.resource(), from, to) || is_world_full(step) {
        return None;
    }
    beams::spawn(step, [from, to], material, Condition::finished(seat)).ok()
}

fn can_link(truss: &Truss, a: NodeId, b: NodeId) -> bool {
    let length = truss.position(a).distance(truss.position(b));
    LENGTHS.contains(&length) && truss.link_between(a, b).is_none()
}
