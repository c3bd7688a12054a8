//! The global functions.

use super::{Builtin, Done, NEXT, NEXT_ITEM};
use crate::heap::Event;
use crate::value::Tag;
use crate::{Args, Fault, Machine, Value};

pub const ALL: &[Builtin] = &[
    ("next", next),
    ("(ipairs)", |lua, args| {
        let (_, table) = lua.table_arg(args, 0)?;
        let key = Value::from(lua.number_arg(args, 1)? + 1.0);
        let value = lua.heap.table_at(table).get(key);
        lua.give(&[key, value][..if value.is_nil() { 0 } else { 2 }])
    }),
    ("pairs", |lua, args| {
        lua.table_arg(args, 0).and_then(|(table, _)| lua.give(&[NEXT, table, Value::NIL]))
    }),
    ("ipairs", |lua, args| {
        lua.table_arg(args, 0).and_then(|(table, _)| lua.give(&[NEXT_ITEM, table, 0.0.into()]))
    }),
    ("type", type_name),
    ("typeof", type_name),
    ("tostring", |lua, args| {
        let value = lua.any_arg(args, 0)?;
        lua.stringify(value).and_then(|text| lua.give_one(text))
    }),
    ("tonumber", tonumber),
    ("select", select),
    ("unpack", super::tables::unpack),
    ("rawequal", |lua, args| {
        let other = lua.any_arg(args, 1)?;
        lua.give_one(lua.arg(args, 0).equals(other))
    }),
    ("rawget", |lua, args| {
        let (_, table) = lua.table_arg(args, 0)?;
        let key = lua.any_arg(args, 1)?;
        lua.give_one(lua.heap.table_at(table).get(key))
    }),
    ("rawset", |lua, args| {
        let (table, _) = lua.table_arg(args, 0)?;
        let value = lua.any_arg(args, 2)?;
        lua.raw_set(table, lua.arg(args, 1), value)?;
        lua.give_one(table)
    }),
    ("rawlen", |lua, args| match lua.heap.text(lua.arg(args, 0)) {
        Some(text) => lua.give_one(text.len()),
        None => super::tables::length(lua, args),
    }),
    ("getmetatable", |lua, args| {
        let value = lua.any_arg(args, 0)?;
        let shown = lua.handler(value, Event::Metatable);
        lua.give_one(
            lua.heap.table(value).filter(|_| shown.is_nil()).map_or(shown, |table| table.metatable),
        )
    }),
    ("setmetatable", set_metatable),
    ("error", error),
    ("assert", |lua, args| match lua.arg(args, 1) {
        _ if lua.arg(args, 0).is_true() => pass_on(lua, args, 0),
        message if message.is_nil() => Err(lua.error("assertion failed!")),
        message => Err(throw(lua, message, 1)?),
    }),
    ("pcall", |lua, args| {
        let function = lua.any_arg(args, 0)?;
        let ran = lua.call(function, &rest(lua, args, 1));
        report(lua, ran)
    }),
    ("xpcall", |lua, args| {
        let handler = lua.function_arg(args, 1)?;
        let ran = match lua.call(lua.arg(args, 0), &rest(lua, args, 2)) {
            Err(Fault::Thrown(error)) => {
                lua.call_for_one(handler, &[error]).and_then(|it| Err(Fault::Thrown(it)))
            }
            other => other,
        };
        report(lua, ran)
    }),
];

/// The arguments from `first` on.
pub fn rest(lua: &Machine, args: Args, first: usize) -> Vec<Value> {
    lua.args(args).get(first..).unwrap_or_default().to_vec()
}

/// Returns the arguments from `first` on.
pub fn pass_on(lua: &mut Machine, args: Args, first: usize) -> Done {
    lua.give(&rest(lua, args, first))
}

/// Returns true and a call's results, or false and its error.
pub fn report(lua: &mut Machine, ran: Done) -> Done {
    match ran {
        Err(Fault::Thrown(error)) => lua.spend(50).and_then(|()| lua.give(&[false.into(), error])),
        other => other.map(|()| lua.results.insert(0, true.into())),
    }
}

fn next(lua: &mut Machine, args: Args) -> Done {
    let (_, table) = lua.table_arg(args, 0)?;
    let table = lua.heap.table_at(table);
    let Some(mut position) = table.position_after(lua.arg(args, 1)) else {
        return Err(lua.error("invalid key to 'next'"));
    };
    match table.step(&mut position, &mut lua.budget.steps) {
        Some(entry) => lua.give(&<[Value; 2]>::from(entry)),
        None => lua.give_one(Value::NIL),
    }
}

fn type_name(lua: &mut Machine, args: Args) -> Done {
    let value = lua.any_arg(args, 0)?;
    let name = lua.heap.string(value.type_name().as_bytes());
    lua.give_one(name)
}

fn tonumber(lua: &mut Machine, args: Args) -> Done {
    let value = lua.any_arg(args, 0)?;
    let number = match lua.whole_arg(args, 1, Some(10))? {
        10 => lua.coerce(value)?,
        base @ 2..=36 => {
            let text = String::from_utf8(lua.text_arg(args, 0)?).unwrap_or_default();
            i64::from_str_radix(text.trim(), base as u32).ok().map(|whole| whole as f64)
        }
        _ => return Err(lua.error("base out of range")),
    };
    lua.give_one(number.map_or(Value::NIL, Value::from))
}

fn select(lua: &mut Machine, args: Args) -> Done {
    if lua.heap.text(lua.arg(args, 0)) == Some(b"#") {
        return lua.give_one(args.count - 1);
    }
    let place = lua.whole_arg(args, 0, None)?;
    match if place < 0 { args.count as i64 + place } else { place } {
        first @ 1.. => pass_on(lua, args, first as usize),
        _ => Err(lua.error("index out of range")),
    }
}

fn set_metatable(lua: &mut Machine, args: Args) -> Done {
    let (table, _) = lua.table_arg(args, 0)?;
    let metatable = lua.arg(args, 1);
    if args.count < 2 || (!metatable.is_nil() && metatable.index(Tag::Table).is_none()) {
        return Err(lua.expected(args, 1, "nil or table"));
    }
    if !lua.handler(table, Event::Metatable).is_nil() {
        return Err(lua.error("cannot change a protected metatable"));
    }
    lua.edit(table, |table| table.metatable = metatable)?;
    lua.give_one(table)
}

fn error(lua: &mut Machine, args: Args) -> Done {
    let level = lua.whole_arg(args, 1, Some(1))?;
    Err(throw(lua, lua.arg(args, 0), level)?)
}

/// A string gets the file and the line of the function that is `level` calls up.
fn throw(lua: &mut Machine, error: Value, level: i64) -> Result<Fault, Fault> {
    match lua.heap.text(error).filter(|_| level > 0) {
        Some(text) => lua
            .string(&[lua.place(level as usize - 1).as_bytes(), text].concat())
            .map(Fault::Thrown),
        None => Ok(Fault::Thrown(error)),
    }
}
