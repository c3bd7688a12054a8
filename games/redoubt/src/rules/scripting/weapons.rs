//! The script functions about firing, shots and rays.

use super::values::{
    CallError, NO_ID, Node, Point, entity_id, is_world_full, status_code, team_of,
};
use crate::Redoubt;
use crate::data::{Data, ProjectileId, UnknownName};
use crate::rules::{Aim, Beam, Condition, Device, Flight, Refusal, Shot, Step, Weapon};
use crate::rules::{beams, devices, field, solve_aim, weapons, wind};
use serde::Serialize;
use tickwright::physics::Truss;
use tickwright::scripts::{Id, Scripting};
use tickwright::{Entity, Vec2, World};

/// With this many shots in the air, a script can create no more.
const MAX_SHOTS: usize = 2000;
/// A script's weapon fires half way between its lowest and its highest arc.
const LOFT: f32 = 0.5;
/// A guided shot that is given no target steers to where it would be after this many seconds.
const DEFAULT_TARGET_SECONDS: f32 = 60.0;

/// What `TraceRay` meets first. Scripts see its fields.
#[derive(Default, Serialize)]
struct Trace {
    kind: &'static str,
    position: Point,
    team: u16,
    device: Option<Id>,
    nodes: Option<[i64; 2]>,
    /// How far along the ray it is, from 0 to 1.
    #[serde(skip)]
    fraction: f32,
}

pub fn add_functions(api: Scripting<Redoubt>) -> Scripting<Redoubt> {
    api.function("FireWeapon", |step, (Id(weapon), Point(target))| {
        Ok(status_code(fire_weapon(step, weapon, target).is_ok()))
    })
    .function("ReloadWeapon", |step, (Id(weapon),)| {
        reload_weapon(step, weapon);
        Ok(())
    })
    .function(
        "CreateProjectile",
        |step, (name, team, Point(at), Point(velocity), target): (String, _, _, _, _)| {
            let target = match target {
                Some(Point(target)) => target,
                None => at + DEFAULT_TARGET_SECONDS * velocity,
            };
            Ok(create_projectile(step, &name, team, Flight::new(at, velocity, target))?)
        },
    )
    .function("GetNodeProjectileSaveName", |step, (node,)| Ok(projectile_name(step, node)))
    .function("TraceRay", |step, (Point(from), Point(to))| Ok(trace_ray(step, from, to)))
}

/// Fires as the weapon's owner would, paying for it. If it cannot reach the target, it fires as
/// near as it can.
fn fire_weapon(step: &Step, weapon: Entity, target: Vec2) -> Result<(), Refusal> {
    let owner = step.get::<Condition>(weapon).and_then(|condition| condition.owner);
    let seat = owner.ok_or(Refusal::Invalid)?;
    let pose = devices::pose_of(step, weapon).ok_or(Refusal::Invalid)?;
    let gun = weapons::can_fire(step, seat, weapon)?;

    let pivot = pose.pivot(gun);
    let kind = step.data::<Data>().projectile(gun.shot);
    let aim = solve_aim(gun, kind, wind(step), pivot, target, LOFT)
        .unwrap_or_else(|| Aim::straight_at(pivot, target));
    weapons::order_fire(step, seat, weapon, aim)
}

/// Does nothing in the middle of a burst.
fn reload_weapon(step: &Step, weapon: Entity) {
    if let Some(mut weapon) = step.get_mut::<Weapon>(weapon)
        && weapon.rounds == 0
    {
        weapon.ready_at = step.tick();
    }
}

fn create_projectile(step: &Step, name: &str, team: u16, flight: Flight) -> Result<i64, CallError> {
    let kind = flying_projectile_named(step.data(), name)?;
    if is_world_full(step) || step.query::<&Shot>().iter().count() >= MAX_SHOTS {
        return Ok(NO_ID);
    }
    let shot = step.spawn((Shot::new(step, kind, team, flight),));
    Ok(entity_id(shot))
}

/// Finds a kind of projectile that is not a ray.
fn flying_projectile_named(data: &Data, name: &str) -> Result<ProjectileId, UnknownName> {
    let flying = || data.each_projectile().filter(|(_, kind)| !kind.is_ray());
    match flying().find(|(_, kind)| kind.save_name == name) {
        Some((id, _)) => Ok(id),
        None => {
            let known = flying().map(|(_, kind)| kind.save_name.as_str());
            Err(UnknownName::new("projectile", name, known))
        }
    }
}

fn projectile_name(world: &World, node: Node) -> Option<String> {
    let shot = world.get::<Shot>(node.entity())?;
    Some(world.data::<Data>().projectile(shot.kind).save_name.clone())
}

fn trace_ray(world: &World, from: Vec2, to: Vec2) -> Option<Trace> {
    let ground = trace_ground(world, from, to);
    let beam = trace_beams(world, from, to);
    let device = trace_devices(world, from, to);

    // A tie goes to the earlier in this list.
    let traces = [device, beam, ground].into_iter().flatten();
    let first = traces.min_by(|a, b| a.fraction.total_cmp(&b.fraction))?;
    Some(Trace { position: Point(from.lerp(to, first.fraction)), ..first })
}

fn trace_ground(world: &World, from: Vec2, to: Vec2) -> Option<Trace> {
    let hit = field(world).terrain.cast(from, to)?;
    Some(Trace { kind: "terrain", fraction: hit.fraction, ..Trace::default() })
}

fn trace_beams(world: &World, from: Vec2, to: Vec2) -> Option<Trace> {
    let truss = world.resource::<Truss>();
    let hit = truss.cast([from, to], beams::RADIUS, |_| true)?;
    let (entity, _) = Beam::of(world, &truss, hit.link)?;
    Some(Trace {
        kind: "link",
        team: team_of(world, entity),
        nodes: Some(truss.ends(hit.link).map(Node::id_of)),
        fraction: hit.fraction,
        ..Trace::default()
    })
}

fn trace_devices(world: &World, from: Vec2, to: Vec2) -> Option<Trace> {
    let mut devices = world.query::<(Entity, &Device)>();
    let traces = devices.iter().filter_map(|(entity, device)| {
        let fraction = device.capsule(world)?.cast([from, to])?;
        let team = team_of(world, entity);
        Some(Trace { kind: "device", team, device: Some(Id(entity)), fraction, ..Trace::default() })
    });
    traces.min_by(|a, b| a.fraction.total_cmp(&b.fraction))
}
