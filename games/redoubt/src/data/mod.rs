//! What a match reads and never changes: the kinds of things, from Lua, and the map.

mod art;
mod battlefield;
mod field;
mod kinds;
mod limits;
mod lint;
mod lua;
mod map;

pub use battlefield::{battlefield, smallest_fort};
pub use field::Field;
pub use kinds::{
    Barrel, Constants, DeviceKind, Gun, MatchRules, Material, Prerequisite, ProjectileKind, Rotor,
    Upgrade,
};
pub use map::{Area, Fort, Land, Map, Placed, Surface};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::Arc;
use tickwright::Seat;
use tickwright::data::{Error, Files, GameData, Setup, unknown_name};

pub const MAX_SEATS: u16 = 8;

/// A place in [`Data::materials`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MaterialId(pub u16);

/// A place in [`Data::devices`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceId(pub u16);

/// A place in [`Data::projectiles`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProjectileId(pub u16);

/// The data as it travels and is stored: everything that the Lua files defined, under its Lua
/// names, whether or not this version has a use for it.
#[derive(Clone, Serialize, Deserialize)]
struct Source {
    definitions: Value,
    art: art::Art,
    /// With one fort for each seat.
    map: Map,
    /// The map's other forts, which only the sandbox keeps, to save them again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    spare_forts: Vec<Fort>,
}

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
    /// As the match began. `rules::field` is how it stands.
    pub field: Arc<Field>,
}

impl Data {
    pub fn team(&self, seat: Seat) -> u16 {
        self.field.map.forts.get(seat.index()).map_or(0, |fort| fort.team)
    }

    /// In the sandbox, the map's forts that have no seat. They have not been checked.
    pub fn spare_forts(&self) -> &[Fort] {
        &self.source.spare_forts
    }

    pub fn material(&self, id: MaterialId) -> &Material {
        &self.materials[usize::from(id.0)]
    }

    pub fn device(&self, id: DeviceId) -> &DeviceKind {
        &self.devices[usize::from(id.0)]
    }

    pub fn projectile(&self, id: ProjectileId) -> &ProjectileKind {
        &self.projectiles[usize::from(id.0)]
    }

    pub fn each_material(&self) -> impl Iterator<Item = (MaterialId, &Material)> {
        (0..).map(MaterialId).zip(&self.materials)
    }

    pub fn each_device(&self) -> impl Iterator<Item = (DeviceId, &DeviceKind)> {
        (0..).map(DeviceId).zip(&self.devices)
    }

    pub fn find_material(&self, save_name: &str) -> Option<MaterialId> {
        self.each_material().find(|(_, material)| material.save_name == save_name).map(|(id, _)| id)
    }

    pub fn find_device(&self, save_name: &str) -> Option<DeviceId> {
        self.each_device().find(|(_, kind)| kind.save_name == save_name).map(|(id, _)| id)
    }

    /// For a name that someone has typed: the error suggests another.
    pub fn material_named(&self, save_name: &str) -> Result<MaterialId, String> {
        let names = self.materials.iter().map(|it| &*it.save_name);
        self.find_material(save_name).ok_or_else(|| unknown_name("material", save_name, names))
    }

    /// Likewise.
    pub fn device_named(&self, save_name: &str) -> Result<DeviceId, String> {
        let names = self.devices.iter().map(|it| &*it.save_name);
        self.find_device(save_name).ok_or_else(|| unknown_name("device", save_name, names))
    }

    /// The entries of a list such as `Weapons`, with all that Lua gave them.
    pub fn entries(&self, list: &str) -> &[Value] {
        self.source.definitions[list].as_array().map_or(&[], Vec::as_slice)
    }

    /// What Lua has at a `path` such as `Physics.Gravity`, in `Constants` or `Rules`.
    pub fn lookup(&self, table: &str, path: &str) -> Option<&Value> {
        path.split('.')
            .try_fold(self.source.definitions.get(table)?, |within, name| within.get(name))
    }

    fn find_pictures(&mut self) {
        let art = &self.source.art;
        self.materials
            .iter_mut()
            .flat_map(|it| [&mut it.sprite, &mut it.icon])
            .for_each(|name| art.resolve(name));
        self.projectiles.iter_mut().for_each(|it| art.resolve(&mut it.sprite));
        for it in &mut self.devices {
            let parts = it
                .gun
                .iter_mut()
                .map(|gun| &mut gun.barrel.sprite)
                .chain(it.rotor.iter_mut().map(|rotor| &mut rotor.sprite));
            parts.chain([&mut it.sprite, &mut it.icon]).for_each(|name| art.resolve(name));
            it.coats = art.coats(&it.sprite);
        }
    }

    fn assemble(source: Source, map_name: &str) -> Result<Self, Error> {
        let definitions = &source.definitions;
        let projectiles = kinds::projectiles(definitions)?;
        let blame = |why| Error::Data(format!("{map_name}: {why}"));
        let mut data = Self {
            constants: kinds::constants(definitions)?,
            rules: kinds::match_rules(definitions)?,
            materials: kinds::materials(definitions)?,
            devices: kinds::devices(definitions, &projectiles)?,
            projectiles,
            field: Arc::new(source.map.clone().try_into().map_err(blame)?),
            source,
        };
        data.find_pictures();
        data.field.check_forts(&data).map_err(blame)?;
        Ok(data)
    }
}

impl TryFrom<Source> for Data {
    type Error = Error;

    fn try_from(source: Source) -> Result<Self, Error> {
        Self::assemble(source, "the map")
    }
}

impl Serialize for Data {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.source.serialize(serializer)
    }
}

impl GameData for Data {
    fn load(files: &dyn Files, setup: &Setup) -> Result<Self, Error> {
        let (definitions, art) = lua::definitions(files, setup.variant)?;
        let (name, mut map) = Map::choose(files, setup)?;
        let spare_forts = map.forts.split_off(setup.seats.into());
        let mut data = Self::assemble(Source { definitions, art, map, spare_forts }, &name)?;
        for (at, fort) in (usize::from(setup.seats)..).zip(&data.source.spare_forts) {
            if let Err(why) = fort.check(&data, &data.field.terrain) {
                files.report_mistake(&format!("{name}: forts[{at}].{why}"));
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
