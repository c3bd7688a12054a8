//! The functions of `string` that search.

use super::patterns::{Capture, Matcher, Stop};
use super::{Builtin, Done};
use crate::value::Tag;
use crate::{Args, Fault, Machine, Value};
use std::ops::Range;

pub const ALL: &[Builtin] = &[
    ("string.find", |lua, args| find(lua, args, true)),
    ("string.match", |lua, args| find(lua, args, false)),
    ("string.gmatch", gmatch),
    ("string.gfind", gmatch),
    ("(gmatch)", next_match),
    ("string.gsub", gsub),
    ("string.split", split),
];

struct Match {
    span: Range<usize>,
    captures: Vec<Capture>,
}

/// The first match that starts at `from` or later. `text` and `pattern` are strings.
fn search(
    lua: &mut Machine,
    text: Value,
    pattern: Value,
    from: usize,
) -> Result<Option<Match>, Fault> {
    let text = lua.bytes(text);
    let whole = lua.bytes(pattern);
    let (pattern, last) =
        whole.strip_prefix(b"^").map_or((whole, text.len()), |rest| (rest, from.min(text.len())));
    let mut matcher = Matcher {
        text,
        steps: lua.budget.steps - (whole.len() / 4) as i64,
        captures: Vec::new(),
        depth: 0,
    };
    let found = (from..=last).find_map(|start| {
        matcher.run(start, pattern).map(|end| end.map(|end| start..end)).transpose()
    });
    let Matcher { steps, captures, .. } = matcher;
    lua.budget.steps = steps;
    match found.transpose() {
        Ok(span) => Ok(span.map(|span| Match { span, captures })),
        Err(Stop::Malformed(why)) => Err(lua.error(format_args!("malformed pattern ({why})"))),
        Err(Stop::OutOfSteps) => {
            Err(Fault::Spent(format!("{}a pattern takes too long to match", lua.place(0)).into()))
        }
    }
}

/// Where `needle` is as it stands.
fn search_plain(
    lua: &mut Machine,
    text: Value,
    needle: Value,
    from: usize,
) -> Result<Option<Range<usize>>, Fault> {
    let length = lua.bytes(needle).len();
    for start in from..(lua.bytes(text).len() + 1).saturating_sub(length) {
        lua.spend(1 + length / 32)?;
        if lua.bytes(text)[start..].starts_with(lua.bytes(needle)) {
            return Ok(Some(start..start + length));
        }
    }
    Ok(None)
}

fn slice(lua: &mut Machine, text: Value, span: Range<usize>) -> Result<Value, Fault> {
    let part = lua.bytes(text)[span].to_vec();
    lua.string(&part)
}

impl Match {
    /// Its captures, or if it has none and `or_whole`, all of it.
    fn values(&self, lua: &mut Machine, text: Value, or_whole: bool) -> Result<Vec<Value>, Fault> {
        let whole =
            (or_whole && self.captures.is_empty()).then(|| Capture::Text(self.span.clone()));
        let value = |capture: &Capture| match capture {
            Capture::Text(span) => slice(lua, text, span.clone()),
            Capture::Position(at) => Ok((at + 1).into()),
            Capture::Begun(_) => Err(lua.error("unfinished capture")),
        };
        self.captures.iter().chain(&whole).map(value).collect()
    }

    /// Where to search next: an empty match must not be found again.
    fn past(&self) -> usize {
        self.span.end + usize::from(self.span.is_empty())
    }
}

fn find(lua: &mut Machine, args: Args, with_places: bool) -> Done {
    let text = lua.string_arg(args, 0)?;
    let pattern = lua.string_arg(args, 1)?;
    let first = lua.whole_arg(args, 2, Some(1))?;
    let length = lua.bytes(text).len();
    let from = super::strings::span(length, first, -1).start;
    let found = match with_places && lua.arg(args, 3).is_true() {
        _ if first > length as i64 + 1 => None,
        true => {
            search_plain(lua, text, pattern, from)?.map(|span| Match { span, captures: Vec::new() })
        }
        false => search(lua, text, pattern, from)?,
    };
    let Some(found) = found else { return lua.give_one(Value::NIL) };
    let places = [found.span.start + 1, found.span.end].map(Value::from);
    let values = found.values(lua, text, !with_places)?;
    lua.give(&[if with_places { &places[..] } else { &[] }, &values].concat())
}

