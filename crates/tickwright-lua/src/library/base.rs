//! The global functions.

use super::{Builtin, IPAIRS_ITERATOR, NEXT, tables};
use crate::heap::Metamethod;
use crate::{Args, Fault, Machine, Value, number};

/// What catching an error costs.
const CATCH_STEPS: usize = 50;

pub const BUILTINS: &[Builtin] = &[
    // `NEXT` and `IPAIRS_ITERATOR` stand for these two.
    Builtin::new("next", next),
    Builtin::new("(ipairs)", ipairs_iterator),
    Builtin::new("pairs", pairs),
    Builtin::new("ipairs", ipairs),
    Builtin::new("type", type_name),
    Builtin::new("typeof", type_name),
    Builtin::new("tostring", to_string),
    Builtin::new("tonumber", to_number),
    Builtin::new("select", select),
    Builtin::new("unpack", tables::unpack),
    Builtin::new("rawequal", raw_equal),
    Builtin::new("rawget", raw_get),
    Builtin::new("rawset", raw_set),
    Builtin::new("rawlen", raw_length),
    Builtin::new("getmetatable", get_metatable),
    Builtin::new("setmetatable", set_metatable),
    Builtin::new("error", error),
    Builtin::new("assert", assert),
    Builtin::new("pcall", pcall),
    Builtin::new("xpcall", xpcall),
];

fn next(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.table_arg(args, 0)?;
    let table = lua.heap.table_at(table.index);
    let Some(mut cursor) = table.cursor_after(lua.arg(args, 1)) else {
        return Err(lua.error("invalid key to 'next'"));
    };
    match table.next(&mut cursor, &mut lua.budget.steps) {
        Some(field) => lua.return_values(&[field.key, field.value]),
        None => lua.return_value(Value::NIL),
    }
}

fn ipairs_iterator(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.table_arg(args, 0)?;
    let key = Value::from(lua.number_arg(args, 1)? + 1.0);
    let value = lua.heap.table_at(table.index).get(key);
    if value.is_nil() { lua.return_values(&[]) } else { lua.return_values(&[key, value]) }
}

fn pairs(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.table_arg(args, 0)?;
    lua.return_values(&[NEXT, table.value, Value::NIL])
}

fn ipairs(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.table_arg(args, 0)?;
    lua.return_values(&[IPAIRS_ITERATOR, table.value, 0.0.into()])
}

fn type_name(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let value = lua.any_arg(args, 0)?;
    let name = lua.heap.string(value.type_name().as_bytes());
    lua.return_value(name)
}

fn to_string(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let value = lua.any_arg(args, 0)?;
    let text = lua.stringify(value)?;
    lua.return_value(text)
}

fn to_number(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let value = lua.any_arg(args, 0)?;
    let number = match lua.integer_arg_or(args, 1, 10)? {
        10 => lua.coerce_to_number(value)?,
        base @ 2..=36 => {
            let text = String::from_utf8(lua.text_arg(args, 0)?).unwrap_or_default();
            let integer = i64::from_str_radix(text.trim(), base as u32).ok();
            integer.map(|integer| integer as f64)
        }
        _ => return Err(lua.error("base out of range")),
    };
    match number {
        Some(number) => lua.return_value(number),
        None => lua.return_value(Value::NIL),
    }
}

fn select(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    if lua.heap.text(lua.arg(args, 0)) == Some(b"#") {
        return lua.return_value(args.count - 1);
    }

    let mut first = lua.integer_arg(args, 0)?;
    if first < 0 {
        first += args.count as i64;
    }
    if first < 1 {
        return Err(lua.error("index out of range"));
    }
    lua.return_values(&lua.args_from(args, number::to_count(first)))
}

fn raw_equal(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let left = lua.arg(args, 0);
    let right = lua.any_arg(args, 1)?;
    lua.return_value(left.raw_equals(right))
}

fn raw_get(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.table_arg(args, 0)?;
    let key = lua.any_arg(args, 1)?;
    lua.return_value(lua.heap.table_at(table.index).get(key))
}

fn raw_set(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.table_arg(args, 0)?.value;
    let key = lua.arg(args, 1);
    let value = lua.any_arg(args, 2)?;
    lua.raw_set(table, key, value)?;
    lua.return_value(table)
}

fn raw_length(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    match lua.heap.text(lua.arg(args, 0)) {
        Some(text) => lua.return_value(text.len()),
        None => tables::length(lua, args),
    }
}

fn get_metatable(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let value = lua.any_arg(args, 0)?;
    // A protected metatable shows its `__metatable` in its place.
    let substitute = lua.metamethod(value, Metamethod::Metatable);
    match lua.heap.table(value) {
        Some(table) if substitute.is_nil() => lua.return_value(table.metatable),
        _ => lua.return_value(substitute),
    }
}

fn set_metatable(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.table_arg(args, 0)?.value;
    let metatable = lua.arg(args, 1);
    if args.count < 2 || !(metatable.is_nil() || metatable.is_table()) {
        return Err(lua.type_error(args, 1, "nil or table"));
    }
    if !lua.metamethod(table, Metamethod::Metatable).is_nil() {
        return Err(lua.error("cannot change a protected metatable"));
    }

    lua.edit_table(table, |table| table.metatable = metatable)?;
    lua.return_value(table)
}

fn error(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let error = lua.arg(args, 0);
    let level = lua.integer_arg_or(args, 1, 1)?;
    Err(throw(lua, error, level))
}

fn assert(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    if lua.arg(args, 0).is_true() {
        return lua.return_values(&lua.args_from(args, 0));
    }

    let message = lua.arg(args, 1);
    if message.is_nil() {
        return Err(lua.error("assertion failed!"));
    }
    Err(throw(lua, message, 1))
}

/// A string gets the file and the line of the function that is `level` calls up, counting from 1.
fn throw(lua: &mut Machine, error: Value, level: i64) -> Fault {
    if level > 0
        && let Some(text) = lua.heap.text(error)
    {
        let location = lua.location(number::to_count(level - 1));
        let message = [location.as_bytes(), text].concat();
        return lua.throw_string(&message);
    }
    Fault::Thrown(error)
}

fn pcall(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let function = lua.any_arg(args, 0)?;
    let outcome = lua.call(function, &lua.args_from(args, 1));
    return_outcome(lua, outcome)
}

fn xpcall(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let function = lua.arg(args, 0);
    let handler = lua.function_arg(args, 1)?;
    let mut outcome = lua.call(function, &lua.args_from(args, 2));
    if let Err(Fault::Thrown(error)) = outcome {
        outcome = match lua.call_for_one(handler, &[error]) {
            Ok(handled) => Err(Fault::Thrown(handled)),
            Err(fault) => Err(fault),
        };
    }
    return_outcome(lua, outcome)
}

/// Returns true and a protected call's results, or false and its error.
pub fn return_outcome(lua: &mut Machine, outcome: Result<(), Fault>) -> Result<(), Fault> {
    match outcome {
        Ok(()) => {
            lua.results.insert(0, true.into());
            Ok(())
        }
        Err(Fault::Thrown(error)) => {
            lua.spend(CATCH_STEPS)?;
            lua.return_values(&[false.into(), error])
        }
        Err(uncatchable) => Err(uncatchable),
    }
}
