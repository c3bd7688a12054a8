//! Running an edited script over the state of the old one.
//!
//! A global or a file-level local keeps its value unless the edit changed what it starts as.
//! Functions are always the new ones, also within a table that is kept.

use super::mark::Reachable;
use super::{Function, GLOBALS, Heap, REGISTRY, Table, Upvalue};
use crate::op::Capture;
use crate::size;
use crate::value::{Kind, Tag, Value};
use std::collections::{BTreeMap, BTreeSet};
use tickwright_sim::StateHasher;

/// The most values that are hashed, over all variables.
const HASHED_VALUE_LIMIT: usize = 2_000_000;
/// The hash of a variable that starts as a function.
const FUNCTION_HASH: u64 = 0;

/// For each variable, a hash of what the script's top level left in it.
pub type InitialHashes = BTreeMap<String, u64>;

/// A global or a file-level local.
struct Variable {
    storage: Storage,
    value: Value,
}

enum Storage {
    /// Its key in `_G`.
    Global(Value),
    /// Its upvalues. A local that is never assigned again has one in each closure.
    Local(Vec<u32>),
}

/// Variables by name. A local's name starts with that of its file.
type Variables = BTreeMap<String, Variable>;

/// What a heap held before its script ran again.
pub struct Reload {
    old_variables: Variables,
    registry: Table,
    /// Closures from this index on are the new script's.
    first_new_closure: u32,
}

impl Heap {
    /// What its variables start as. Call it when the script's top level has run.
    pub fn initial_hashes(&self) -> InitialHashes {
        self.hash_variables(&self.variables(0))
    }

    /// Globals, and the file-level locals that closures from `first_closure` on have captured.
    /// Locals that share a name, as those of a loop's body do, cannot be told apart and are left out.
    fn variables(&self, first_closure: u32) -> Variables {
        let mut variables = self.global_variables();
        let mut ambiguous = BTreeSet::new();
        let captures_by_chunk: Vec<_> =
            self.chunks.iter().map(|linked| linked.chunk.captures_by_prototype()).collect();

        for index in Reachable::mark(self).closures.indices {
            let closure = self.closures[index as usize];
            let Function::Lua { chunk, prototype } = closure.function else { continue };
            let captures = &captures_by_chunk[chunk as usize][prototype as usize];
            let prototype = self.prototype(chunk, prototype);
            if index < first_closure || !prototype.is_top_level {
                continue;
            }

            let upvalues = prototype.upvalue_names.iter().zip(self.upvalues_of(closure));
            for ((name, &upvalue), capture) in upvalues.zip(captures) {
                let name = format!("{}: {name}", self.chunk(chunk).name);
                let value = self.closed_value(upvalue);
                let new = Variable { storage: Storage::Local(Vec::new()), value };
                let variable = variables.entry(name.clone()).or_insert(new);
                let Storage::Local(known) = &mut variable.storage else { continue };
                known.push(upvalue);

                let is_copy =
                    !matches!(capture, Capture::ByReference(_)) && variable.value == value;
                if known[0] != upvalue && !is_copy {
                    ambiguous.insert(name);
                }
            }
        }

        variables.retain(|name, _| !ambiguous.contains(name));
        variables
    }

    fn global_variables(&self) -> Variables {
        let mut variables = Variables::new();
        for (key, value) in self.table_at(GLOBALS).iter() {
            if let Some(name) = self.text(key) {
                let name = String::from_utf8_lossy(name).into_owned();
                variables.insert(name, Variable { storage: Storage::Global(key), value });
            }
        }
        variables
    }

    fn hash_variables(&self, variables: &Variables) -> InitialHashes {
        let mut values_left = HASHED_VALUE_LIMIT;
        let mut hashes = InitialHashes::new();
        for (name, variable) in variables {
            hashes.insert(name.clone(), self.hash_data(variable.value, &mut values_left));
        }
        hashes
    }

