//! `table`.

use super::{Builtin, Done, RESULT_LIMIT};
use crate::heap::{Event, Table};
use crate::{Args, Fault, Machine, Value};

pub const ALL: &[Builtin] = &[
    ("table.insert", insert),
    ("table.remove", remove),
    ("table.concat", concat),
    ("table.sort", sort),
    ("table.unpack", unpack),
    ("table.move", move_range),
    ("table.getn", length),
    ("table.pack", |lua, args| {
        let table = lua.list(lua.args(args).to_vec())?;
        let key = lua.string(b"n")?;
        lua.raw_set(table, key, args.count.into())?;
        lua.give_one(table)
    }),
    ("table.maxn", |lua, args| {
        let table = whole_table(lua, args)?;
        let most = table
            .iter()
            .filter_map(|(key, _)| key.number())
            .fold(0.0, |most, key| if key > most { key } else { most });
        lua.give_one(most)
    }),
    ("table.find", |lua, args| {
        let items = items(lua, args)?;
        let wanted = lua.any_arg(args, 1)?;
        let first = match lua.whole_arg(args, 2, Some(1))? {
            first @ 1.. => first as usize,
            _ => return Err(lua.invalid(2, "index out of range")),
        };
        for (key, &item) in
            (1_usize..).zip(&items).skip(first - 1).take_while(|(_, item)| !item.is_nil())
        {
            if lua.equal(item, wanted)? {
                return lua.give_one(key);
            }
        }
        lua.give_one(Value::NIL)
    }),
    ("table.create", |lua, args| {
        let Ok(count) = usize::try_from(lua.whole_arg(args, 0, None)?) else {
            return Err(lua.invalid(0, "size out of range"));
        };
        lua.allocate(8 * count)?;
        let table = lua.list(vec![lua.arg(args, 1); count])?;
        lua.give_one(table)
    }),
    ("table.clone", |lua, args| {
        unprotected(lua, args)?;
        let mut copy = whole_table(lua, args)?.clone();
        copy.serial = 0;
        copy.frozen = false;
        lua.add_table(copy).and_then(|copy| lua.give_one(copy))
    }),
    ("table.clear", |lua, args| {
        let (table, _) = lua.table_arg(args, 0)?;
        lua.edit(table, |table| {
            let old = std::mem::take(table);
            table.metatable = old.metatable;
            table.serial = old.serial;
        })
    }),
    ("table.freeze", |lua, args| {
        let table = unprotected(lua, args)?;
        lua.edit(table, |table| table.frozen = true).and_then(|()| lua.give_one(table))
    }),
    ("table.isfrozen", |lua, args| {
        lua.table_arg(args, 0).and_then(|(_, it)| lua.give_one(lua.heap.table_at(it).frozen))
    }),
    ("table.foreach", |lua, args| {
        let entries = whole_table(lua, args)?.iter().collect();
        for_each(lua, args, entries)
    }),
    ("table.foreachi", |lua, args| {
        let entries = (1_usize..).map(Value::from).zip(items(lua, args)?).collect();
        for_each(lua, args, entries)
    }),
];

/// The first argument, which must be a table whose metatable is not locked.
fn unprotected(lua: &mut Machine, args: Args) -> Result<Value, Fault> {
    let (table, _) = lua.table_arg(args, 0)?;
    if lua.handler(table, Event::Metatable).is_nil() {
        Ok(table)
    } else {
        Err(lua.invalid(0, "table has a protected metatable"))
    }
}

/// The first argument, paid for by its size.
fn whole_table<'a>(lua: &'a mut Machine, args: Args) -> Result<&'a Table, Fault> {
    let (_, table) = lua.table_arg(args, 0)?;
    lua.scan(lua.heap.table_at(table).size())?;
    Ok(lua.heap.table_at(table))
}

fn items(lua: &mut Machine, args: Args) -> Result<Vec<Value>, Fault> {
    Ok(whole_table(lua, args)?.items().to_vec())
}

/// The first argument as a value and as a place in the heap, and its length.
fn list(lua: &mut Machine, args: Args) -> Result<(Value, u32, i64), Fault> {
    let (value, table) = lua.table_arg(args, 0)?;
    Ok((value, table, lua.heap.table_at(table).items().len() as i64))
}

fn key(whole: i64) -> Value {
    (whole as f64).into()
}

pub fn length(lua: &mut Machine, args: Args) -> Done {
    list(lua, args).and_then(|(.., length)| lua.give_one(key(length)))
}

