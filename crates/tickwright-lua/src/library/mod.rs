//! The standard library. It has nothing that reaches outside the heap, and each function pays for
//! its work.

mod base;
mod bits;
mod coroutines;
mod format;
mod math;
mod patterns;
mod search;
mod strings;
mod tables;

use crate::heap::{STRING_METHODS, Table};
use crate::value::Tag;
use crate::{Args, Fault, Heap, Machine, Value};
use std::sync::LazyLock;

/// The iterator of `pairs`, which `for` loops run without calling it.
pub const NEXT: Value = Value::tagged(Tag::Builtin, 0);
/// The iterator of `ipairs`, which they run in the same way.
pub const IPAIRS_ITERATOR: Value = Value::tagged(Tag::Builtin, 1);
/// The most values that a function returns.
const RESULT_LIMIT: i64 = 8000;

type BuiltinFn = fn(&mut Machine, Args) -> Result<(), Fault>;

/// A function of the library.
#[derive(Clone, Copy)]
pub struct Builtin {
    /// Stored heaps refer to it by this. A name in brackets is in no table.
    pub name: &'static str,
    pub function: BuiltinFn,
}

impl Builtin {
    const fn new(name: &'static str, function: BuiltinFn) -> Self {
        Self { name, function }
    }
}

/// The order is part of a heap's hash: it gives each builtin its index, and each table its order.
static BUILTINS: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    let modules = [
        base::BUILTINS,
        math::BUILTINS,
        strings::BUILTINS,
        search::BUILTINS,
        tables::BUILTINS,
        coroutines::BUILTINS,
        bits::BUILTINS,
    ];
    modules.concat()
});

#[inline]
pub fn builtin(index: u32) -> Builtin {
    BUILTINS[index as usize]
}

/// The index of the builtin of this name.
pub fn find(name: &str) -> Option<u32> {
    let index = BUILTINS.iter().position(|builtin| builtin.name == name)?;
    Some(index as u32)
}

/// Fills the globals of a new heap.
pub fn install(heap: &mut Heap) {
    heap.set_field(Heap::GLOBALS, "_G", Heap::GLOBALS);
    heap.set_field(Heap::GLOBALS, "string", Value::tagged(Tag::Table, STRING_METHODS));

    for (index, builtin) in BUILTINS.iter().enumerate() {
        if builtin.name.starts_with('(') {
            continue;
        }
        let (table_name, name) = builtin.name.split_once('.').unwrap_or(("_G", builtin.name));
        let mut table = heap.field(Heap::GLOBALS, table_name);
        if table.is_nil() {
            table = heap.add_table(Table::default());
            heap.set_field(Heap::GLOBALS, table_name, table);
        }
        heap.set_field(table, name, Value::tagged(Tag::Builtin, index as u32));
    }

    let math = heap.field(Heap::GLOBALS, "math");
    for (name, number) in math::CONSTANTS {
        heap.set_field(math, name, number.into());
    }
}
