//! The part of the API that reads and writes any game's registered state.

use super::Scripting;
use super::arguments::{Id, check_numbers, in_lua_terms};
use crate::{Blueprint, unknown_name};
use serde_json::{Map, Value as Json};
use std::collections::BTreeSet;
use tickwright_sim::reflect::Named;
use tickwright_sim::{Game, Step};

/// No script spawns into a world this full.
const ENTITY_LIMIT: usize = 50_000;
/// No number that a script writes is larger, which keeps sums and products of them finite.
pub const LARGEST: f64 = 1e9;

pub fn find<'a, G: Game>(step: &'a Step<G>, name: &str) -> Result<Named<'a>, String> {
    Named::find(step, name).map_err(|names| unknown_name("component", name, names.iter().copied()))
}

fn find_writable<'a, G: Game>(
    step: &'a Step<G>,
    api: &Scripting<G>,
    name: &str,
) -> Result<Named<'a>, String> {
    if api.read_only.contains(&name) {
        Err(format!("a script cannot change `{name}`"))
    } else {
        find(step, name)
    }
}

pub fn entities<G: Game>(step: &Step<G>, names: Vec<String>) -> Result<Vec<Id>, String> {
    let mut seen = BTreeSet::new();
    let distinct = names.iter().filter(|name| seen.insert(*name));
    let types = distinct.map(|name| find(step, name)).collect::<Result<Vec<_>, _>>()?;
    let (first, rest) = types.split_first().ok_or("name at least one component")?;
    Ok(first
        .entities()
        .into_iter()
        .filter(|&it| rest.iter().all(|other| other.get(it).is_some()))
        .map(Id)
        .collect())
}

pub fn get<G: Game>(step: &Step<G>, (id, name): (Id, String)) -> Result<Json, String> {
    Ok(find(step, &name)?.get(id.0).map(|value| value.to_json()).unwrap_or_default())
}

pub fn resource<G: Game>(step: &Step<G>, name: &str) -> Result<Json, String> {
    step.plain_resource(name).map_err(|names| unknown_name("resource", name, names.iter().copied()))
}

/// Lays `new` over `old`, field by field.
pub fn merge(old: &mut Json, new: &Json) {
    match (old, new) {
        // An enum's variant has one key, and is replaced whole.
        (Json::Object(old), Json::Object(new)) if old.len() > 1 || new.keys().eq(old.keys()) => {
            new.iter().for_each(|(key, value)| merge(old.entry(key).or_insert(Json::Null), value));
        }
        (old, Json::Array(empty)) if empty.is_empty() && !old.is_array() => {
            *old = Some(old.take()).filter(Json::is_object).unwrap_or(Map::new().into());
        }
        (old, new) => *old = new.clone(),
    }
}

/// Refuses a field of `given` that did not find its way into `taken`.
pub fn check_fields(given: &Json, taken: &Json) -> Result<(), String> {
    match (given, taken) {
        (Json::Object(given), Json::Object(taken)) => {
            given.iter().try_for_each(|(key, value)| match taken.get(key) {
                Some(inner) => check_fields(value, inner),
                None => Err(unknown_name("field", key, taken.keys().map(String::as_str))),
            })
        }
        (Json::Array(given), Json::Array(taken)) => {
            given.iter().zip(taken).try_for_each(|(given, taken)| check_fields(given, taken))
        }
        _ => Ok(()),
    }
}

/// The same, and refuses the name of a blueprint that does not exist.
pub fn check_taken<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    given: &Json,
    taken: &Json,
) -> Result<(), String> {
    check_fields(given, taken)?;
    api.blueprints.map_or(Ok(()), |blueprints| blueprints(step).check_names(given, taken))
}

pub fn blueprint<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    name: &str,
) -> Result<Blueprint, String> {
    match api.blueprints {
        Some(blueprints) => blueprints(step).find(name),
        None => Ok(Blueprint::from(name)),
    }
}

/// A `Vec3` stands for the list of two numbers that a `Vec2` is.
fn flatten_vectors(json: &mut Json) {
    match json {
        Json::Object(fields) if fields.keys().eq(["x", "y", "z"]) => {
            *json = fields.values().take(2).cloned().collect()
        }
        Json::Object(fields) => fields.values_mut().for_each(flatten_vectors),
        Json::Array(items) => items.iter_mut().for_each(flatten_vectors),
        _ => {}
    }
}

/// Undoes a change that the game's own checks refuse.
fn checked<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    (id, name): (Id, &str),
    change: impl FnOnce(&Named),
) -> Result<(), String> {
    let named = find_writable(step, api, name)?;
    let old = named.get(id.0);
    change(&named);
    api.checks.get().into_iter().flatten().try_for_each(|check| check(step)).inspect_err(|_| {
        match old {
            Some(old) => old.insert_into(step, id.0),
            None => named.remove(id.0),
        }
    })
}

pub fn set<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    (id, name, mut fields): (Id, String, Json),
) -> Result<(), String> {
    check_numbers(&fields, LARGEST)?;
    fields.as_object_mut().into_iter().flat_map(Map::values_mut).for_each(flatten_vectors);
    let named = find_writable(step, api, &name)?;
    let mut whole = named.get(id.0).map(|old| old.to_json()).unwrap_or_default();
    merge(&mut whole, &fields);
    let value = named.parse(&whole).map_err(|why| format!("{name}: {}", in_lua_terms(&why)))?;
    check_taken(step, api, &fields, &value.to_json())?;
    checked(step, api, (id, &name), |_| value.insert_into(step, id.0))
}

pub fn remove<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    (id, name): (Id, String),
) -> Result<(), String> {
    checked(step, api, (id, &name), |named| named.remove(id.0))
}

fn is_spawnable(at: usize, arg: &Json) -> bool {
    match arg {
        Json::Null | Json::Object(_) => true,
        Json::String(_) => at == 0,
        // An empty table.
        Json::Array(items) => items.is_empty(),
        _ => false,
    }
}

/// Lua's `spawn(blueprint, components)`, in which either may be left out.
pub fn spawn<G: Game>(step: &Step<G>, api: &Scripting<G>, args: Vec<Json>) -> Result<Json, String> {
    if let Some(at) = args.iter().take(2).enumerate().position(|(at, arg)| !is_spawnable(at, arg)) {
        return Err(format!("argument #{}: expected a blueprint or a table of components", at + 1));
    }
    let mut components =
        args.iter().find(|arg| arg.is_object()).cloned().unwrap_or(Map::new().into());
    check_numbers(&components, LARGEST)?;
    components.as_object_mut().into_iter().flat_map(Map::values_mut).for_each(flatten_vectors);
    let entity = match args.first().and_then(Json::as_str) {
        _ if step.entity_count() >= ENTITY_LIMIT => {
            return Err(format!("there are {ENTITY_LIMIT} entities already"));
        }
        Some(name) => {
            let blueprint = blueprint(step, api, name)?;
            api.spawn
                .and_then(|spawn| spawn(step, blueprint, &components))
                .ok_or_else(|| format!("there is no blueprint `{name}`, or no room for it"))?
        }
        None => step.spawn_empty(),
    };
    for (name, fields) in components.as_object().into_iter().flatten() {
        set(step, api, (Id(entity), name.clone(), fields.clone()))
            .inspect_err(|_| step.despawn(entity))?;
    }
    Ok(u64::from(Id(entity)).into())
}
