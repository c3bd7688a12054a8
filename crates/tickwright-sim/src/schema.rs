//! The types that a world holds, and registering them.

use crate::ecs::{ColumnCell, TypeIndex};
use crate::reflect::Json;
use crate::state::{Layout, LegacyNames, ResourceCell, Tracked, layout, mutability};
use crate::{Plain, StateHasher, World, WorldMut};
use serde::{Serialize, de::DeserializeOwned};
use std::sync::Arc;

/// Gives the layout of a type as the library that registered it has built it.
type LayoutFn = fn() -> Layout;

/// The registered types and their stored names. A type's *number* is its position in the order of
/// registration, and indexes these lists and the world's.
#[derive(Clone, Default)]
pub(crate) struct Schema {
    pub components: TypeIndex,
    pub component_names: Vec<&'static str>,
    component_layouts: Vec<LayoutFn>,
    pub resources: TypeIndex,
    pub resource_names: Vec<&'static str>,
    resource_layouts: Vec<LayoutFn>,
    /// The resources that are [`Plain`], which tools may read and write as JSON.
    pub plain_resources: Vec<PlainResource>,
    pub legacy_names: LegacyNames,
}

#[derive(Clone)]
pub(crate) struct PlainResource {
    pub name: &'static str,
    pub read: fn(&World) -> Json,
    pub write: fn(&WorldMut, &Json) -> Result<(), serde_json::Error>,
}

/// Why a module cannot use a type that other code has registered.
#[derive(Debug, thiserror::Error)]
pub(crate) enum AdoptError {
    #[error("it uses `{name}`, which nothing has registered")]
    Unregistered { name: &'static str },
    #[error(
        "it cannot share `{name}` with another library, since serde does not show all of `{opaque_type}`; link it in with `rules.module`"
    )]
    Opaque { name: &'static str, opaque_type: String },
    #[error("it was built with another `{name}`; build it again")]
    OtherBuild { name: &'static str },
}

impl Schema {
    pub fn component_number(&self, name: &str) -> Option<usize> {
        self.component_names.iter().position(|&known| known == name)
    }

    pub fn resource_number(&self, name: &str) -> Option<usize> {
        self.resource_names.iter().position(|&known| known == name)
    }

    pub fn plain_resource(&self, name: &str) -> Option<&PlainResource> {
        self.plain_resources.iter().find(|resource| resource.name == name)
    }
}

impl World {
    pub(crate) fn add_component<T: Plain>(&mut self, name: &'static str) {
        let schema = Arc::make_mut(&mut self.schema);
        let number = schema.components.add::<T>();
        add_name(&mut schema.component_names, name, number);
        schema.component_layouts.push(layout::<T>);
        self.columns.push(Box::new(ColumnCell::<T>::new()));
    }

    pub(crate) fn add_plain_resource<T: Plain + Default>(&mut self, name: &'static str) {
        Arc::make_mut(&mut self.schema).plain_resources.push(PlainResource {
            name,
            read: |world| serde_json::to_value(&*world.resource::<T>()).unwrap_or_default(),
            write: |world, json| {
                *world.resource_mut() = T::deserialize(json)?;
                Ok(())
            },
        });
        self.add_resource::<T>(name, T::clone_from, |value, hasher| hasher.value(value));
    }

    pub(crate) fn add_resource<T: Default + Serialize + DeserializeOwned + Send + 'static>(
        &mut self,
        name: &'static str,
        copy: fn(&mut T, &T),
        hash: fn(&T, &mut StateHasher),
    ) {
        let schema = Arc::make_mut(&mut self.schema);
        let number = schema.resources.add::<T>();
        add_name(&mut schema.resource_names, name, number);
        schema.resource_layouts.push(layout::<T>);
        let value = Tracked::new(T::default(), mutability::<T>());
        self.resources.push(Box::new(ResourceCell { value, copy, hash }));
    }

    pub(crate) fn legacy_names_mut(&mut self) -> &mut LegacyNames {
        &mut Arc::make_mut(&mut self.schema).legacy_names
    }

    /// Lets the calling library use the component or resource `name` as its own build of `T`.
    pub(crate) fn adopt<T: Plain>(&mut self, name: &'static str) -> Result<(), AdoptError> {
        let schema = Arc::make_mut(&mut self.schema);
        let mut result = Err(AdoptError::Unregistered { name });
        if let Some(number) = schema.component_number(name) {
            let registered = schema.component_layouts[number];
            result = adopt_number::<T>(&mut schema.components, name, number, registered);
        }
        // A component and a resource may have the same name.
        if result.is_err()
            && let Some(number) = schema.resource_number(name)
        {
            let registered = schema.resource_layouts[number];
            result = adopt_number::<T>(&mut schema.resources, name, number, registered);
        }
        result
    }
}

/// Adds the name of the type that has just been given `number`.
fn add_name(names: &mut Vec<&'static str>, name: &'static str, number: usize) {
    assert!(!names.contains(&name), "the name `{name}` is registered twice");
    assert!(number == names.len(), "the type of `{name}` is registered twice");
    names.push(name);
}

/// Lets the calling library find `T` as `number`, if it has the layout that was registered.
fn adopt_number<T: Plain>(
    index: &mut TypeIndex,
    name: &'static str,
    number: usize,
    registered_layout: LayoutFn,
) -> Result<(), AdoptError> {
    if index.get::<T>() == Some(number) {
        return Ok(());
    }
    match (layout::<T>(), registered_layout()) {
        (Layout::Opaque(opaque_type), _) | (_, Layout::Opaque(opaque_type)) => {
            Err(AdoptError::Opaque { name, opaque_type })
        }
        (ours, theirs) => {
            let is_adopted = ours == theirs && index.adopt::<T>(number);
            if is_adopted { Ok(()) } else { Err(AdoptError::OtherBuild { name }) }
        }
    }
}

/// What a type was asked for as.
pub(crate) enum TypeRole {
    Component,
    Resource,
    Data,
}

/// Panics with a message that says how to register `T`.
#[cold]
pub(crate) fn panic_unregistered<T>(role: TypeRole) -> ! {
    let path = std::any::type_name::<T>();
    let name = match path.rsplit_once("::") {
        Some((_module, name)) if !path.contains('<') => name,
        _ => path,
    };
    // Code cannot ask whether a type implements `State`, so the engine's own are known by name.
    let is_engine_state =
        path.starts_with("tickwright_") && ["Bodies", "Truss", "Grid"].contains(&name);

    let advice = match role {
        TypeRole::Component => format!("`rules.component::<{name}>(\"NAME\")` to Game::rules"),
        TypeRole::Resource if is_engine_state => {
            format!("`rules.state::<{name}>(\"NAME\")` to Game::rules")
        }
        TypeRole::Resource => format!(
            "`rules.resource::<{name}>(\"NAME\")` to Game::rules, or `rules.state` if it implements `State`"
        ),
        TypeRole::Data => format!("`rules.data::<{name}>()` to Game::rules"),
    };
    let module_advice = match role {
        TypeRole::Component | TypeRole::Resource if !is_engine_state => {
            ". A module names another's type with `parts.uses`"
        }
        _ => "",
    };
    panic!("`{path}` is not registered; add {advice}{module_advice}")
}
