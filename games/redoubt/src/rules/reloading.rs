//! Carrying a match over to edited data.

use super::{
    Beam, Condition, Device, Mount, Pose, Shot, Step, Weapon, devices, field, sandbox, survey,
};
use crate::data::{Data, ProjectileId};
use tickwright::Entity;
use tickwright::physics::Truss;

/// How far a device follows the ground that it stood on.
const REACH: f32 = 150.0;

pub fn migrate(step: &Step, old: &Data) -> Result<(), String> {
    let (data, gone) = (step.data::<Data>(), |name: &str| {
        format!("`{name}` is in use, and the new data does not have it")
    });
    for beam in &mut step.query::<&mut Beam>() {
        let name = &old.material(beam.material).save_name;
        let mut truss = step.resource_mut::<Truss>();
        beam.material = data.find_material(name).ok_or_else(|| gone(name))?;
        let spring = data.material(beam.material).spring(truss.rest_length(beam.link));
        truss.set_spring(beam.link, spring).map_err(|why| format!("{name}: {why}"))?;
    }
    for (entity, shot) in &mut step.query::<(Entity, &mut Shot)>() {
        let name = &old.projectile(shot.kind).save_name;
        let kind = data.projectiles.iter().position(|it| it.save_name == *name);
        shot.kind = ProjectileId(kind.unwrap_or(0) as u16);
        if kind.is_none() {
            step.despawn(entity);
        }
    }
    let field = field(step);
    let mut rearmed = Vec::new();
    for (entity, device, condition) in &mut step.query::<(Entity, &mut Device, &mut Condition)>() {
        let name = &old.device(device.kind).save_name;
        device.kind = data.find_device(name).ok_or_else(|| gone(name))?;
        rearmed.extend(
            (data.device(device.kind).gun.is_some() != step.get::<Weapon>(entity).is_some())
                .then_some(entity),
        );
        if let Mount::Ground(pose) = &mut device.mount {
            match field.terrain.nearest(pose.foot, REACH) {
                Some(ground) if ground.point.distance(pose.foot) > 1.0 => {
                    *pose = Pose { foot: ground.point, up: ground.normal }
                }
                Some(_) => {}
                None => condition.health = 0.0,
            }
        }
    }
    rearmed.into_iter().for_each(|entity| devices::arm(step, entity));
    sandbox::free_foundations(step, &field);
    survey::request(step);
    Ok(())
}
