use super::{Document, Value, from_cbor};
use crate::Error;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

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
    let left = parts(left)?;
    let right = parts(right)?;
    let mut found = Vec::new();
    for part in left.keys().chain(right.keys()).collect::<BTreeSet<_>>() {
        compare(&mut part.to_string(), left.get(part), right.get(part), &mut found);
    }
    // An entity that one side lacks is reported as such; the order of rows follows from it.
    if found.iter().any(|difference| !difference.field.starts_with(ORDER)) {
        found.retain(|difference| !difference.field.starts_with(ORDER));
    }
    Ok(found)
}

/// The first field of an encoded world that is not a number. NaN's bits differ between CPUs, so
/// one in the world is a bug.
pub fn find_nan(world: &[u8]) -> Result<Option<String>, Error> {
    fn search(value: &Value) -> Option<String> {
        match value {
            Value::Float(number) if number.is_nan() => Some(String::new()),
            _ => {
                children(value)?.into_iter().find_map(|(step, child)| Some(step + &search(child)?))
            }
        }
    }
    Ok(parts(world)?.iter().find_map(|(part, value)| Some(format!("{part}{}", search(value)?))))
}

const ORDER: &str = "order of ";

/// The top-level parts of a world, in the order in which they are reported.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Component(crate::Entity, String),
    Resource(String),
    Builtin(&'static str),
    Order(String),
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Component(entity, name) => write!(f, "entity {entity}: {name}"),
            Self::Resource(name) => write!(f, "resource {name}"),
            Self::Builtin(name) => f.write_str(name),
            Self::Order(name) => write!(f, "{ORDER}{name}"),
        }
    }
}

fn parts(world: &[u8]) -> Result<BTreeMap<Part, Value>, Error> {
    #[derive(Deserialize)]
    struct Rows {
        owners: Vec<u32>,
        values: Vec<Value>,
    }
    fn value(of: &impl Serialize) -> Value {
        Value::serialized(of).expect("the engine's own types serialise")
    }
    let damaged = |why: String| Error::damaged("world", why);
    let document = Document::read(world)?;
    let mut parts = BTreeMap::from([
        (Part::Builtin("tick"), value(&document.tick)),
        (Part::Builtin("game data"), value(&document.data)),
        (Part::Builtin("rng"), value(&document.rng)),
        (Part::Builtin("seats"), value(&document.seats)),
        (Part::Builtin("outcome"), value(&document.outcome)),
        (Part::Order("entities".into()), value(&document.entities)),
    ]);
    for (name, bytes) in document.components {
        let rows: Rows = from_cbor(&bytes).map_err(damaged)?;
        parts.insert(Part::Order(name.clone()), value(&rows.owners));
        for (owner, value) in rows.owners.into_iter().zip(rows.values) {
            if !document.entities.in_use(owner) {
                return Err(damaged(format!("entity {owner} is dead but has a `{name}`")));
            }
            parts.insert(Part::Component(document.entities.at(owner), name.clone()), value);
        }
    }
    for (name, bytes) in document.resources {
        parts.insert(Part::Resource(name), from_cbor(&bytes).map_err(damaged)?);
    }
    Ok(parts)
}

/// What a list or a map holds, each with the step that leads to it.
fn children(value: &Value) -> Option<Vec<(String, &Value)>> {
    let step = |key: &Value| match key {
        Value::Text(field) => format!(".{field}"),
        other => format!("[{}]", show(Some(other))),
    };
    match value {
        Value::Array(items) => {
            Some(items.iter().enumerate().map(|(at, item)| (format!("[{at}]"), item)).collect())
        }
        Value::Map(entries) => Some(entries.iter().map(|(key, item)| (step(key), item)).collect()),
        _ => None,
    }
}

fn compare(
    path: &mut String,
    left: Option<&Value>,
    right: Option<&Value>,
    found: &mut Vec<Difference>,
) {
    if let (Some(ours), Some(theirs)) = (left.and_then(children), right.and_then(children)) {
        let mut unmatched: BTreeMap<_, _> = theirs.into_iter().collect();
        let mut pairs: Vec<_> = (ours.into_iter())
            .map(|(step, ours)| (Some(ours), unmatched.remove(&step), step))
            .collect();
        pairs.extend(unmatched.into_iter().map(|(step, theirs)| (None, Some(theirs), step)));
        for (ours, theirs, step) in pairs {
            let length = path.len();
            path.push_str(&step);
            compare(path, ours, theirs, found);
            path.truncate(length);
        }
        return;
    }
    let same = match (left, right) {
        (Some(Value::Float(a)), Some(Value::Float(b))) => a.to_bits() == b.to_bits(),
        _ => left == right,
    };
    if !same {
        found.push(Difference { field: path.clone(), left: show(left), right: show(right) });
    }
}

fn show(value: Option<&Value>) -> String {
    const SHOWN: usize = 12;
    let list =
        |items: Vec<String>, all: usize| items.join(", ") + if all > SHOWN { ", …" } else { "" };
    match value {
        None => "(absent)".into(),
        Some(Value::Integer(number)) => i128::from(*number).to_string(),
        Some(Value::Float(number)) if f64::from(*number as f32) == *number => {
            format!("{:?}", *number as f32)
        }
        Some(Value::Float(number)) => format!("{number:?}"),
        Some(Value::Bool(flag)) => flag.to_string(),
        Some(Value::Text(text)) => text.escape_debug().to_string(),
        Some(Value::Bytes(bytes)) => format!("({} bytes)", bytes.len()),
        Some(Value::Null) => "none".into(),
        Some(Value::Array(items)) => {
            let shown = items.iter().take(SHOWN).map(|item| show(Some(item)));
            format!("[{}]", list(shown.collect(), items.len()))
        }
        Some(Value::Map(entries)) => {
            let entry =
                |(key, item): &(Value, Value)| format!("{}: {}", show(Some(key)), show(Some(item)));
            format!("{{{}}}", list(entries.iter().take(SHOWN).map(entry).collect(), entries.len()))
        }
        Some(other) => format!("{other:?}"),
    }
}
