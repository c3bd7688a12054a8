//! What a script can still reach, numbered in an order that equal heaps agree on.

use super::{Heap, ROOTS};
use crate::value::{Kind, Tag, Value};
use tickwright_sim::StateHasher;

const UNSEEN: u32 = u32::MAX;
/// A name has at most this many steps, each of at most so many characters.
const STEPS: usize = 6;
const STEP_LENGTH: usize = 32;

/// The places in a heap of one kind of object, by number, and the reverse.
pub struct Roll {
    pub places: Vec<u32>,
    numbers: Vec<u32>,
}

impl Roll {
    fn new(count: usize) -> Self {
        Self { places: Vec::new(), numbers: vec![UNSEEN; count] }
    }

    /// Returns whether it is new.
    fn add(&mut self, place: u32) -> bool {
        let is_new = self.numbers[place as usize] == UNSEEN;
        if is_new {
            self.numbers[place as usize] = self.places.len() as u32;
            self.places.push(place);
        }
        is_new
    }

    pub fn number(&self, place: u32) -> u32 {
        self.numbers[place as usize]
    }
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Root(&'static str),
    /// From the object that was found at this point.
    Key(usize, Value),
    Part(usize, &'static str),
    Local(&'a str),
}

pub struct Census<'a> {
    heap: &'a Heap,
    pub tables: Roll,
    pub closures: Roll,
    pub cells: Roll,
    pub code: Roll,
    pub cell_names: Vec<&'a str>,
    /// Every table, closure and coroutine, with the way to it.
    found: Vec<(Value, Step<'a>)>,
}

impl<'a> Census<'a> {
    pub fn of(heap: &'a Heap) -> Self {
        let [tables, closures, cells, code] =
            [heap.tables.count(), heap.closures.len(), heap.cells.len(), heap.code.len()]
                .map(Roll::new);
        let mut census =
            Self { heap, tables, closures, cells, code, cell_names: Vec::new(), found: Vec::new() };
        for (root, name) in (0..ROOTS).zip(["_G", "string", "(scheduled)"]) {
            census.visit(Value::tagged(Tag::Table, root), || Step::Root(name));
        }
        let mut next = 0;
        while let Some(&(value, _)) = census.found.get(next) {
            census.explore(next, value);
            next += 1;
        }
        census
    }

    #[inline(always)]
    fn visit(&mut self, value: Value, step: impl FnOnce() -> Step<'a>) {
        if value.index(Tag::Table).is_some_and(|table| self.tables.add(table))
            || value.index(Tag::Closure).is_some_and(|closure| self.closures.add(closure))
            || value.index(Tag::Thread).is_some()
        {
            self.found.push((value, step()));
        }
    }

    fn explore(&mut self, at: usize, value: Value) {
        let heap = self.heap;
        if let Some(table) = heap.table(value) {
            (1_usize..)
                .zip(&table.items)
                .for_each(|(key, &item)| self.visit(item, || Step::Key(at, key.into())));
            for &(key, value) in &table.fields {
                if !value.is_nil() || key.index(Tag::Thread).is_none() {
                    self.visit(key, || Step::Part(at, "(a key)"));
                }
                self.visit(value, || Step::Key(at, key));
            }
            self.visit(table.metatable, || Step::Part(at, "(metatable)"));
        } else if let Some(closure) = value.index(Tag::Closure) {
            heap.closures[closure as usize]
                .code
                .into_iter()
                .for_each(|code| _ = self.code.add(code));
            for (name, cell) in heap.captured(closure) {
                if self.cells.add(cell) {
                    self.cell_names.push(name);
                    let is_builtin = heap.closures[closure as usize].code.is_none();
                    self.visit(heap.closed(cell), || {
                        if is_builtin { Step::Part(at, "(state)") } else { Step::Local(name) }
                    });
                }
            }
        }
    }

    /// What a script would call the objects that have `tag`, in order.
    pub fn names(&self, tag: Tag) -> impl Iterator<Item = String> {
        let tagged = move |&at: &usize| self.found[at].0.index(tag).is_some();
        (0..self.found.len()).filter(tagged).map(|at| self.name(at, STEPS))
    }

    fn name(&self, at: usize, steps: usize) -> String {
        match self.found[at].1 {
            Step::Root(name) => name.into(),
            Step::Local(name) => format!("local {name}"),
            _ if steps == 0 => "…".into(),
            Step::Part(from, part) => format!("{}.{part}", self.name(from, steps - 1)),
            Step::Key(from, key) => {
                let text = self
                    .heap
                    .text(key)
                    .map(|text| String::from_utf8_lossy(&text[..text.len().min(STEP_LENGTH)]));
                match (text, key.number()) {
                    (Some(text), _) if from == 0 => text.into(),
                    (Some(text), _) => format!("{}.{text}", self.name(from, steps - 1)),
                    (_, Some(number)) => {
                        format!("{}[{}]", self.name(from, steps - 1), crate::number::show(number))
                    }
                    _ => format!("{}[a {}]", self.name(from, steps - 1), key.type_name()),
                }
            }
        }
    }

    /// The same bits for the same value in equal heaps.
    #[inline]
    fn code_of(&self, value: Value) -> u64 {
        match value.kind() {
            Kind::Number(number) if number.is_nan() => 0x7ff8 << 48,
            Kind::Indexed(Tag::String, index) => self.heap.strings.get(index).0,
            Kind::Indexed(Tag::Api, index) => !self.heap.strings.get(index).0,
            Kind::Indexed(Tag::Table, index) => {
                Value::tagged(Tag::Table, self.tables.number(index)).bits()
            }
            Kind::Indexed(Tag::Closure, index) => {
                Value::tagged(Tag::Closure, self.closures.number(index)).bits()
            }
            _ => value.bits(),
        }
    }
}

impl Heap {
    /// Feeds `hasher` all that a script could tell from another heap.
    pub fn feed(&self, hasher: &mut StateHasher) {
        let census = Census::of(self);
        hasher.value(&(&self.rng, self.serials, self.allowance));
        for table in census.tables.places.iter().map(|&place| self.table_at(place)) {
            let lengths = [table.items.len(), table.fields.len()].map(|length| length as u32);
            hasher.value(&(lengths, census.code_of(table.metatable), table.serial, table.frozen));
            table.items.iter().for_each(|&item| hasher.value(&census.code_of(item)));
            for &(key, value) in &table.fields {
                hasher.value(&(census.code_of(key), census.code_of(value)));
            }
        }
        for &place in &census.closures.places {
            let closure = self.closures[place as usize];
            hasher.value(&(
                closure.code.map(|code| self.code[code as usize].chunk.hash),
                closure.function,
            ));
            self.captured(place).for_each(|(_, cell)| hasher.value(&census.cells.number(cell)));
        }
        census
            .cells
            .places
            .iter()
            .for_each(|&cell| hasher.value(&census.code_of(self.closed(cell))));
    }
}
