//! Changes some values in a settings file, and leaves the rest as its author wrote it.

use super::SECTIONS;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use jsonc_parser::errors::ParseError;
use serde_json::{Map, Value};

/// Does to the file's `text` what turned the settings `before` into `after`.
pub fn edit(text: &str, before: &Value, after: &Value) -> Result<String, ParseError> {
    let tree = CstRootNode::parse(text, &Default::default())?;
    let root = tree.object_value_or_set();
    for key in keys(after) {
        if !SECTIONS.contains(&key) {
            if before[key] != after[key] {
                set(&root, None, key, after.get(key));
            }
            continue;
        }
        let removed = keys(&before[key]).filter(|field| after[key].get(field).is_none());
        for field in keys(&after[key]).chain(removed) {
            if before[key].get(field) != after[key].get(field) {
                set(&root, Some(key), field, after[key].get(field));
            }
        }
    }
    Ok(tree.to_string())
}

fn keys(object: &Value) -> impl Iterator<Item = &str> {
    object.as_object().into_iter().flat_map(Map::keys).map(String::as_str)
}

fn named(object: &CstObject, name: &str) -> Vec<CstObjectProp> {
    let mut properties = object.properties();
    properties.retain(|property| property.decoded_name().as_deref() == Some(name));
    properties
}

/// With no value, it removes the key. Of a key that is given twice, one is left.
fn set(root: &CstObject, section: Option<&str>, field: &str, value: Option<&Value>) {
    let mut places = match section {
        Some(section) => named(root, &format!("{section}.{field}")),
        None => named(root, field),
    };
    for section in section.map(|name| named(root, name)).unwrap_or_default() {
        if let Some(section) = section.object_value() {
            places.extend(named(&section, field));
        }
    }
    if let Some(value) = value {
        match (places.pop(), section) {
            (Some(place), _) => place.set_value(input(value)),
            (None, Some(section)) => {
                _ = root.object_value_or_set(section).append(field, input(value))
            }
            (None, None) => _ = root.append(field, input(value)),
        }
    }
    for place in places {
        place.remove();
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(it) => CstInputValue::Bool(*it),
        // Each is a port or an `f32`.
        Value::Number(it) => CstInputValue::Number((it.as_f64().unwrap_or(0.0) as f32).to_string()),
        Value::String(it) => CstInputValue::String(it.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(name, value)| (name.clone(), input(value))).collect(),
        ),
    }
}

/// `text` with the line endings of `old`. A code page that was read as Latin-1 is written as that,
/// so that a comment keeps its bytes.
pub fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let has_returns = old.contains(&b'\r');
    let text = if has_returns { text.replace('\n', "\r\n") } else { text.into() };
    if str::from_utf8(old).is_ok() { text.into() } else { latin1(&text) }
}

/// What Latin-1 lacks can only be in a string that was just set, where JSON has an escape for it.
fn latin1(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) => bytes.push(byte),
            Err(_) => bytes.extend(format!("\\u{unit:04x}").bytes()),
        }
    }
    bytes
}
