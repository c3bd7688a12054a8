//! The part of the API that reads and writes any game's registered state.

use super::arguments::{check_numbers, in_lua_terms};
use super::{CallError, Id, Scripting};
use crate::{Blueprint, unknown_name};
use serde_json::{Map, Value as Json};
use std::collections::BTreeSet;
use tickwright_sim::reflect::NamedComponent;
use tickwright_sim::{Entity, Game, Step};

/// No script spawns into a world this full.
const ENTITY_LIMIT: usize = 50_000;
/// No number that a script writes is larger, which keeps sums and products of them finite.
pub const NUMBER_LIMIT: f64 = 1e9;

/// The type of component that is registered as `name`.
pub fn find<'a, G: Game>(step: &'a Step<G>, name: &str) -> Result<NamedComponent<'a>, CallError> {
    NamedComponent::find(step, name).map_err(|known| {
        CallError::UnknownName(unknown_name("component", name, known.iter().copied()))
    })
}

fn find_writable<'a, G: Game>(
    step: &'a Step<G>,
    api: &Scripting<G>,
    name: &str,
) -> Result<NamedComponent<'a>, CallError> {
    if api.read_only.contains(&name) {
        return Err(CallError::ReadOnly(name.into()));
    }
    find(step, name)
}

fn find_blueprint<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    name: &str,
) -> Result<Blueprint, CallError> {
    match api.blueprints {
        Some(blueprints) => blueprints(step).find(name).map_err(CallError::UnknownName),
        None => Ok(Blueprint::from(name)),
    }
}

/// Lua's `entities(component, ...)`.
pub fn entities<G: Game>(step: &Step<G>, names: Vec<String>) -> Result<Vec<Id>, CallError> {
    let mut seen = BTreeSet::new();
    let mut types = Vec::new();
    for name in &names {
        if seen.insert(name) {
            types.push(find(step, name)?);
        }
    }

    let (first, others) = types.split_first().ok_or(CallError::NoComponentNamed)?;
    let has_the_others = |entity: &Entity| others.iter().all(|other| other.get(*entity).is_some());
    Ok(first.entities().into_iter().filter(has_the_others).map(Id).collect())
}

/// Lua's `get(id, component)`.
pub fn get<G: Game>(step: &Step<G>, (Id(entity), name): (Id, String)) -> Result<Json, CallError> {
    Ok(to_json(&find(step, &name)?, entity))
}

/// Null if `entity` has no such component.
fn to_json(component_type: &NamedComponent, entity: Entity) -> Json {
    match component_type.get(entity) {
        Some(component) => component.to_json(),
        None => Json::Null,
    }
}

/// Lua's `resource(name)`.
pub fn resource<G: Game>(step: &Step<G>, name: &str) -> Result<Json, CallError> {
    step.plain_resource(name).map_err(|known| {
        CallError::UnknownName(unknown_name("resource", name, known.iter().copied()))
    })
}

/// Lua's `set(id, component, fields)`.
pub fn set<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    (Id(entity), name, mut fields): (Id, String, Json),
) -> Result<(), CallError> {
    check_numbers(&fields, NUMBER_LIMIT)?;
    flatten_vectors_in_fields(&mut fields);
    let component_type = find_writable(step, api, &name)?;

    let mut merged = to_json(&component_type, entity);
    merge(&mut merged, &fields);
    let component = component_type
        .parse(&merged)
        .map_err(|error| CallError::bad_value(&name, in_lua_terms(&error)))?;
    check_fields_and_blueprints(step, api, &fields, &component.to_json())?;

    change_or_undo(step, api, &component_type, entity, || component.insert_into(step, entity))
}

/// Lua's `remove(id, component)`.
pub fn remove<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    (Id(entity), name): (Id, String),
) -> Result<(), CallError> {
    let component_type = find_writable(step, api, &name)?;
    change_or_undo(step, api, &component_type, entity, || component_type.remove(entity))
}

/// Makes a `change` to one component of `entity`, and undoes it if the game's own checks refuse.
fn change_or_undo<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    component_type: &NamedComponent,
    entity: Entity,
    change: impl FnOnce(),
) -> Result<(), CallError> {
    let old = component_type.get(entity);
    change();

    let Some(checks) = api.checks.get() else { return Ok(()) };
    for check in checks {
        if let Err(error) = check(step) {
            match old {
                Some(old) => old.insert_into(step, entity),
                None => component_type.remove(entity),
            }
            return Err(CallError::refused(error));
        }
    }
    Ok(())
}

