//! Lua whose whole state is plain data.
//!
//! Luau's compiler turns source into bytecode, and the [`Machine`] here runs it on a [`Heap`] that
//! can be copied, hashed and stored, closures included. Nothing that a script can see depends on an
//! address, on the system's maths library or on when garbage was collected.
//!
//! Only what the `tickwright` crate re-exports is a stable interface.

mod attributes;
mod bytecode;
mod chunk;
mod compiler;
mod heap;
mod json;
mod library;
mod machine;
mod number;
mod op;
mod size;
mod value;

pub use chunk::{Chunk, CompileError};
pub use heap::{CollectError, Heap, InitialHashes, Reload, Table};
pub use json::JsonError;
pub use machine::{Args, Budget, Fault, Host, Machine};
pub use value::Value;
