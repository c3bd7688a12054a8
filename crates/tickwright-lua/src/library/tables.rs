//! The `table` library.

use super::{Builtin, RESULT_LIMIT};
use crate::heap::{Metamethod, Table};
use crate::{Args, Fault, Machine, Value, number, size};

/// What `table.concat` pays for each item, as a number of bytes, besides the item's own.
const CONCAT_BYTES_PER_ITEM: usize = 32;
const MOVE_STEPS_PER_ITEM: usize = 2;
const SORT_STEPS_PER_COMPARISON: usize = 3;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("table.insert", insert),
    Builtin::new("table.remove", remove),
    Builtin::new("table.concat", concat),
    Builtin::new("table.sort", sort),
    Builtin::new("table.unpack", unpack),
    Builtin::new("table.move", move_range),
    Builtin::new("table.getn", length),
    Builtin::new("table.pack", pack),
    Builtin::new("table.maxn", max_key),
    Builtin::new("table.find", find),
    Builtin::new("table.create", create),
    Builtin::new("table.clone", clone),
    Builtin::new("table.clear", clear),
    Builtin::new("table.freeze", freeze),
    Builtin::new("table.isfrozen", is_frozen),
    Builtin::new("table.foreach", visit_entries),
    Builtin::new("table.foreachi", visit_items),
];

fn key(position: i64) -> Value {
    (position as f64).into()
}

/// `#table`, for the table at this index in the heap.
fn raw_length(lua: &Machine, table: u32) -> i64 {
    lua.heap.table_at(table).items().len() as i64
}

/// `table[position]`, for the table at this index in the heap.
fn raw_item(lua: &Machine, table: u32, position: i64) -> Value {
    lua.heap.table_at(table).get(key(position))
}

/// The first argument, which must be a table whose metatable is not protected.
fn unprotected_table_arg(lua: &mut Machine, args: Args) -> Result<Value, Fault> {
    let table = lua.table_arg(args, 0)?.value;
    if !lua.metamethod(table, Metamethod::Metatable).is_nil() {
        return Err(lua.arg_error(0, "table has a protected metatable"));
    }
    Ok(table)
}

/// The first argument, which must be a table, with the steps paid for going through all of it.
fn whole_table_arg<'a>(lua: &'a mut Machine, args: Args) -> Result<&'a Table, Fault> {
    let table = lua.table_arg(args, 0)?.index;
    lua.spend_on_bytes(lua.heap.table_at(table).size())?;
    Ok(lua.heap.table_at(table))
}

/// A copy of the items of the first argument, which must be a table.
fn items_arg(lua: &mut Machine, args: Args) -> Result<Vec<Value>, Fault> {
    Ok(whole_table_arg(lua, args)?.items().to_vec())
}

pub fn length(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.table_arg(args, 0)?.index;
    lua.return_value(raw_length(lua, table) as f64)
}

fn insert(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.table_arg(args, 0)?;
    let length = raw_length(lua, table.index);
    let position = match args.count {
        2 => length + 1,
        3 => lua.integer_arg(args, 1)?,
        _ => return Err(lua.error("wrong number of arguments to 'insert'")),
    };
    let value = lua.arg(args, args.count - 1);

    if (1..=length).contains(&position) {
        lua.edit_items(table.value, |items| items.insert(position as usize - 1, value))
    } else {
        lua.raw_set(table.value, key(position), value)
    }
}

fn remove(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.table_arg(args, 0)?;
    let length = raw_length(lua, table.index);
    let position = lua.integer_arg_or(args, 1, length)?;
    if !(1..=length).contains(&position) {
        return Ok(());
    }

    let removed = raw_item(lua, table.index, position);
    if position == length {
        lua.raw_set(table.value, key(position), Value::NIL)?;
    } else {
        lua.edit_items(table.value, |items| items.remove(position as usize - 1))?;
    }
    lua.return_value(removed)
}

fn concat(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.table_arg(args, 0)?.index;
    let separator = if lua.arg(args, 1).is_nil() { None } else { Some(lua.string_arg(args, 1)?) };
    let first = lua.integer_arg_or(args, 2, 1)?;
    let last = lua.integer_arg_or(args, 3, raw_length(lua, table))?;

    let mut text = Vec::new();
    for position in first..=last {
        let item = raw_item(lua, table, position);
        let length_before = text.len();
        if !lua.append_text(&mut text, item)? {
            return Err(lua.error(format_args!(
                "invalid value ({}) at index {position} in table for 'concat'",
                item.type_name()
            )));
        }
        if position < last
            && let Some(separator) = separator
        {
            lua.append_text(&mut text, separator)?;
        }
        lua.spend_on_bytes(CONCAT_BYTES_PER_ITEM + text.len() - length_before)?;
    }
    lua.return_string(&text)
}

/// A merge sort: ties keep their order, and no comparison, however wrong, can derail it.
fn sort(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let mut items = items_arg(lua, args)?;
    let comparator =
        if lua.arg(args, 1).is_nil() { None } else { Some(lua.function_arg(args, 1)?) };

    let mut run_length = 1;
    while run_length < items.len() {
        let mut merged = Vec::with_capacity(items.len());
        for two_runs in items.chunks(2 * run_length) {
            let (left, right) = two_runs.split_at(run_length.min(two_runs.len()));
            merge(lua, comparator, left, right, &mut merged)?;
        }
        items = merged;
        run_length *= 2;
    }

    // The comparator may have changed the table's length.
    lua.edit_items(lua.arg(args, 0), |slots| {
        for (slot, item) in slots.iter_mut().zip(items) {
            *slot = item;
        }
    })?;
    lua.return_values(&[])
}

