//! The types that a world holds, and registering them.

use crate::ecs::{ColumnCell, TypeIndex};
use crate::reflect::Json;
use crate::state::{Layout, ResourceCell, Retired, layout};
use crate::{Plain, StateHasher, World, WorldMut};
use serde::{Serialize, de::DeserializeOwned};
use std::{cell::RefCell, sync::Arc};

/// Examines a type as the library that registered it has built it.
type Examine = fn() -> Layout;

/// The registered types and their lasting names, in the order of registration.
#[derive(Clone, Default)]
pub(crate) struct Schema {
    pub components: TypeIndex,
    pub component_names: Vec<&'static str>,
    pub resources: TypeIndex,
    pub resource_names: Vec<&'static str>,
    /// The resources that are small and plain.
    pub plain_resources: Vec<PlainResource>,
    pub retired: Retired,
    component_layouts: Vec<Examine>,
    resource_layouts: Vec<Examine>,
}

#[derive(Clone)]
pub(crate) struct PlainResource {
    pub name: &'static str,
    pub read: fn(&World) -> Json,
    pub write: fn(&WorldMut, &Json) -> Result<(), String>,
}

fn claim(names: &mut Vec<&'static str>, name: &'static str, number: usize) {
    assert!(!names.contains(&name), "the name `{name}` is registered twice");
    assert!(number == names.len(), "the type of `{name}` is registered twice");
    names.push(name);
}

impl World {
    pub(crate) fn add_component<T: Plain>(&mut self, name: &'static str) {
        let schema = Arc::make_mut(&mut self.schema);
        claim(&mut schema.component_names, name, schema.components.add::<T>());
        schema.component_layouts.push(layout::<T>);
        self.columns.push(Box::new(ColumnCell::<T>::new(false)));
    }

    pub(crate) fn add_plain_resource<T: Plain + Default>(&mut self, name: &'static str) {
        Arc::make_mut(&mut self.schema).plain_resources.push(PlainResource {
            name,
            read: |world| serde_json::to_value(&*world.resource::<T>()).unwrap_or_default(),
            write: |world, json| {
                *world.resource_mut() = T::deserialize(json).map_err(|why| why.to_string())?;
                Ok(())
            },
        });
        self.add_resource::<T>(name, T::clone_from, |value, hasher| hasher.value(value))
    }

    pub(crate) fn add_resource<T: Default + Serialize + DeserializeOwned + Send + 'static>(
        &mut self,
        name: &'static str,
        copy: fn(&mut T, &T),
        hash: fn(&T, &mut StateHasher),
    ) {
        let schema = Arc::make_mut(&mut self.schema);
        claim(&mut schema.resource_names, name, schema.resources.add::<T>());
        schema.resource_layouts.push(layout::<T>);
        self.resources.push(Box::new(ResourceCell { value: RefCell::default(), copy, hash }));
    }

    pub(crate) fn retired(&mut self) -> &mut Retired {
        &mut Arc::make_mut(&mut self.schema).retired
    }

    /// Lets the calling library use the component or resource `name` as its own build of `T`.
    pub(crate) fn adopt<T: Plain>(&mut self, name: &str) -> Result<(), String> {
        let schema = Arc::make_mut(&mut self.schema);
        let kinds = [
            (&schema.component_names, &schema.component_layouts, &mut schema.components),
            (&schema.resource_names, &schema.resource_layouts, &mut schema.resources),
        ];
        let mut refusal = format!("it uses `{name}`, which nothing has registered");
        for (names, layouts, index) in kinds {
            let Some(at) = names.iter().position(|known| *known == name) else { continue };
            if index.get::<T>() == Some(at) {
                return Ok(());
            }
            refusal = match (layout::<T>(), layouts[at]()) {
                (Layout::Opaque(part), _) | (_, Layout::Opaque(part)) => format!(
                    "it cannot share `{name}` with another library, since serde does not show all of `{part}`; link it in with `rules.module`"
                ),
                (ours, theirs) if ours == theirs && index.adopt::<T>(at) => return Ok(()),
                _ => format!("it was built with another `{name}`; build it again"),
            };
        }
        Err(refusal)
    }
}

/// What a type was taken for.
pub(crate) enum Kind {
    Component,
    Resource,
    Data,
}

#[cold]
pub(crate) fn unregistered<T>(kind: Kind) -> ! {
    let path = std::any::type_name::<T>();
    let name = if path.contains('<') { path } else { path.rsplit("::").next().unwrap_or(path) };
    // There is no asking a type whether it implements `State`.
    let is_engine_state =
        path.starts_with("tickwright_") && ["Bodies", "Truss", "Grid"].contains(&name);
    let advice = match kind {
        Kind::Component => format!("`rules.component::<{name}>(\"NAME\")` to Game::rules"),
        Kind::Resource if is_engine_state => {
            format!("`rules.state::<{name}>(\"NAME\")` to Game::rules")
        }
        Kind::Resource => format!(
            "`rules.resource::<{name}>(\"NAME\")` to Game::rules, or `rules.state` if it implements `State`"
        ),
        Kind::Data => format!("`rules.data::<{name}>()` to Game::rules"),
    };
    let in_a_module = match kind {
        Kind::Component | Kind::Resource if !is_engine_state => {
            ". A module names another's type with `parts.uses`"
        }
        _ => "",
    };
    panic!("`{path}` is not registered; add {advice}{in_a_module}")
}
