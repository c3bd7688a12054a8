//! The standard library. It has nothing that reaches outside the heap, and each function pays for
//! its work.

mod base;
mod bits;
mod coroutines;
mod format;
mod math;
mod patterns;
mod searching;
mod strings;
mod tables;

use crate::heap::{STRING_METHODS, Table};
use crate::value::Tag;
use crate::{Args, Fault, Heap, Machine, Value};
use std::sync::LazyLock;

/// A function's name and body. Stored heaps hold the name. One in brackets is in no table.
pub type Builtin = (&'static str, fn(&mut Machine, Args) -> Result<(), Fault>);
type Done = Result<(), Fault>;

/// The iterators of `pairs` and `ipairs`, which loops know.
pub const NEXT: Value = Value::tagged(Tag::Builtin, 0);
pub const NEXT_ITEM: Value = Value::tagged(Tag::Builtin, 1);
/// The most values that a function returns.
const RESULT_LIMIT: i64 = 8000;

static ALL: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    [base::ALL, math::ALL, strings::ALL, searching::ALL, tables::ALL, coroutines::ALL, bits::ALL]
        .concat()
});

#[inline]
pub fn builtin(number: u32) -> Builtin {
    ALL[number as usize]
}

pub fn find(name: &str) -> Option<u32> {
    ALL.iter().position(|(known, _)| *known == name).map(|number| number as u32)
}

pub fn install(heap: &mut Heap) {
    heap.set_field(Heap::GLOBALS, "_G", Heap::GLOBALS);
    heap.set_field(Heap::GLOBALS, "string", Value::tagged(Tag::Table, STRING_METHODS));
    for (number, (name, _)) in (0..).zip(&*ALL).filter(|(_, (name, _))| !name.starts_with('(')) {
        let (library, name) = name.split_once('.').unwrap_or(("_G", name));
        if heap.field(Heap::GLOBALS, library).is_nil() {
            let table = heap.add_table(Table::default());
            heap.set_field(Heap::GLOBALS, library, table);
        }
        heap.set_field(
            heap.field(Heap::GLOBALS, library),
            name,
            Value::tagged(Tag::Builtin, number),
        );
    }
    let math = heap.field(Heap::GLOBALS, "math");
    for (name, number) in math::CONSTANTS {
        heap.set_field(math, name, number.into());
    }
}
