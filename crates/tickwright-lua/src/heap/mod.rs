//! Everything that one Lua state holds.
//!
//! Where an object lies, and what garbage lies around it, can differ between two heaps that are
//! equal. No script can see either.

mod census;
mod collect;
mod pages;
mod reload;
mod stored;
mod strings;
mod table;

use crate::chunk::{Chunk, Constant};
use crate::machine::Thread;
use crate::value::{Tag, Value};
pub use reload::{Beginnings, Reload};
use std::sync::Arc;
pub(crate) use strings::Event;
use strings::Strings;
pub use table::Table;
use tickwright_sim::Rng;

/// The tables that everything else is reached from. They come first in every heap.
pub(crate) const GLOBALS: u32 = 0;
pub(crate) const STRING_METHODS: u32 = 1;
const REGISTRY: u32 = 2;
const ROOTS: u32 = 3;

/// A Lua state. A copy shares its tables until they change.
#[derive(Clone)]
pub struct Heap {
    pub(crate) strings: Strings,
    tables: pages::Pages,
    pub(crate) closures: Vec<Closure>,
    /// The cells of each closure, one closure after another.
    pub(crate) captures: Vec<u32>,
    pub(crate) cells: Vec<Cell>,
    pub(crate) code: Arc<Vec<Arc<Code>>>,
    pub(crate) threads: Vec<Thread>,
    pub(crate) rng: Rng,
    /// How many tables `tostring` has named.
    pub(crate) serials: u32,
    /// Bytes that may be allocated before the next collection.
    pub(crate) allowance: i64,
}

#[derive(Clone, Copy)]
pub(crate) struct Closure {
    /// A place in `Heap::code`, or else this is a builtin with one cell.
    pub code: Option<u32>,
    /// A function of that code, or a builtin.
    pub function: u32,
    /// Where its cells start in `Heap::captures`.
    pub captures: u32,
}

/// A local that closures have captured.
#[derive(Clone, Copy)]
pub(crate) enum Cell {
    /// Its function is still running, and has it at this place on the stack.
    Open(usize),
    Closed(Value),
}

/// A chunk, with its constants as values of one heap.
pub(crate) struct Code {
    pub chunk: Arc<Chunk>,
    pub constants: Vec<Value>,
}

impl Heap {
    /// A state with the standard library, whose `math.random` follows from `seed`.
    pub fn new(seed: u64) -> Self {
        let mut heap = Self::empty(Rng::new(seed));
        (0..ROOTS).for_each(|_| _ = heap.add_table(Table::default()));
        crate::library::install(&mut heap);
        heap
    }

    fn empty(rng: Rng) -> Self {
        let (strings, tables, closures, captures, cells, code, threads) = Default::default();
        let serials = 0;
        let allowance = 0;
        Self { strings, tables, closures, captures, cells, code, threads, rng, serials, allowance }
    }

    /// `_G`.
    pub const GLOBALS: Value = Value::tagged(Tag::Table, GLOBALS);
    /// A table for the host, which no script can reach.
    pub const REGISTRY: Value = Value::tagged(Tag::Table, REGISTRY);

    /// A table's field of this name, with no metatable asked.
    pub fn field(&self, table: Value, name: &str) -> Value {
        let key = self.strings.find(name.as_bytes()).map(|key| Value::tagged(Tag::String, key));
        self.table(table).zip(key).map_or(Value::NIL, |(table, key)| table.field(key))
    }

    /// Sets a table's field of this name, free of any budget.
    pub fn set_field(&mut self, table: Value, name: &str, value: Value) {
        let key = self.string(name.as_bytes());
        table.index(Tag::Table).into_iter().for_each(|table| self.table_mut(table).set(key, value));
    }

    /// Makes a global that calls the [`Host`](crate::Host) with this name.
    pub fn declare(&mut self, name: &str) {
        let function = Value::tagged(Tag::Api, self.strings.intern(name.as_bytes()));
        self.set_field(Self::GLOBALS, name, function);
    }

    /// A string, free of any budget.
    pub fn string(&mut self, text: &[u8]) -> Value {
        Value::tagged(Tag::String, self.strings.intern(text))
    }

    /// The bytes of a string.
    pub fn text(&self, value: Value) -> Option<&[u8]> {
        value.index(Tag::String).map(|index| self.strings.get(index).1)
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

    pub(crate) fn add_table(&mut self, table: Table) -> Value {
        Value::tagged(Tag::Table, self.tables.add(table))
    }

    pub(crate) fn add_cell(&mut self, cell: Cell) -> u32 {
        self.cells.push(cell);
        self.cells.len() as u32 - 1
    }

    pub(crate) fn add_closure(&mut self, closure: Closure) -> Value {
        self.closures.push(closure);
        Value::tagged(Tag::Closure, self.closures.len() as u32 - 1)
    }

    /// The place in `code` of a chunk, which is added if it is new.
    pub(crate) fn link(&mut self, chunk: &Arc<Chunk>) -> u32 {
        if let Some(place) = self.code.iter().position(|code| code.chunk.hash == chunk.hash) {
            return place as u32;
        }
        let value = |constant: &Constant| match constant {
            Constant::Nil | Constant::Shape(_) => Value::NIL,
            Constant::Bool(flag) => (*flag).into(),
            Constant::Number(number) => (*number).into(),
            Constant::String(text) => self.string(text),
        };
        let code =
            Code { constants: chunk.constants.iter().map(value).collect(), chunk: chunk.clone() };
        Arc::make_mut(&mut self.code).push(Arc::new(code));
        self.code.len() as u32 - 1
    }

    /// The name and the cell of each local that a closure has captured.
    fn captured(&self, closure: u32) -> impl Iterator<Item = (&str, u32)> {
        let Closure { code, function, captures } = self.closures[closure as usize];
        let names =
            code.map(|code| &self.code[code as usize].chunk.functions[function as usize].captures);
        let name = move |at: usize| names.map_or("state", |names| &names[at]);
        (0..names.map_or(1, Vec::len))
            .map(move |at| (name(at), self.captures[captures as usize + at]))
    }

    /// While nothing runs, every cell is closed.
    pub(crate) fn closed(&self, cell: u32) -> Value {
        match self.cells[cell as usize] {
            Cell::Closed(value) => value,
            Cell::Open(_) => Value::NIL,
        }
    }
}
