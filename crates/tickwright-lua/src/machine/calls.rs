//! Entering and leaving functions.

use super::{Args, Fault, Machine};
use crate::chunk::{Captured, Op};
use crate::heap::{Cell, Closure, Event};
use crate::library;
use crate::value::{Kind, Tag, Value};

/// The most Lua functions under way, and the most calls from Rust, which use the real stack.
const FRAME_LIMIT: usize = 8000;
const DEPTH_LIMIT: u32 = 100;
const STACK_LIMIT: usize = 1 << 20;
/// A register is a byte, so the stack always has this much beyond a frame's base.
pub(super) const REGISTERS: usize = 256;
/// What a call costs besides its operation: of a builtin, and of the host's.
const BUILTIN_STEPS: usize = 4;
const API_STEPS: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub code: u32,
    /// Where its cells start in `Heap::captures`.
    pub captures: u32,
    /// Its next operation, while it is not the last frame.
    pub next: usize,
    /// On the stack: where the function was and its results go, and its first register.
    pub function: usize,
    pub base: usize,
    pub registers: u8,
    /// How many values of `...` lie just below the base.
    pub varargs: usize,
    /// How many results are wanted, plus 1; 0 for all.
    pub wanted: u8,
}

impl Machine<'_> {
    /// Calls a function. What it returns is then what the host's running function gives.
    pub fn call(&mut self, function: Value, args: &[Value]) -> Result<(), Fault> {
        self.nested(|machine, floor| {
            let at = machine.push(function, args)?;
            machine.finish_call(at, args.len(), floor)
        })
    }

    /// The first result of a call.
    pub fn call_for_one(&mut self, function: Value, args: &[Value]) -> Result<Value, Fault> {
        self.call(function, args).map(|()| self.results.first().copied().unwrap_or(Value::NIL))
    }

    pub(super) fn push(&mut self, function: Value, args: &[Value]) -> Result<usize, Fault> {
        let at = self.top;
        self.reserve(at + 1 + args.len())?;
        self.stack[at] = function;
        self.stack[at + 1..][..args.len()].copy_from_slice(args);
        Ok(at)
    }

    pub(super) fn finish_call(
        &mut self,
        at: usize,
        count: usize,
        floor: usize,
    ) -> Result<(), Fault> {
        if self.enter(at, count, 0)? { self.run(floor) } else { Ok(()) }
    }

    /// Runs Lua from Rust, and leaves the machine as it was whatever happens. `run` is given the
    /// number of frames that are not its own.
    pub(super) fn nested<R>(
        &mut self,
        run: impl FnOnce(&mut Self, usize) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        if self.depth >= DEPTH_LIMIT {
            return Err(self.overflow());
        }
        let floor = self.frames.len();
        let top = self.top;
        let next = self.next;
        self.depth += 1;
        let result = run(self, floor);
        self.close(top);
        self.frames.truncate(floor);
        self.depth = self.depth - 1;
        self.top = top;
        self.next = next;
        result
    }

    #[cold]
    fn overflow(&mut self) -> Fault {
        self.error("stack overflow; does a function call itself without end?")
    }

    #[inline]
    pub(super) fn reserve(&mut self, end: usize) -> Result<(), Fault> {
        if end > STACK_LIMIT {
            return Err(self.overflow());
        }
        if self.stack.len() < end + REGISTERS {
            self.stack.resize(end + REGISTERS + 32, Value::NIL);
        }
        Ok(())
    }

    /// Calls what is at `at` with the `count` values after it. Returns true if it is Lua and has
    /// yet to run; otherwise its results are in `results`.
    #[inline]
    pub(super) fn enter(&mut self, at: usize, count: usize, wanted: u8) -> Result<bool, Fault> {
        let closure =
            self.stack[at].index(Tag::Closure).map(|index| self.heap.closures[index as usize]);
        let Some(Closure { code: Some(code), function, captures }) = closure else {
            return self.enter_other(at, count, wanted);
        };
        let function = &self.heap.code[code as usize].chunk.functions[function as usize];
        let start = function.start as usize;
        let registers = function.registers;
        let parameters = usize::from(function.parameters);
        let varargs = if function.is_variadic { count.saturating_sub(parameters) } else { 0 };
        let base = at + 1 + if varargs > 0 { count } else { 0 };
        if self.frames.len() >= FRAME_LIMIT {
            return Err(self.overflow());
        }
        self.reserve(base)?;
        self.spend(1 + varargs)?;
        if varargs > 0 {
            self.stack.copy_within(at + 1..at + 1 + parameters, base);
        }
        (count..parameters).for_each(|missing| self.stack[base + missing] = Value::NIL);
        if let Some(caller) = self.frames.last_mut() {
            caller.next = self.next;
        }
        self.frames.push(Frame {
            code,
            captures,
            next: start,
            function: at,
            base,
            registers,
            varargs,
            wanted,
        });
        self.next = start;
        Ok(true)
    }

    fn enter_other(&mut self, at: usize, count: usize, wanted: u8) -> Result<bool, Fault> {
        let callee = self.stack[at];
        let args = Args { start: at + 1, count };
        let top = self.top;
        self.top = top.max(at + 1 + count);
        self.results.clear();
        self.spend(BUILTIN_STEPS + count / 2)?;
        let done = match callee.kind() {
            Kind::Indexed(Tag::Builtin, builtin) => library::builtin(builtin).1(self, args),
            Kind::Indexed(Tag::Closure, index) => {
                let Closure { function, captures, .. } = self.heap.closures[index as usize];
                self.state = self.heap.closed(self.heap.captures[captures as usize]);
                library::builtin(function).1(self, args)
            }
            Kind::Indexed(Tag::Api, name) => {
                let host = self.host;
                let name = String::from_utf8_lossy(self.heap.strings.get(name).1).into_owned();
                self.spend(API_STEPS).and_then(|()| host.call(self, &name, args))
            }
            _ => {
                let handler = self.handler(callee, Event::Call);
                if !handler.is_function() {
                    let name =
                        self.name_called().map(|name| format!(" ('{name}')")).unwrap_or_default();
                    return Err(self.error(format_args!(
                        "attempt to call a {} value{name}",
                        callee.type_name()
                    )));
                }
                self.reserve(at + count + 2)?;
                self.stack.copy_within(at..=at + count, at + 1);
                self.stack[at] = handler;
                self.top = top;
                return self.enter(at, count + 1, wanted);
            }
        };
        self.top = top;
        done.map(|()| false)
    }

    /// The operation that is running, and the name of what it has in the register that `which` picks.
    pub(super) fn name_in(&self, which: impl Fn(Op) -> Option<u8>) -> Option<String> {
        let chunk = &self.heap.code[self.frames.last()?.code as usize].chunk;
        let at = self.next.checked_sub(1)?;
        chunk.name_in(which(chunk.ops[at])?, at)
    }

    pub(super) fn name_called(&self) -> Option<String> {
        self.name_in(|op| if let Op::Call(register, ..) = op { Some(register) } else { None })
    }

    /// Puts `results` on the stack at `at`.
    #[inline]
    pub(super) fn deliver(&mut self, at: usize, wanted: u8) -> Result<(), Fault> {
        let count = if wanted == 0 { self.results.len() } else { usize::from(wanted - 1) };
        if wanted == 0 {
            self.reserve(at + count)?;
            self.spend(count / 2)?;
        }
        for place in 0..count {
            self.stack[at + place] = self.results.get(place).copied().unwrap_or(Value::NIL);
        }
        self.end = at + count;
        Ok(())
    }

    /// Moves the locals from `from` up off the stack and into their cells.
    #[inline]
    pub(super) fn close(&mut self, from: usize) {
        while let Some((at, cell)) = self.open.pop_if(|(at, _)| *at >= from) {
            self.heap.cells[cell as usize] = Cell::Closed(self.stack[at]);
        }
    }

    /// Makes a closure at `to`, by the `Capture`s at the head of `ops`. Returns how many there were.
    pub(super) fn make_closure(
        &mut self,
        frame: &Frame,
        to: usize,
        function: u32,
        ops: &[Op],
    ) -> Result<usize, Fault> {
        let captures = self.heap.captures.len() as u32;
        let mut count = 0;
        // First, since a local function captures itself.
        self.stack[to] =
            self.heap.add_closure(Closure { code: Some(frame.code), function, captures });
        while let Op::Capture(captured) = ops[count] {
            let cell = match captured {
                Captured::Copy(local) => {
                    self.heap.add_cell(Cell::Closed(self.stack[frame.base + usize::from(local)]))
                }
                Captured::Inherited(at) => {
                    self.heap.captures[frame.captures as usize + usize::from(at)]
                }
                Captured::Shared(local) => {
                    let at = frame.base + usize::from(local);
                    let place = self.open.binary_search_by_key(&at, |(at, _)| *at).unwrap_or_else(
                        |place| {
                            self.open.insert(place, (at, self.heap.add_cell(Cell::Open(at))));
                            place
                        },
                    );
                    self.open[place].1
                }
            };
            self.heap.captures.push(cell);
            count += 1;
        }
        self.allocate(16 + 20 * count).map(|()| count)
    }

    /// A builtin that finds `state` in [`Machine::state`] when it is called.
    pub(crate) fn bind(&mut self, builtin: &str, state: Value) -> Result<Value, Fault> {
        self.allocate(36)?;
        let cell = self.heap.add_cell(Cell::Closed(state));
        let captures = self.heap.captures.len() as u32;
        self.heap.captures.push(cell);
        let function = library::find(builtin).expect("it is in the library");
        Ok(self.heap.add_closure(Closure { code: None, function, captures }))
    }
}
