//! The bytes that each kind of object counts as, against a budget or a memory limit.
//!
//! They are constants rather than `size_of`, so that every machine stops a script at the same point.

/// A slot of a table's array or of the stack.
pub const VALUE: usize = 8;
/// A string, besides its bytes.
pub const STRING: usize = 24;
/// An empty table.
pub const TABLE: usize = 96;
/// A key and its value in a table's hash part.
pub const FIELD: usize = 24;
/// A closure, besides its upvalues.
pub const CLOSURE: usize = 16;
/// An upvalue, which several closures may share.
pub const UPVALUE: usize = 16;
/// One closure's reference to an upvalue.
pub const CAPTURE: usize = 4;
/// A coroutine that has not started.
pub const THREAD: usize = 64;
/// A call frame of a suspended coroutine.
pub const FRAME: usize = 48;
