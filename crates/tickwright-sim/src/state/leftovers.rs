//! Finding the stored fields that a type did not read.

use super::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

/// How many of a struct's new fields are tried as the new name of an old one.
const NEW_NAMES: usize = 32;
/// A field's path is cut off after this many characters.
const PATH_LIMIT: usize = 200;

/// A stored field that its type has no place for.
#[derive(Debug, PartialEq)]
pub(crate) struct UnreadField {
    pub name: String,
    /// Where it first occurs, such as `hull.armour`. Places in lists are left out.
    pub path: String,
}

/// The parts of a stored tree that may not have been read, by their addresses.
#[derive(Default)]
pub(super) struct Leftovers {
    ignored: BTreeSet<*const Value>,
    /// Taken without a type, so that only what is written back shows whether they were kept.
    buffered: BTreeSet<*const Value>,
}

impl Leftovers {
    pub fn ignore(&mut self, value: &Value) {
        self.ignored.insert(value);
    }

    pub fn buffer(&mut self, value: &Value) {
        self.buffered.insert(value);
    }

    /// One for each name. `rewritten` is what the type stores of the value that it read.
    pub fn unread_fields(&self, stored: &Value, rewritten: &Value) -> Vec<UnreadField> {
        let mut search = Search { leftovers: self, path: Vec::new(), found: BTreeMap::new() };
        search.value(stored, Some(rewritten));
        let found = search.found.into_iter();
        found.map(|(name, path)| UnreadField { name: name.into(), path }).collect()
    }
}

struct Search<'a> {
    leftovers: &'a Leftovers,
    path: Vec<&'a str>,
    /// Paths by name.
    found: BTreeMap<&'a str, String>,
}

impl<'a> Search<'a> {
    fn value(&mut self, stored: &'a Value, rewritten: Option<&Value>) {
        match stored {
            Value::Array(items) => {
                let rewritten = rewritten.and_then(Value::as_array);
                for (at, item) in items.iter().enumerate() {
                    self.value(item, rewritten.and_then(|items| items.get(at)));
                }
            }
            Value::Map(entries) => {
                self.map(entries, rewritten.and_then(Value::as_map).map_or(&[], Vec::as_slice));
            }
            _ => {}
        }
    }

    fn map(&mut self, stored: &'a [(Value, Value)], rewritten: &[(Value, Value)]) {
        let old_fields = by_name(stored);
        let fields = by_name(rewritten);
        let added = fields.iter().filter(|(name, _)| !old_fields.contains_key(*name));
        let mut added: Vec<&Value> = added.map(|(_, value)| *value).take(NEW_NAMES).collect();

        for (at, (key, value)) in stored.iter().enumerate() {
            let Some(name) = key.as_text() else {
                self.value(value, rewritten.get(at).map(|(_, value)| value));
                continue;
            };
            let address = std::ptr::from_ref(value);
            let is_ignored = self.leftovers.ignored.contains(&address);
            self.path.push(name);
            if let Some(&kept) = fields.get(name) {
                self.value(value, Some(kept));
            } else if is_ignored {
                self.report(name);
            } else if let Some(alias) = added.iter().position(|new| *new == value) {
                added.swap_remove(alias);
            } else if self.leftovers.buffered.contains(&address) {
                self.report(name);
            } else {
                // It was read by an alias, and what it holds has changed too.
                let alike = added.iter().find(|new| discriminant(**new) == discriminant(value));
                self.value(value, alike.copied());
            }
            self.path.pop();
        }
    }

    fn report(&mut self, name: &'a str) {
        let steps = self.path.iter().flat_map(|step| std::iter::once('.').chain(step.chars()));
        self.found.entry(name).or_insert_with(|| steps.skip(1).take(PATH_LIMIT).collect());
    }
}

fn by_name(entries: &[(Value, Value)]) -> BTreeMap<&str, &Value> {
    entries.iter().filter_map(|(key, value)| Some((key.as_text()?, value))).collect()
}
