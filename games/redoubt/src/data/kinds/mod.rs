//! The definitions with their types. The Lua files say what each field means.

mod constants;
mod device;
mod material;
mod prerequisite;
mod projectile;

use super::{DeviceId, ProjectileId, limits, lists};
pub use constants::{Constants, MatchRules};
pub use device::{Barrel, DeviceKind, Gun, Rotor, Upgrade};
pub use material::Material;
pub use prerequisite::Prerequisite;
use prerequisite::Unlockable;
pub use projectile::{ProjectileKind, effect_name};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tickwright::data::{Error, from_value};

/// A list is shorter than this, so that devices and weapons together have ids that fit in a `u16`.
const LIST_LIMIT: usize = u16::MAX as usize / 2;

pub fn read_constants(definitions: &Value) -> Result<Constants, Error> {
    read_checked(lists::CONSTANTS, &definitions["Constants"])
}

pub fn read_match_rules(definitions: &Value) -> Result<MatchRules, Error> {
    read_checked(lists::RULES, &definitions["Rules"])
}

pub fn read_materials(definitions: &Value) -> Result<Vec<Material>, Error> {
    read_list(&definitions["Materials"], lists::MATERIALS, read_material)
}

pub fn read_projectiles(definitions: &Value) -> Result<Vec<ProjectileKind>, Error> {
    read_list(&definitions["Projectiles"], lists::PROJECTILES, read_checked)
}

/// Reads `Devices` and then `Weapons` into one list.
pub fn read_devices(
    definitions: &Value,
    projectiles: &[ProjectileKind],
) -> Result<Vec<DeviceKind>, Error> {
    let mut devices = read_list(&definitions["Devices"], lists::DEVICES, read_device)?;
    let weapons = read_list(&definitions["Weapons"], lists::WEAPONS, |location, entry| {
        read_weapon(location, entry, projectiles)
    })?;
    devices.extend(weapons);
    resolve_upgrades(&mut devices);
    Ok(devices)
}

fn read_material(location: &str, entry: &Value) -> Result<Material, Error> {
    let mut material: Material = read_checked(location, entry)?;
    material.prerequisite.unlocks = Some(Unlockable::new(&material.save_name, material.enabled));
    Ok(material)
}

fn read_device(location: &str, entry: &Value) -> Result<DeviceKind, Error> {
    let mut kind: DeviceKind = read_checked(location, entry)?;
    // A value that is given has been checked to be positive, so this is the default.
    if kind.hit_points <= 0.0 {
        return Err(Error::Data(format!("{location}: missing field `HitPoints`")));
    }
    kind.prerequisite.unlocks = Some(Unlockable::new(&kind.save_name, kind.enabled));
    Ok(kind)
}

fn read_weapon(
    location: &str,
    entry: &Value,
    projectiles: &[ProjectileKind],
) -> Result<DeviceKind, Error> {
    let mut gun: Gun = read_checked(location, entry)?;
    let name = &gun.projectile;
    let Some(index) = projectiles.iter().position(|kind| kind.save_name == *name) else {
        let list = lists::PROJECTILES;
        return Err(Error::Data(format!("{location}: its Projectile {name:?} is not in {list}")));
    };
    gun.shot = ProjectileId(index as u16);

    let device = read_device(location, entry)?;
    Ok(DeviceKind { mass: gun.weapon_mass, gun: Some(gun), ..device })
}

/// Finds the device that each upgrade makes. An upgrade is dropped if it is disabled, or if a mod
/// has removed that device.
fn resolve_upgrades(devices: &mut [DeviceKind]) {
    let names: Vec<String> = devices.iter().map(|kind| kind.save_name.clone()).collect();
    for kind in devices {
        kind.upgrades.retain_mut(|upgrade| {
            let Some(index) = names.iter().position(|name| *name == upgrade.save_name) else {
                return false;
            };
            upgrade.to = DeviceId(index as u16);
            upgrade.enabled.unwrap_or(true)
        });
    }
}

/// Reads each entry of a list from `file`. `read_entry` is told the entry's location, for messages.
fn read_list<T>(
    list: &Value,
    file: &str,
    read_entry: impl Fn(&str, &Value) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let entries = match list {
        Value::Array(entries) if entries.len() < LIST_LIMIT => entries,
        _ => return Err(Error::Data(format!("{file}: its list is missing or too long"))),
    };

    let mut kinds = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let Some(name) = entry["SaveName"].as_str() else {
            return Err(Error::Data(format!("{file}: entry {} has no SaveName", index + 1)));
        };
        let location = match entry["FileName"].as_str() {
            Some(own_file) => format!("{file} or {}: {name}", own_file.trim_start_matches('/')),
            None => format!("{file}: {name}"),
        };
        kinds.push(read_entry(&location, entry)?);
    }
    Ok(kinds)
}

/// Checks the ranges of the numbers in `value`, and gives it a type.
fn read_checked<T: DeserializeOwned>(location: &str, value: &Value) -> Result<T, Error> {
    limits::check_ranges(value).map_err(|error| Error::Data(format!("{location}: {error}")))?;
    from_value(location, value)
}

/// For `#[serde(default = ..)]`, which takes a function.
fn default_true() -> bool {
    true
}