/// Lua's `spawn(blueprint, components)`, in which either may be left out.
pub fn spawn<G: Game>(step: &Step<G>, api: &Scripting<G>, args: &[Json]) -> Result<Id, CallError> {
    check_spawn_arguments(args)?;
    let mut components = match args.iter().find(|arg| arg.is_object()) {
        Some(components) => components.clone(),
        None => Json::Object(Map::new()),
    };
    check_numbers(&components, NUMBER_LIMIT)?;
    flatten_vectors_in_fields(&mut components);
    if step.entity_count() >= ENTITY_LIMIT {
        return Err(CallError::TooManyEntities(ENTITY_LIMIT));
    }

    let entity = match args.first().and_then(Json::as_str) {
        Some(name) => spawn_blueprint(step, api, name, &components)?,
        None => step.spawn_empty(),
    };
    if let Json::Object(components) = components {
        for (name, fields) in components {
            if let Err(error) = set(step, api, (Id(entity), name, fields)) {
                step.despawn(entity);
                return Err(error);
            }
        }
    }
    Ok(Id(entity))
}

/// Has the game spawn a blueprint, and tells it the `components` that will be set next.
pub fn spawn_blueprint<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    name: &str,
    components: &Json,
) -> Result<Entity, CallError> {
    let blueprint = find_blueprint(step, api, name)?;
    let entity = api.spawn.and_then(|spawn| spawn(step, blueprint, components));
    entity.ok_or_else(|| CallError::CannotSpawn(name.into()))
}

fn check_spawn_arguments(args: &[Json]) -> Result<(), CallError> {
    for (position, arg) in (1..=2).zip(args) {
        let is_valid = match arg {
            Json::Null | Json::Object(_) => true,
            Json::String(_) => position == 1,
            // An empty table.
            Json::Array(items) => items.is_empty(),
            _ => false,
        };
        if !is_valid {
            let message = "expected a blueprint or a table of components".into();
            return Err(CallError::BadArgument { position, message });
        }
    }
    Ok(())
}

/// Lays `new` over `old`, field by field.
pub fn merge(old: &mut Json, new: &Json) {
    match (old, new) {
        // An enum's variant has one key, and is replaced whole.
        (Json::Object(old), Json::Object(new)) if old.len() > 1 || new.keys().eq(old.keys()) => {
            for (key, value) in new {
                merge(old.entry(key).or_insert(Json::Null), value);
            }
        }
        // Lua's empty table comes as an array, but also stands for an object with no fields to set.
        (old, Json::Array(items)) if items.is_empty() && !old.is_array() => {
            if !old.is_object() {
                *old = Json::Object(Map::new());
            }
        }
        (old, new) => *old = new.clone(),
    }
}

/// Refuses a field that was `given` and is not in what was `parsed` from it.
pub fn check_fields(given: &Json, parsed: &Json) -> Result<(), CallError> {
    match (given, parsed) {
        (Json::Object(given), Json::Object(parsed)) => {
            for (key, given_field) in given {
                let Some(parsed_field) = parsed.get(key) else {
                    let known = parsed.keys().map(String::as_str);
                    return Err(CallError::UnknownName(unknown_name("field", key, known)));
                };
                check_fields(given_field, parsed_field)?;
            }
        }
        (Json::Array(given), Json::Array(parsed)) => {
            for (given_item, parsed_item) in given.iter().zip(parsed) {
                check_fields(given_item, parsed_item)?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// Like [`check_fields`], and also refuses the name of a blueprint that does not exist.
pub fn check_fields_and_blueprints<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    given: &Json,
    parsed: &Json,
) -> Result<(), CallError> {
    check_fields(given, parsed)?;
    if let Some(blueprints) = api.blueprints
        && let Err(error) = blueprints(step).check_names(given, parsed)
    {
        return Err(CallError::UnknownName(error.to_string()));
    }
    Ok(())
}

/// Lua's `Vec3` stands for the list of two numbers that a `Vec2` is.
fn flatten_vectors(json: &mut Json) {
    match json {
        Json::Object(fields) if fields.keys().eq(["x", "y", "z"]) => {
            *json = fields.values().take(2).cloned().collect();
        }
        Json::Array(items) => {
            for item in items {
                flatten_vectors(item);
            }
        }
        _ => flatten_vectors_in_fields(json),
    }
}

/// Leaves `json` itself an object, even if its own fields are `x`, `y` and `z`.
fn flatten_vectors_in_fields(json: &mut Json) {
    if let Json::Object(fields) = json {
        for field in fields.values_mut() {
            flatten_vectors(field);
        }
    }
}
