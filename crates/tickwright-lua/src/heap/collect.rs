//! Collecting garbage, which happens only while nothing runs. What is marked is copied into a new
//! heap, and the old one is dropped.

use super::mark::Reachable;
use super::{Closure, Field, Function, Heap, Table, Upvalue};
use crate::size;
use crate::value::{Kind, Tag, Value};

/// Garbage is collected when half as much has been allocated as was alive, but at least this much.
const MIN_ALLOWANCE: usize = 32 << 10;

/// Why a heap cannot be kept from one tick to the next.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CollectError {
    /// The variable of this name holds a coroutine.
    #[error("`{0}` keeps a coroutine from one tick to the next, and a coroutine cannot be saved")]
    KeepsCoroutine(String),
    /// More than this many bytes are alive.
    #[error("it keeps more than {} MiB of memory", .0 >> 20)]
    TooLarge(usize),
}

/// Copies what is reachable. In the new heap, an object's index is the number that marking gave it.
struct Collector<'a> {
    from: &'a Heap,
    reachable: &'a Reachable<'a>,
    to: Heap,
    /// The new index of each string that has been copied.
    forwarded_strings: Vec<Option<u32>>,
    live_bytes: usize,
}

impl Collector<'_> {
    /// What a value of the old heap is in the new one.
    fn forward(&mut self, value: Value) -> Value {
        let Kind::Object(tag, index) = value.kind() else { return value };
        let new_index = match tag {
            Tag::String | Tag::HostFunction => self.forward_string(index),
            Tag::Table => self.reachable.tables.number(index),
            Tag::Closure => self.reachable.closures.number(index),
            // It is the key of a dead field: any other coroutine has been refused.
            Tag::Thread => return Value::NIL,
            Tag::Primitive | Tag::Builtin => index,
        };
        Value::tagged(tag, new_index)
    }

    fn forward_string(&mut self, index: u32) -> u32 {
        if let Some(new_index) = self.forwarded_strings[index as usize] {
            return new_index;
        }
        let string = self.from.strings.get(index);
        let new_index = self.to.strings.intern_hashed(string);
        self.forwarded_strings[index as usize] = Some(new_index);
        self.live_bytes += size::STRING + string.bytes.len();
        new_index
    }

    fn copy_tables(&mut self) {
        for &index in &self.reachable.tables.indices {
            let old = self.from.table_at(index);
            let items: Vec<Value> = old.items.iter().map(|&item| self.forward(item)).collect();
            let mut fields = Vec::with_capacity(old.fields.len());
            for field in &old.fields {
                let key = self.forward(field.key);
                let value = self.forward(field.value);
                fields.push(Field { key, value });
            }

            let mut table = Table::from_parts(&items, &fields);
            table.metatable = self.forward(old.metatable);
            table.serial = old.serial;
            table.frozen = old.frozen;
            self.live_bytes += table.size();
            self.to.add_table(table);
        }
    }

    fn copy_chunks(&mut self) {
        for &index in &self.reachable.chunks.indices {
            let chunk = self.from.chunk(index);
            self.live_bytes += chunk.source.len();
            self.to.link(chunk);
        }
    }

    fn copy_closures(&mut self) {
        for &index in &self.reachable.closures.indices {
            let old = self.from.closures[index as usize];
            let mut function = old.function;
            if let Function::Lua { chunk, .. } = &mut function {
                *chunk = self.reachable.chunks.number(*chunk);
            }
            let first_capture = self.to.captures.len() as u32;
            self.to.add_closure(Closure { function, first_capture });
            self.live_bytes += size::CLOSURE;

            for &upvalue in self.from.upvalues_of(old) {
                self.to.captures.push(self.reachable.upvalues.number(upvalue));
                self.live_bytes += size::CAPTURE;
            }
        }
    }

    fn copy_upvalues(&mut self) {
        for &index in &self.reachable.upvalues.indices {
            let value = self.forward(self.from.closed_value(index));
            self.to.add_upvalue(Upvalue::Closed(value));
            self.live_bytes += size::UPVALUE;
        }
    }
}

impl Heap {
    /// Makes the heap ready to be copied and stored, collecting garbage if that is due. Equal heaps
    /// collect at the same calls.
    ///
    /// Fails if it keeps a coroutine or more than `limit` bytes, and is then of no more use.
    pub fn finish_tick(&mut self, limit: usize) -> Result<(), CollectError> {
        if self.allowance < 0 || !self.threads.is_empty() {
            *self = self.without_garbage(limit)?;
        }
        self.tables.share_large_tables();
        Ok(())
    }

    fn without_garbage(&self, limit: usize) -> Result<Self, CollectError> {
        let reachable = Reachable::mark(self);
        if let Some(name) = reachable.names(Tag::Thread).next() {
            return Err(CollectError::KeepsCoroutine(name));
        }

        let mut collector = Collector {
            from: self,
            reachable: &reachable,
            to: Self::empty(self.rng.clone()),
            forwarded_strings: vec![None; self.strings.count()],
            live_bytes: 0,
        };
        collector.copy_tables();
        collector.copy_chunks();
        collector.copy_closures();
        collector.copy_upvalues();
        if collector.live_bytes > limit {
            return Err(CollectError::TooLarge(limit));
        }

        let mut heap = collector.to;
        heap.strings.promote();
        heap.serials = self.serials;
        heap.allowance = MIN_ALLOWANCE.max(collector.live_bytes / 2) as i64;
        Ok(heap)
    }
}
