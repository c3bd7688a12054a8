//! The types that a world holds, and registering them.

use crate::ecs::{ColumnCell, TypeIndex};
use crate::reflect::Json;
use crate::state::{ResourceCell, layout};
use crate::{Plain, StateHasher, World, WorldMut};
use serde::{Serialize, de::DeserializeOwned};
use std::{cell::RefCell, sync::Arc};

type Layout = fn() -> u64;

/// The registered types and their lasting names, in the order of registration.
#[derive(Clone, Default)]
pub(crate) struct Schema {
    pub components: TypeIndex,
    pub component_names: Vec<&'static str>,
    pub resources: TypeIndex,
    pub resource_names: Vec<&'static str>,
    /// The resources that are small and plain.
    pub plain_resources: Vec<PlainResource>,
    layouts: Vec<(&'static str, Layout)>,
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
        schema.layouts.push((name, layout::<T>));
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
        schema.layouts.push((name, layout::<T>));
        self.resources.push(Box::new(ResourceCell { value: RefCell::default(), copy, hash }));
    }

    /// Lets the calling library use the component or resource `name` as its own build of `T`.
    pub(crate) fn adopt<T: Plain>(&mut self, name: &str) -> Result<(), String> {
        let schema = Arc::make_mut(&mut self.schema);
        let mut layouts = schema.layouts.iter().filter(|(known, _)| *known == name).peekable();
        layouts.peek().ok_or_else(|| format!("it uses `{name}`, which nothing has registered"))?;
        let is_alike = layouts.any(|(_, theirs)| theirs() == layout::<T>());
        let adopt = |names: &[&str], index: &mut TypeIndex| {
            names.iter().position(|known| *known == name).is_some_and(|at| index.adopt::<T>(at))
        };
        let adopted = is_alike
            && (adopt(&schema.component_names, &mut schema.components)
                || adopt(&schema.resource_names, &mut schema.resources));
        adopted
            .then_some(())
            .ok_or_else(|| format!("it was built with another `{name}`; build it again"))
    }
}
