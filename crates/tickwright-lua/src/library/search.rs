//! The functions of the `string` library that search.

use super::Builtin;
use super::patterns::{Capture, Match, MatchError, Matcher};
use super::strings::byte_range;
use crate::{Args, Fault, Machine, Value};
use std::ops::Range;

/// The builtin whose closures `string.gmatch` returns. Their state is a list of the text, the
/// pattern and the offset to go on from.
const GMATCH_ITERATOR: &str = "(gmatch)";
/// The key of the offset in that list.
const GMATCH_OFFSET_KEY: usize = 3;
/// In a plain search, comparing this many bytes counts as a step.
const COMPARED_BYTES_PER_STEP: usize = 32;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("string.find", find),
    Builtin::new("string.match", match_once),
    Builtin::new("string.gmatch", gmatch),
    Builtin::new("string.gfind", gmatch),
    Builtin::new(GMATCH_ITERATOR, gmatch_iterator),
    Builtin::new("string.gsub", gsub),
    Builtin::new("string.split", split),
];

/// The first match that starts at the offset `from` or later. `text` and `pattern` are strings.
fn search(
    lua: &mut Machine,
    text: Value,
    pattern: Value,
    from: usize,
) -> Result<Option<Match>, Fault> {
    let mut matcher = Matcher::new(lua.bytes(text), lua.budget.steps);
    let outcome = matcher.find(lua.bytes(pattern), from);
    lua.budget.steps = matcher.steps_left;

    outcome.map_err(|error| match error {
        MatchError::Malformed(reason) => lua.error(format_args!("malformed pattern ({reason})")),
        MatchError::OutOfSteps => lua.out_of_budget("a pattern takes too long to match"),
    })
}

/// Like [`search`], for a `needle` in which no byte has a special meaning.
fn search_plain(
    lua: &mut Machine,
    text: Value,
    needle: Value,
    from: usize,
) -> Result<Option<Match>, Fault> {
    let length = lua.bytes(needle).len();
    let Some(last_start) = lua.bytes(text).len().checked_sub(length) else { return Ok(None) };
    for start in from..=last_start {
        lua.spend(1 + length / COMPARED_BYTES_PER_STEP)?;
        if lua.bytes(text)[start..].starts_with(lua.bytes(needle)) {
            return Ok(Some(Match { range: start..start + length, captures: Vec::new() }));
        }
    }
    Ok(None)
}

fn substring(lua: &mut Machine, text: Value, range: Range<usize>) -> Result<Value, Fault> {
    let bytes = lua.bytes(text)[range].to_vec();
    lua.string(&bytes)
}

impl Match {
    /// Its captures as Lua values.
    fn capture_values(&self, lua: &mut Machine, text: Value) -> Result<Vec<Value>, Fault> {
        let mut values = Vec::new();
        for capture in &self.captures {
            let value = match capture {
                Capture::Text(range) => substring(lua, text, range.clone())?,
                Capture::Position(offset) => (offset + 1).into(),
                Capture::Open(_) => return Err(lua.error("unfinished capture")),
            };
            values.push(value);
        }
        Ok(values)
    }

    /// Its captures as Lua values, or if it has none, the whole match.
    fn captures_or_whole(&self, lua: &mut Machine, text: Value) -> Result<Vec<Value>, Fault> {
        if self.captures.is_empty() {
            return Ok(vec![substring(lua, text, self.range.clone())?]);
        }
        self.capture_values(lua, text)
    }

    /// Where to search next: an empty match must not be found again.
    fn next_offset(&self) -> usize {
        if self.range.is_empty() { self.range.end + 1 } else { self.range.end }
    }
}

/// The offset at which `find` or `match` is to start, or `None` if that is past the end of `text`.
fn start_arg(lua: &mut Machine, args: Args, text: Value) -> Result<Option<usize>, Fault> {
    let first = lua.integer_arg_or(args, 2, 1)?;
    let length = lua.bytes(text).len();
    if first > length as i64 + 1 {
        return Ok(None);
    }
    Ok(Some(byte_range(length, first, -1).start))
}

fn find(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let text = lua.string_arg(args, 0)?;
    let pattern = lua.string_arg(args, 1)?;
    let Some(from) = start_arg(lua, args, text)? else { return lua.return_value(Value::NIL) };
    let is_plain = lua.arg(args, 3).is_true();

    let found = if is_plain {
        search_plain(lua, text, pattern, from)?
    } else {
        search(lua, text, pattern, from)?
    };
    let Some(found) = found else { return lua.return_value(Value::NIL) };

    let captures = found.capture_values(lua, text)?;
    lua.return_values(&[(found.range.start + 1).into(), found.range.end.into()])?;
    lua.results.extend(captures);
    Ok(())
}

fn match_once(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let text = lua.string_arg(args, 0)?;
    let pattern = lua.string_arg(args, 1)?;
    let Some(from) = start_arg(lua, args, text)? else { return lua.return_value(Value::NIL) };

    let Some(found) = search(lua, text, pattern, from)? else {
        return lua.return_value(Value::NIL);
    };
    let values = found.captures_or_whole(lua, text)?;
    lua.return_values(&values)
}

