//! Which Lua files there are, and how they come together.

use serde_json::{Map, Value, json};
use tickwright::data::{Error, Files, LuaData};

pub const CONSTANTS: &str = "db/constants.lua";
pub const RULES: &str = "db/rules.lua";
pub const MATERIALS: &str = "materials/building_materials.lua";
pub const DEVICES: &str = "devices/device_list.lua";
pub const WEAPONS: &str = "weapons/weapon_list.lua";
pub const PROJECTILES: &str = "weapons/projectile_list.lua";
const HELPERS: &str = "scripts/helpers.lua";
const MOST_ENTRIES: usize = 2000;

/// The object that `redoubt data` prints.
pub fn definitions(files: &dyn Files, variant: Option<&str>) -> Result<Value, Error> {
    let variant = variant.map(|name| format!("db/variants/{name}.lua"));
    let lua = LuaData::new(files, Some(HELPERS))?;
    let helpers = lua.run(&[])?;
    let run = |paths: &[&str]| {
        let mut globals = lua.run(paths)?;
        globals.retain(|name, value| helpers.get(name) != Some(value));
        Ok::<_, Error>(globals)
    };
    let list = |paths: &[&str], name: &str| match run(paths)?.remove(name) {
        Some(Value::Array(entries)) if entries.len() <= MOST_ENTRIES => Ok(entries),
        _ => Err(Error::Data(format!(
            "{}: `{name}` must be a list of at most {MOST_ENTRIES} entries, with no gaps",
            paths[0]
        ))),
    };
    let with_stats = |paths: &[&str], name: &str, common: &str| {
        let add_stats = |mut entry: Value| {
            let file = entry["FileName"].as_str().unwrap_or_default().to_string();
            if !lua.exists(&file) {
                return Err(Error::Data(format!(
                    "{}: {}: its FileName {file:?} is not a file",
                    paths[0], entry["SaveName"]
                )));
            }
            entry.as_object_mut().unwrap_or(&mut Map::new()).extend(run(&[common, &file])?);
            Ok(entry)
        };
        list(paths, name)?.into_iter().map(add_stats).collect::<Result<Vec<_>, Error>>()
    };
    Ok(json!({
        "Mods": files.layers().iter().skip(1).map(|layer| layer.name()).collect::<Vec<_>>(),
        "Constants": run(&[CONSTANTS])?,
        "Rules": run(&[RULES].into_iter().chain(variant.as_deref()).collect::<Vec<_>>())?,
        "Materials": list(&[MATERIALS], "Materials")?,
        "Devices": with_stats(&[DEVICES], "Devices", "devices/device.lua")?,
        "Weapons": with_stats(&[WEAPONS, "weapons/weapons_list.lua"], "Weapons", "weapons/weapon.lua")?,
        "Projectiles": list(&[PROJECTILES], "Projectiles")?,
    }))
}
