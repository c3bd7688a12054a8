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
        Self(Rules::<G>::of_game().template)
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
