//! Running an edited script over the state of the old one.
//!
//! A global or a file-level local keeps its value unless the edit changed what it starts as.
//! Functions are always the new ones, also within a table that is kept.

use super::census::Census;
use super::{Cell, Closure, GLOBALS, Heap, REGISTRY, Table};
use crate::value::{Kind, Tag, Value};
use std::collections::{BTreeMap, BTreeSet};
use tickwright_sim::StateHasher;

/// The most values looked at, over all variables.
const EFFORT: usize = 2_000_000;

/// For each variable, a hash of what the script's top level left in it.
pub type Beginnings = BTreeMap<String, u64>;

enum Variable {
    Global(Value),
    /// One that is never assigned again has a cell in each closure.
    Local(Vec<u32>),
}

/// What a heap held before its script ran again.
pub struct Reload {
    old: BTreeMap<String, (Variable, Value)>,
    registry: Table,
    /// Closures from this place on are the new script's.
    first_closure: u32,
}

impl Heap {
    /// Globals, and the file-level locals that closures from `first_closure` on have captured.
    /// Locals that share a name, as those of a loop's body do, cannot be told apart and are left out.
    fn variables(&self, first_closure: u32) -> BTreeMap<String, (Variable, Value)> {
        let global = |(key, value)| {
            Some((String::from_utf8_lossy(self.text(key)?).into(), (Variable::Global(key), value)))
        };
        let mut all: BTreeMap<_, _> = self.table_at(GLOBALS).iter().filter_map(global).collect();
        let shared: Vec<_> = self.code.iter().map(|code| code.chunk.shared_captures()).collect();
        let mut namesakes = BTreeSet::new();
        for place in Census::of(self).closures.places.into_iter().filter(|&it| it >= first_closure)
        {
            let Closure { code: Some(code), function, .. } = self.closures[place as usize] else {
                continue;
            };
            let chunk = &self.code[code as usize].chunk;
            if !chunk.functions[function as usize].is_outermost {
                continue;
            }
            let shared = &shared[code as usize][function as usize];
            for ((name, cell), &is_shared) in self.captured(place).zip(shared) {
                let name = format!("{}: {name}", chunk.name);
                let value = self.closed(cell);
                let entry = all.entry(name.clone()).or_insert((Variable::Local(Vec::new()), value));
                if let (Variable::Local(cells), first) = entry {
                    cells.push(cell);
                    if cells[0] != cell && (is_shared || *first != value) {
                        namesakes.insert(name);
                    }
                }
            }
        }
        all.retain(|name, _| !namesakes.contains(name));
        all
    }

    /// What its variables start as. Call it when the script's top level has run.
    pub fn beginnings(&self) -> Beginnings {
        self.digests(&self.variables(0))
    }

    fn digests(&self, variables: &BTreeMap<String, (Variable, Value)>) -> Beginnings {
        let mut effort = EFFORT;
        variables
            .iter()
            .map(|(name, (_, value))| (name.clone(), self.digest(*value, &mut effort)))
            .collect()
    }

    /// 0 for a function. Within a table, functions do not count.
    fn digest(&self, value: Value, effort: &mut usize) -> u64 {
        if value.is_function() {
            return 0;
        }
        let mut hasher = StateHasher::default();
        let mut pending = vec![value];
        let mut seen = BTreeSet::from([GLOBALS]);
        while let Some(value) = pending.pop() {
            match value.kind() {
                Kind::Indexed(Tag::String, place) => hasher.value(&self.strings.get(place).0),
                Kind::Indexed(Tag::Table, place) if *effort > 0 && seen.insert(place) => {
                    *effort = effort.saturating_sub(self.table_at(place).size() / 8);
                    let data =
                        self.table_at(place).iter().filter(|(_, value)| !value.is_function());
                    pending.extend(data.flat_map(<[Value; 2]>::from));
                }
                Kind::Number(number) if number.is_nan() => {}
                Kind::Indexed(..) => {}
                _ => hasher.value(&value.bits()),
            }
        }
        hasher.finish()
    }

    /// Puts the functions that are anywhere in `new` at the same keys in `old`.
    fn renew_functions(&mut self, old: Value, new: Value, seen: &mut BTreeSet<u32>) {
        let mut pending = vec![(old, new)];
        while let Some((old, new)) = pending.pop() {
            let Some((old, new)) = old.index(Tag::Table).zip(new.index(Tag::Table)) else {
                continue;
            };
            if old == new || !seen.insert(new) {
                continue;
            }
            pending.push((self.table_at(old).metatable, self.table_at(new).metatable));
            for (key, value) in self.table_at(new).iter().collect::<Vec<_>>() {
                match value.is_function() {
                    true => self.table_mut(old).set(key, value),
                    false => pending.push((self.table_at(old).get(key), value)),
                }
            }
        }
    }
}

impl Reload {
    /// Call it before the edited script runs. The functions that the old one defined go.
    pub fn begin(heap: &mut Heap, beginnings: &Beginnings) -> Self {
        let old = heap.variables(0);
        for (name, (variable, value)) in &old {
            if let (Variable::Global(key), Some(0), Some(_)) =
                (variable, beginnings.get(name), value.index(Tag::Closure))
            {
                heap.table_mut(GLOBALS).set(*key, Value::NIL);
            }
        }
        Self {
            old,
            registry: heap.table_at(REGISTRY).clone(),
            first_closure: heap.closures.len() as u32,
        }
    }

    /// Call it afterwards. It puts back what is kept, the registry included, and returns the new
    /// beginnings.
    pub fn finish(self, heap: &mut Heap, beginnings: &Beginnings) -> Beginnings {
        let new = heap.variables(self.first_closure);
        let digests = heap.digests(&new);
        let mut seen = BTreeSet::new();
        let mut merged = BTreeMap::new();
        for (name, (variable, fresh)) in new {
            let Some((before, old)) = self.old.get(&name) else { continue };
            let keeps = !fresh.is_function() && beginnings.get(&name) == digests.get(&name);
            let value = if keeps { *old } else { fresh };
            heap.renew_functions(value, fresh, &mut seen);
            match (variable, before) {
                (Variable::Global(key), _) => heap.table_mut(GLOBALS).set(key, value),
                // So that closures which were scheduled before go on sharing it.
                (Variable::Local(cells), Variable::Local(before)) => {
                    before.iter().for_each(|&cell| heap.cells[cell as usize] = Cell::Closed(value));
                    merged.extend(cells.iter().chain(before).map(|&cell| (cell, before[0])));
                }
                _ => {}
            }
        }
        heap.captures
            .iter_mut()
            .for_each(|cell| *cell = merged.get(cell).copied().unwrap_or(*cell));
        *heap.table_mut(REGISTRY) = self.registry;
        digests
    }
}
