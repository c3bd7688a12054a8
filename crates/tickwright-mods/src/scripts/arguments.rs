//! A script's arguments as Rust's types.

use serde::de::{DeserializeOwned, Deserializer, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tickwright_sim::Entity;

const INDEX_BITS: u32 = 24;
/// Every number that a script passes is smaller, which is room for any id.
const LARGEST: f64 = 1e16;

/// An entity as scripts see it: a whole number above 0. Any other number, and nil, names one
/// that is dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Option<f64>", into = "u64")]
pub struct Id(pub Entity);

impl From<Id> for u64 {
    fn from(id: Id) -> Self {
        let (index, generation) = id.0.into();
        (u64::from(generation / 2) << INDEX_BITS) + u64::from(index) + 1
    }
}

impl From<Option<f64>> for Id {
    fn from(number: Option<f64>) -> Self {
        number.unwrap_or(0.0).into()
    }
}

impl From<f64> for Id {
    fn from(number: f64) -> Self {
        let bits = (number as u64).checked_sub(1).filter(|_| number.fract() == 0.0);
        let parts = bits.map(|bits| {
            ((bits % (1 << INDEX_BITS)) as u32, ((bits >> INDEX_BITS) as u32) << 1 | 1)
        });
        Self(parts.unwrap_or((u32::MAX, 1)).into())
    }
}

/// As Lua takes them: missing ones are nil, and extra ones are dropped.
struct Arguments(Vec<Json>);

impl<'de> Deserializer<'de> for Arguments {
    type Error = serde_json::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        Json::Array(self.0).deserialize_any(visitor)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_unit()
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        mut self,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        self.0.resize(count, Json::Null);
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit_struct
        newtype_struct seq tuple_struct map struct enum identifier ignored_any
    }
}

/// Refuses a number, anywhere in `json`, that is not between `-limit` and `limit`.
pub fn check_numbers(json: &Json, limit: f64) -> Result<(), String> {
    match json {
        Json::Array(items) => items.iter().try_for_each(|item| check_numbers(item, limit)),
        Json::Object(fields) => fields.values().try_for_each(|field| check_numbers(field, limit)),
        Json::Number(number) if number.as_f64().is_none_or(|number| number.abs() > limit) => {
            Err(format!("{number} is not from {:e} to {limit:e}", -limit))
        }
        _ => Ok(()),
    }
}

/// serde's message, in Lua's words.
pub fn in_lua_terms(error: &impl ToString) -> String {
    let words = [
        ("null", "nil"),
        ("string \"NaN\"", "NaN"),
        ("string \"inf\"", "infinity"),
        ("string \"-inf\"", "infinity"),
    ];
    let numbers = ["f32", "f64"]
        .map(|it| (it, "a number"))
        .into_iter()
        .chain(["u16", "u32", "u64", "i64"].map(|it| (it, "a whole number")));
    words
        .into_iter()
        .chain(numbers)
        .fold(error.to_string(), |text, (ours, theirs)| text.replace(ours, theirs))
}

pub fn read<A: DeserializeOwned>(args: Vec<Json>) -> Result<A, String> {
    args.iter().try_for_each(|arg| check_numbers(arg, LARGEST))?;
    serde_path_to_error::deserialize(Arguments(args)).map_err(|error| {
        match error.path().iter().next() {
            Some(serde_path_to_error::Segment::Seq { index }) => {
                format!("argument #{}: {}", index + 1, in_lua_terms(error.inner()))
            }
            _ => in_lua_terms(&error),
        }
    })
}
