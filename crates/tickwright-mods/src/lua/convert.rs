//! Lua values as JSON, with keys in a fixed order.

use mlua::Table;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::ffi::c_void;

const DEPTH_LIMIT: usize = 64;
/// Counting a shared table each time that it is met, and a string by its length.
const SIZE_LIMIT: usize = 4_000_000;

pub fn to_object(globals: &Table) -> Result<Map<String, Value>, String> {
    match (Walk { within: Vec::new(), size: 0 }).table(globals)? {
        Value::Object(fields) => Ok(fields),
        _ => Ok(Map::new()),
    }
}

struct Walk {
    within: Vec<*const c_void>,
    size: usize,
}

impl Walk {
    /// `None` for what is not data: a function, or a table inside itself.
    fn value(&mut self, value: &mlua::Value) -> Result<Option<Value>, String> {
        self.size += 1 + value.as_string().map_or(0, |text| text.as_bytes().len() / 16);
        if self.size > SIZE_LIMIT {
            return Err(format!("it defines more than {SIZE_LIMIT} values"));
        }
        Ok(Some(match value {
            mlua::Value::Boolean(flag) => (*flag).into(),
            mlua::Value::Integer(number) => (*number).into(),
            mlua::Value::Number(number) if number.is_finite() => (*number).into(),
            // As text, so that a field that wants a number says what it got instead.
            mlua::Value::Number(number) => number.to_string().into(),
            mlua::Value::String(text) => text.to_string_lossy().into(),
            mlua::Value::Table(table) if !self.within.contains(&table.to_pointer()) => {
                self.table(table)?
            }
            _ => return Ok(None),
        }))
    }

    fn table(&mut self, table: &Table) -> Result<Value, String> {
        if self.within.len() == DEPTH_LIMIT {
            return Err(format!("its tables are nested more than {DEPTH_LIMIT} deep"));
        }
        self.within.push(table.to_pointer());
        let (mut items, mut fields) = (BTreeMap::new(), BTreeMap::new());
        for pair in table.pairs::<mlua::Value, mlua::Value>() {
            let (key, value) = pair.map_err(|error| error.to_string())?;
            match (key, self.value(&value)?) {
                (mlua::Value::Integer(place), Some(value)) => drop(items.insert(place, value)),
                (mlua::Value::String(name), Some(value)) => {
                    drop(fields.insert(name.to_string_lossy(), value))
                }
                _ => {}
            }
        }
        self.within.pop();
        if fields.is_empty() && items.keys().copied().eq(1..=items.len() as i64) {
            return Ok(items.into_values().collect());
        }
        Ok(Value::Object(
            items
                .into_iter()
                .map(|(place, value)| (place.to_string(), value))
                .chain(fields)
                .collect(),
        ))
    }
}
