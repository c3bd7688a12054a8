//! The keys of a metatable.

use crate::value::{Tag, Value};

/// A key that the machine looks for in a metatable.
#[derive(Clone, Copy)]
pub enum Metamethod {
    Index,
    NewIndex,
    Call,
    Iterate,
    Length,
    Equal,
    Less,
    LessEqual,
    Concat,
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    ToString,
    Metatable,
}

impl Metamethod {
    /// The key of each variant, in order. These are the first strings of every heap.
    pub const KEYS: [&str; Self::Metatable as usize + 1] = [
        "__index",
        "__newindex",
        "__call",
        "__iter",
        "__len",
        "__eq",
        "__lt",
        "__le",
        "__concat",
        "__unm",
        "__add",
        "__sub",
        "__mul",
        "__div",
        "__idiv",
        "__mod",
        "__pow",
        "__tostring",
        "__metatable",
    ];

    /// Its key, as a string of any heap.
    pub fn key(self) -> Value {
        Value::tagged(Tag::String, self as u32)
    }

    /// Its key without the underscores, for messages.
    pub fn name(self) -> &'static str {
        Self::KEYS[self as usize].trim_start_matches('_')
    }
}
