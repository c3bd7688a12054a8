//! The script functions about devices, weapons among them, as things that stand somewhere.

use super::links::beam_between;
use super::values::{
    Amount, CallError, NO_ID, Node, Point, entity_id, is_world_full, seats_of, team_of,
};
use crate::Redoubt;
use crate::data::{Data, DeviceId};
use crate::rules::damage::{self, DamageType};
use crate::rules::device_plan::overlaps_device;
use crate::rules::{Beam, Condition, Device, Mount, Pose, Step, devices, field};
use tickwright::physics::Truss;
use tickwright::scripts::{Id, Scripting};
use tickwright::{Entity, Seat, Vec2, World, math};

/// A point this close to the ground snaps to it.
const GROUND_SNAP: f32 = 200.0;

/// A device's floor, as scripts know it.
pub struct Platform {
    pub node_a: i64,
    pub node_b: i64,
    /// Where the device stands, from 0 at `node_a` to 1 at `node_b`.
    pub along: f32,
}

impl Platform {
    /// For what does not stand on a beam.
    const NONE: Self = Self { node_a: NO_ID, node_b: NO_ID, along: -1.0 };

    pub fn of(world: &World, entity: Entity) -> Self {
        let Some(device) = world.get::<Device>(entity) else { return Self::NONE };
        let Mount::Beam { beam, along, .. } = device.mount else { return Self::NONE };
        let Some(floor) = world.get::<Beam>(beam) else { return Self::NONE };
        let [node_a, node_b] = world.resource::<Truss>().ends(floor.link).map(Node::id_of);
        Self { node_a, node_b, along }
    }
}

pub fn add_functions(api: Scripting<Redoubt>) -> Scripting<Redoubt> {
    api.function("DeviceExists", |step, (Id(entity),)| Ok(is_device(step, entity)))
        .function("GetDeviceType", |step, (Id(entity),)| Ok(device_name(step, entity).to_string()))
        .function("GetDeviceTeamId", |step, (Id(entity),)| {
            Ok(if is_device(step, entity) { i64::from(team_of(step, entity)) } else { NO_ID })
        })
        .function("GetDevicePosition", |step, (Id(entity),)| {
            let foot = devices::pose_of(step, entity).map(|pose| pose.foot);
            Ok(Point(foot.unwrap_or_default()))
        })
        .function("GetDeviceCentrePosition", |step, (Id(entity),)| {
            let centre = step.get::<Device>(entity).and_then(|device| device.centre(step));
            Ok(Point(centre.unwrap_or_default()))
        })
        .function("GetDeviceHealth", |step, (Id(entity),)| {
            Ok(device_condition(step, entity).map_or(0.0, |condition| condition.health))
        })
        .function("IsDeviceFullyBuilt", |step, (Id(entity),)| {
            Ok(device_condition(step, entity).is_some_and(|condition| condition.is_finished()))
        })
        .function("GetDevicePlatformA", |step, (Id(entity),)| Ok(Platform::of(step, entity).node_a))
        .function("GetDevicePlatformB", |step, (Id(entity),)| Ok(Platform::of(step, entity).node_b))
        .function("GetDevices", |step, (team, name): (_, Option<String>)| {
            Ok(find_devices(step, team, name.as_deref()))
        })
        .function("ApplyDamageToDevice", |step, (Id(entity), Amount(damage))| {
            if is_device(step, entity) {
                damage_or_heal(step, entity, damage);
            }
            Ok(())
        })
        .function("DestroyDeviceById", |step, (Id(entity),)| {
            if is_device(step, entity) {
                damage::kill(step, entity);
            }
            Ok(())
        })
        .function("CreateDevice", |step, (team, name, a, b, along): (_, String, _, _, _)| {
            Ok(create_on_beam(step, team, &name, [a, b], along)?)
        })
        .function("CreateGroundDevice", |step, (team, name, Point(at)): (_, String, _)| {
            Ok(create_on_ground(step, team, &name, at)?)
        })
}

pub fn is_device(world: &World, entity: Entity) -> bool {
    world.get::<Device>(entity).is_some()
}

/// Empty for what is not a device.
pub fn device_name(world: &World, entity: Entity) -> &str {
    devices::kind_of(world, entity).map_or("", |kind| &kind.save_name)
}

/// `None` for what is not a device, though a beam has a condition too.
fn device_condition(world: &World, entity: Entity) -> Option<Condition> {
    if !is_device(world, entity) {
        return None;
    }
    world.get::<Condition>(entity).as_deref().copied()
}

/// All devices, or only those of a team or of a kind.
fn find_devices(world: &World, team: Option<u16>, name: Option<&str>) -> Vec<Id> {
    let mut found = Vec::new();
    for (entity, _) in &mut world.query::<(Entity, &Device)>() {
        if team.is_none_or(|team| team == team_of(world, entity))
            && name.is_none_or(|name| name == device_name(world, entity))
        {
            found.push(Id(entity));
        }
    }
    found
}

/// Damages a beam or a device. Negative damage heals it, up to full health.
pub fn damage_or_heal(step: &Step, entity: Entity, damage: f32) {
    damage::deal(step, entity, damage, DamageType::Plain);
    if let Some(mut condition) = step.get_mut::<Condition>(entity) {
        condition.health = math::min(1.0, condition.health);
    }
}

/// `along` is from 0 at `a` to 1 at `b`, and the middle by default.
fn create_on_beam(
    step: &Step,
    team: u16,
    name: &str,
    [a, b]: [Node; 2],
    along: Option<f32>,
) -> Result<i64, CallError> {
    let kind = step.data::<Data>().device_named(name)?;
    let Some((floor, beam)) = beam_between(step, a, b) else { return Ok(NO_ID) };
    let owner = step.get::<Condition>(floor).and_then(|condition| condition.owner);
    let Some(seat) = owner else { return Ok(NO_ID) };
    if step.data::<Data>().team(seat) != team {
        return Ok(NO_ID);
    }

    let mount = {
        let truss = step.resource::<Truss>();
        let [first_joint, _] = truss.ends(beam.link);
        let from_a = along.unwrap_or(0.5).clamp(0.0, 1.0);
        let along = if a.joint(&truss) == Some(first_joint) { from_a } else { 1.0 - from_a };
        Mount::atop(floor, truss.segment(beam.link), along)
    };
    Ok(create(step, seat, kind, mount))
}

/// The device goes to the team's first seat.
fn create_on_ground(step: &Step, team: u16, name: &str, at: Vec2) -> Result<i64, CallError> {
    let kind = step.data::<Data>().device_named(name)?;
    let Some(ground) = field(step).terrain.nearest(at, GROUND_SNAP) else { return Ok(NO_ID) };
    let Some(seat) = seats_of(step, team).next() else { return Ok(NO_ID) };
    Ok(create(step, seat, kind, Mount::Ground(Pose::on_ground(ground))))
}

/// Spawns a finished device if there is room for it, and returns its id.
fn create(step: &Step, seat: Seat, kind: DeviceId, mount: Mount) -> i64 {
    let Some(pose) = mount.pose(step) else { return NO_ID };
    if is_world_full(step) || overlaps_device(step, step.data::<Data>().device(kind), pose) {
        return NO_ID;
    }
    entity_id(devices::spawn(step, kind, mount, Condition::finished(seat)))
}
