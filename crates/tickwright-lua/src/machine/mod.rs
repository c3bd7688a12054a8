//! Running Lua on a heap, within a budget.

mod args;
mod calls;
mod coroutines;
mod dispatch;
mod loops;
mod operators;
mod upvalues;

pub use args::Args;
pub(crate) use coroutines::Thread;

use crate::heap::{Closure, Function, Heap, Table};
use crate::value::{Tag, Value};
use crate::{Chunk, number, size};
use calls::Frame;
use coroutines::RunningThread;
use std::sync::Arc;
use upvalues::OpenUpvalue;

/// Allocating, copying or comparing this many bytes counts as a step.
const BYTES_PER_STEP: usize = 16;
/// Editing a list counts as going through this many bytes for each item.
const EDITED_BYTES_PER_ITEM: usize = 4;

/// The functions that a game or a loader adds.
pub trait Host {
    /// Runs the one that was [declared](Heap::declare) as `name`. Its results are those of the last
    /// [`return_values`](Machine::return_values) or [`call`](Machine::call).
    fn call(&self, machine: &mut Machine, name: &str, args: Args) -> Result<(), Fault>;
}

/// What a script may still use. It is counted the same on every machine.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    /// Operations. The library's functions cost in proportion to their work.
    pub steps: i64,
    /// Bytes to allocate.
    pub bytes: i64,
}

/// Why running stopped.
#[derive(Debug)]
pub enum Fault {
    /// An error that `pcall` can catch.
    Thrown(Value),
    /// The budget is used up, as this message says. Nothing catches it.
    OutOfBudget(Box<str>),
    /// A coroutine has yielded.
    Yield,
}

/// Runs functions of one heap.
pub struct Machine<'a> {
    /// The state that it runs on.
    pub heap: &'a mut Heap,
    /// What is left of its budget.
    pub budget: Budget,
    host: &'a dyn Host,
    stack: Vec<Value>,
    /// The Lua functions that are under way, the running one last.
    frames: Vec<Frame>,
    /// The program counter: the next operation of the last frame.
    pc: usize,
    /// The stack is free from this slot on.
    top: usize,
    /// The end of the values that a call or `...` left, where their count is not fixed.
    values_end: usize,
    /// In the order of their slots.
    open_upvalues: Vec<OpenUpvalue>,
    /// What the last call returned.
    pub(crate) results: Vec<Value>,
    /// How many calls from Rust into Lua are under way.
    native_depth: u32,
    running: Option<RunningThread>,
    /// The upvalue of the builtin closure that was last called.
    pub(crate) builtin_state: Value,
}

impl<'a> Machine<'a> {
    /// A machine that is running nothing yet.
    pub fn new(heap: &'a mut Heap, host: &'a dyn Host, budget: Budget) -> Self {
        Self {
            heap,
            budget,
            host,
            stack: Vec::new(),
            frames: Vec::new(),
            pc: 0,
            top: 0,
            values_end: 0,
            open_upvalues: Vec::new(),
            results: Vec::new(),
            native_depth: 0,
            running: None,
            builtin_state: Value::NIL,
        }
    }

    /// Runs a file, which leaves what it returns as a call does.
    pub fn execute(&mut self, chunk: &Arc<Chunk>) -> Result<(), Fault> {
        self.allocate(chunk.source.len())?;
        let prototype = chunk.prototypes.len() as u32 - 1;
        let function = Function::Lua { chunk: self.heap.link(chunk), prototype };
        let file = self.heap.add_closure(Closure { function, first_capture: 0 });
        self.call(file, &[])
    }

    /// Sets what the running Rust function returns to Lua. It never fails, and gives a `Result` so
    /// that such a function can end with it.
    pub fn return_values(&mut self, values: &[Value]) -> Result<(), Fault> {
        self.results.clear();
        self.results.extend_from_slice(values);
        Ok(())
    }

    pub(crate) fn return_value(&mut self, value: impl Into<Value>) -> Result<(), Fault> {
        self.return_values(&[value.into()])
    }

    pub(crate) fn return_string(&mut self, text: &[u8]) -> Result<(), Fault> {
        let string = self.string(text)?;
        self.return_value(string)
    }

