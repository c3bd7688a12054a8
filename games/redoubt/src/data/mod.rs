//! What a match reads and never changes: the kinds of things, from Lua, and the map.

mod art;
mod error;
mod field;
mod fort;
mod generator;
mod kinds;
mod limits;
mod lint;
mod lists;
mod loader;
mod map;

pub use art::Overlays;
pub use error::{BeamError, FortError, MapError, UnknownName};
pub use field::Field;
pub use fort::{Floor, Fort, PlacedDevice};
pub use generator::{generate_map, smallest_fort};
pub use kinds::{
    Barrel, Constants, DeviceKind, Gun, MatchRules, Material, Prerequisite, ProjectileKind, Rotor,
    Upgrade,
};
pub use map::{Area, Land, Map, Surface};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::Arc;
use tickwright::Seat;
use tickwright::data::{Error, Files, GameData, Setup};

pub const MAX_SEATS: u16 = 8;

/// An index into [`Data::materials`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MaterialId(pub u16);

/// An index into [`Data::devices`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceId(pub u16);

/// An index into [`Data::projectiles`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProjectileId(pub u16);

impl MaterialId {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl DeviceId {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl ProjectileId {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// The data as it is sent and stored: everything that the Lua files defined, under its Lua names,
/// whether or not this version has a use for it.
#[derive(Clone, Serialize, Deserialize)]
struct Source {
    definitions: Value,
    art: art::Art,
    /// Has exactly one fort for each seat.
    map: Map,
    /// The map's other forts, which only the sandbox keeps, to save them again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    spare_forts: Vec<Fort>,
}

/// The definitions and the map, typed and checked.
#[derive(Deserialize)]
#[serde(try_from = "Source")]
pub struct Data {
    source: Source,
    pub constants: Constants,
    pub rules: MatchRules,
    pub materials: Vec<Material>,
    /// Lua's `Devices` and then its `Weapons`.
    pub devices: Vec<DeviceKind>,
    pub projectiles: Vec<ProjectileKind>,
    /// The map as the match began. `rules::field` includes the sandbox's edits.
    pub field: Arc<Field>,
}

impl Data {
    /// The team of `seat`: 1 or 2, or 0 if it has no fort.
    pub fn team(&self, seat: Seat) -> u16 {
        self.field.map.forts.get(seat.index()).map_or(0, |fort| fort.team)
    }

    /// In the sandbox, the map's forts that have no seat. They have not been checked.
    pub fn spare_forts(&self) -> &[Fort] {
        &self.source.spare_forts
    }

    pub fn material(&self, id: MaterialId) -> &Material {
        &self.materials[id.index()]
    }

    pub fn device(&self, id: DeviceId) -> &DeviceKind {
        &self.devices[id.index()]
    }

    pub fn projectile(&self, id: ProjectileId) -> &ProjectileKind {
        &self.projectiles[id.index()]
    }

    pub fn each_material(&self) -> impl Iterator<Item = (MaterialId, &Material)> {
        (0..).map(MaterialId).zip(&self.materials)
    }

    pub fn each_device(&self) -> impl Iterator<Item = (DeviceId, &DeviceKind)> {
        (0..).map(DeviceId).zip(&self.devices)
    }

    pub fn each_projectile(&self) -> impl Iterator<Item = (ProjectileId, &ProjectileKind)> {
        (0..).map(ProjectileId).zip(&self.projectiles)
    }

    pub fn find_material(&self, save_name: &str) -> Option<MaterialId> {
        let (id, _) = self.each_material().find(|(_, material)| material.save_name == save_name)?;
        Some(id)
    }

    pub fn find_device(&self, save_name: &str) -> Option<DeviceId> {
        let (id, _) = self.each_device().find(|(_, kind)| kind.save_name == save_name)?;
        Some(id)
    }

    pub fn find_projectile(&self, save_name: &str) -> Option<ProjectileId> {
        let (id, _) = self.each_projectile().find(|(_, kind)| kind.save_name == save_name)?;
        Some(id)
    }

