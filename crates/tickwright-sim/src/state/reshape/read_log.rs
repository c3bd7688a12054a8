//! Finding the stored fields that a type did not read.

use crate::state::{UnreadField, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

/// How many of a struct's new fields are tried as the new name of an old one.
const MAX_NEW_FIELDS: usize = 32;
/// A field's path is cut off after this many characters.
const PATH_LIMIT: usize = 200;

/// The values of a stored tree that a type may not have read, by their addresses.
#[derive(Default)]
pub(super) struct ReadLog {
    ignored: BTreeSet<*const Value>,
    /// Taken without a type, so that only what is written back shows whether they were kept.
    buffered: BTreeSet<*const Value>,
}

impl ReadLog {
    pub fn note_ignored(&mut self, value: &Value) {
        self.ignored.insert(value);
    }

    pub fn note_buffered(&mut self, value: &Value) {
        self.buffered.insert(value);
    }

    /// The unread fields, one for each name. `rewritten` is what the type stores of the value that
    /// it read.
    pub fn unread_fields(&self, stored: &Value, rewritten: &Value) -> Vec<UnreadField> {
        let mut search = Search { log: self, path: Vec::new(), found: BTreeMap::new() };
        search.visit(stored, Some(rewritten));
        let field = |(name, path): (&str, String)| UnreadField { name: name.into(), path };
        search.found.into_iter().map(field).collect()
    }
}

/// A walk of the stored tree, with the rewritten one beside it as far as that has the same shape.
struct Search<'a> {
    log: &'a ReadLog,
    /// The names of the fields that the walk is within.
    path: Vec<&'a str>,
    /// The path of each unread field, by its name.
    found: BTreeMap<&'a str, String>,
}

impl<'a> Search<'a> {
    fn visit(&mut self, stored: &'a Value, rewritten: Option<&Value>) {
        match stored {
            Value::Array(items) => {
                let rewritten = rewritten.and_then(Value::as_array);
                for (index, item) in items.iter().enumerate() {
                    self.visit(item, rewritten.and_then(|items| items.get(index)));
                }
            }
            Value::Map(entries) => match rewritten {
                Some(Value::Map(rewritten)) => self.visit_map(entries, rewritten),
                _ => self.visit_map(entries, &[]),
            },
            _ => {}
        }
    }

    fn visit_map(&mut self, stored: &'a [(Value, Value)], rewritten: &[(Value, Value)]) {
        let stored_fields = fields_by_name(stored);
        let rewritten_fields = fields_by_name(rewritten);
        let mut new_fields: Vec<&Value> = rewritten_fields
            .iter()
            .filter(|(name, _)| !stored_fields.contains_key(*name))
            .map(|(_, value)| *value)
            .take(MAX_NEW_FIELDS)
            .collect();

        for (index, (key, value)) in stored.iter().enumerate() {
            let Some(name) = key.as_text() else {
                self.visit(value, rewritten.get(index).map(|(_, value)| value));
                continue;
            };

            let address = std::ptr::from_ref(value);
            self.path.push(name);
            if let Some(&kept) = rewritten_fields.get(name) {
                self.visit(value, Some(kept));
            } else if self.log.ignored.contains(&address) {
                self.report(name);
            } else if let Some(renamed) = new_fields.iter().position(|new| *new == value) {
                // It was read by an alias.
                new_fields.swap_remove(renamed);
            } else if self.log.buffered.contains(&address) {
                self.report(name);
            } else {
                // It was read by an alias, and what it holds has changed too.
                let alike =
                    new_fields.iter().find(|new| discriminant(**new) == discriminant(value));
                self.visit(value, alike.copied());
            }
            self.path.pop();
        }
    }

    fn report(&mut self, name: &'a str) {
        // Joined lazily, since a name from a file may be of any length.
        let dotted = self.path.iter().flat_map(|step| std::iter::once('.').chain(step.chars()));
        self.found.entry(name).or_insert_with(|| dotted.skip(1).take(PATH_LIMIT).collect());
    }
}

fn fields_by_name(entries: &[(Value, Value)]) -> BTreeMap<&str, &Value> {
    entries.iter().filter_map(|(key, value)| Some((key.as_text()?, value))).collect()
}
