//! The functions about firing, shots and rays.

use super::values::{Node, Point, has_room, id_or_none, team_of};
use crate::Redoubt;
use crate::data::{Data, ProjectileId};
use crate::rules::{
    Aim, Beam, Condition, Device, Flight, Shot, Step, Weapon, beams, field, solve, weapons, wind,
};
use serde::Serialize;
use tickwright::data::unknown_name;
use tickwright::physics::Truss;
use tickwright::scripts::{Id, Scripting};
use tickwright::{Entity, math};

/// With this many in the air, a script gets no more.
const SHOT_LIMIT: usize = 2000;

/// What a ray meets first.
#[derive(Default, Serialize)]
struct Trace {
    kind: &'static str,
    position: Point,
    team: u16,
    device: Option<Id>,
    nodes: Option<[i64; 2]>,
}

pub fn add(api: Scripting<Redoubt>) -> Scripting<Redoubt> {
    api.function("FireWeapon", |step, (id, target): (Id, Point)| {
        Ok(fire(step, id.0, target).map_or(-1, |()| 0))
    })
    .function("ReloadWeapon", |step, (id,): (Id,)| {
        step.get_mut::<Weapon>(id.0)
            .filter(|it| it.rounds == 0)
            .into_iter()
            .for_each(|mut it| it.ready_at = step.tick());
        Ok(())
    })
    .function("CreateProjectile", launch)
    .function("GetNodeProjectileSaveName", |step, (node,): (Node,)| {
        Ok(step
            .get::<Shot>(node.entity())
            .map(|shot| step.data::<Data>().projectile(shot.kind).save_name.clone()))
    })
    .function("TraceRay", |step, (from, to): (Point, Point)| Ok(trace(step, from, to)))
}

/// As its owner would, paying for it. If it cannot reach the target, it fires as near as it can.
fn fire(step: &Step, entity: Entity, Point(target): Point) -> Option<()> {
    let seat = step.get::<Condition>(entity)?.owner?;
    let pose = step.get::<Device>(entity)?.pose(step)?;
    let gun = weapons::can_fire(step, seat, entity).ok()?;
    let pivot = pose.above(gun.barrel.height);
    let aim = solve(gun, step.data::<Data>().projectile(gun.shot), wind(step), pivot, target, 0.5);
    weapons::order(
        step,
        seat,
        entity,
        aim.unwrap_or(Aim { angle: (target - pivot).to_angle(), power: 1.0, target }),
    )
    .ok()
}

fn launch(
    step: &Step,
    (name, team, at, velocity, target): (String, u16, Point, Point, Option<Point>),
) -> Result<i64, String> {
    let kinds = (0..)
        .map(ProjectileId)
        .zip(&step.data::<Data>().projectiles)
        .filter(|(_, it)| !it.is_ray());
    let unknown = || unknown_name("projectile", &name, kinds.clone().map(|(_, it)| &*it.save_name));
    let (kind, _) = kinds.clone().find(|(_, it)| it.save_name == name).ok_or_else(unknown)?;
    let flight =
        Flight::thrown(at.0, velocity.0, target.map_or(at.0 + 60.0 * velocity.0, |it| it.0));
    let fits = has_room(step) && step.query::<&Shot>().iter().count() < SHOT_LIMIT;
    Ok(id_or_none(fits.then(|| step.spawn((Shot::new(step, kind, team, flight),)))))
}

fn trace(step: &Step, Point(from): Point, Point(to): Point) -> Option<Trace> {
    let data = step.data::<Data>();
    let truss = step.resource::<Truss>();
    let mut devices = step.query::<(Entity, &Device)>();
    let ground = field(step)
        .terrain
        .cast(from, to)
        .map(|hit| (hit.fraction, Trace { kind: "terrain", ..Trace::default() }));
    let beam = truss.cast([from, to], beams::RADIUS, |_| true).and_then(|hit| {
        let team = team_of(step, Beam::of(step, &truss, hit.link)?.0);
        let nodes = Some(truss.ends(hit.link).map(Node::number));
        Some((hit.fraction, Trace { kind: "link", team, nodes, ..Trace::default() }))
    });
    let devices = devices.iter().filter_map(|(entity, device)| {
        let (line, radius) = device.pose(step)?.body(data.device(device.kind));
        let met = Trace {
            kind: "device",
            team: team_of(step, entity),
            device: Some(Id(entity)),
            ..Trace::default()
        };
        Some((math::sweep_capsule([from, to], line, radius)?, met))
    });
    let (fraction, met) = devices.chain(beam).chain(ground).min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Trace { position: Point(from.lerp(to, fraction)), ..met })
}
