//! The console commands that scripts define.

use super::runner::{Runner, ScriptError};
use super::{Scripting, Scripts};
use crate::messages::one_line;
use tickwright_lua::{Args, Fault, Heap, Machine, Value};
use tickwright_sim::{Game, Step, World};

/// The global in which a script keeps the help and the function of each command, by name.
const COMMANDS: &str = "(commands)";
/// In bytes.
const NAME_LIMIT: usize = 40;

struct Command {
    name: String,
    help: String,
    function: Value,
}

/// Lua's `command(name, help, function)`.
pub fn define(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let name = lua.text_arg(args, 0)?;
    let help = lua.text_arg(args, 1)?;
    let function = lua.arg(args, 2);
    let name = String::from_utf8_lossy(&name);
    if !is_valid_name(&name) {
        let message = format!("command: a name has up to {NAME_LIMIT} letters, digits and _");
        return Err(lua.error(message));
    }
    if !function.is_function() {
        return Err(lua.type_error(args, 2, "function"));
    }

    let mut commands = lua.heap.field(Heap::GLOBALS, COMMANDS);
    if lua.heap.table(commands).is_none() {
        commands = lua.list(Vec::new())?;
        lua.heap.set_field(Heap::GLOBALS, COMMANDS, commands);
    }
    let help = lua.string(&help)?;
    let entry = lua.list(vec![help, function])?;
    lua.heap.set_field(commands, &name, entry);
    Ok(())
}

fn is_valid_name(name: &str) -> bool {
    (1..=NAME_LIMIT).contains(&name.len())
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

/// The name and the help of each command that a script has defined.
pub fn list(world: &World) -> Vec<(String, String)> {
    let scripts = world.resource::<Scripts>();
    let commands = scripts.mods.iter().filter_map(|script| script.idle_heap()).flat_map(defined_in);
    commands.map(|command| (command.name, command.help)).collect()
}

/// Runs the command `name` of the first script that has it, and returns its reply.
pub fn run<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    name: &str,
    args: &str,
) -> Option<Result<String, ScriptError>> {
    let (index, function) = find(&step.resource::<Scripts>(), name)?;

    let mut reply = String::new();
    let result = Runner::new(step, api, index).try_run(|lua| {
        let mut values = Vec::new();
        for word in args.split_whitespace() {
            values.push(number_or_string(lua, word)?);
        }
        let returned = lua.call_for_one(function, &values)?;
        if let Some(text) = printable_text(lua.heap, returned) {
            reply = text;
        } else if let Some(number) = returned.number() {
            reply = number.to_string();
        }
        Ok(())
    });
    Some(result.map(|()| reply))
}

/// The place of the first script that has the command `name`, and the command's function.
fn find(scripts: &Scripts, name: &str) -> Option<(usize, Value)> {
    for (index, script) in scripts.mods.iter().enumerate() {
        if let Some(heap) = script.idle_heap()
            && let Some(command) = defined_in(heap).into_iter().find(|command| command.name == name)
        {
            return Some((index, command.function));
        }
    }
    None
}

/// A script can write to the table itself, so an entry of any other shape is passed over.
fn defined_in(heap: &Heap) -> Vec<Command> {
    let mut commands = Vec::new();
    let Some(table) = heap.table(heap.field(Heap::GLOBALS, COMMANDS)) else { return commands };
    for (name, entry) in table.iter() {
        if let Some(entry) = heap.table(entry)
            && let [help, function] = *entry.items()
            && let Some(name) = printable_text(heap, name)
            && let Some(help) = printable_text(heap, help)
        {
            commands.push(Command { name, help, function });
        }
    }
    commands
}

fn number_or_string(lua: &mut Machine, word: &str) -> Result<Value, Fault> {
    match word.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number.into()),
        _ => lua.string(word.as_bytes()),
    }
}

/// `None` unless `value` is a string.
fn printable_text(heap: &Heap, value: Value) -> Option<String> {
    Some(one_line(&String::from_utf8_lossy(heap.text(value)?)))
}
