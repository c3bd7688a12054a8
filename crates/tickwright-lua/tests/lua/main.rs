//! The interpreter against Luau's own, and its heap through copies and bytes.

mod compiler;
mod conformance;
mod reload;
mod sandbox;
mod state;

use tickwright_lua::{Args, Budget, Chunk, CompileError, Fault, Heap, Host, Machine};

const BUDGET: Budget = Budget { steps: 5_000_000, bytes: 16 << 20 };
const MEMORY_LIMIT: usize = 1 << 20;

struct NoHost;

impl Host for NoHost {
    fn call(&self, _: &mut Machine, name: &str, _: Args) -> Result<(), Fault> {
        panic!("{name} was never declared")
    }
}

#[derive(Debug, thiserror::Error)]
enum ScriptError {
    #[error(transparent)]
    Compile(#[from] CompileError),
    #[error("{0}")]
    Runtime(String),
}

/// Runs a file, and returns the global `result` as text.
fn run(heap: &mut Heap, source: &str) -> Result<String, ScriptError> {
    let chunk = Chunk::compile("test.lua", source)?;
    let mut lua = Machine::new(heap, &NoHost, BUDGET);
    if let Err(fault) = lua.execute(&chunk) {
        return Err(ScriptError::Runtime(lua.explain(&fault)));
    }

    let result = heap.field(Heap::GLOBALS, "result");
    let text = heap.text(result).unwrap_or_default();
    Ok(String::from_utf8_lossy(text).into_owned())
}

/// The `result` of a file that must succeed on a new heap.
#[track_caller]
fn result_of(source: &str) -> String {
    match run(&mut Heap::new(0), source) {
        Ok(result) => result,
        Err(error) => panic!("{error}, in {source}"),
    }
}

/// The message of a file that must fail on a new heap.
#[track_caller]
fn error_of(source: &str) -> String {
    run(&mut Heap::new(0), source).unwrap_err().to_string()
}

/// A heap that has run a file, and is ready for the next tick.
fn heap_after(source: &str) -> Heap {
    let mut heap = Heap::new(1);
    run(&mut heap, source).unwrap();
    heap.finish_tick(MEMORY_LIMIT).unwrap();
    heap
}

/// The name of every function of the library.
fn library_names() -> Vec<String> {
    let names = result_of(
        "result = ''
        for name, value in _G do
            if type(value) == 'function' then
                result ..= name .. ' '
            elseif type(value) == 'table' and value ~= _G then
                for key, member in value do
                    if type(member) == 'function' then result ..= `{name}.{key} ` end
                end
            end
        end",
    );
    names.split_whitespace().map(String::from).collect()
}