fn insert(lua: &mut Machine, args: Args) -> Done {
    let (table, _, length) = list(lua, args)?;
    let (place, value) = match args.count {
        2 => (length + 1, lua.arg(args, 1)),
        3 => (lua.whole_arg(args, 1, None)?, lua.arg(args, 2)),
        _ => return Err(lua.error("wrong number of arguments to 'insert'")),
    };
    match (1..=length).contains(&place) {
        true => lua.edit_items(table, |items| items.insert(place as usize - 1, value)),
        false => lua.raw_set(table, key(place), value),
    }
}

fn remove(lua: &mut Machine, args: Args) -> Done {
    let (table, index, length) = list(lua, args)?;
    let place = lua.whole_arg(args, 1, Some(length))?;
    let removed = lua.heap.table_at(index).get(key(place));
    match place {
        _ if !(1..=length).contains(&place) => return Ok(()),
        _ if place == length => lua.raw_set(table, key(place), Value::NIL)?,
        _ => _ = lua.edit_items(table, |items| items.remove(place as usize - 1))?,
    }
    lua.give_one(removed)
}

fn concat(lua: &mut Machine, args: Args) -> Done {
    let (_, table, length) = list(lua, args)?;
    let mut text = Vec::new();
    let between = if lua.arg(args, 1).is_nil() { Value::NIL } else { lua.string_arg(args, 1)? };
    let first = lua.whole_arg(args, 2, Some(1))?;
    let last = lua.whole_arg(args, 3, Some(length))?;
    for place in first..=last {
        let item = lua.heap.table_at(table).get(key(place));
        let before = text.len();
        if !lua.write(&mut text, item)? {
            return Err(lua.error(format_args!(
                "invalid value ({}) at index {place} in table for 'concat'",
                item.type_name()
            )));
        }
        lua.write(&mut text, if place < last { between } else { Value::NIL })?;
        lua.scan(32 + text.len() - before)?;
    }
    lua.give_text(&text)
}

pub fn unpack(lua: &mut Machine, args: Args) -> Done {
    let (_, table, length) = list(lua, args)?;
    let first = lua.whole_arg(args, 1, Some(1))?;
    let last = lua.whole_arg(args, 2, Some(length))?;
    if last - first >= RESULT_LIMIT {
        return Err(lua.error("too many results to unpack"));
    }
    lua.results = (first..=last).map(|place| lua.heap.table_at(table).get(key(place))).collect();
    lua.spend(lua.results.len())
}

fn move_range(lua: &mut Machine, args: Args) -> Done {
    let (_, from) = lua.table_arg(args, 0)?;
    let first = lua.whole_arg(args, 1, None)?;
    let last = lua.whole_arg(args, 2, None)?;
    let place = lua.whole_arg(args, 3, None)?;
    let (to, _) = lua.table_arg(args, if lua.arg(args, 4).is_nil() { 0 } else { 4 })?;
    lua.allocate(8 * (last - first + 1).max(0) as usize)?;
    let values: Vec<_> =
        (first..=last).map(|place| lua.heap.table_at(from).get(key(place))).collect();
    lua.spend(2 * values.len())?;
    (place..).zip(values).try_for_each(|(place, value)| lua.raw_set(to, key(place), value))?;
    lua.give_one(to)
}

fn for_each(lua: &mut Machine, args: Args, entries: Vec<(Value, Value)>) -> Done {
    let function = lua.function_arg(args, 1)?;
    for entry in entries {
        let result = lua.call_for_one(function, &<[Value; 2]>::from(entry))?;
        if !result.is_nil() {
            return lua.give_one(result);
        }
    }
    lua.give(&[])
}

/// A merge sort: ties keep their order, and no comparison, however wrong, can derail it.
fn sort(lua: &mut Machine, args: Args) -> Done {
    let mut items = items(lua, args)?;
    let compare = lua.arg(args, 1);
    if !compare.is_nil() {
        lua.function_arg(args, 1)?;
    }
    let mut is_before = |a: Value, b: Value| {
        lua.spend(3)?;
        if compare.is_nil() {
            lua.order(Event::Less, a, b)
        } else {
            lua.call_for_one(compare, &[a, b]).map(Value::is_true)
        }
    };
    let mut width = 1;
    while width < items.len() {
        let mut merged = Vec::with_capacity(items.len());
        for pair in items.chunks(2 * width) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            while let ([a, ..], [b, ..]) = (left, right) {
                merged.extend(
                    if is_before(*b, *a)? { &mut right } else { &mut left }.split_off_first(),
                );
            }
            merged.extend(left.iter().chain(right));
        }
        items = merged;
        width = 2 * width;
    }
    lua.edit_items(lua.arg(args, 0), |old| {
        old.iter_mut().zip(items).for_each(|(old, new)| *old = new)
    })?;
    lua.give(&[])
}
