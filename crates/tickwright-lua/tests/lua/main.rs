//! The interpreter against Luau's own, and its heap through copies and bytes.

mod compiler;
mod conformance;
mod state;

use tickwright_lua::{Args, Budget, Chunk, Fault, Heap, Host, Machine};

const BUDGET: Budget = Budget { steps: 5_000_000, bytes: 16 << 20 };

struct NoHost;

impl Host for NoHost {
    fn call(&self, _: &mut Machine, name: &str, _: Args) -> Result<(), Fault> {
        panic!("{name} was never declared")
    }
}

/// Runs a file, and returns the global `result` as text, or the error.
fn run(heap: &mut Heap, source: &str) -> Result<String, String> {
    let mut lua = Machine::new(heap, &NoHost, BUDGET);
    lua.execute(&Chunk::compile("test.lua", source)?).map_err(|fault| lua.explain(&fault))?;
    Ok(String::from_utf8_lossy(heap.text(heap.field(Heap::GLOBALS, "result")).unwrap_or_default())
        .into())
}
