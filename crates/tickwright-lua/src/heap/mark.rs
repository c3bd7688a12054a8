//! Marking: finding what a script can still reach, and numbering it in an order that equal heaps
//! agree on. Collecting, hashing and storing a heap all go by these numbers.

use super::{Function, Heap, ROOT_COUNT, Table};
use crate::number;
use crate::value::{Tag, Value};

const UNMARKED: u32 = u32::MAX;
const ROOT_NAMES: [&str; ROOT_COUNT as usize] = ["_G", "string", "(scheduled)"];
/// The most edges that an object's name shows.
const NAME_DEPTH_LIMIT: usize = 6;
/// The most bytes of a key that a name shows.
const KEY_LENGTH_LIMIT: usize = 32;

/// The marked objects of one kind, numbered in the order in which they were reached.
pub struct Marked {
    /// For each number, the object's index in the heap.
    pub indices: Vec<u32>,
    /// For each index in the heap, the object's number.
    numbers: Vec<u32>,
}

impl Marked {
    fn new(object_count: usize) -> Self {
        Self { indices: Vec::new(), numbers: vec![UNMARKED; object_count] }
    }

    /// Marks an object, and returns whether it was unmarked until now.
    fn mark(&mut self, index: u32) -> bool {
        let is_new = self.numbers[index as usize] == UNMARKED;
        if is_new {
            self.numbers[index as usize] = self.indices.len() as u32;
            self.indices.push(index);
        }
        is_new
    }

    pub fn number(&self, index: u32) -> u32 {
        self.numbers[index as usize]
    }
}

/// How an object was first reached. A `parent` is an index into `Reachable::objects`.
#[derive(Clone, Copy)]
enum Edge<'a> {
    Root(&'static str),
    Key {
        parent: usize,
        key: Value,
    },
    /// Any other part of the parent, such as its metatable.
    Part {
        parent: usize,
        label: &'static str,
    },
    /// An upvalue of this name.
    Local(&'a str),
}

struct Reached<'a> {
    value: Value,
    edge: Edge<'a>,
}

/// Everything in a heap that can be reached from its roots.
pub struct Reachable<'a> {
    heap: &'a Heap,
    pub tables: Marked,
    pub closures: Marked,
    pub upvalues: Marked,
    pub chunks: Marked,
    /// The name of each upvalue, by number.
    pub upvalue_names: Vec<&'a str>,
    /// Every table, closure and coroutine, breadth first.
    objects: Vec<Reached<'a>>,
}

impl<'a> Reachable<'a> {
    pub fn mark(heap: &'a Heap) -> Self {
        let mut reachable = Self {
            heap,
            tables: Marked::new(heap.tables.count()),
            closures: Marked::new(heap.closures.len()),
            upvalues: Marked::new(heap.upvalues.len()),
            chunks: Marked::new(heap.chunks.len()),
            upvalue_names: Vec::new(),
            objects: Vec::new(),
        };
        for (root, name) in (0..ROOT_COUNT).zip(ROOT_NAMES) {
            reachable.mark_value(Value::tagged(Tag::Table, root), Edge::Root(name));
        }

        // The list is its own queue: traversing an object appends those that it refers to.
        let mut next = 0;
        while let Some(&Reached { value, .. }) = reachable.objects.get(next) {
            if let Some(table) = heap.table(value) {
                reachable.traverse_table(next, table);
            } else if let Some(closure) = value.index(Tag::Closure) {
                reachable.traverse_closure(next, closure);
            }
            next += 1;
        }
        reachable
    }

    #[inline(always)]
    fn mark_value(&mut self, value: Value, edge: Edge<'a>) {
        let is_new = if let Some(table) = value.index(Tag::Table) {
            self.tables.mark(table)
        } else if let Some(closure) = value.index(Tag::Closure) {
            self.closures.mark(closure)
        } else {
            value.index(Tag::Thread).is_some()
        };
        if is_new {
            self.objects.push(Reached { value, edge });
        }
    }

    fn traverse_table(&mut self, parent: usize, table: &Table) {
        for (index, &item) in table.items.iter().enumerate() {
            self.mark_value(item, Edge::Key { parent, key: (index + 1).into() });
        }
        for field in &table.fields {
            // The key of a dead field does not keep a coroutine alive.
            if !field.is_dead() || field.key.index(Tag::Thread).is_none() {
                self.mark_value(field.key, Edge::Part { parent, label: "(a key)" });
            }
            self.mark_value(field.value, Edge::Key { parent, key: field.key });
        }
        self.mark_value(table.metatable, Edge::Part { parent, label: "(metatable)" });
    }

    fn traverse_closure(&mut self, parent: usize, index: u32) {
        let heap = self.heap;
        let closure = heap.closures[index as usize];
        let upvalues = heap.upvalues_of(closure);
        match closure.function {
            Function::Lua { chunk, prototype } => {
                self.chunks.mark(chunk);
                let names = &heap.prototype(chunk, prototype).upvalue_names;
                for (name, &upvalue) in names.iter().zip(upvalues) {
                    self.mark_upvalue(upvalue, name, Edge::Local(name));
                }
            }
            Function::Builtin(_) => {
                self.mark_upvalue(upvalues[0], "state", Edge::Part { parent, label: "(state)" });
            }
        }
    }

    fn mark_upvalue(&mut self, upvalue: u32, name: &'a str, edge: Edge<'a>) {
        if self.upvalues.mark(upvalue) {
            self.upvalue_names.push(name);
            self.mark_value(self.heap.closed_value(upvalue), edge);
        }
    }

    /// What a script would call each object that has `tag`, in order, such as `State.jobs[1]`.
    pub fn names(&self, tag: Tag) -> impl Iterator<Item = String> {
        (0..self.objects.len())
            .filter(move |&object| self.objects[object].value.index(tag).is_some())
            .map(|object| self.name(object, NAME_DEPTH_LIMIT))
    }

    fn name(&self, object: usize, depth: usize) -> String {
        match self.objects[object].edge {
            Edge::Root(name) => name.into(),
            Edge::Local(name) => format!("local {name}"),
            _ if depth == 0 => "…".into(),
            Edge::Part { parent, label } => format!("{}.{label}", self.name(parent, depth - 1)),
            Edge::Key { parent, key } => self.name_of_field(parent, key, depth - 1),
        }
    }

    fn name_of_field(&self, parent: usize, key: Value, depth: usize) -> String {
        if let Some(text) = self.heap.text(key) {
            let key = String::from_utf8_lossy(&text[..text.len().min(KEY_LENGTH_LIMIT)]);
            if self.objects[parent].value == Heap::GLOBALS {
                return key.into_owned();
            }
            return format!("{}.{key}", self.name(parent, depth));
        }

        let table = self.name(parent, depth);
        match key.number() {
            Some(index) => format!("{table}[{}]", number::to_string(index)),
            None => format!("{table}[a {}]", key.type_name()),
        }
    }
}
