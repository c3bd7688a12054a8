//! The kinds of device, weapons among them.

use super::{Prerequisite, default_true};
use crate::data::{DeviceId, Overlays, ProjectileId};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// An entry of `Devices` or of `Weapons`.
#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct DeviceKind {
    pub save_name: String,
    pub display_name: String,
    pub description: String,
    #[serde(default = "default_true")]
    pub enabled: bool,
    pub icon: String,
    pub sprite: String,
    #[serde(skip)]
    pub overlays: Overlays,
    pub rotor: Option<Rotor>,
    pub destroy_effect: String,
    /// Whether it is a reactor. A seat is out when it has none.
    pub vital: bool,
    pub rolls: bool,
    pub mass: f32,
    pub hit_points: f32,
    pub selection_width: f32,
    pub selection_height: f32,
    pub metal_cost: f32,
    pub energy_cost: f32,
    pub metal_repair_cost: f32,
    pub energy_repair_cost: f32,
    pub metal_reclaim_min: f32,
    pub metal_reclaim_max: f32,
    pub energy_reclaim_min: f32,
    pub energy_reclaim_max: f32,
    pub build_time_complete: f32,
    pub max_up_angle: f32,
    pub build_on_ground_only: bool,
    pub build_on_ore_only: bool,
    pub metal_production_rate: f32,
    pub energy_production_rate: f32,
    pub metal_storage_capacity: f32,
    pub energy_storage_capacity: f32,
    pub min_wind_efficiency: f32,
    /// Only a turbine has one.
    pub max_wind_height: Option<f32>,
    pub device_splash_damage: f32,
    pub device_splash_damage_max_radius: f32,
    pub structure_splash_damage: f32,
    pub structure_splash_damage_max_radius: f32,
    pub incendiary_radius: f32,
    pub prerequisite: Prerequisite,
    #[serde(deserialize_with = "deserialize_cap")]
    pub population_cap: Option<usize>,
    #[serde(deserialize_with = "deserialize_upgrades")]
    pub upgrades: Vec<Upgrade>,
    /// Only an entry of `Weapons` has one.
    #[serde(skip)]
    pub gun: Option<Gun>,
}

/// A way to turn one kind of device into another.
#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Upgrade {
    pub(super) save_name: String,
    /// The id of the device called `save_name`, which the upgrade makes.
    #[serde(skip)]
    pub to: DeviceId,
    pub(super) enabled: Option<bool>,
    pub metal_cost: f32,
    pub energy_cost: f32,
    pub build_duration: f32,
    pub prerequisite: Prerequisite,
}

/// A part that spins while its device works.
#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Rotor {
    pub sprite: String,
    pub height: f32,
    pub turns_per_second: f32,
    pub glows: bool,
}

/// What a weapon has besides being a device.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Gun {
    pub(super) projectile: String,
    /// The id of `projectile`.
    #[serde(skip)]
    pub shot: ProjectileId,
    pub(super) weapon_mass: f32,
    #[serde(default)]
    pub barrel: Barrel,
    #[serde(default)]
    pub fire_effect: String,
    pub reload_time: f32,
    pub round_period: f32,
    pub beam_duration: f32,
    #[serde(deserialize_with = "deserialize_count")]
    pub rounds_each_burst: u16,
    pub min_fire_speed: f32,
    pub max_fire_speed: f32,
    pub min_fire_angle: f32,
    pub max_fire_angle: f32,
    pub fire_std_dev: f32,
    pub metal_fire_cost: f32,
    pub energy_fire_cost: f32,
    pub recoil: f32,
    pub anti_air_range: f32,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Barrel {
    pub sprite: String,
    pub height: f32,
    pub length: f32,
}

impl DeviceKind {
    pub fn is_turbine(&self) -> bool {
        self.max_wind_height.is_some()
    }
}

impl Gun {
    /// Whether its aim includes a choice of speed, as a mortar's does.
    pub fn has_variable_speed(&self) -> bool {
        self.max_fire_speed > self.min_fire_speed
    }

    /// The elevation in radians that is `fraction` of the way from its lowest to its highest.
    pub fn elevation(&self, fraction: f32) -> f32 {
        (self.min_fire_angle + (self.max_fire_angle - self.min_fire_angle) * fraction).to_radians()
    }
}

/// `Upgrades` is a list, or a table keyed by name.
fn deserialize_upgrades<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Upgrade>, D::Error> {
    let list = match Value::deserialize(input)? {
        Value::Object(by_name) => {
            let mut list = Vec::new();
            for (name, mut upgrade) in by_name {
                if let Value::Object(fields) = &mut upgrade {
                    fields.entry("SaveName").or_insert(name.into());
                }
                list.push(upgrade);
            }
            Value::Array(list)
        }
        list => list,
    };
    Vec::deserialize(list).map_err(serde::de::Error::custom)
}

/// Rounds a count, since mods multiply counts by fractions.
fn deserialize_count<'de, D: Deserializer<'de>>(input: D) -> Result<u16, D::Error> {
    let count = f32::deserialize(input)?;
    Ok(count.round() as u16)
}

/// A negative cap means that there is none.
fn deserialize_cap<'de, D: Deserializer<'de>>(input: D) -> Result<Option<usize>, D::Error> {
    let cap = f32::deserialize(input)?;
    Ok((cap >= 0.0).then_some(cap as usize))
}
