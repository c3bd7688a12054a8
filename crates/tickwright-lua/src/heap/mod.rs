//! Everything that one Lua state holds.
//!
//! An object's index, and what garbage lies around it, can differ between two heaps that are equal.
//! No script can see either.

mod collect;
mod hash;
mod mark;
mod metamethod;
mod pages;
mod reload;
mod stored;
mod strings;
mod table;

pub use collect::CollectError;
pub(crate) use metamethod::Metamethod;
pub use reload::{InitialHashes, Reload};
pub(crate) use table::Field;
pub use table::Table;

use crate::chunk::{Chunk, Constant, Prototype};
use crate::machine::Thread;
use crate::value::{Tag, Value};
use pages::Pages;
use std::sync::Arc;
use strings::Strings;
use tickwright_sim::Rng;

// The roots are the tables that everything else is reached from. They come first in every heap.
pub(crate) const GLOBALS: u32 = 0;
pub(crate) const STRING_METHODS: u32 = 1;
const REGISTRY: u32 = 2;
const ROOT_COUNT: u32 = 3;

/// A Lua state. A copy shares its tables until they change.
#[derive(Clone)]
pub struct Heap {
    pub(crate) strings: Strings,
    tables: Pages,
    pub(crate) closures: Vec<Closure>,
    /// The upvalues of each closure, one closure after another, as indices into `upvalues`.
    pub(crate) captures: Vec<u32>,
    pub(crate) upvalues: Vec<Upvalue>,
    pub(crate) chunks: Arc<Vec<Arc<LinkedChunk>>>,
    pub(crate) threads: Vec<Thread>,
    pub(crate) rng: Rng,
    /// How many tables `tostring` has given a serial number.
    pub(crate) serials: u32,
    /// Bytes that may be allocated before the next collection.
    pub(crate) allowance: i64,
}

/// A function with its upvalues.
#[derive(Clone, Copy)]
pub(crate) struct Closure {
    pub function: Function,
    /// Where its upvalues start in `Heap::captures`.
    pub first_capture: u32,
}

/// What a closure runs.
#[derive(Clone, Copy)]
pub(crate) enum Function {
    /// An index into `Heap::chunks`, and one into that chunk's prototypes.
    Lua { chunk: u32, prototype: u32 },
    /// A function of the standard library, whose one upvalue is its state.
    Builtin(u32),
}

/// A local that closures have captured.
#[derive(Clone, Copy)]
pub(crate) enum Upvalue {
    /// Its function is still running, and has it in this slot of the stack.
    Open(usize),
    Closed(Value),
}

/// A chunk, with its constants as values of one heap.
pub(crate) struct LinkedChunk {
    pub chunk: Arc<Chunk>,
    pub constants: Vec<Value>,
}

impl Heap {
    /// `_G`.
    pub const GLOBALS: Value = Value::tagged(Tag::Table, GLOBALS);
    /// A table for the host, which no script can reach.
    pub const REGISTRY: Value = Value::tagged(Tag::Table, REGISTRY);

    /// A state with the standard library, whose `math.random` follows from `seed`.
    pub fn new(seed: u64) -> Self {
        let mut heap = Self::empty(Rng::new(seed));
        for _ in 0..ROOT_COUNT {
            heap.add_table(Table::default());
        }
        crate::library::install(&mut heap);
        heap
    }

    /// A heap that does not even have its roots.
    fn empty(rng: Rng) -> Self {
        Self {
            strings: Strings::default(),
            tables: Pages::default(),
            closures: Vec::new(),
            captures: Vec::new(),
            upvalues: Vec::new(),
            chunks: Arc::default(),
            threads: Vec::new(),
            rng,
            serials: 0,
            allowance: 0,
        }
    }

    /// A table's field of this name, ignoring any metatable.
    pub fn field(&self, table: Value, name: &str) -> Value {
        if let Some(table) = self.table(table)
            && let Some(key) = self.strings.find(name.as_bytes())
        {
            return table.field(Value::tagged(Tag::String, key));
        }
        Value::NIL
    }