fn gmatch(lua: &mut Machine, args: Args) -> Done {
    let state = vec![lua.string_arg(args, 0)?, lua.string_arg(args, 1)?, 0.0.into()];
    let iterator = lua.list(state).and_then(|state| lua.bind("(gmatch)", state))?;
    lua.give_one(iterator)
}

fn next_match(lua: &mut Machine, _: Args) -> Done {
    let state = lua.state;
    let Some(&[text, pattern, from]) = lua.heap.table(state).map(|state| state.items()) else {
        return Ok(());
    };
    let Some(found) = search(lua, text, pattern, from.number().unwrap_or(0.0) as usize)? else {
        return Ok(());
    };
    lua.raw_set(state, 3.0.into(), found.past().into())?;
    found.values(lua, text, true).and_then(|values| lua.give(&values))
}

fn gsub(lua: &mut Machine, args: Args) -> Done {
    let text = lua.string_arg(args, 0)?;
    let pattern = lua.string_arg(args, 1)?;
    let mut with = lua.arg(args, 2);
    if !with.is_function() && with.index(Tag::Table).is_none() {
        with = lua.string_arg(args, 2)?;
    }
    let most = lua
        .whole_arg(args, 3, Some(i64::MAX))?
        .min(if lua.bytes(pattern).starts_with(b"^") { 1 } else { i64::MAX });
    let mut result = Vec::new();
    let mut copied = 0;
    let mut from = 0;
    let mut count = 0;
    while count < most {
        let Some(found) = search(lua, text, pattern, from)? else { break };
        result.extend_from_slice(&lua.bytes(text)[copied..found.span.start]);
        let before = result.len();
        replace(lua, &mut result, text, &found, with)?;
        lua.scan(result.len() - before)?;
        copied = found.span.end;
        from = found.past();
        count = count + 1;
    }
    result.extend_from_slice(&lua.bytes(text)[copied..]);
    let result = lua.string(&result)?;
    lua.give(&[result, (count as f64).into()])
}

fn replace(
    lua: &mut Machine,
    result: &mut Vec<u8>,
    text: Value,
    found: &Match,
    with: Value,
) -> Done {
    let values = found.values(lua, text, true)?;
    let whole = slice(lua, text, found.span.clone())?;
    let Some(template) = lua.heap.text(with).map(<[u8]>::to_vec) else {
        let new = if with.is_function() {
            lua.call_for_one(with, &values)?
        } else {
            lua.get(with, values[0])?
        };
        return match lua.write(result, if new.is_true() { new } else { whole })? {
            true => Ok(()),
            false => {
                Err(lua.error(format_args!("invalid replacement value (a {})", new.type_name())))
            }
        };
    };
    lua.spend(template.len())?;
    let mut bytes = template.into_iter();
    while let Some(byte) = bytes.next() {
        match (byte == b'%').then(|| bytes.next()) {
            None | Some(Some(b'%')) => result.push(byte),
            Some(Some(b'0')) => _ = lua.write(result, whole)?,
            Some(Some(digit @ b'1'..=b'9')) if usize::from(digit - b'1') < values.len() => {
                lua.write(result, values[usize::from(digit - b'1')])?;
            }
            _ => return Err(lua.error("invalid use of '%' in replacement string")),
        }
    }
    lua.expect_room(result.len())
}

fn split(lua: &mut Machine, args: Args) -> Done {
    let text = lua.string_arg(args, 0)?;
    let between =
        if lua.arg(args, 1).is_nil() { lua.string(b",")? } else { lua.string_arg(args, 1)? };
    let mut parts = Vec::new();
    let mut start = 0;
    let length = lua.bytes(text).len();
    // With nothing between them, each byte is a part.
    let least = usize::from(lua.bytes(between).is_empty());
    while let Some(gap) =
        search_plain(lua, text, between, start + least)?.filter(|gap| gap.start < length)
    {
        parts.push(slice(lua, text, start..gap.start)?);
        start = gap.end;
    }
    if length >= least {
        parts.push(slice(lua, text, start..length)?);
    }
    lua.list(parts).and_then(|parts| lua.give_one(parts))
}
