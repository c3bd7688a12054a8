//! Keys that one object has twice, of which serde_json would keep the last.

use crate::messages::one_line;
use crate::text::line_number;
use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;
use std::collections::BTreeMap;
use std::fmt;

/// A key that an object has more than once.
pub struct RepeatedKey {
    /// The keys that lead to it and then the key itself, joined by dots.
    path: String,
    first_line: usize,
    pub second_line: usize,
}

impl fmt::Display for RepeatedKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { path, first_line, second_line } = self;
        write!(f, "`{}` is given twice, ", one_line(path))?;
        if first_line == second_line {
            write!(f, "on line {first_line}")
        } else {
            write!(f, "on lines {first_line} and {second_line}")
        }
    }
}

/// The first repeated key in `text`, if that is JSON.
pub fn find(text: &str) -> Option<RepeatedKey> {
    // The parser refuses more than 512 levels, which bounds the recursion here too.
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?;
    find_in_value(text, &parsed.value?)
}

fn find_in_value(text: &str, value: &Value) -> Option<RepeatedKey> {
    match value {
        Value::Object(object) => find_in_object(text, object),
        Value::Array(array) => array.elements.iter().find_map(|item| find_in_value(text, item)),
        _ => None,
    }
}

fn find_in_object(text: &str, object: &Object) -> Option<RepeatedKey> {
    let mut offsets = BTreeMap::new();
    for property in &object.properties {
        let key = property.name.as_str();
        let offset = property.name.start();
        if let Some(first_offset) = offsets.insert(key, offset) {
            return Some(RepeatedKey {
                path: key.into(),
                first_line: line_number(text, first_offset),
                second_line: line_number(text, offset),
            });
        }
        if let Some(inner) = find_in_value(text, &property.value) {
            return Some(RepeatedKey { path: format!("{key}.{}", inner.path), ..inner });
        }
    }
    None
}
