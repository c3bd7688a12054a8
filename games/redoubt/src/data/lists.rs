//! The Lua files that the definitions come from, and the four lists among them.

use serde_json::Value;

pub const CONSTANTS: &str = "db/constants.lua";
pub const RULES: &str = "db/rules.lua";
pub const DEFAULTS: &str = "db/defaults.lua";
pub const HELPERS: &str = "scripts/helpers.lua";
pub const MATERIALS: &str = "materials/building_materials.lua";
pub const DEVICES: &str = "devices/device_list.lua";
pub const WEAPONS: &str = "weapons/weapon_list.lua";
pub const PROJECTILES: &str = "weapons/projectile_list.lua";

/// A Lua list of materials, devices, weapons or projectiles.
pub struct List {
    /// The global that holds it.
    pub name: &'static str,
    /// The class of its entries, in the type definitions for editors.
    pub class: &'static str,
    /// The path of its file, and then any others that a mod may give that file.
    pub paths: &'static [&'static str],
    /// The file that runs before each entry's own, if entries have files.
    pub base_file: Option<&'static str>,
    /// What is shown for an entry whose image is missing.
    pub fallback_sprite: &'static str,
}

pub const LISTS: [List; 4] = [
    List {
        name: "Materials",
        class: "Material",
        paths: &[MATERIALS],
        base_file: None,
        fallback_sprite: "bracing",
    },
    List {
        name: "Devices",
        class: "Device",
        paths: &[DEVICES],
        base_file: Some("devices/device.lua"),
        fallback_sprite: "store",
    },
    List {
        name: "Weapons",
        class: "Weapon",
        paths: &[WEAPONS, "weapons/weapons_list.lua"],
        base_file: Some("weapons/weapon.lua"),
        fallback_sprite: "machinegun",
    },
    List {
        name: "Projectiles",
        class: "Projectile",
        paths: &[PROJECTILES],
        base_file: None,
        fallback_sprite: "mortar_shell",
    },
];

impl List {
    /// The files in which a field of `entry` may have been set.
    pub fn sources<'a>(&self, entry: &'a Value) -> Vec<&'a str> {
        let mut sources: Vec<&str> = self.paths.to_vec();
        sources.extend(entry["FileName"].as_str());
        sources.extend(self.base_file);
        sources
    }
}
