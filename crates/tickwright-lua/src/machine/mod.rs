//! Running Lua on a heap, within a budget.

mod args;
mod calls;
mod dispatch;
mod operators;
mod threads;

use crate::heap::{Closure, Heap, Table};
use crate::value::{Tag, Value};
use crate::{Chunk, number};
pub use args::Args;
use calls::Frame;
use std::sync::Arc;
pub(crate) use threads::Thread;

/// Allocating, copying or comparing this many bytes counts as a step.
const BYTES_A_STEP: usize = 16;

/// The functions that a game or a loader adds.
pub trait Host {
    /// Runs the one that was [declared](Heap::declare) as `name`. Its results are those of the last
    /// [`give`](Machine::give) or [`call`](Machine::call).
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
    /// The budget is used up. Nothing catches this.
    Spent(Box<str>),
    /// A coroutine has yielded.
    Yield,
}

/// Runs functions of one heap.
pub struct Machine<'a> {
    /// What it works on.
    pub heap: &'a mut Heap,
    /// What is left.
    pub budget: Budget,
    host: &'a dyn Host,
    pub(crate) stack: Vec<Value>,
    frames: Vec<Frame>,
    /// The next operation of the last frame.
    next: usize,
    /// The stack is free from here.
    top: usize,
    /// The end of the values that a call or `...` left, where their count is not fixed.
    end: usize,
    /// Each open cell's place on the stack, and the cell, in order.
    open: Vec<(usize, u32)>,
    /// What the last call returned.
    pub(crate) results: Vec<Value>,
    /// How many calls from Rust are under way.
    depth: u32,
    /// The coroutine that is running, and the depth that it runs at.
    pub(crate) running: Option<(u32, u32)>,
    /// The cell of the builtin that was last called, if it has one.
    pub(crate) state: Value,
}

impl<'a> Machine<'a> {
    /// A machine that is running nothing yet.
    pub fn new(heap: &'a mut Heap, host: &'a dyn Host, budget: Budget) -> Self {
        let (stack, frames, open, results) = Default::default();
        let next = 0;
        let top = 0;
        let end = 0;
        let depth = 0;
        let running = None;
        let state = Value::NIL;
        Self {
            heap,
            budget,
            host,
            stack,
            frames,
            next,
            top,
            end,
            open,
            results,
            depth,
            running,
            state,
        }
    }

    /// Runs a file, which leaves what it returns as a call does.
    pub fn execute(&mut self, chunk: &Arc<Chunk>) -> Result<(), Fault> {
        self.allocate(chunk.source.len())?;
        let code = Some(self.heap.link(chunk));
        let function = chunk.functions.len() as u32 - 1;
        let file = self.heap.add_closure(Closure { code, function, captures: 0 });
        self.call(file, &[])
    }

    /// Sets what the running function of the host's returns.
    pub fn give(&mut self, values: &[Value]) -> Result<(), Fault> {
        self.results.clear();
        self.results.extend_from_slice(values);
        Ok(())
    }

    pub(crate) fn give_one(&mut self, value: impl Into<Value>) -> Result<(), Fault> {
        self.give(&[value.into()])
    }

    pub(crate) fn give_text(&mut self, text: &[u8]) -> Result<(), Fault> {
        let text = self.string(text)?;
        self.give_one(text)
    }

