//! Components and resources by their registered names, as JSON.

use crate::{Entity, Game, Plain, Rules, World, WorldMut};
pub use serde_json::Value as Json;
use std::any::Any;

/// What is wrong with some JSON, and in which field.
pub type JsonError = serde_path_to_error::Error<serde_json::Error>;

/// Why something that a person has named is not in the world.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LookupError {
    /// No living entity is written this way.
    #[error("there is no entity `{text}`")]
    NoEntity {
        /// What was typed.
        text: String,
    },
    /// A step of a path leads nowhere.
    #[error("there is no field `{name}`; there are: {available}")]
    NoField {
        /// That step.
        name: String,
        /// The steps that there are in its place, listed for a message.
        available: String,
    },
}

/// For `?` in a console command, whose error is the text to print.
impl From<LookupError> for String {
    fn from(error: LookupError) -> Self {
        error.to_string()
    }
}

/// A component of any type.
pub trait AnyComponent: Any + Send + Sync {
    /// Gives `entity` a copy.
    fn insert_into(&self, world: &WorldMut, entity: Entity);
    /// The component with every field, also those that took their defaults.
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
pub struct Components {
    template: World,
}

impl Components {
    /// The types that `G` registers.
    pub fn of<G: Game>() -> Self {
        Self { template: Rules::<G>::build_linked(|_| {}).template }
    }

    /// Their registered names.
    pub fn names(&self) -> &[&'static str] {
        self.template.component_names()
    }

    /// Reads the component called `name`, if there is one.
    pub fn parse(
        &self,
        name: &str,
        json: &Json,
    ) -> Option<Result<Box<dyn AnyComponent>, JsonError>> {
        let number = self.template.schema.component_number(name)?;
        Some(self.template.columns[number].parse(json))
    }
}

/// One type of component in one world, found by its name.
pub struct NamedComponent<'a> {
    world: &'a WorldMut<'a>,
    number: usize,
}

impl<'a> NamedComponent<'a> {
    /// The type called `name`, or else the names that there are.
    pub fn find(world: &'a WorldMut<'a>, name: &str) -> Result<Self, &'a [&'static str]> {
        match world.schema.component_number(name) {
            Some(number) => Ok(Self { world, number }),
            None => Err(world.component_names()),
        }
    }

    /// A copy of what `entity` has.
    pub fn get(&self, entity: Entity) -> Option<Box<dyn AnyComponent>> {
        let component = self.world.columns[self.number].clone_value(entity.index)?;
        if self.world.is_alive(entity) { Some(component) } else { None }
    }

    /// Reads a value of the type.
    pub fn parse(&self, json: &Json) -> Result<Box<dyn AnyComponent>, JsonError> {
        self.world.columns[self.number].parse(json)
    }

    /// Takes the component from `entity`, at once.
    pub fn remove(&self, entity: Entity) {
        if self.world.is_alive(entity) {
            self.world.columns[self.number].remove_all(&[entity], &self.world.events);
        }
    }

    /// The entities that have the component.
    pub fn entities(&self) -> Vec<Entity> {
        let entities = self.world.entities.borrow();
        let owners = self.world.columns[self.number].owners();
        owners.into_iter().map(|index| entities.at(index)).collect()
    }
}

#[doc(hidden)]
impl World {
    /// The [resource](Rules::resource) called `name`, or else the names that there are.
    pub fn plain_resource(&self, name: &str) -> Result<Json, Vec<&'static str>> {
        match self.schema.plain_resource(name) {
            Some(resource) => Ok((resource.read)(self)),
            None => Err(self.plain_resource_names()),
        }
    }

    /// The names that [`plain_resource`](Self::plain_resource) takes.
    pub fn plain_resource_names(&self) -> Vec<&'static str> {
        self.schema.plain_resources.iter().map(|resource| resource.name).collect()
    }

    /// The name of every type of component.
    pub fn component_names(&self) -> &[&'static str] {
        &self.schema.component_names
    }

    /// Every entity, in the order of their indices.
    pub fn living(&self) -> Vec<Entity> {
        self.entities.borrow().living().collect()
    }

    /// The living entity that is written as `12v3`, or by its index alone as `12`.
    pub fn find_entity(&self, text: &str) -> Result<Entity, LookupError> {
        let entities = self.entities.borrow();
        let index_text = text.split('v').next().unwrap_or_default();
        if let Ok(index) = index_text.parse()
            && entities.in_use(index)
        {
            let entity = entities.at(index);
            if text == index_text || text == entity.to_string() {
                return Ok(entity);
            }
        }
        Err(LookupError::NoEntity { text: text.into() })
    }

    /// A copy of each component that `entity` has, with its name.
    pub fn components_of(
        &self,
        entity: Entity,
    ) -> impl Iterator<Item = (&'static str, Box<dyn AnyComponent>)> {
        let columns = if self.is_alive(entity) { self.columns.as_slice() } else { &[] };
        let named = self.schema.component_names.iter().zip(columns);
        named.filter_map(move |(&name, column)| Some((name, column.clone_value(entity.index)?)))
    }
}

#[doc(hidden)]
impl WorldMut<'_> {
    /// Replaces a [plain resource](World::plain_resource), if there is one of this name.
    pub fn set_plain_resource(&self, name: &str, json: &Json) -> Result<(), serde_json::Error> {
        match self.schema.plain_resource(name) {
            Some(resource) => (resource.write)(self, json),
            None => Ok(()),
        }
    }
}

/// The part of `json` at a `path` such as `at.0`, which may be empty.
pub fn field<'a>(json: &'a mut Json, path: &str) -> Result<&'a mut Json, LookupError> {
    let mut current = json;
    for step in path.split('.').filter(|step| !step.is_empty()) {
        let available = list_fields(current);
        current = current
            .pointer_mut(&format!("/{step}"))
            .ok_or_else(|| LookupError::NoField { name: step.into(), available })?;
    }
    Ok(current)
}

/// The steps that a path can take from `json`, for a message.
fn list_fields(json: &Json) -> String {
    match json {
        Json::Object(fields) => fields.keys().map(String::as_str).collect::<Vec<_>>().join(", "),
        Json::Array(items) if !items.is_empty() => format!("0 to {}", items.len() - 1),
        _ => "none".into(),
    }
}