/// Adds two sorted runs to `merged`, in order.
fn merge(
    lua: &mut Machine,
    comparator: Option<Value>,
    mut left: &[Value],
    mut right: &[Value],
    merged: &mut Vec<Value>,
) -> Result<(), Fault> {
    while !left.is_empty() && !right.is_empty() {
        lua.spend(SORT_STEPS_PER_COMPARISON)?;
        let right_is_first = match comparator {
            Some(function) => lua.call_for_one(function, &[right[0], left[0]])?.is_true(),
            None => lua.less(right[0], left[0])?,
        };
        if right_is_first {
            merged.push(right[0]);
            right = &right[1..];
        } else {
            merged.push(left[0]);
            left = &left[1..];
        }
    }
    merged.extend_from_slice(left);
    merged.extend_from_slice(right);
    Ok(())
}

pub fn unpack(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.table_arg(args, 0)?.index;
    let first = lua.integer_arg_or(args, 1, 1)?;
    let last = lua.integer_arg_or(args, 2, raw_length(lua, table))?;
    if last - first >= RESULT_LIMIT {
        return Err(lua.error("too many results to unpack"));
    }

    lua.results = (first..=last).map(|position| raw_item(lua, table, position)).collect();
    lua.spend(lua.results.len())
}

fn move_range(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let source = lua.table_arg(args, 0)?;
    let first = lua.integer_arg(args, 1)?;
    let last = lua.integer_arg(args, 2)?;
    let new_first = lua.integer_arg(args, 3)?;
    let destination = if lua.arg(args, 4).is_nil() { source } else { lua.table_arg(args, 4)? };

    // All are read before any is written, since the two ranges may overlap.
    let count = number::to_count(last - first + 1);
    lua.allocate(size::VALUE.saturating_mul(count))?;
    let values: Vec<Value> =
        (first..=last).map(|position| raw_item(lua, source.index, position)).collect();
    lua.spend(MOVE_STEPS_PER_ITEM * count)?;

    for (position, value) in (new_first..).zip(values) {
        lua.raw_set(destination.value, key(position), value)?;
    }
    lua.return_value(destination.value)
}

fn pack(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.list(lua.args_from(args, 0))?;
    let count_key = lua.string(b"n")?;
    lua.raw_set(table, count_key, args.count.into())?;
    lua.return_value(table)
}

fn max_key(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let mut max = 0.0;
    for (key, _) in whole_table_arg(lua, args)?.iter() {
        if let Some(number) = key.number()
            && number > max
        {
            max = number;
        }
    }
    lua.return_value(max)
}

fn find(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let items = items_arg(lua, args)?;
    let wanted = lua.any_arg(args, 1)?;
    let first = lua.integer_arg_or(args, 2, 1)?;
    if first < 1 {
        return Err(lua.arg_error(2, "index out of range"));
    }

    for (index, &item) in items.iter().enumerate().skip(number::to_count(first - 1)) {
        if item.is_nil() {
            break;
        }
        if lua.equal(item, wanted)? {
            return lua.return_value(index + 1);
        }
    }
    lua.return_value(Value::NIL)
}

fn create(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let count = lua.integer_arg(args, 0)?;
    if count < 0 {
        return Err(lua.arg_error(0, "size out of range"));
    }
    let count = number::to_count(count);
    lua.allocate(size::VALUE.saturating_mul(count))?;
    let table = lua.list(vec![lua.arg(args, 1); count])?;
    lua.return_value(table)
}

fn clone(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    unprotected_table_arg(lua, args)?;
    let mut copy = whole_table_arg(lua, args)?.clone();
    copy.serial = 0;
    copy.frozen = false;
    let copy = lua.add_table(copy)?;
    lua.return_value(copy)
}

fn clear(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.table_arg(args, 0)?.value;
    lua.edit_table(table, |table| {
        let old = std::mem::take(table);
        table.metatable = old.metatable;
        table.serial = old.serial;
    })
}

fn freeze(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = unprotected_table_arg(lua, args)?;
    lua.edit_table(table, |table| table.frozen = true)?;
    lua.return_value(table)
}

fn is_frozen(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let table = lua.table_arg(args, 0)?.index;
    lua.return_value(lua.heap.table_at(table).frozen)
}

fn visit_entries(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let entries: Vec<_> = whole_table_arg(lua, args)?.iter().collect();
    visit(lua, args, entries)
}

fn visit_items(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let items = items_arg(lua, args)?;
    visit(lua, args, (1..).map(key).zip(items))
}

/// Calls the second argument with each key and value, until it returns something other than nil.
fn visit(
    lua: &mut Machine,
    args: Args,
    entries: impl IntoIterator<Item = (Value, Value)>,
) -> Result<(), Fault> {
    let function = lua.function_arg(args, 1)?;
    for (key, value) in entries {
        let result = lua.call_for_one(function, &[key, value])?;
        if !result.is_nil() {
            return lua.return_value(result);
        }
    }
    lua.return_values(&[])
}
