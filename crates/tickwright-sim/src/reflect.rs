//! Components by their registered names, as JSON.

use crate::{Entity, Game, Plain, Rules, World, WorldMut};
pub use serde_json::Value as Json;
use std::any::Any;

/// What is wrong with some JSON, and in which field.
pub type JsonError = serde_path_to_error::Error<serde_json::Error>;

/// A component of any type.
pub trait AnyComponent: Any + Send + Sync {
    /// Gives `entity` a copy.
    fn insert_into(&self, world: &WorldMut, entity: Entity);
    /// With every field, also those that took their defaults.
    fn to_json(&self) -> Json;
}

impl<T: Plain> AnyComponent for T {
    fn insert_into(&self, world: &WorldMut, entity: Entity) {
        world.insert(entity, self.clone());
    }

    fn to_json(&self) -> Json {
        serde_json::to_value(self).unwrap_or_default()
    }
}

/// The component types of a game.
pub struct Components(World);

impl Components {
    /// Those that `G` registers.
    pub fn of<G: Game>() -> Self {
        Self(Rules::<G>::of_game(|_| {}).template)
    }

    /// Their names.
    pub fn names(&self) -> &[&'static str] {
        &self.0.schema.component_names
    }

    /// Reads the component called `name`, if there is one.
    pub fn parse(
        &self,
        name: &str,
        json: &Json,
    ) -> Option<Result<Box<dyn AnyComponent>, JsonError>> {
        let at = self.names().iter().position(|known| *known == name)?;
        Some(self.0.columns[at].parse(json))
    }
}

/// One type of component in one world.
pub struct Named<'a> {
    world: &'a WorldMut<'a>,
    at: usize,
}

impl<'a> Named<'a> {
    /// The one called `name`, or else the names that there are.
    pub fn find(world: &'a WorldMut<'a>, name: &str) -> Result<Self, &'a [&'static str]> {
        let names = &world.schema.component_names;
        names.iter().position(|known| *known == name).map(|at| Self { world, at }).ok_or(names)
    }

    /// A copy of what `entity` has.
    pub fn get(&self, entity: Entity) -> Option<Box<dyn AnyComponent>> {
        self.world.columns[self.at].copy(entity.index).filter(|_| self.world.is_alive(entity))
    }

    /// Reads a value of the type.
    pub fn parse(&self, json: &Json) -> Result<Box<dyn AnyComponent>, JsonError> {
        self.world.columns[self.at].parse(json)
    }

    /// Takes it from `entity`.
    pub fn remove(&self, entity: Entity) {
        if self.world.is_alive(entity) {
            self.world.columns[self.at].remove_all(&[entity], &self.world.events);
        }
    }

    /// Those that have one.
    pub fn entities(&self) -> Vec<Entity> {
        let entities = self.world.entities.borrow();
        self.world.columns[self.at].owners().into_iter().map(|index| entities.at(index)).collect()
    }
}

pub(crate) type ReadResource = fn(&World) -> Json;

impl World {
    /// The [resource](Rules::resource) called `name`, or else the names that there are.
    #[doc(hidden)]
    pub fn plain_resource(&self, name: &str) -> Result<Json, Vec<&'static str>> {
        let all = &self.schema.plain_resources;
        let found = all.iter().find(|(known, _)| *known == name);
        found.map(|(_, read)| read(self)).ok_or_else(|| all.iter().map(|(name, _)| *name).collect())
    }
}
