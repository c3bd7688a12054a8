//! Collecting garbage, which happens only while nothing runs.

use super::census::Census;
use super::{Cell, Closure, Heap, Table};
use crate::value::{Kind, Tag, Value};

/// Garbage is collected when half as much has been allocated as was alive, or else this much.
const LEAST_ALLOWANCE: usize = 32 << 10;

struct Move<'a> {
    from: &'a Heap,
    census: &'a Census<'a>,
    to: Heap,
    /// The new place of each string.
    strings: Vec<Option<u32>>,
    size: usize,
}

impl Move<'_> {
    fn value(&mut self, value: Value) -> Value {
        let Kind::Indexed(tag, place) = value.kind() else { return value };
        let place = match tag {
            Tag::String | Tag::Api => *self.strings[place as usize].get_or_insert_with(|| {
                let string = self.from.strings.get(place);
                self.size += 24 + string.1.len();
                self.to.strings.intern_hashed(string)
            }),
            Tag::Table => self.census.tables.number(place),
            Tag::Closure => self.census.closures.number(place),
            // It is the key of a field that was removed: the census has refused any other.
            Tag::Thread => return Value::NIL,
            _ => place,
        };
        Value::tagged(tag, place)
    }

    fn all(&mut self) {
        let from = self.from;
        let census = self.census;
        for old in census.tables.places.iter().map(|&place| from.table_at(place)) {
            let items = old.items.iter().map(|&item| self.value(item)).collect();
            let fields =
                old.fields.iter().map(|&(key, value)| (self.value(key), self.value(value)));
            let mut table = Table::of(items, fields.collect());
            table.metatable = self.value(old.metatable);
            table.serial = old.serial;
            table.frozen = old.frozen;
            self.size += table.size();
            self.to.add_table(table);
        }
        for chunk in census.code.places.iter().map(|&place| &from.code[place as usize].chunk) {
            self.size += chunk.source.len();
            self.to.link(chunk);
        }
        for &place in &census.closures.places {
            let old = from.closures[place as usize];
            let captures = self.to.captures.len() as u32;
            self.to
                .captures
                .extend(from.captured(place).map(|(_, cell)| census.cells.number(cell)));
            self.to.add_closure(Closure {
                code: old.code.map(|code| census.code.number(code)),
                captures,
                ..old
            });
        }
        for &cell in &census.cells.places {
            let value = self.value(from.closed(cell));
            self.to.add_cell(Cell::Closed(value));
        }
        self.size +=
            16 * (self.to.closures.len() + self.to.cells.len()) + 4 * self.to.captures.len();
    }
}

impl Heap {
    /// Makes the heap ready to be copied and stored, collecting garbage if that is due. Equal heaps
    /// do so at the same calls.
    ///
    /// Fails if it keeps a coroutine or more than `limit` bytes, and is then of no more use.
    pub fn settle(&mut self, limit: usize) -> Result<(), String> {
        if self.allowance < 0 || !self.threads.is_empty() {
            let census = Census::of(self);
            if let Some(name) = census.names(Tag::Thread).next() {
                return Err(format!(
                    "`{name}` keeps a coroutine from one tick to the next, and a coroutine cannot be saved"
                ));
            }
            let to = Self::empty(self.rng.clone());
            let strings = vec![None; self.strings.count()];
            let mut moving = Move { from: self, census: &census, to, strings, size: 0 };
            moving.all();
            let Move { mut to, size, .. } = moving;
            if size > limit {
                return Err(format!("it keeps more than {} MiB of memory", limit >> 20));
            }
            to.strings.age();
            to.serials = self.serials;
            to.allowance = LEAST_ALLOWANCE.max(size / 2) as i64;
            *self = to;
        }
        self.tables.share();
        Ok(())
    }
}
