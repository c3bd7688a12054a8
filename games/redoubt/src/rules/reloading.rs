//! Carrying a match over to edited data.

use super::{Beam, Condition, Device, Mount, Pose, Shot, Step, Weapon};
use super::{connectivity, devices, field, sandbox};
use crate::data::Data;
use thiserror::Error;
use tickwright::Entity;
use tickwright::physics::{self, Truss};

/// How far a device follows the ground that it stood on.
const GROUND_REACH: f32 = 150.0;
/// If that ground has moved less than this, the device stays exactly where it is.
const GROUND_TOLERANCE: f32 = 1.0;

#[derive(Debug, Error)]
enum ReloadError {
    #[error("`{0}` is in use, and the new data does not have it")]
    Removed(String),
    #[error("{material}: {error}")]
    Spring { material: String, error: physics::Error },
}

/// Finds each material, projectile and device again by name, since an edit may change their ids.
pub fn migrate(step: &Step, old: &Data) -> Result<(), String> {
    migrate_beams(step, old).map_err(|error| error.to_string())?;
    migrate_shots(step, old);
    migrate_devices(step, old).map_err(|error| error.to_string())?;
    sandbox::unpin_groundless_foundations(step, &field(step));
    connectivity::request_update(step);
    Ok(())
}

fn migrate_beams(step: &Step, old: &Data) -> Result<(), ReloadError> {
    let data = step.data::<Data>();
    let mut truss = step.resource_mut::<Truss>();
    for beam in &mut step.query::<&mut Beam>() {
        let name = &old.material(beam.material).save_name;
        beam.material =
            data.find_material(name).ok_or_else(|| ReloadError::Removed(name.clone()))?;

        let spring = data.material(beam.material).spring(truss.rest_length(beam.link));
        if let Err(error) = truss.set_spring(beam.link, spring) {
            return Err(ReloadError::Spring { material: name.clone(), error });
        }
    }
    Ok(())
}

/// A shot whose kind has gone goes too.
fn migrate_shots(step: &Step, old: &Data) {
    for (entity, shot) in &mut step.query::<(Entity, &mut Shot)>() {
        let kind = step.data::<Data>().find_projectile(&old.projectile(shot.kind).save_name);
        shot.kind = kind.unwrap_or_default();
        if kind.is_none() {
            step.despawn(entity);
        }
    }
}

fn migrate_devices(step: &Step, old: &Data) -> Result<(), ReloadError> {
    let data = step.data::<Data>();
    let field = field(step);
    let mut gained_or_lost_gun = Vec::new();

    for (entity, device, condition) in &mut step.query::<(Entity, &mut Device, &mut Condition)>() {
        let name = &old.device(device.kind).save_name;
        device.kind = data.find_device(name).ok_or_else(|| ReloadError::Removed(name.clone()))?;

        let had_gun = step.get::<Weapon>(entity).is_some();
        let has_gun = data.device(device.kind).gun.is_some();
        if has_gun != had_gun {
            gained_or_lost_gun.push(entity);
        }

        if let Mount::Ground(pose) = &mut device.mount {
            match field.terrain.nearest(pose.foot, GROUND_REACH) {
                Some(ground) if ground.point.distance(pose.foot) > GROUND_TOLERANCE => {
                    *pose = Pose::on_ground(ground);
                }
                Some(_) => {}
                None => condition.health = 0.0,
            }
        }
    }

    for entity in gained_or_lost_gun {
        devices::reset_weapon(step, entity);
    }
    Ok(())
}