    /// Finds a material by a name that someone has typed. The error suggests another.
    pub fn material_named(&self, save_name: &str) -> Result<MaterialId, UnknownName> {
        let known = self.materials.iter().map(|material| material.save_name.as_str());
        self.find_material(save_name).ok_or_else(|| UnknownName::new("material", save_name, known))
    }

    /// Finds a device by a name that someone has typed. The error suggests another.
    pub fn device_named(&self, save_name: &str) -> Result<DeviceId, UnknownName> {
        let known = self.devices.iter().map(|kind| kind.save_name.as_str());
        self.find_device(save_name).ok_or_else(|| UnknownName::new("device", save_name, known))
    }

    /// The entries of a list such as `Weapons`, with every field that Lua gave them.
    pub fn entries(&self, list: &str) -> &[Value] {
        match &self.source.definitions[list] {
            Value::Array(entries) => entries,
            _ => &[],
        }
    }

    /// The value at a `path` such as `Physics.Gravity`, in the table `Constants` or `Rules`.
    pub fn lookup(&self, table: &str, path: &str) -> Option<&Value> {
        let mut value = self.source.definitions.get(table)?;
        for key in path.split('.') {
            value = value.get(key)?;
        }
        Some(value)
    }

    /// Types and checks `source`. Messages call its map `map_name`.
    fn from_source(source: Source, map_name: &str) -> Result<Self, Error> {
        let definitions = &source.definitions;
        let projectiles = kinds::read_projectiles(definitions)?;
        let constants = kinds::read_constants(definitions)?;
        let rules = kinds::read_match_rules(definitions)?;
        let materials = kinds::read_materials(definitions)?;
        let devices = kinds::read_devices(definitions, &projectiles)?;

        let in_map = |error: MapError| Error::Data(format!("{map_name}: {error}"));
        let field = Arc::new(Field::try_from(source.map.clone()).map_err(in_map)?);

        let mut data = Self { source, constants, rules, materials, devices, projectiles, field };
        data.resolve_images();
        data.field.check_forts(&data).map_err(in_map)?;
        Ok(data)
    }

    /// Replaces each name of a sprite or an icon with that of the image that it stands for.
    fn resolve_images(&mut self) {
        let art = &self.source.art;
        for material in &mut self.materials {
            art.resolve(&mut material.sprite);
            art.resolve(&mut material.icon);
        }
        for projectile in &mut self.projectiles {
            art.resolve(&mut projectile.sprite);
        }
        for device in &mut self.devices {
            if let Some(gun) = &mut device.gun {
                art.resolve(&mut gun.barrel.sprite);
            }
            if let Some(rotor) = &mut device.rotor {
                art.resolve(&mut rotor.sprite);
            }
            art.resolve(&mut device.sprite);
            art.resolve(&mut device.icon);
            device.overlays = art.overlays(&device.sprite);
        }
    }
}

impl TryFrom<Source> for Data {
    type Error = Error;

    fn try_from(source: Source) -> Result<Self, Error> {
        Self::from_source(source, "the map")
    }
}

impl Serialize for Data {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.source.serialize(serializer)
    }
}

impl GameData for Data {
    fn load(files: &dyn Files, setup: &Setup) -> Result<Self, Error> {
        let seats = usize::from(setup.seats);
        let (definitions, art) = loader::load_definitions(files, setup.variant)?;
        let map::NamedMap { name, mut map } = Map::choose(files, setup)?;
        let spare_forts = map.forts.split_off(seats);
        let mut data = Self::from_source(Source { definitions, art, map, spare_forts }, &name)?;

        // A broken fort that nobody plays is reported, and does not stop the match.
        for (index, fort) in (seats..).zip(&data.source.spare_forts) {
            if let Err(error) = fort.check(&data, &data.field.terrain) {
                files.report_mistake(&format!("{name}: {}", MapError::Fort { index, error }));
            }
        }
        if !data.rules.sandbox {
            data.source.spare_forts.clear();
        }
        Ok(data)
    }

    fn describe(&self) -> impl Serialize {
        &self.source.definitions
    }
}
