//! The commands that print the world.

use super::error::{CommandError, Reply};
use crate::format::shorten_floats;
use tickwright_sim::World;
use tickwright_sim::reflect::{Json, field};

/// A line for each entity that has all the components that `wanted` names.
pub fn entities(world: &World, wanted: &str) -> Reply {
    let known = world.component_names();
    let wanted: Vec<&str> = wanted.split_whitespace().collect();
    if let Some(unknown) = wanted.iter().find(|name| !known.contains(name)) {
        return Err(CommandError::unknown("component", unknown, known.iter().copied()));
    }

    let mut lines = Vec::new();
    for entity in world.living() {
        let names: Vec<&str> = world.components_of(entity).map(|(name, _)| name).collect();
        if wanted.iter().all(|name| names.contains(name)) {
            lines.push(format!("{entity} {}", names.join(" ")));
        }
    }
    Ok(lines.join("\n"))
}

/// `ENTITY [COMPONENT[.FIELD]]` or `RESOURCE[.FIELD]`, as JSON.
pub fn get(world: &World, arguments: &str) -> Reply {
    let words: Vec<&str> = arguments.split_whitespace().collect();
    let (mut json, path) = match words[..] {
        [id] if is_entity_id(id) => (entity(world, id)?, ""),
        [id, path] if is_entity_id(id) => (entity(world, id)?, path),
        [target] => {
            let (name, path) = target.split_once('.').unwrap_or((target, ""));
            (resource(world, name)?, path)
        }
        _ => {
            let resources = world.plain_resource_names().join(", ");
            return Err(CommandError::NothingToGet { resources });
        }
    };
    shorten_floats(&mut json);
    Ok(field(&mut json, path).map_err(CommandError::failed)?.to_string())
}

fn is_entity_id(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
}

fn entity(world: &World, id: &str) -> Result<Json, CommandError> {
    let entity = world.find_entity(id).map_err(CommandError::failed)?;
    let components = world.components_of(entity);
    Ok(Json::Object(components.map(|(name, value)| (name.into(), value.to_json())).collect()))
}

fn resource(world: &World, name: &str) -> Result<Json, CommandError> {
    world
        .plain_resource(name)
        .map_err(|known| CommandError::unknown("resource", name, known.iter().copied()))
}