fn gmatch(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let text = lua.string_arg(args, 0)?;
    let pattern = lua.string_arg(args, 1)?;
    let state = lua.list(vec![text, pattern, 0.0.into()])?;
    let iterator = lua.make_builtin_closure(GMATCH_ITERATOR, state)?;
    lua.return_value(iterator)
}

fn gmatch_iterator(lua: &mut Machine, _: Args) -> Result<(), Fault> {
    let state = lua.builtin_state;
    let Some(&[text, pattern, from]) = lua.heap.table(state).map(|state| state.items()) else {
        return Ok(());
    };
    let from = from.number().unwrap_or(0.0) as usize;
    let Some(found) = search(lua, text, pattern, from)? else { return Ok(()) };

    lua.raw_set(state, GMATCH_OFFSET_KEY.into(), found.next_offset().into())?;
    let values = found.captures_or_whole(lua, text)?;
    lua.return_values(&values)
}

fn gsub(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let text = lua.string_arg(args, 0)?;
    let pattern = lua.string_arg(args, 1)?;
    let mut replacement = lua.arg(args, 2);
    if !replacement.is_function() && !replacement.is_table() {
        replacement = lua.string_arg(args, 2)?;
    }
    let mut limit = lua.integer_arg_or(args, 3, i64::MAX)?;
    if lua.bytes(pattern).starts_with(b"^") {
        limit = limit.min(1);
    }

    let mut output = Vec::new();
    let mut copied_until = 0;
    let mut from = 0;
    let mut count = 0;
    while count < limit {
        let Some(found) = search(lua, text, pattern, from)? else { break };
        output.extend_from_slice(&lua.bytes(text)[copied_until..found.range.start]);
        let length_before = output.len();
        write_replacement(lua, &mut output, text, &found, replacement)?;
        lua.spend_on_bytes(output.len() - length_before)?;

        copied_until = found.range.end;
        from = found.next_offset();
        count += 1;
    }
    output.extend_from_slice(&lua.bytes(text)[copied_until..]);

    let output = lua.string(&output)?;
    lua.return_values(&[output, (count as f64).into()])
}

/// Adds to `output` what `gsub` puts in place of one match. `replacement` is a string, a function
/// or a table.
fn write_replacement(
    lua: &mut Machine,
    output: &mut Vec<u8>,
    text: Value,
    found: &Match,
    replacement: Value,
) -> Result<(), Fault> {
    let captures = found.captures_or_whole(lua, text)?;
    let whole = substring(lua, text, found.range.clone())?;
    if replacement.is_string() {
        let template = lua.bytes(replacement).to_vec();
        return expand_template(lua, output, &template, whole, &captures);
    }

    let value = if replacement.is_function() {
        lua.call_for_one(replacement, &captures)?
    } else {
        lua.get(replacement, captures[0])?
    };
    // Nil and false keep the text that matched.
    let value = if value.is_true() { value } else { whole };
    if !lua.append_text(output, value)? {
        return Err(lua.error(format_args!("invalid replacement value (a {})", value.type_name())));
    }
    Ok(())
}

/// Adds `template` to `output`, with the whole match for `%0` and the captures for `%1` to `%9`.
fn expand_template(
    lua: &mut Machine,
    output: &mut Vec<u8>,
    mut template: &[u8],
    whole: Value,
    captures: &[Value],
) -> Result<(), Fault> {
    lua.spend(template.len())?;
    while let Some(&byte) = template.split_off_first() {
        if byte != b'%' {
            output.push(byte);
            continue;
        }
        match template.split_off_first() {
            Some(b'%') => output.push(b'%'),
            Some(b'0') => {
                lua.append_text(output, whole)?;
            }
            Some(digit @ b'1'..=b'9') if usize::from(digit - b'1') < captures.len() => {
                lua.append_text(output, captures[usize::from(digit - b'1')])?;
            }
            _ => return Err(lua.error("invalid use of '%' in replacement string")),
        }
    }
    lua.check_memory(output.len())
}

fn split(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let text = lua.string_arg(args, 0)?;
    let separator =
        if lua.arg(args, 1).is_nil() { lua.string(b",")? } else { lua.string_arg(args, 1)? };
    let length = lua.bytes(text).len();
    // With an empty separator, each byte is a part.
    let min_part_length = if lua.bytes(separator).is_empty() { 1 } else { 0 };

    let mut parts = Vec::new();
    let mut start = 0;
    while let Some(found) = search_plain(lua, text, separator, start + min_part_length)?
        && found.range.start < length
    {
        parts.push(substring(lua, text, start..found.range.start)?);
        start = found.range.end;
    }
    if length >= min_part_length {
        parts.push(substring(lua, text, start..length)?);
    }

    let parts = lua.list(parts)?;
    lua.return_value(parts)
}