    /// Takes steps from the budget.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        self.budget.steps = self.budget.steps.saturating_sub_unsigned(steps as u64);
        if self.budget.steps < 0 {
            return Err(self.out_of_budget("it runs for too long; is there an endless loop?"));
        }
        Ok(())
    }

    /// Takes the steps for going through so many bytes.
    pub(crate) fn spend_on_bytes(&mut self, bytes: usize) -> Result<(), Fault> {
        self.spend(bytes / BYTES_PER_STEP)
    }

    /// Fails if so many bytes could not be allocated.
    #[inline]
    pub(crate) fn check_memory(&self, bytes: usize) -> Result<(), Fault> {
        if bytes as u64 > self.budget.bytes as u64 {
            return Err(self.out_of_budget("it needs too much memory"));
        }
        Ok(())
    }

    /// Takes bytes from the budget, and the steps for filling them.
    #[inline]
    pub(crate) fn allocate(&mut self, bytes: usize) -> Result<(), Fault> {
        self.check_memory(bytes)?;
        self.budget.bytes -= bytes as i64;
        self.heap.allowance -= bytes as i64;
        self.spend_on_bytes(bytes)
    }

    /// Makes a string. It costs the same whether or not the heap has it already, as garbage.
    pub fn string(&mut self, text: &[u8]) -> Result<Value, Fault> {
        self.allocate(size::STRING + text.len())?;
        Ok(self.heap.string(text))
    }

    /// Makes a table of these values at 1, 2, 3 and so on.
    pub fn list(&mut self, items: Vec<Value>) -> Result<Value, Fault> {
        self.add_table(Table::from_parts(&items, &[]))
    }

    pub(crate) fn add_table(&mut self, table: Table) -> Result<Value, Fault> {
        self.allocate(table.size())?;
        Ok(self.heap.add_table(table))
    }

    /// Changes a table that is not frozen, and pays for what it grows by.
    pub(crate) fn edit_table<R>(
        &mut self,
        table: Value,
        edit: impl FnOnce(&mut Table) -> R,
    ) -> Result<R, Fault> {
        let table = match table.index(Tag::Table) {
            Some(index) if !self.heap.table_at(index).frozen => self.heap.table_mut(index),
            _ => return Err(self.error("attempt to modify a readonly table")),
        };

        let size_before = table.size();
        let result = edit(table);
        let growth = table.size().saturating_sub(size_before);
        self.allocate(growth)?;
        Ok(result)
    }

    /// Changes a table's items as a list.
    pub fn edit_items<R>(
        &mut self,
        table: Value,
        edit: impl FnOnce(&mut Vec<Value>) -> R,
    ) -> Result<R, Fault> {
        let length = self.heap.table(table).map_or(0, |table| table.items().len());
        self.spend_on_bytes(EDITED_BYTES_PER_ITEM * length)?;
        self.edit_table(table, |table| table.edit_items(edit))
    }

    /// Takes the last item off a list.
    pub fn pop_item(&mut self, table: Value) -> Result<Value, Fault> {
        self.edit_table(table, |table| {
            let last = table.items().last().copied().unwrap_or(Value::NIL);
            table.set(table.items().len().into(), Value::NIL);
            last
        })
    }

    /// As `rawset`.
    pub(crate) fn raw_set(&mut self, table: Value, key: Value, value: Value) -> Result<(), Fault> {
        if key.is_nil() {
            return Err(self.error("table index is nil"));
        }
        if key.number().is_some_and(f64::is_nan) {
            return Err(self.error("table index is NaN"));
        }
        self.edit_table(table, |table| table.set(key, value))
    }

    /// `file:line: ` for the Lua function that is `level` calls up, or nothing if there is none.
    pub fn location(&self, level: usize) -> String {
        let Some(frame) = self.frames.iter().nth_back(level) else { return String::new() };
        let chunk = self.heap.chunk(frame.chunk);
        let pc = if level == 0 { self.pc } else { frame.saved_pc };
        format!("{}:{}: ", chunk.name, chunk.lines[pc.saturating_sub(1)])
    }

    /// An error at the line that is running.
    #[cold]
    pub fn error(&mut self, message: impl std::fmt::Display) -> Fault {
        let message = format!("{}{message}", self.location(0));
        self.throw_string(message.as_bytes())
    }

    /// An error whose value is this text, unless the budget has no room for it.
    pub(crate) fn throw_string(&mut self, text: &[u8]) -> Fault {
        match self.string(text) {
            Ok(string) => Fault::Thrown(string),
            Err(out_of_budget) => out_of_budget,
        }
    }

    #[cold]
    pub(crate) fn out_of_budget(&self, message: &str) -> Fault {
        Fault::OutOfBudget(format!("{}{message}", self.location(0)).into())
    }

    /// A fault as a modder should read it.
    pub fn explain(&self, fault: &Fault) -> String {
        match fault {
            Fault::OutOfBudget(message) => message.to_string(),
            Fault::Thrown(value) => {
                if let Some(text) = self.heap.text(*value) {
                    String::from_utf8_lossy(text).into_owned()
                } else if let Some(number) = value.number() {
                    number::to_string(number)
                } else {
                    format!("an error that is a {}", value.type_name())
                }
            }
            Fault::Yield => "attempt to yield outside a coroutine".into(),
        }
    }
}
