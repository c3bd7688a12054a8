//! The functions about devices and weapons as things that stand somewhere.

use super::links::beam_between;
use super::values::{Amount, Node, Point, has_room, id_or_none, seats_of, team_of};
use crate::Redoubt;
use crate::data::{Data, DeviceId};
use crate::rules::siting::is_crowded;
use crate::rules::{Beam, Condition, Device, Mount, Pose, Step, damage, devices, field};
use tickwright::physics::Truss;
use tickwright::scripts::{Id, Scripting};
use tickwright::{Entity, Seat, World, math};

/// How close to the ground a point has to be to mean it.
const REACH: f32 = 200.0;

pub fn add(api: Scripting<Redoubt>) -> Scripting<Redoubt> {
    api.function("DeviceExists", |step, (id,): (Id,)| Ok(device(step, id).is_some()))
        .function("GetDeviceType", |step, (id,): (Id,)| Ok(name_of(step, id.0).to_string()))
        .function("GetDeviceTeamId", |step, (id,): (Id,)| {
            Ok(device(step, id).map_or(-1, |_| team_of(step, id.0).into()))
        })
        .function("GetDevicePosition", |step, (id,): (Id,)| {
            Ok(Point(
                device(step, id)
                    .and_then(|it| it.pose(step))
                    .map(|pose| pose.foot)
                    .unwrap_or_default(),
            ))
        })
        .function("GetDeviceCentrePosition", |step, (id,): (Id,)| {
            Ok(Point(device(step, id).and_then(|it| it.centre(step)).unwrap_or_default()))
        })
        .function("GetDeviceHealth", |step, (id,): (Id,)| {
            Ok(condition(step, id).map_or(0.0, |it| it.health))
        })
        .function("IsDeviceFullyBuilt", |step, (id,): (Id,)| {
            Ok(condition(step, id).is_some_and(|it| it.is_finished()))
        })
        .function("GetDevicePlatformA", |step, (id,): (Id,)| Ok(platform(step, id.0).0))
        .function("GetDevicePlatformB", |step, (id,): (Id,)| Ok(platform(step, id.0).1))
        .function("GetDevices", |step, (team, name): (Option<u16>, Option<String>)| {
            let mut all = step.query::<(Entity, &Device)>();
            let all = all
                .iter()
                .map(|(entity, _)| entity)
                .filter(|&it| team.is_none_or(|team| team == team_of(step, it)));
            Ok(all
                .filter(|&it| name.as_ref().is_none_or(|name| name == name_of(step, it)))
                .map(Id)
                .collect::<Vec<_>>())
        })
        .function("ApplyDamageToDevice", |step, (id, amount): (Id, Amount)| {
            device(step, id).into_iter().for_each(|_| harm(step, id.0, amount));
            Ok(())
        })
        .function("DestroyDeviceById", |step, (id,): (Id,)| {
            let condition = device(step, id).and_then(|_| step.get_mut::<Condition>(id.0));
            condition.into_iter().for_each(|mut it| it.health = 0.0);
            Ok(())
        })
        .function("CreateDevice", create)
        .function("CreateGroundDevice", |step, (team, name, at): (u16, String, Point)| {
            let ground = field(step)
                .terrain
                .nearest(at.0, REACH)
                .map(|it| Mount::Ground(Pose { foot: it.point, up: it.normal }));
            Ok(raise(
                step,
                step.data::<Data>().device_named(&name)?,
                ground.zip(seats_of(step, team).next()),
            ))
        })
}

fn device(world: &World, id: Id) -> Option<Device> {
    world.get::<Device>(id.0).map(|it| *it)
}

fn condition(world: &World, id: Id) -> Option<Condition> {
    device(world, id).and(world.get::<Condition>(id.0).map(|it| *it))
}

/// Empty for what is not a device.
pub fn name_of(world: &World, entity: Entity) -> &str {
    world.get::<Device>(entity).map_or("", |it| &world.data::<Data>().device(it.kind).save_name)
}

/// The joints of its floor, and how far along that it stands; -1 for each if it has none.
pub fn platform(world: &World, entity: Entity) -> (i64, i64, f32) {
    let Some(Mount::Beam { beam, along, .. }) = world.get::<Device>(entity).map(|it| it.mount)
    else {
        return (-1, -1, -1.0);
    };
    let ends = world
        .get::<Beam>(beam)
        .map(|beam| world.resource::<Truss>().ends(beam.link).map(Node::number));
    ends.map_or((-1, -1, -1.0), |[a, b]| (a, b, along))
}

/// Less than nothing heals.
pub fn harm(step: &Step, entity: Entity, amount: Amount) {
    damage::deal(step, entity, amount.0, |_| 1.0);
    step.get_mut::<Condition>(entity)
        .into_iter()
        .for_each(|mut it| it.health = math::min(1.0, it.health));
}

fn create(
    step: &Step,
    (team, name, a, b, along): (u16, String, Node, Node, Option<f32>),
) -> Result<i64, String> {
    let site = beam_between(step, a, b)
        .filter(|(entity, _)| team_of(step, *entity) == team)
        .and_then(|(entity, beam)| {
            let truss = step.resource::<Truss>();
            let along = along.unwrap_or(0.5).clamp(0.0, 1.0);
            let along =
                if a.joint(&truss) == Some(truss.ends(beam.link)[0]) { along } else { 1.0 - along };
            Some((
                Mount::atop(entity, truss.segment(beam.link), along),
                step.get::<Condition>(entity)?.owner?,
            ))
        });
    Ok(raise(step, step.data::<Data>().device_named(&name)?, site))
}

fn raise(step: &Step, kind: DeviceId, site: Option<(Mount, Seat)>) -> i64 {
    let is_free = |pose| !is_crowded(step, step.data::<Data>().device(kind), pose);
    id_or_none(
        site.filter(|(mount, _)| has_room(step) && mount.pose(step).is_some_and(is_free))
            .map(|(mount, seat)| devices::spawn(step, kind, mount, Condition::finished(seat))),
    )
}