    /// Hashes a value and all that it holds. Within a table, functions do not count.
    fn hash_data(&self, value: Value, values_left: &mut usize) -> u64 {
        if value.is_function() {
            return FUNCTION_HASH;
        }

        let mut hasher = StateHasher::default();
        let mut pending = vec![value];
        let mut seen = BTreeSet::from([GLOBALS]);
        while let Some(value) = pending.pop() {
            match value.kind() {
                Kind::Object(Tag::String, index) => hasher.value(&self.strings.get(index).hash),
                Kind::Object(Tag::Table, index) if *values_left > 0 && seen.insert(index) => {
                    let table = self.table_at(index);
                    *values_left = values_left.saturating_sub(table.size() / size::VALUE);
                    for (key, value) in table.iter() {
                        if !value.is_function() {
                            pending.extend([key, value]);
                        }
                    }
                }
                Kind::Number(number) if number.is_nan() => {}
                Kind::Object(..) => {}
                Kind::Nil | Kind::Bool(_) | Kind::Number(_) => hasher.value(&value.bits()),
            }
        }
        hasher.finish()
    }

    /// Puts the functions that are anywhere in `new` at the same keys in `old`.
    fn replace_functions(&mut self, old: Value, new: Value, seen: &mut BTreeSet<u32>) {
        let mut pending = vec![(old, new)];
        while let Some((old, new)) = pending.pop() {
            let Some(old) = old.index(Tag::Table) else { continue };
            let Some(new) = new.index(Tag::Table) else { continue };
            if old == new || !seen.insert(new) {
                continue;
            }

            pending.push((self.table_at(old).metatable, self.table_at(new).metatable));
            let entries: Vec<_> = self.table_at(new).iter().collect();
            for (key, value) in entries {
                if value.is_function() {
                    self.table_mut(old).set(key, value);
                } else {
                    pending.push((self.table_at(old).get(key), value));
                }
            }
        }
    }
}

impl Reload {
    /// Call it before the edited script runs. It removes the global functions that the old one
    /// defined.
    pub fn begin(heap: &mut Heap, old_hashes: &InitialHashes) -> Self {
        let old_variables = heap.variables(0);
        for (name, variable) in &old_variables {
            if let Storage::Global(key) = variable.storage
                && old_hashes.get(name) == Some(&FUNCTION_HASH)
                && variable.value.index(Tag::Closure).is_some()
            {
                heap.table_mut(GLOBALS).set(key, Value::NIL);
            }
        }

        Self {
            old_variables,
            registry: heap.table_at(REGISTRY).clone(),
            first_new_closure: heap.closures.len() as u32,
        }
    }

    /// Call it when the edited script has run. It puts back what is kept, the registry included,
    /// and returns the edited script's initial hashes.
    pub fn finish(self, heap: &mut Heap, old_hashes: &InitialHashes) -> InitialHashes {
        let new_variables = heap.variables(self.first_new_closure);
        let new_hashes = heap.hash_variables(&new_variables);

        let mut seen_tables = BTreeSet::new();
        let mut merged_upvalues = BTreeMap::new();
        for (name, new) in new_variables {
            let Some(old) = self.old_variables.get(&name) else { continue };
            let starts_the_same = old_hashes.get(&name) == new_hashes.get(&name);
            let keeps_value = starts_the_same && !new.value.is_function();
            let value = if keeps_value { old.value } else { new.value };
            heap.replace_functions(value, new.value, &mut seen_tables);

            match (&new.storage, &old.storage) {
                (Storage::Global(key), _) => heap.table_mut(GLOBALS).set(*key, value),
                // Old and new closures get one upvalue, so that those which were scheduled before
                // the reload go on sharing the local.
                (Storage::Local(new_upvalues), Storage::Local(old_upvalues)) => {
                    for &upvalue in old_upvalues {
                        heap.upvalues[upvalue as usize] = Upvalue::Closed(value);
                    }
                    for &upvalue in new_upvalues.iter().chain(old_upvalues) {
                        merged_upvalues.insert(upvalue, old_upvalues[0]);
                    }
                }
                (Storage::Local(_), Storage::Global(_)) => {}
            }
        }

        for upvalue in &mut heap.captures {
            if let Some(&merged) = merged_upvalues.get(upvalue) {
                *upvalue = merged;
            }
        }
        *heap.table_mut(REGISTRY) = self.registry;
        new_hashes
    }
}
