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
        Self(Rules::<G>::built_in(|_| {}).template)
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

#[doc(hidden)]
impl World {
    /// The [resource](Rules::resource) called `name`, or else the names that there are.
    pub fn plain_resource(&self, name: &str) -> Result<Json, Vec<&'static str>> {
        let found = self.schema.plain_resources.iter().find(|it| it.name == name);
        found.map(|it| (it.read)(self)).ok_or_else(|| self.plain_resource_names())
    }

    /// The names that [`plain_resource`](Self::plain_resource) takes.
    pub fn plain_resource_names(&self) -> Vec<&'static str> {
        self.schema.plain_resources.iter().map(|it| it.name).collect()
    }

    /// The name of every type of component.
    pub fn component_names(&self) -> &[&'static str] {
        &self.schema.component_names
    }

    /// Every entity, by index.
    pub fn living(&self) -> Vec<Entity> {
        let entities = self.entities.borrow();
        (0..entities.len())
            .filter(|&index| entities.in_use(index))
            .map(|index| entities.at(index))
            .collect()
    }

    /// The living entity that is written as `12v3`, or by its index alone as `12`.
    pub fn find_entity(&self, text: &str) -> Result<Entity, String> {
        let entities = self.entities.borrow();
        let index = text.split('v').next().unwrap_or_default();
        let found = index
            .parse()
            .ok()
            .filter(|&index| entities.in_use(index))
            .map(|index| entities.at(index));
        found
            .filter(|it| text == index || text == it.to_string())
            .ok_or_else(|| format!("there is no entity `{text}`"))
    }

    /// A copy of each component that `entity` has, with its name.
    pub fn components_of(
        &self,
        entity: Entity,
    ) -> impl Iterator<Item = (&'static str, Box<dyn AnyComponent>)> {
        let all = self
            .schema
            .component_names
            .iter()
            .zip(&self.columns)
            .filter(move |_| self.is_alive(entity));
        all.filter_map(move |(name, column)| Some((*name, column.copy(entity.index)?)))
    }
}

#[doc(hidden)]
impl WorldMut<'_> {
    /// Replaces a [plain resource](World::plain_resource), if there is one of this name.
    pub fn set_plain_resource(&self, name: &str, json: &Json) -> Result<(), String> {
        let mut named = self.schema.plain_resources.iter().filter(|it| it.name == name);
        named.try_for_each(|it| (it.write)(self, json))
    }
}

/// The part of `json` at a `path` such as `at.0`, which may be empty.
pub fn field<'a>(json: &'a mut Json, path: &str) -> Result<&'a mut Json, String> {
    path.split('.').filter(|step| !step.is_empty()).try_fold(json, |within, step| {
        let has = match &*within {
            Json::Object(fields) => fields.keys().cloned().collect::<Vec<_>>().join(", "),
            Json::Array(items) if !items.is_empty() => format!("0 to {}", items.len() - 1),
            _ => "none".into(),
        };
        within
            .pointer_mut(&format!("/{step}"))
            .ok_or_else(|| format!("there is no field `{step}`; there are: {has}"))
    })
}
