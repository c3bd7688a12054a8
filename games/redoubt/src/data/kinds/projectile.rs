//! The kinds of thing that weapons fire.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// An entry of `Projectiles`.
#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct ProjectileKind {
    pub save_name: String,
    pub sprite: String,
    projectile_type: Motion,
    projectile_incendiary: bool,
    incendiary_radius: f32,
    pub proximity_fuse: f32,
    pub turn_rate: f32,
    pub projectile_damage: f32,
    pub projectile_mass: f32,
    pub projectile_drag: f32,
    pub impact: f32,
    pub projectile_splash_damage: f32,
    pub projectile_splash_damage_max_radius: f32,
    pub projectile_splash_max_force: f32,
    pub anti_air_hitpoints: f32,
    pub projectile_shoot_down_radius: f32,
    pub max_age: f32,
    pub gravity: f32,
    pub damage_multiplier: Vec<Multiplier>,
    #[serde(deserialize_with = "deserialize_effects")]
    pub effects: Effects,
}

/// What a projectile's damage is multiplied by against one material or device.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Multiplier {
    save_name: String,
    direct: Option<f32>,
    splash: Option<f32>,
}

/// The names of the cues for when a projectile hits, glances off, and expires.
#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Effects {
    #[serde(deserialize_with = "deserialize_effect")]
    pub impact: String,
    #[serde(deserialize_with = "deserialize_effect")]
    pub deflect: String,
    #[serde(deserialize_with = "deserialize_effect")]
    pub age: String,
}

#[derive(Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Motion {
    Mortar,
    Missile,
    Beam,
    #[default]
    #[serde(other)]
    Bullet,
}

impl ProjectileKind {
    /// Whether it arrives at once, as a laser's does. Lua calls that a beam.
    pub fn is_ray(&self) -> bool {
        self.projectile_type == Motion::Beam
    }

    pub fn is_guided(&self) -> bool {
        self.projectile_type == Motion::Missile
    }

    /// How far from where it ends it starts fires.
    pub fn ignition_radius(&self) -> f32 {
        if self.projectile_incendiary { self.incendiary_radius } else { 0.0 }
    }

    /// What its direct damage is multiplied by against the material or device of this name.
    pub fn direct_multiplier(&self, save_name: &str) -> f32 {
        self.multiplier(save_name).and_then(|entry| entry.direct).unwrap_or(1.0)
    }

    /// What its splash damage is multiplied by against the material or device of this name.
    pub fn splash_multiplier(&self, save_name: &str) -> f32 {
        self.multiplier(save_name).and_then(|entry| entry.splash).unwrap_or(1.0)
    }

    fn multiplier(&self, save_name: &str) -> Option<&Multiplier> {
        self.damage_multiplier.iter().find(|entry| entry.save_name == save_name)
    }
}

/// The name of an effect that is given by name, or by a path such as `effects/NAME.lua`.
pub fn effect_name(name_or_path: &str) -> &str {
    let Some(stem) = name_or_path.strip_suffix(".lua") else { return name_or_path };
    match stem.rsplit_once('/') {
        Some((_folder, name)) => name,
        None => stem,
    }
}

/// An empty Lua table arrives as an empty list.
fn deserialize_effects<'de, D: Deserializer<'de>>(input: D) -> Result<Effects, D::Error> {
    match Value::deserialize(input)? {
        Value::Array(items) if items.is_empty() => Ok(Effects::default()),
        fields => Effects::deserialize(fields).map_err(serde::de::Error::custom),
    }
}

/// An effect is a name, a path, or a table of those with a `default`.
fn deserialize_effect<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let value = Value::deserialize(input)?;
    let candidates = [&value, &value["default"], &value["default"]["Effect"]];
    let name_or_path = candidates.into_iter().find_map(Value::as_str).unwrap_or_default();
    Ok(effect_name(name_or_path).into())
}
