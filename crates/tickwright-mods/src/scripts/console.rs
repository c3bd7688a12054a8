//! The console commands that change any game's world.

use super::arguments::check_numbers;
use super::components::{self, NUMBER_LIMIT, merge};
use super::{CallError, Scripting, commands};
use serde_json::{Map, Value as Json};
use std::sync::Arc;
use tickwright_sim::{Entity, Game, Rules, Step, reflect};

/// Why `kill`, `set` or `spawn` is refused.
#[derive(Debug, thiserror::Error)]
enum CommandError {
    #[error("name an entity")]
    NoEntity,
    #[error("give a value")]
    NoValue,
    #[error("the value is not JSON: {0}")]
    NotJson(serde_json::Error),
    #[error("{entity} has no `{component}`")]
    MissingComponent { entity: Entity, component: String },
    #[error("give the components as a JSON object")]
    NotAnObject,
    #[error("name a blueprint, or give components")]
    NothingToSpawn,
    #[error("this game has no blueprints; give components as JSON")]
    NoBlueprints,
    #[error(transparent)]
    Call(#[from] CallError),
}

/// What `set` changes: `NAME[.FIELD]`.
struct Target<'a> {
    /// A component's or a resource's.
    name: &'a str,
    /// The fields that lead into it, joined by dots. Empty for the whole.
    path: &'a str,
}

pub fn install<G: Game>(rules: &mut Rules<G>, api: &Arc<Scripting<G>>) {
    rules.command("kill", "ENTITY: despawns it", |step, args| {
        kill(step, args).map_err(|error| error.to_string())
    });

    let set_api = api.clone();
    rules.command(
        "set",
        "ENTITY COMPONENT[.FIELD] VALUE, or RESOURCE[.FIELD] VALUE: changes it to that JSON",
        move |step, args| set(step, &set_api, args).map_err(|error| error.to_string()),
    );

    let spawn_api = api.clone();
    rules.command(
        "spawn",
        "[BLUEPRINT] [{\"COMPONENT\": VALUE}]: makes an entity",
        move |step, args| spawn(step, &spawn_api, args).map_err(|error| error.to_string()),
    );

    let script_api = api.clone();
    rules.scripted_commands(commands::list, move |step, name, args| {
        let reply = commands::run(step, &script_api, name, args)?;
        Some(reply.map_err(|error| error.to_string()))
    });
}

fn kill<G: Game>(step: &Step<G>, args: &str) -> Result<String, CommandError> {
    if args.is_empty() {
        return Err(CommandError::NoEntity);
    }
    let entity = step.find_entity(args).map_err(CallError::refused)?;
    step.despawn(entity);
    Ok(format!("killed {entity}"))
}

fn set<G: Game>(step: &Step<G>, api: &Scripting<G>, args: &str) -> Result<String, CommandError> {
    let mut entity = None;
    let mut rest = args;
    if args.starts_with(|letter: char| letter.is_ascii_digit()) {
        let (id, after_id) = split_first_word(args);
        entity = Some(step.find_entity(id).map_err(CallError::refused)?);
        rest = after_id;
    }
    let (target, value) = split_first_word(rest);
    let (name, path) = target.split_once('.').unwrap_or((target, ""));
    let value = parse_value(value)?;

    if let Some(entity) = entity {
        set_component(step, api, entity, Target { name, path }, &value)?;
    } else {
        let mut merged = components::resource(step, name)?;
        merge(field(&mut merged, path)?, &value);
        step.set_plain_resource(name, &merged)
            .map_err(|error| CallError::bad_value(target, error))?;
        let mut stored = components::resource(step, name)?;
        components::check_fields(&value, field(&mut stored, path)?)?;
    }
    Ok(format!("{target} = {value}"))
}

fn set_component<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    entity: Entity,
    Target { name, path }: Target,
    value: &Json,
) -> Result<(), CommandError> {
    let component_type = components::find(step, name)?;
    let mut merged = match component_type.get(entity) {
        Some(old) => old.to_json(),
        None if path.is_empty() => Json::Null,
        None => return Err(CommandError::MissingComponent { entity, component: name.into() }),
    };
    merge(field(&mut merged, path)?, value);

    let component =
        component_type.parse(&merged).map_err(|error| CallError::bad_value(name, error))?;
    let mut parsed = component.to_json();
    components::check_fields_and_blueprints(step, api, value, field(&mut parsed, path)?)?;
    component.insert_into(step, entity);
    Ok(())
}

fn spawn<G: Game>(step: &Step<G>, api: &Scripting<G>, args: &str) -> Result<String, CommandError> {
    let (blueprint, rest) = if args.starts_with('{') { ("", args) } else { split_first_word(args) };
    let json = if rest.is_empty() { Json::Object(Map::new()) } else { parse_value(rest)? };
    let given = json.as_object().ok_or(CommandError::NotAnObject)?;

    let entity = match blueprint {
        "" if given.is_empty() => return Err(CommandError::NothingToSpawn),
        "" => step.spawn_empty(),
        _ if api.spawn.is_none() => return Err(CommandError::NoBlueprints),
        name => components::spawn_blueprint(step, api, name, &json)?,
    };
    for (name, value) in given {
        set_component(step, api, entity, Target { name, path: "" }, value)?;
    }
    Ok(format!("spawned {entity}"))
}

fn split_first_word(line: &str) -> (&str, &str) {
    match line.split_once(char::is_whitespace) {
        Some((word, rest)) => (word, rest.trim()),
        None => (line, ""),
    }
}

/// JSON, or a bare word, which is a string such as the name of a variant.
fn parse_value(text: &str) -> Result<Json, CommandError> {
    if text.is_empty() {
        return Err(CommandError::NoValue);
    }
    let json = match serde_json::from_str(text) {
        Ok(json) => json,
        Err(_) if text.starts_with(char::is_alphabetic) => Json::from(text),
        Err(error) => return Err(CommandError::NotJson(error)),
    };
    check_numbers(&json, NUMBER_LIMIT)?;
    Ok(json)
}

fn field<'a>(json: &'a mut Json, path: &str) -> Result<&'a mut Json, CallError> {
    reflect::field(json, path).map_err(CallError::refused)
}
