//! The console commands that change any game's world, and those that scripts define.

use super::arguments::check_numbers;
use super::components::{LARGEST, blueprint, check_fields, check_taken, find, merge, resource};
use super::session::Session;
use super::{Scripting, Scripts};
use crate::text::one_line;
use serde_json::{Map, Value as Json};
use std::sync::Arc;
use tickwright_lua::{Args, Fault, Heap, Machine, Value};
use tickwright_sim::reflect::field;
use tickwright_sim::{Entity, Game, Rules, Step, World};

/// The global in which a script keeps the help and the function of each command, by name.
const COMMANDS: &str = "(commands)";

type Reply = Result<String, String>;

pub fn install<G: Game>(rules: &mut Rules<G>, api: &Arc<Scripting<G>>) {
    let setting = api.clone();
    let spawning = api.clone();
    let scripted = api.clone();
    rules
        .command("kill", "ENTITY: despawns it", kill)
        .command(
            "set",
            "ENTITY COMPONENT[.FIELD] VALUE, or RESOURCE[.FIELD] VALUE: changes it to that JSON",
            move |step, rest| set(step, &setting, rest),
        )
        .command(
            "spawn",
            "[BLUEPRINT] [{\"COMPONENT\": VALUE}]: makes an entity",
            move |step, rest| spawn(step, &spawning, rest),
        )
        .scripted_commands(list, move |step, name, rest| obey(step, &scripted, name, rest));
}

fn word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

fn kill<G: Game>(step: &Step<G>, rest: &str) -> Reply {
    let entity =
        step.find_entity(Some(rest).filter(|it| !it.is_empty()).ok_or("name an entity")?)?;
    step.despawn(entity);
    Ok(format!("killed {entity}"))
}

/// A bare word is a string, such as the name of a variant.
fn parse(text: &str) -> Result<Json, String> {
    let json = match serde_json::from_str(text) {
        _ if text.is_empty() => return Err("give a value".into()),
        Err(_) if text.starts_with(char::is_alphabetic) => text.into(),
        parsed => parsed.map_err(|why| format!("the value is not JSON: {why}"))?,
    };
    check_numbers(&json, LARGEST).map(|()| json)
}

fn set<G: Game>(step: &Step<G>, api: &Scripting<G>, rest: &str) -> Reply {
    let (entity, rest) = match word(rest) {
        (id, rest) if id.starts_with(|it: char| it.is_ascii_digit()) => {
            (Some(step.find_entity(id)?), rest)
        }
        _ => (None, rest),
    };
    let (target, value) = word(rest);
    let (name, path) = target.split_once('.').unwrap_or((target, ""));
    let value = parse(value)?;
    match entity {
        Some(entity) => set_component(step, api, entity, (name, path), &value)?,
        None => {
            let mut whole = resource(step, name)?;
            merge(field(&mut whole, path)?, &value);
            step.set_plain_resource(name, &whole).map_err(|why| format!("{target}: {why}"))?;
            check_fields(&value, field(&mut resource(step, name)?, path)?)?;
        }
    }
    Ok(format!("{target} = {value}"))
}

fn set_component<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    entity: Entity,
    (name, path): (&str, &str),
    value: &Json,
) -> Result<(), String> {
    let named = find(step, name)?;
    let old = named.get(entity).map(|old| old.to_json());
    let mut whole = old
        .or(path.is_empty().then_some(Json::Null))
        .ok_or_else(|| format!("{entity} has no `{name}`"))?;
    merge(field(&mut whole, path)?, value);
    let component = named.parse(&whole).map_err(|why| format!("{name}: {why}"))?;
    check_taken(step, api, value, field(&mut component.to_json(), path)?)?;
    component.insert_into(step, entity);
    Ok(())
}

fn spawn<G: Game>(step: &Step<G>, api: &Scripting<G>, rest: &str) -> Reply {
    let (name, rest) = if rest.starts_with('{') { ("", rest) } else { word(rest) };
    let json = if rest.is_empty() { Map::new().into() } else { parse(rest)? };
    let components = json.as_object().ok_or("give the components as a JSON object")?;
    let entity = match name {
        "" if components.is_empty() => return Err("name a blueprint, or give components".into()),
        "" => step.spawn_empty(),
        name => {
            let spawn = api.spawn.ok_or("this game has no blueprints; give components as JSON")?;
            let missing = || format!("there is no blueprint `{name}`, or no room for it");
            spawn(step, blueprint(step, api, name)?, &json).ok_or_else(missing)?
        }
    };
    components
        .iter()
        .try_for_each(|(name, value)| set_component(step, api, entity, (name, ""), value))?;
    Ok(format!("spawned {entity}"))
}

/// Lua's `command(name, help, function)`.
pub fn define(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let name = lua.text_arg(args, 0)?;
    let help = lua.text_arg(args, 1)?;
    let function = lua.arg(args, 2);
    let name = String::from_utf8_lossy(&name);
    if name.is_empty()
        || name.len() > 40
        || !name.chars().all(|it| it.is_alphanumeric() || it == '_')
    {
        return Err(lua.error("command: a name has up to 40 letters, digits and _"));
    }
    if !function.is_function() {
        return Err(lua.expected(args, 2, "function"));
    }
    if lua.heap.table(lua.heap.field(Heap::GLOBALS, COMMANDS)).is_none() {
        let all = lua.list(Vec::new())?;
        lua.heap.set_field(Heap::GLOBALS, COMMANDS, all);
    }
    let entry = vec![lua.string(&help)?, function];
    let entry = lua.list(entry)?;
    lua.heap.set_field(lua.heap.field(Heap::GLOBALS, COMMANDS), &name, entry);
    Ok(())
}

/// Each name, help and function.
fn defined(heap: &Heap) -> impl Iterator<Item = (String, String, Value)> {
    let text = |value| Some(one_line(&String::from_utf8_lossy(heap.text(value)?)));
    let all =
        heap.table(heap.field(Heap::GLOBALS, COMMANDS)).into_iter().flat_map(|all| all.iter());
    all.filter_map(move |(name, entry)| match *heap.table(entry)?.items() {
        [help, function] => Some((text(name)?, text(help)?, function)),
        _ => None,
    })
}

fn list(world: &World) -> Vec<(String, String)> {
    let scripts = world.resource::<Scripts>();
    let all = scripts.mods.iter().filter_map(|script| script.idle()).flat_map(defined);
    all.map(|(name, help, _)| (name, help)).collect()
}

fn obey<G: Game>(step: &Step<G>, api: &Scripting<G>, name: &str, rest: &str) -> Option<Reply> {
    let (at, function) =
        step.resource::<Scripts>().mods.iter().enumerate().find_map(|(at, script)| {
            Some((at, defined(script.idle()?).find(|(known, ..)| known == name)?.2))
        })?;
    let mut reply = String::new();
    let ran = Session::new(step, api, at).try_run(|lua| {
        let number = |word: &str| word.parse::<f64>().ok().filter(|it| it.is_finite());
        let arg = |word: &str| {
            number(word).map_or_else(|| lua.string(word.as_bytes()), |it| Ok(it.into()))
        };
        let args = rest.split_whitespace().map(arg).collect::<Result<Vec<_>, _>>()?;
        let result = lua.call_for_one(function, &args)?;
        let text = lua.heap.text(result).map(|text| one_line(&String::from_utf8_lossy(text)));
        reply = text.or(result.number().map(|it| it.to_string())).unwrap_or_default();
        Ok(())
    });
    Some(ran.map(|()| reply).map_err(|why| one_line(&why)))
}