    /// Sets a table's field of this name, free of any budget.
    pub fn set_field(&mut self, table: Value, name: &str, value: Value) {
        let key = self.string(name.as_bytes());
        if let Some(table) = table.index(Tag::Table) {
            self.table_mut(table).set(key, value);
        }
    }

    /// Makes a global that calls the [`Host`](crate::Host) with this name.
    pub fn declare(&mut self, name: &str) {
        let function = Value::tagged(Tag::HostFunction, self.strings.intern(name.as_bytes()));
        self.set_field(Self::GLOBALS, name, function);
    }

    /// Makes a string, free of any budget.
    pub fn string(&mut self, text: &[u8]) -> Value {
        Value::tagged(Tag::String, self.strings.intern(text))
    }

    /// The bytes of a string.
    pub fn text(&self, value: Value) -> Option<&[u8]> {
        value.index(Tag::String).map(|index| self.strings.bytes(index))
    }

    /// The table that a value is.
    #[inline(always)]
    pub fn table(&self, value: Value) -> Option<&Table> {
        value.index(Tag::Table).map(|index| self.table_at(index))
    }

    #[inline(always)]
    pub(crate) fn table_at(&self, index: u32) -> &Table {
        self.tables.get(index)
    }

    #[inline(always)]
    pub(crate) fn table_mut(&mut self, index: u32) -> &mut Table {
        self.tables.get_mut(index)
    }

    #[inline(always)]
    pub(crate) fn chunk(&self, index: u32) -> &Arc<Chunk> {
        &self.chunks[index as usize].chunk
    }

    #[inline(always)]
    pub(crate) fn prototype(&self, chunk: u32, prototype: u32) -> &Prototype {
        &self.chunk(chunk).prototypes[prototype as usize]
    }

    pub(crate) fn add_table(&mut self, table: Table) -> Value {
        Value::tagged(Tag::Table, self.tables.add(table))
    }

    pub(crate) fn add_upvalue(&mut self, upvalue: Upvalue) -> u32 {
        self.upvalues.push(upvalue);
        self.upvalues.len() as u32 - 1
    }

    pub(crate) fn add_closure(&mut self, closure: Closure) -> Value {
        self.closures.push(closure);
        Value::tagged(Tag::Closure, self.closures.len() as u32 - 1)
    }

    /// The index of a chunk in `chunks`, where it is added if it is new.
    pub(crate) fn link(&mut self, chunk: &Arc<Chunk>) -> u32 {
        if let Some(index) = self.chunks.iter().position(|linked| linked.chunk.hash == chunk.hash) {
            return index as u32;
        }

        let constants = chunk.constants.iter().map(|constant| match constant {
            Constant::Nil | Constant::Template(_) => Value::NIL,
            Constant::Bool(flag) => (*flag).into(),
            Constant::Number(number) => (*number).into(),
            Constant::String(text) => self.string(text),
        });
        let linked = LinkedChunk { chunk: chunk.clone(), constants: constants.collect() };
        Arc::make_mut(&mut self.chunks).push(Arc::new(linked));
        self.chunks.len() as u32 - 1
    }

    /// A closure's upvalues, as indices into `upvalues`.
    fn upvalues_of(&self, closure: Closure) -> &[u32] {
        let count = match closure.function {
            Function::Lua { chunk, prototype } => {
                self.prototype(chunk, prototype).upvalue_names.len()
            }
            Function::Builtin(_) => 1,
        };
        &self.captures[closure.first_capture as usize..][..count]
    }

    /// The value of an upvalue that is closed, as they all are while nothing runs.
    pub(crate) fn closed_value(&self, upvalue: u32) -> Value {
        match self.upvalues[upvalue as usize] {
            Upvalue::Closed(value) => value,
            Upvalue::Open(_) => Value::NIL,
        }
    }
}