    /// Takes steps from the budget.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        self.budget.steps = self.budget.steps.saturating_sub_unsigned(steps as u64);
        if self.budget.steps < 0 {
            Err(self.spent("it runs for too long; is there an endless loop?"))
        } else {
            Ok(())
        }
    }

    /// Takes the steps for looking through so many bytes.
    pub(crate) fn scan(&mut self, bytes: usize) -> Result<(), Fault> {
        self.spend(bytes / BYTES_A_STEP)
    }

    /// Fails if so many bytes could not be allocated.
    #[inline]
    pub(crate) fn expect_room(&self, bytes: usize) -> Result<(), Fault> {
        if bytes as u64 > self.budget.bytes as u64 {
            Err(self.spent("it needs too much memory"))
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(crate) fn allocate(&mut self, bytes: usize) -> Result<(), Fault> {
        self.expect_room(bytes)?;
        self.budget.bytes -= bytes as i64;
        self.heap.allowance -= bytes as i64;
        self.scan(bytes)
    }

    /// Makes a string. It costs the same whether or not the heap has it already, as garbage.
    pub fn string(&mut self, text: &[u8]) -> Result<Value, Fault> {
        self.allocate(24 + text.len())?;
        Ok(self.heap.string(text))
    }

    /// Makes a table of these values at 1, 2, 3 and so on.
    pub fn list(&mut self, items: Vec<Value>) -> Result<Value, Fault> {
        self.add_table(Table::of(items, Vec::new()))
    }

    pub(crate) fn add_table(&mut self, table: Table) -> Result<Value, Fault> {
        self.allocate(table.size())?;
        Ok(self.heap.add_table(table))
    }

    /// Changes a table, and pays for what it grows by.
    pub(crate) fn edit<R>(
        &mut self,
        table: Value,
        edit: impl FnOnce(&mut Table) -> R,
    ) -> Result<R, Fault> {
        let table = match table.index(Tag::Table) {
            Some(index) if !self.heap.table_at(index).frozen => self.heap.table_mut(index),
            _ => return Err(self.error("attempt to modify a readonly table")),
        };
        let before = table.size();
        let result = edit(table);
        let growth = table.size().saturating_sub(before);
        self.allocate(growth).map(|()| result)
    }

    /// Changes a table's items as a list.
    pub fn edit_items<R>(
        &mut self,
        table: Value,
        edit: impl FnOnce(&mut Vec<Value>) -> R,
    ) -> Result<R, Fault> {
        self.scan(self.heap.table(table).map_or(0, |table| 4 * table.items().len()))?;
        self.edit(table, |table| table.edit_items(edit))
    }

    /// Takes the last item off a list.
    pub fn pop_item(&mut self, table: Value) -> Result<Value, Fault> {
        self.edit(table, |table| {
            let last = table.items().last().copied().unwrap_or(Value::NIL);
            table.set(table.items().len().into(), Value::NIL);
            last
        })
    }

    /// As `rawset`.
    pub(crate) fn raw_set(&mut self, table: Value, key: Value, value: Value) -> Result<(), Fault> {
        match key.number() {
            _ if key.is_nil() => Err(self.error("table index is nil")),
            Some(number) if number.is_nan() => Err(self.error("table index is NaN")),
            _ => self.edit(table, |table| table.set(key, value)),
        }
    }

    /// The file and the line of the Lua function that is so many calls up, and `: `.
    pub fn place(&self, level: usize) -> String {
        let place = |frame: &Frame| {
            let chunk = &self.heap.code[frame.code as usize].chunk;
            let next = if level == 0 { self.next } else { frame.next };
            format!("{}:{}: ", chunk.name, chunk.lines[next.saturating_sub(1)])
        };
        self.frames.iter().nth_back(level).map(place).unwrap_or_default()
    }

    /// An error at the line that is running.
    #[cold]
    pub fn error(&mut self, message: impl std::fmt::Display) -> Fault {
        let message = format!("{}{message}", self.place(0));
        self.string(message.as_bytes()).map_or_else(|spent| spent, Fault::Thrown)
    }

    #[cold]
    fn spent(&self, message: &str) -> Fault {
        Fault::Spent(format!("{}{message}", self.place(0)).into())
    }

    /// A fault as a modder should read it.
    pub fn explain(&self, fault: &Fault) -> String {
        match fault {
            Fault::Spent(message) => message.to_string(),
            Fault::Thrown(value) => match (self.heap.text(*value), value.number()) {
                (Some(text), _) => String::from_utf8_lossy(text).into(),
                (_, Some(number)) => number::show(number),
                _ => format!("an error that is a {}", value.type_name()),
            },
            Fault::Yield => "attempt to yield outside a coroutine".into(),
        }
    }
}
