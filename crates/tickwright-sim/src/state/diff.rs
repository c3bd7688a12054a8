//! Comparing and searching encoded worlds, without the game's types.

use super::{Document, DocumentError, Value, from_cbor};
use crate::{Entity, Error};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// How the name of a [`Section::Order`] begins.
const ORDER_PREFIX: &str = "order of ";
/// How many items of a list or a map a [`Difference`] shows.
const MAX_SHOWN: usize = 12;

/// One field in which two worlds differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Where, such as `entity 12v1: ship.at[0]` or `resource truss.nodes[3].velocity[1]`.
    pub field: String,
    /// The first world's value, or `(absent)`.
    pub left: String,
    /// The second world's value, or `(absent)`.
    pub right: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {} vs {}", self.field, self.left, self.right)
    }
}

/// Every field in which two encoded worlds differ. It needs none of the game's types.
pub fn diff(left: &[u8], right: &[u8]) -> Result<Vec<Difference>, Error> {
    let left = sections(left).map_err(DocumentError::into_error)?;
    let right = sections(right).map_err(DocumentError::into_error)?;

    let mut found = Vec::new();
    let in_either: BTreeSet<&Section> = left.keys().chain(right.keys()).collect();
    for section in in_either {
        compare(&mut section.to_string(), left.get(section), right.get(section), &mut found);
    }

    // An entity that one side lacks is reported as such; the order of rows follows from it.
    let is_about_values = |difference: &Difference| !difference.field.starts_with(ORDER_PREFIX);
    if found.iter().any(is_about_values) {
        found.retain(is_about_values);
    }
    Ok(found)
}

/// The first field of an encoded world that is not a number. NaN's bits differ between CPUs, so
/// one in the world is a bug.
pub fn find_nan(world: &[u8]) -> Result<Option<String>, Error> {
    for (section, value) in sections(world).map_err(DocumentError::into_error)? {
        if let Some(path) = path_to_nan(&value) {
            return Ok(Some(format!("{section}{path}")));
        }
    }
    Ok(None)
}

fn path_to_nan(value: &Value) -> Option<String> {
    if value.as_float().is_some_and(f64::is_nan) {
        return Some(String::new());
    }
    for (step, child) in children(value)? {
        if let Some(rest) = path_to_nan(child) {
            return Some(step + &rest);
        }
    }
    None
}

/// The top-level parts of a world, in the order in which they are reported.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Component(Entity, String),
    Resource(String),
    Builtin(&'static str),
    /// The order of a column's rows, or of the ids that new entities get.
    Order(String),
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Component(entity, name) => write!(f, "entity {entity}: {name}"),
            Self::Resource(name) => write!(f, "resource {name}"),
            Self::Builtin(name) => f.write_str(name),
            Self::Order(name) => write!(f, "{ORDER_PREFIX}{name}"),
        }
    }
}

/// A stored column of any type.
#[derive(Deserialize)]
struct UntypedColumn {
    owners: Vec<u32>,
    values: Vec<Value>,
}

fn to_value(value: &impl Serialize) -> Value {
    Value::serialized(value).expect("the engine's own types serialise")
}

fn sections(world: &[u8]) -> Result<BTreeMap<Section, Value>, DocumentError> {
    let document = Document::read(world)?;
    let mut sections = BTreeMap::from([
        (Section::Builtin("tick"), to_value(&document.tick)),
        (Section::Builtin("game data"), to_value(&document.data)),
        (Section::Builtin("rng"), to_value(&document.rng)),
        (Section::Builtin("seats"), to_value(&document.seats)),
        (Section::Builtin("outcome"), to_value(&document.outcome)),
        (Section::Builtin("level"), to_value(&document.level)),
        (Section::Order("entities".into()), to_value(&document.entities)),
    ]);

    for (name, bytes) in document.components {
        let column: UntypedColumn = from_cbor(&bytes)?;
        sections.insert(Section::Order(name.clone()), to_value(&column.owners));
        for (index, value) in column.owners.into_iter().zip(column.values) {
            if !document.entities.in_use(index) {
                return Err(DocumentError::DeadOwner { index, component: name });
            }
            sections.insert(Section::Component(document.entities.at(index), name.clone()), value);
        }
    }

    for (name, bytes) in document.resources {
        sections.insert(Section::Resource(name), from_cbor(&bytes)?);
    }
    Ok(sections)
}

/// What a list or a map holds, each with the step that leads to it, such as `[3]` or `.hull`.
fn children(value: &Value) -> Option<Vec<(String, &Value)>> {
    match value {
        Value::Array(items) => {
            let child = |(index, item)| (format!("[{index}]"), item);
            Some(items.iter().enumerate().map(child).collect())
        }
        Value::Map(entries) => {
            Some(entries.iter().map(|(key, item)| (step_to_key(key), item)).collect())
        }
        _ => None,
    }
}

fn step_to_key(key: &Value) -> String {
    match key {
        Value::Text(field) => format!(".{field}"),
        other => format!("[{}]", show(other)),
    }
}

/// Adds to `found` the differences between two values at `path`, either of which may be absent.
fn compare(
    path: &mut String,
    left: Option<&Value>,
    right: Option<&Value>,
    found: &mut Vec<Difference>,
) {
    if let Some(left_children) = left.and_then(children)
        && let Some(right_children) = right.and_then(children)
    {
        compare_children(path, left_children, right_children, found);
        return;
    }

    let are_equal = match (left, right) {
        (Some(Value::Float(left)), Some(Value::Float(right))) => left.to_bits() == right.to_bits(),
        _ => left == right,
    };
    if !are_equal {
        let show_side = |side: Option<&Value>| side.map(show).unwrap_or_else(|| "(absent)".into());
        found.push(Difference {
            field: path.clone(),
            left: show_side(left),
            right: show_side(right),
        });
    }
}

fn compare_children(
    path: &mut String,
    left: Vec<(String, &Value)>,
    right: Vec<(String, &Value)>,
    found: &mut Vec<Difference>,
) {
    let parent_length = path.len();
    let mut unmatched: BTreeMap<String, &Value> = right.into_iter().collect();
    for (step, left_child) in left {
        path.push_str(&step);
        compare(path, Some(left_child), unmatched.remove(&step), found);
        path.truncate(parent_length);
    }
    for (step, right_child) in unmatched {
        path.push_str(&step);
        compare(path, None, Some(right_child), found);
        path.truncate(parent_length);
    }
}

fn show(value: &Value) -> String {
    match value {
        Value::Integer(number) => i128::from(*number).to_string(),
        // As the `f32` that it probably was, which has fewer digits.
        Value::Float(number) if f64::from(*number as f32) == *number => {
            format!("{:?}", *number as f32)
        }
        Value::Float(number) => format!("{number:?}"),
        Value::Bool(flag) => flag.to_string(),
        Value::Text(text) => text.escape_debug().to_string(),
        Value::Bytes(bytes) => format!("({} bytes)", bytes.len()),
        Value::Null => "none".into(),
        Value::Array(items) => format!("[{}]", show_first(items, show)),
        Value::Map(entries) => {
            let shown = show_first(entries, |(key, item)| format!("{}: {}", show(key), show(item)));
            format!("{{{shown}}}")
        }
        other => format!("{other:?}"),
    }
}

/// The first few items, with commas between them.
fn show_first<T>(items: &[T], show_item: fn(&T) -> String) -> String {
    let mut shown: Vec<String> = items.iter().take(MAX_SHOWN).map(show_item).collect();
    if items.len() > MAX_SHOWN {
        shown.push("…".into());
    }
    shown.join(", ")
}
