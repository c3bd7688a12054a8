//! A script's arguments as Rust's types.

use super::CallError;
use serde::de::{DeserializeOwned, Deserializer, Visitor};
use serde_json::Value as Json;
use serde_path_to_error::Segment;

/// No number that a script passes is larger, which leaves room for any id.
const ARGUMENT_LIMIT: f64 = 1e16;
/// serde's words, each with Lua's for the same.
const LUA_TERMS: [(&str, &str); 10] = [
    ("null", "nil"),
    ("string \"NaN\"", "NaN"),
    ("string \"inf\"", "infinity"),
    ("string \"-inf\"", "infinity"),
    ("f32", "a number"),
    ("f64", "a number"),
    ("u16", "a whole number"),
    ("u32", "a whole number"),
    ("u64", "a whole number"),
    ("i64", "a whole number"),
];

/// Arguments as Lua takes them: missing ones are nil, and extra ones are dropped.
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
pub fn check_numbers(json: &Json, limit: f64) -> Result<(), CallError> {
    match json {
        Json::Array(items) => {
            for item in items {
                check_numbers(item, limit)?;
            }
        }
        Json::Object(fields) => {
            for field in fields.values() {
                check_numbers(field, limit)?;
            }
        }
        Json::Number(number) if number.as_f64().is_none_or(|number| number.abs() > limit) => {
            return Err(CallError::OutOfRange { number: number.clone(), limit });
        }
        _ => {}
    }
    Ok(())
}

/// serde's message, in Lua's words.
pub fn in_lua_terms(error: &impl ToString) -> String {
    let mut message = error.to_string();
    for (serde_term, lua_term) in LUA_TERMS {
        message = message.replace(serde_term, lua_term);
    }
    message
}

/// Gives a function's arguments their type, which is a tuple or a list.
pub fn parse<A: DeserializeOwned>(args: Vec<Json>) -> Result<A, CallError> {
    for arg in &args {
        check_numbers(arg, ARGUMENT_LIMIT)?;
    }
    serde_path_to_error::deserialize(Arguments(args)).map_err(|error| {
        match error.path().iter().next() {
            Some(Segment::Seq { index }) => {
                CallError::BadArgument { position: index + 1, message: in_lua_terms(error.inner()) }
            }
            _ => CallError::BadArguments(in_lua_terms(&error)),
        }
    })
}
