//! The definitions with their types. The Lua files say what each field means.

use super::{DeviceId, ProjectileId, limits, lua};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tickwright::data::{Error, from_value};
use tickwright::physics::Spring;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Constants {
    pub physics: Physics,
    pub view: ViewLimits,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Physics {
    pub gravity: f32,
    pub air_drag: f32,
    pub ground_friction: f32,
    pub limits: PhysicsLimits,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct PhysicsLimits {
    pub structure_speed: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ViewLimits {
    pub min_height: f32,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct MatchRules {
    pub time_limit: f32,
    pub truce_period_team1: f32,
    pub truce_period_team2: f32,
    pub unlimited_metal: bool,
    pub unlimited_energy: bool,
    pub starting_metal: f32,
    pub starting_energy: f32,
    pub sandbox: bool,
}

impl MatchRules {
    /// Seconds before `team` may fire.
    pub fn truce(&self, team: u16) -> f32 {
        if team == 1 { self.truce_period_team1 } else { self.truce_period_team2 }
    }
}

fn yes() -> bool {
    true
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Material {
    pub save_name: String,
    #[serde(default)]
    pub display_name: String,
    #[serde(default)]
    pub description: String,
    #[serde(default = "yes")]
    pub enabled: bool,
    #[serde(default)]
    pub icon: String,
    #[serde(default)]
    pub sprite: String,
    #[serde(default)]
    pub break_effect: String,
    pub stiffness: f32,
    pub spring_damping: f32,
    pub max_compression: f32,
    pub max_expansion: f32,
    pub mass: f32,
    pub hit_points: f32,
    pub min_length: f32,
    pub max_length: f32,
    pub max_link_length: f32,
    pub build_time: f32,
    pub metal_build_cost: f32,
    pub energy_build_cost: f32,
    pub metal_repair_cost: f32,
    pub energy_repair_cost: f32,
    pub metal_reclaim: f32,
    pub energy_reclaim: f32,
    #[serde(default)]
    pub supports_devices: bool,
    #[serde(default = "yes")]
    pub collides_with_wind: bool,
    #[serde(default = "yes")]
    pub collides_with_friendly_projectiles: bool,
    #[serde(default = "yes")]
    pub collides_with_enemy_projectiles: bool,
    #[serde(default = "yes")]
    pub collides_with_friendly_beams: bool,
    #[serde(default = "yes")]
    pub collides_with_enemy_beams: bool,
    #[serde(default = "yes")]
    pub collides_with_structures: bool,
    pub air_drag: f32,
    pub energy_run_cost: f32,
    pub penetration_momentum_threshold: f32,
    pub reflection_momentum_threshold: f32,
    #[serde(default)]
    pub catches_fire: bool,
    #[serde(default)]
    pub reflects_beams: bool,
    #[serde(default)]
    pub is_door: bool,
    #[serde(default)]
    pub is_rope: bool,
    #[serde(default)]
    pub prerequisite: Prerequisite,
}

impl Material {
    pub fn spring(&self, length: f32) -> Spring {
        let spring = Spring::new(self.stiffness, self.mass * length).damped(self.spring_damping);
        let spring = spring.snapping(self.max_compression, self.max_expansion);
        if self.is_rope { spring.rope() } else { spring }
    }
}

/// The ways to unlock something, each a list of devices that are all needed. In Lua it is nil, a
/// name, or a list of ways, each a name or a list of names.
#[derive(Default, Deserialize)]
#[serde(try_from = "Value")]
pub struct Prerequisite {
    pub ways: Vec<Vec<String>>,
    /// The SaveName of what it unlocks and whether that is `Enabled`, unless it is an upgrade.
    pub unlocks: Option<(String, bool)>,
}

impl TryFrom<Value> for Prerequisite {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let items = |value: Value| match value {
            Value::Array(items) => items,
            Value::Bool(false) => Vec::new(),
            other => vec![other],
        };
        let name = |value: Value| {
            value.as_str().map(String::from).ok_or("expected a SaveName, or lists of them")
        };
        let way = |way: Value| items(way).into_iter().filter(|name| name != "").map(name).collect();
        items(value)
            .into_iter()
            .map(way)
            .collect::<Result<_, _>>()
            .map(|ways| Self { ways, unlocks: None })
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Upgrade {
    save_name: String,
    #[serde(skip)]
    pub to: DeviceId,
    enabled: Option<bool>,
    pub metal_cost: f32,
    pub energy_cost: f32,
    pub build_duration: f32,
    pub prerequisite: Prerequisite,
}

/// `Upgrades` is a list, or a table keyed by name.
fn upgrades<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<Upgrade>, D::Error> {
    let named = |(name, mut upgrade): (String, Value)| {
        upgrade
            .as_object_mut()
            .into_iter()
            .for_each(|it| _ = it.entry("SaveName").or_insert(name.clone().into()));
        upgrade
    };
    let list = match Value::deserialize(deserializer)? {
        Value::Object(by_name) => by_name.into_iter().map(named).collect(),
        other => other,
    };
    Vec::deserialize(list).map_err(serde::de::Error::custom)
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct DeviceKind {
    pub save_name: String,
    pub display_name: String,
    pub description: String,
    #[serde(default = "yes")]
    pub enabled: bool,
    pub icon: String,
    pub sprite: String,
    /// Whether it has a picture for its team's colour, and one for its damage.
    #[serde(skip)]
    pub coats: [bool; 2],
    pub rotor: Option<Rotor>,
    pub destroy_effect: String,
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
    /// Only what the wind drives has one.
    pub max_wind_height: Option<f32>,
    pub device_splash_damage: f32,
    pub device_splash_damage_max_radius: f32,
    pub structure_splash_damage: f32,
    pub structure_splash_damage_max_radius: f32,
    pub incendiary_radius: f32,
    pub prerequisite: Prerequisite,
    #[serde(deserialize_with = "cap")]
    pub population_cap: Option<usize>,
    #[serde(deserialize_with = "upgrades")]
    pub upgrades: Vec<Upgrade>,
    #[serde(skip)]
    pub gun: Option<Gun>,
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
    projectile: String,
    #[serde(skip)]
    pub shot: ProjectileId,
    weapon_mass: f32,
    #[serde(default)]
    pub barrel: Barrel,
    #[serde(default)]
    pub fire_effect: String,
    pub reload_time: f32,
    pub round_period: f32,
    pub beam_duration: f32,
    #[serde(deserialize_with = "count")]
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
    #[serde(deserialize_with = "table")]
    pub effects: Effects,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Multiplier {
    save_name: String,
    direct: Option<f32>,
    splash: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Effects {
    #[serde(deserialize_with = "effect")]
    pub impact: String,
    #[serde(deserialize_with = "effect")]
    pub deflect: String,
    #[serde(deserialize_with = "effect")]
    pub age: String,
}

/// A name, a path such as `effects/NAME.lua`, or a table of those with a `default`.
fn effect<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let path = [&value, &value["default"], &value["default"]["Effect"]]
        .into_iter()
        .find_map(Value::as_str)
        .unwrap_or_default();
    Ok(effect_name(path).into())
}

pub(super) fn effect_name(path: &str) -> &str {
    path.strip_suffix(".lua").and_then(|path| path.rsplit('/').next()).unwrap_or(path)
}

/// Mods multiply counts by fractions.
fn count<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u16, D::Error> {
    f32::deserialize(deserializer).map(|count| count.round() as u16)
}

/// Below 0 there is none.
fn cap<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<usize>, D::Error> {
    f32::deserialize(deserializer).map(|cap| (cap >= 0.0).then_some(cap as usize))
}

/// An empty Lua table arrives as an empty list.
fn table<'de, D: serde::Deserializer<'de>, T: DeserializeOwned + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Array(items) if items.is_empty() => Ok(T::default()),
        fields => T::deserialize(fields).map_err(serde::de::Error::custom),
    }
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
    pub fn is_ray(&self) -> bool {
        self.projectile_type == Motion::Beam
    }

    pub fn is_guided(&self) -> bool {
        self.projectile_type == Motion::Missile
    }

    /// How far from where it ends it starts fires.
    pub fn igniting(&self) -> f32 {
        if self.projectile_incendiary { self.incendiary_radius } else { 0.0 }
    }

    /// What its direct and its splash damage are multiplied by against a material or a device.
    pub fn multipliers(&self, save_name: &str) -> [f32; 2] {
        let listed = self.damage_multiplier.iter().find(|entry| entry.save_name == save_name);
        listed.map_or([1.0; 2], |entry| {
            [entry.direct, entry.splash].map(|factor| factor.unwrap_or(1.0))
        })
    }
}

fn typed<T: DeserializeOwned>(place: &str, value: &Value) -> Result<T, Error> {
    limits::check(value).map_err(|why| Error::Data(format!("{place}: {why}")))?;
    from_value(place, value)
}

/// Reads each entry of a list, given where it is, for messages.
fn entries<T>(
    list: &Value,
    file: &str,
    read: impl Fn(&str, &Value) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let list = list.as_array().filter(|list| list.len() < usize::from(u16::MAX / 2));
    let list =
        list.ok_or_else(|| Error::Data(format!("{file}: its list is missing or too long")))?;
    let entry = |(at, entry): (usize, &Value)| {
        let name = entry["SaveName"]
            .as_str()
            .ok_or_else(|| Error::Data(format!("{file}: entry {} has no SaveName", at + 1)))?;
        let stats = entry["FileName"]
            .as_str()
            .map(|stats| format!(" or {}", stats.trim_start_matches('/')))
            .unwrap_or_default();
        read(&format!("{file}{stats}: {name}"), entry)
    };
    list.iter().enumerate().map(entry).collect()
}

pub fn constants(definitions: &Value) -> Result<Constants, Error> {
    typed(lua::CONSTANTS, &definitions["Constants"])
}

pub fn match_rules(definitions: &Value) -> Result<MatchRules, Error> {
    typed(lua::RULES, &definitions["Rules"])
}

pub fn materials(definitions: &Value) -> Result<Vec<Material>, Error> {
    let mut all: Vec<Material> = entries(&definitions["Materials"], lua::MATERIALS, typed)?;
    all.iter_mut()
        .for_each(|it| it.prerequisite.unlocks = Some((it.save_name.clone(), it.enabled)));
    Ok(all)
}

pub fn projectiles(definitions: &Value) -> Result<Vec<ProjectileKind>, Error> {
    entries(&definitions["Projectiles"], lua::PROJECTILES, typed)
}

pub fn devices(
    definitions: &Value,
    projectiles: &[ProjectileKind],
) -> Result<Vec<DeviceKind>, Error> {
    let device = |place: &str, entry: &Value| match typed::<DeviceKind>(place, entry)? {
        kind if kind.hit_points > 0.0 => Ok(kind),
        _ => Err(Error::Data(format!("{place}: missing field `HitPoints`"))),
    };
    let weapon = |place: &str, entry: &Value| {
        let mut gun: Gun = typed(place, entry)?;
        let shot = projectiles.iter().position(|kind| kind.save_name == gun.projectile);
        let shot = shot.ok_or_else(|| {
            Error::Data(format!(
                "{place}: its Projectile {:?} is not in {}",
                gun.projectile,
                lua::PROJECTILES
            ))
        })?;
        gun.shot = ProjectileId(shot as u16);
        Ok(DeviceKind { mass: gun.weapon_mass, gun: Some(gun), ..device(place, entry)? })
    };
    let mut all = entries(&definitions["Devices"], lua::DEVICES, device)?;
    all.extend(entries(&definitions["Weapons"], lua::WEAPONS, weapon)?);
    let names: Vec<String> = all.iter().map(|kind| kind.save_name.clone()).collect();
    for kind in &mut all {
        kind.prerequisite.unlocks = Some((kind.save_name.clone(), kind.enabled));
        // One to something that a mod has removed goes too.
        kind.upgrades.retain_mut(|upgrade| {
            let to = names.iter().position(|name| *name == upgrade.save_name);
            upgrade.to = DeviceId(to.unwrap_or(0) as u16);
            to.is_some() && upgrade.enabled != Some(false)
        });
    }
    Ok(all)
}
