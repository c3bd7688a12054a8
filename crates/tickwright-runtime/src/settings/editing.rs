//! Changes some values in a settings file, and leaves the rest as its author wrote it.

use super::schema::{SECTIONS, keys};
use encoding_rs::{Encoding, WINDOWS_1252};
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use jsonc_parser::errors::ParseError;
use serde_json::Value;

/// Does to the file's `text` what turned the settings `before` into `after`.
pub fn edit(text: &str, before: &Value, after: &Value) -> Result<String, ParseError> {
    let tree = CstRootNode::parse(text, &Default::default())?;
    let root = tree.object_value_or_set();
    for key in keys(after) {
        if SECTIONS.contains(&key) {
            edit_fields(&root, Some(key), &before[key], &after[key]);
        } else if before[key] != after[key] {
            set(&root, None, key, after.get(key));
        }
    }
    Ok(tree.to_string())
}

/// Edits the fields of `object`, or of its `section`. One that is an object itself, as a player is,
/// keeps whatever in it has not changed.
fn edit_fields(object: &CstObject, section: Option<&str>, before: &Value, after: &Value) {
    let removed = keys(before).filter(|&field| after.get(field).is_none());
    for field in keys(after).chain(removed) {
        if before.get(field) == after.get(field) {
            continue;
        }
        let is_nested = before[field].is_object() || after[field].is_object();
        if is_nested
            && let [place] = &properties_of(object, section, field)[..]
            && let Some(inner) = place.object_value()
        {
            edit_fields(&inner, None, &before[field], &after[field]);
        } else {
            set(object, section, field, after.get(field));
        }
    }
}

fn named(object: &CstObject, name: &str) -> Vec<CstObjectProp> {
    let mut properties = object.properties();
    properties.retain(|property| property.decoded_name().as_deref() == Some(name));
    properties
}

/// With no value, it removes the key. Of a key that is given twice, one is left.
fn set(root: &CstObject, section: Option<&str>, field: &str, value: Option<&Value>) {
    let mut places = properties_of(root, section, field);
    if let Some(value) = value {
        let value = to_syntax(value);
        if let Some(place) = places.pop() {
            place.set_value(value);
        } else if let Some(section) = section {
            root.object_value_or_set(section).append(field, value);
        } else {
            root.append(field, value);
        }
    }
    for place in places {
        place.remove();
    }
}

/// Each place where the file gives this key: as `section.field`, or within its section.
fn properties_of(root: &CstObject, section: Option<&str>, field: &str) -> Vec<CstObjectProp> {
    let Some(section) = section else { return named(root, field) };
    let mut places = named(root, &format!("{section}.{field}"));
    for property in named(root, section) {
        if let Some(object) = property.object_value() {
            places.extend(named(&object, field));
        }
    }
    places
}

fn to_syntax(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => {
            // Each is a port or an `f32`.
            let single = number.as_f64().unwrap_or(0.0) as f32;
            CstInputValue::Number(single.to_string())
        }
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_syntax).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(name, value)| (name.clone(), to_syntax(value))).collect(),
        ),
    }
}

/// `text` with the line endings of `old`, in UTF-8. A file in a code page stays in that, so that a
/// comment keeps its bytes even if the code page was guessed wrong.
pub fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let has_returns = tickwright_files::editable(old).contains(&b'\r');
    let text = if has_returns { text.replace('\n', "\r\n") } else { text.into() };
    let is_unicode = Encoding::for_bom(old).is_some() || str::from_utf8(old).is_ok();
    if is_unicode { text.into() } else { to_windows_1252(&text) }
}

/// What it lacks can only be in a string that was just set, where JSON has an escape for it.
fn to_windows_1252(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for letter in text.chars() {
        let letter = letter.to_string();
        let (encoded, _, is_lacking) = WINDOWS_1252.encode(&letter);
        if is_lacking {
            for unit in letter.encode_utf16() {
                bytes.extend(format!("\\u{unit:04x}").bytes());
            }
        } else {
            bytes.extend_from_slice(&encoded);
        }
    }
    bytes
}
