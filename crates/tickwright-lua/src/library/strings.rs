//! `string`, apart from searching and formatting, and `utf8`.

use super::{Builtin, Done, RESULT_LIMIT};
use crate::{Args, Fault, Machine, Value};
use std::ops::Range;

pub const ALL: &[Builtin] = &[
    ("string.format", super::format::format),
    ("string.len", |lua, args| {
        lua.string_arg(args, 0).and_then(|text| lua.give_one(lua.bytes(text).len()))
    }),
    ("string.upper", |lua, args| changed(lua, args, <[u8]>::make_ascii_uppercase)),
    ("string.lower", |lua, args| changed(lua, args, <[u8]>::make_ascii_lowercase)),
    ("string.reverse", |lua, args| changed(lua, args, <[u8]>::reverse)),
    ("string.sub", |lua, args| {
        let first = lua.whole_arg(args, 1, None)?;
        let last = lua.whole_arg(args, 2, Some(-1))?;
        part(lua, args, first, last).and_then(|part| lua.give_text(&part))
    }),
    ("string.byte", |lua, args| {
        let first = lua.whole_arg(args, 1, Some(1))?;
        let part =
            lua.whole_arg(args, 2, Some(first)).and_then(|last| part(lua, args, first, last))?;
        if part.len() as i64 > RESULT_LIMIT {
            return Err(lua.error("string slice too long"));
        }
        lua.results = part.into_iter().map(|byte| f64::from(byte).into()).collect();
        lua.spend(lua.results.len())
    }),
    ("string.char", |lua, args| {
        let byte = |at| {
            u8::try_from(lua.whole_arg(args, at, None)?)
                .map_err(|_| lua.expected(args, at, "0 to 255"))
        };
        let text = (0..args.count).map(byte).collect::<Result<Vec<_>, _>>()?;
        lua.give_text(&text)
    }),
    ("string.rep", |lua, args| {
        let text = lua.text_arg(args, 0)?;
        let count = lua.whole_arg(args, 1, None)?.max(0) as usize;
        lua.expect_room(text.len().saturating_mul(count))?;
        lua.give_text(&text.repeat(count))
    }),
    ("utf8.char", |lua, args| {
        let letter = |at| {
            let code = u32::try_from(lua.whole_arg(args, at, None)?).ok();
            code.and_then(char::from_u32).ok_or_else(|| lua.expected(args, at, "a code point"))
        };
        let text = (0..args.count).map(letter).collect::<Result<String, _>>()?;
        lua.give_text(text.as_bytes())
    }),
    ("utf8.len", count_characters),
];

/// Counts those that start within a span of bytes.
fn count_characters(lua: &mut Machine, args: Args) -> Done {
    let text = lua.text_arg(args, 0)?;
    let length = text.len() as i64;
    let from_start = |place: i64| if place < 0 { length + 1 + place } else { place };
    let first = from_start(lua.whole_arg(args, 1, Some(1))?);
    let last = from_start(lua.whole_arg(args, 2, Some(-1))?);
    if !(1..=length + 1).contains(&first) {
        return Err(lua.invalid(1, "initial position out of string"));
    }
    if last > length {
        return Err(lua.invalid(2, "final position out of string"));
    }
    let start = first as usize - 1;
    let wanted = (last - first + 1).max(0) as usize;
    let valid = text[start..].utf8_chunks().next().map_or("", |chunk| chunk.valid());
    if valid.len() < wanted {
        return lua.give(&[Value::NIL, (start + valid.len() + 1).into()]);
    }
    lua.give_one(valid.char_indices().take_while(|(at, _)| *at < wanted).count())
}

fn changed(lua: &mut Machine, args: Args, change: fn(&mut [u8])) -> Done {
    let mut text = lua.text_arg(args, 0)?;
    change(&mut text);
    lua.give_text(&text)
}

/// Lua counts from 1, and from the end with negative numbers.
pub fn span(length: usize, first: i64, last: i64) -> Range<usize> {
    let [first, last] =
        [first, last].map(|place| if place < 0 { length as i64 + 1 + place } else { place });
    let start = (first - 1).clamp(0, length as i64);
    start as usize..last.clamp(start, length as i64) as usize
}

fn part(lua: &mut Machine, args: Args, first: i64, last: i64) -> Result<Vec<u8>, Fault> {
    let text = lua.string_arg(args, 0)?;
    let span = span(lua.bytes(text).len(), first, last);
    lua.scan(span.len())?;
    Ok(lua.bytes(text)[span].to_vec())
}
