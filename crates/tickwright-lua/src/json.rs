//! Lua values to and from JSON.

use crate::heap::Table;
use crate::value::{Kind, Tag};
use crate::{Fault, Heap, Machine, Value, number};
use serde_json::Value as Json;
use std::collections::BTreeMap;

const DEPTH_LIMIT: usize = 64;

struct Walk<'a> {
    heap: &'a Heap,
    within: Vec<Value>,
    /// Counting a shared table each time that it is met, and a string by its length.
    size: usize,
    limit: usize,
}

impl Walk<'_> {
    /// `None` for what is not data: nil, a function, or a table inside itself.
    fn value(&mut self, value: Value) -> Result<Option<Json>, String> {
        self.size += 1 + self.heap.text(value).map_or(0, |text| text.len() / 16);
        if self.size > self.limit {
            return Err(format!("it has more than {} values", self.limit));
        }
        Ok(Some(match value.kind() {
            Kind::Bool(flag) => flag.into(),
            Kind::Number(number) if number.fract() == 0.0 && number.abs() < 1e18 => {
                (number as i64).into()
            }
            Kind::Number(number) if number.is_finite() => number.into(),
            // As text, so that a field that wants a number says what it got instead.
            Kind::Number(number) => {
                if number.is_nan() { "NaN".into() } else { number::show(number) }.into()
            }
            Kind::Indexed(Tag::String, place) => {
                String::from_utf8_lossy(self.heap.strings.get(place).1).into()
            }
            Kind::Indexed(Tag::Table, place) if !self.within.contains(&value) => {
                if self.within.len() == DEPTH_LIMIT {
                    return Err(format!("its tables are nested more than {DEPTH_LIMIT} deep"));
                }
                self.within.push(value);
                let table = self.table(self.heap.table_at(place))?;
                self.within.pop();
                table
            }
            _ => return Ok(None),
        }))
    }

    fn table(&mut self, table: &Table) -> Result<Json, String> {
        let mut items = BTreeMap::new();
        let mut fields = BTreeMap::new();
        self.size += table.size() / 256;
        for (key, value) in table.iter() {
            match (
                self.value(key.index(Tag::Table).map_or(key, |_| Value::NIL))?,
                self.value(value)?,
            ) {
                (Some(Json::Number(place)), Some(value)) => {
                    drop(place.as_i64().map(|place| items.insert(place, value)))
                }
                (Some(Json::String(name)), Some(value)) => drop(fields.insert(name, value)),
                _ => {}
            }
        }
        if fields.is_empty() && items.keys().copied().eq(1..=items.len() as i64) {
            return Ok(items.into_values().collect());
        }
        Ok(Json::Object(
            items
                .into_iter()
                .map(|(place, value)| (place.to_string(), value))
                .chain(fields)
                .collect(),
        ))
    }
}

impl Heap {
    /// A value as JSON, and how many values that took, at most `limit`. Functions are left out, and
    /// a table is an array if its keys are 1 to n.
    pub fn to_json(&self, value: Value, limit: usize) -> Result<(Json, usize), String> {
        let within = if value == Self::GLOBALS { Vec::new() } else { vec![Self::GLOBALS] };
        let mut walk = Walk { heap: self, within, size: 0, limit };
        Ok((walk.value(value)?.unwrap_or_default(), walk.size))
    }
}

impl Machine<'_> {
    /// JSON as a Lua value. An object of `x`, `y` and `z` gets the metatable `vector`.
    pub fn import(&mut self, json: &Json, vector: Value) -> Result<Value, Fault> {
        Ok(match json {
            Json::Null => Value::NIL,
            Json::Bool(flag) => (*flag).into(),
            Json::Number(number) => number.as_f64().unwrap_or(0.0).into(),
            Json::String(text) => self.string(text.as_bytes())?,
            Json::Array(items) => {
                let items =
                    items.iter().map(|item| self.import(item, vector)).collect::<Result<_, _>>()?;
                self.list(items)?
            }
            Json::Object(fields) => {
                let field = |(key, value): (&String, _)| {
                    Ok((self.string(key.as_bytes())?, self.import(value, vector)?))
                };
                let mut table =
                    Table::of(Vec::new(), fields.iter().map(field).collect::<Result<_, Fault>>()?);
                if fields.keys().eq(["x", "y", "z"]) {
                    table.metatable = vector;
                }
                self.add_table(table)?
            }
        })
    }
}
