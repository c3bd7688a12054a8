//! The hash of a heap, which is the same for heaps that no script could tell apart.

use super::mark::Reachable;
use super::{Function, Heap};
use crate::value::{Kind, Tag, Value};
use tickwright_sim::StateHasher;

/// Stands for every NaN, since their signs and payloads differ between CPUs.
const CANONICAL_NAN: u64 = 0x7ff8 << 48;

impl Heap {
    /// Adds to `hasher` everything by which a script could tell this heap from another.
    pub fn hash_into(&self, hasher: &mut StateHasher) {
        let reachable = Reachable::mark(self);
        let bits = |value| self.canonical_bits(&reachable, value);
        hasher.value(&(&self.rng, self.serials, self.allowance));

        for &index in &reachable.tables.indices {
            let table = self.table_at(index);
            let lengths = [table.items.len() as u32, table.fields.len() as u32];
            hasher.value(&(lengths, bits(table.metatable), table.serial, table.frozen));
            for &item in &table.items {
                hasher.value(&bits(item));
            }
            for field in &table.fields {
                hasher.value(&(bits(field.key), bits(field.value)));
            }
        }

        for &index in &reachable.closures.indices {
            let closure = self.closures[index as usize];
            let identity = match closure.function {
                Function::Lua { chunk, prototype } => (Some(self.chunk(chunk).hash), prototype),
                Function::Builtin(builtin) => (None, builtin),
            };
            hasher.value(&identity);
            for &upvalue in self.upvalues_of(closure) {
                hasher.value(&reachable.upvalues.number(upvalue));
            }
        }

        for &upvalue in &reachable.upvalues.indices {
            hasher.value(&bits(self.closed_value(upvalue)));
        }
    }

    /// The same bits for the same value in equal heaps.
    #[inline]
    fn canonical_bits(&self, reachable: &Reachable, value: Value) -> u64 {
        match value.kind() {
            Kind::Number(number) if number.is_nan() => CANONICAL_NAN,
            Kind::Object(Tag::String, index) => self.strings.get(index).hash,
            Kind::Object(Tag::HostFunction, name) => !self.strings.get(name).hash,
            Kind::Object(Tag::Table, index) => {
                Value::tagged(Tag::Table, reachable.tables.number(index)).bits()
            }
            Kind::Object(Tag::Closure, index) => {
                Value::tagged(Tag::Closure, reachable.closures.number(index)).bits()
            }
            _ => value.bits(),
        }
    }
}
