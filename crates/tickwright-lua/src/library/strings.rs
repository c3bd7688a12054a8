//! The `string` library, apart from searching and formatting, and the `utf8` library.

use super::{Builtin, RESULT_LIMIT, format};
use crate::{Args, Fault, Machine, Value, number};
use std::ops::Range;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("string.format", format::format),
    Builtin::new("string.len", length),
    Builtin::new("string.upper", |lua, args| transform(lua, args, <[u8]>::make_ascii_uppercase)),
    Builtin::new("string.lower", |lua, args| transform(lua, args, <[u8]>::make_ascii_lowercase)),
    Builtin::new("string.reverse", |lua, args| transform(lua, args, <[u8]>::reverse)),
    Builtin::new("string.sub", substring),
    Builtin::new("string.byte", to_bytes),
    Builtin::new("string.char", from_bytes),
    Builtin::new("string.rep", repeat),
    Builtin::new("utf8.char", from_code_points),
    Builtin::new("utf8.len", count_characters),
];

/// A position counted from 1 at the start. A negative one counts from -1 at the end.
fn absolute_position(position: i64, length: usize) -> i64 {
    if position < 0 { length as i64 + 1 + position } else { position }
}

/// The bytes from Lua's position `first` to its position `last`, as far as the string has them.
pub fn byte_range(length: usize, first: i64, last: i64) -> Range<usize> {
    let start = (absolute_position(first, length) - 1).clamp(0, length as i64);
    let end = absolute_position(last, length).clamp(start, length as i64);
    start as usize..end as usize
}

/// A copy of the first argument's bytes from `first` to `last`.
fn slice_arg(lua: &mut Machine, args: Args, first: i64, last: i64) -> Result<Vec<u8>, Fault> {
    let string = lua.string_arg(args, 0)?;
    let range = byte_range(lua.bytes(string).len(), first, last);
    lua.spend_on_bytes(range.len())?;
    Ok(lua.bytes(string)[range].to_vec())
}

fn length(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let string = lua.string_arg(args, 0)?;
    lua.return_value(lua.bytes(string).len())
}

/// Returns a copy of the first argument with `change` made to it.
fn transform(lua: &mut Machine, args: Args, change: fn(&mut [u8])) -> Result<(), Fault> {
    let mut text = lua.text_arg(args, 0)?;
    change(&mut text);
    lua.return_string(&text)
}

fn substring(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let first = lua.integer_arg(args, 1)?;
    let last = lua.integer_arg_or(args, 2, -1)?;
    let slice = slice_arg(lua, args, first, last)?;
    lua.return_string(&slice)
}

fn to_bytes(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let first = lua.integer_arg_or(args, 1, 1)?;
    let last = lua.integer_arg_or(args, 2, first)?;
    let slice = slice_arg(lua, args, first, last)?;
    if slice.len() as i64 > RESULT_LIMIT {
        return Err(lua.error("string slice too long"));
    }

    lua.results = slice.into_iter().map(|byte| f64::from(byte).into()).collect();
    lua.spend(lua.results.len())
}

fn from_bytes(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let mut text = Vec::new();
    for index in 0..args.count {
        let Ok(byte) = u8::try_from(lua.integer_arg(args, index)?) else {
            return Err(lua.type_error(args, index, "0 to 255"));
        };
        text.push(byte);
    }
    lua.return_string(&text)
}

fn repeat(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let text = lua.text_arg(args, 0)?;
    let count = number::to_count(lua.integer_arg(args, 1)?);
    lua.check_memory(text.len().saturating_mul(count))?;
    lua.return_string(&text.repeat(count))
}

fn from_code_points(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let mut text = String::new();
    for index in 0..args.count {
        let code = u32::try_from(lua.integer_arg(args, index)?).ok();
        let Some(character) = code.and_then(char::from_u32) else {
            return Err(lua.type_error(args, index, "a code point"));
        };
        text.push(character);
    }
    lua.return_string(text.as_bytes())
}

/// Counts the characters that start within a range of bytes. If that is not UTF-8, it returns nil
/// and the position of the first wrong byte.
fn count_characters(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let text = lua.text_arg(args, 0)?;
    let first = absolute_position(lua.integer_arg_or(args, 1, 1)?, text.len());
    let last = absolute_position(lua.integer_arg_or(args, 2, -1)?, text.len());
    if !(1..=text.len() as i64 + 1).contains(&first) {
        return Err(lua.arg_error(1, "initial position out of string"));
    }
    if last > text.len() as i64 {
        return Err(lua.arg_error(2, "final position out of string"));
    }

    let start = first as usize - 1;
    let byte_count = (last - first + 1).max(0) as usize;
    let valid = text[start..].utf8_chunks().next().map_or("", |chunk| chunk.valid());
    if valid.len() < byte_count {
        return lua.return_values(&[Value::NIL, (start + valid.len() + 1).into()]);
    }
    let characters = valid.char_indices().take_while(|(offset, _)| *offset < byte_count);
    lua.return_value(characters.count())
}
