//! Lua values to and from JSON.

use crate::heap::{Field, Table};
use crate::value::{Kind, Tag};
use crate::{Fault, Heap, Machine, Value, number};
use serde_json::Value as Json;
use std::collections::BTreeMap;

const DEPTH_LIMIT: usize = 64;
/// So many bytes of a string count as one more value.
const STRING_BYTES_PER_VALUE: usize = 16;
/// So many bytes of a table count as one more value, which pays for passing over its holes.
const TABLE_BYTES_PER_VALUE: usize = 256;
/// Whole numbers below this are written as integers.
const INTEGER_LIMIT: f64 = 1e18;

/// Why a Lua value could not be turned into JSON.
#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    /// It is larger than the limit that was given.
    #[error("it has more than {0} values")]
    TooLarge(usize),
    /// It has too many tables one inside another.
    #[error("its tables are nested more than {DEPTH_LIMIT} deep")]
    TooDeep,
}

struct Exporter<'a> {
    heap: &'a Heap,
    /// The tables that the present value is inside.
    ancestors: Vec<Value>,
    /// The values so far, counting a shared table each time that it is met.
    size: usize,
    limit: usize,
}

impl Exporter<'_> {
    /// `None` for what is not data: nil, a function, or a table inside itself.
    fn value(&mut self, value: Value) -> Result<Option<Json>, JsonError> {
        self.size += 1;
        if let Some(text) = self.heap.text(value) {
            self.size += text.len() / STRING_BYTES_PER_VALUE;
        }
        if self.size > self.limit {
            return Err(JsonError::TooLarge(self.limit));
        }

        let json = match value.kind() {
            Kind::Bool(flag) => flag.into(),
            Kind::Number(number) => number_to_json(number),
            Kind::Object(Tag::String, index) => {
                String::from_utf8_lossy(self.heap.strings.bytes(index)).into()
            }
            Kind::Object(Tag::Table, index) if !self.ancestors.contains(&value) => {
                if self.ancestors.len() == DEPTH_LIMIT {
                    return Err(JsonError::TooDeep);
                }
                self.ancestors.push(value);
                let table = self.table(self.heap.table_at(index))?;
                self.ancestors.pop();
                table
            }
            _ => return Ok(None),
        };
        Ok(Some(json))
    }

    fn table(&mut self, table: &Table) -> Result<Json, JsonError> {
        self.size += table.size() / TABLE_BYTES_PER_VALUE;

        let mut numbered = BTreeMap::new();
        let mut named = BTreeMap::new();
        for (key, value) in table.iter() {
            // A table cannot be a key in JSON, so there is no need to look inside it.
            let key = if key.is_table() { Value::NIL } else { key };
            let key = self.value(key)?;
            let Some(value) = self.value(value)? else { continue };
            if let Some(index) = key.as_ref().and_then(Json::as_i64) {
                numbered.insert(index, value);
            } else if let Some(Json::String(name)) = key {
                named.insert(name, value);
            }
        }

        let is_array = named.is_empty() && numbered.keys().copied().eq(1..=numbered.len() as i64);
        if is_array {
            return Ok(numbered.into_values().collect());
        }
        let numbered = numbered.into_iter().map(|(index, value)| (index.to_string(), value));
        Ok(Json::Object(numbered.chain(named).collect()))
    }
}

/// One that is not finite becomes text, so that a field that wants a number says what it got.
fn number_to_json(number: f64) -> Json {
    if number.is_nan() {
        "NaN".into()
    } else if number.is_infinite() {
        number::to_string(number).into()
    } else if number.fract() == 0.0 && number.abs() < INTEGER_LIMIT {
        (number as i64).into()
    } else {
        number.into()
    }
}

impl Heap {
    /// A value as JSON, and how many values that took, at most `limit`. Functions are left out, and
    /// a table is an array if its keys are 1 to n.
    pub fn to_json(&self, value: Value, limit: usize) -> Result<(Json, usize), JsonError> {
        // A reference to `_G` is left out, as a table inside itself is.
        let ancestors = if value == Self::GLOBALS { Vec::new() } else { vec![Self::GLOBALS] };
        let mut exporter = Exporter { heap: self, ancestors, size: 0, limit };
        let json = exporter.value(value)?.unwrap_or(Json::Null);
        Ok((json, exporter.size))
    }
}

impl Machine<'_> {
    /// JSON as a Lua value. An object of `x`, `y` and `z` gets `vector_metatable`.
    pub fn import(&mut self, json: &Json, vector_metatable: Value) -> Result<Value, Fault> {
        match json {
            Json::Null => Ok(Value::NIL),
            Json::Bool(flag) => Ok((*flag).into()),
            Json::Number(number) => Ok(number.as_f64().unwrap_or(0.0).into()),
            Json::String(text) => self.string(text.as_bytes()),
            Json::Array(array) => {
                let mut items = Vec::with_capacity(array.len());
                for item in array {
                    items.push(self.import(item, vector_metatable)?);
                }
                self.list(items)
            }
            Json::Object(object) => {
                let mut fields = Vec::with_capacity(object.len());
                for (name, value) in object {
                    let key = self.string(name.as_bytes())?;
                    let value = self.import(value, vector_metatable)?;
                    fields.push(Field { key, value });
                }
                let mut table = Table::from_parts(&[], &fields);
                if object.keys().eq(["x", "y", "z"]) {
                    table.metatable = vector_metatable;
                }
                self.add_table(table)
            }
        }
    }
}
