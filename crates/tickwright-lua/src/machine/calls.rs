//! Entering and leaving functions.

use super::{Args, Fault, Machine};
use crate::heap::{Closure, Function, Metamethod};
use crate::library;
use crate::op::{Count, Op, Register};
use crate::value::{Kind, Tag, Value};

/// The most Lua functions under way.
const FRAME_LIMIT: usize = 8000;
/// The most calls from Rust into Lua under way, which use the real stack.
const NATIVE_DEPTH_LIMIT: u32 = 100;
const STACK_LIMIT: usize = 1 << 20;
/// A register is a byte, so the stack always has this many slots beyond a frame's base.
const MAX_REGISTERS: usize = 256;
/// The stack grows by this many slots more than it must, so that it need not grow at every call.
const SPARE_SLOTS: usize = 32;
/// What a call of any Rust function costs besides its operation.
const NATIVE_CALL_STEPS: usize = 4;
/// What a call of the host's costs on top of that.
const HOST_CALL_STEPS: usize = 100;
/// Passing this many arguments or results counts as a step.
const VALUES_PER_STEP: usize = 2;

/// A call of a Lua function that is under way.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// An index into `Heap::chunks`.
    pub chunk: u32,
    /// Where its upvalues start in `Heap::captures`.
    pub first_capture: u32,
    /// Its next operation, while it is not the last frame.
    pub saved_pc: usize,
    /// The slot of the stack where the function was, and where its results go.
    pub function_slot: usize,
    /// The slot of its first register.
    pub base: usize,
    pub registers: u8,
    /// How many values of `...` lie just below the base.
    pub varargs: usize,
    /// How many results the caller wants.
    pub wanted: Count,
}

impl Frame {
    /// The slot of the stack that one of its registers is.
    #[inline(always)]
    pub fn slot(&self, register: Register) -> usize {
        self.base + usize::from(register)
    }

    /// The slot after its last register.
    #[inline(always)]
    pub fn top(&self) -> usize {
        self.slot(self.registers)
    }
}

/// How far a call has come once it has been entered.
pub(super) enum Entered {
    /// It was a Rust function, and its results are in `Machine::results`.
    Returned,
    /// It is a Lua function, whose frame is now the last and has yet to run.
    NewFrame,
}

impl Machine<'_> {
    /// Calls a function. What it returns is then also what the host's running function returns.
    pub fn call(&mut self, function: Value, args: &[Value]) -> Result<(), Fault> {
        self.nested(|machine, outer_frames| machine.push_and_run(function, args, outer_frames))
    }

    /// Calls a function, and returns its first result.
    pub fn call_for_one(&mut self, function: Value, args: &[Value]) -> Result<Value, Fault> {
        self.call(function, args)?;
        Ok(self.results.first().copied().unwrap_or(Value::NIL))
    }

    /// Puts a function and its arguments on top of the stack, and runs it.
    pub(super) fn push_and_run(
        &mut self,
        function: Value,
        args: &[Value],
        outer_frames: usize,
    ) -> Result<(), Fault> {
        let slot = self.top;
        self.reserve(slot + 1 + args.len())?;
        self.stack[slot] = function;
        self.stack[slot + 1..][..args.len()].copy_from_slice(args);

        match self.enter(slot, args.len(), Count::ALL)? {
            Entered::NewFrame => self.run(outer_frames),
            Entered::Returned => Ok(()),
        }
    }

    /// Runs Lua from Rust, and leaves the machine as it was whatever happens. `run` is given the
    /// number of frames that are not its own.
    pub(super) fn nested<R>(
        &mut self,
        run: impl FnOnce(&mut Self, usize) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        if self.native_depth >= NATIVE_DEPTH_LIMIT {
            return Err(self.stack_overflow());
        }
        let outer_frames = self.frames.len();
        let top = self.top;
        let pc = self.pc;

        self.native_depth += 1;
        let result = run(self, outer_frames);
        self.native_depth -= 1;

        self.close_upvalues(top);
        self.frames.truncate(outer_frames);
        self.top = top;
        self.pc = pc;
        result
    }

    #[cold]
    fn stack_overflow(&mut self) -> Fault {
        self.error("stack overflow; does a function call itself without end?")
    }

    /// Makes sure that the stack has the slots before `end`, and a frame's registers after them.
    #[inline]
    pub(super) fn reserve(&mut self, end: usize) -> Result<(), Fault> {
        if end > STACK_LIMIT {
            return Err(self.stack_overflow());
        }
        if self.stack.len() < end + MAX_REGISTERS {
            self.stack.resize(end + MAX_REGISTERS + SPARE_SLOTS, Value::NIL);
        }
        Ok(())
    }

    /// Calls what is in `slot` with the `arg_count` values after it.
    #[inline]
    pub(super) fn enter(
        &mut self,
        slot: usize,
        arg_count: usize,
        wanted: Count,
    ) -> Result<Entered, Fault> {
        let callee = self.stack[slot];
        let closure = callee.index(Tag::Closure).map(|index| self.heap.closures[index as usize]);
        let Some(Closure { function: Function::Lua { chunk, prototype }, first_capture }) = closure
        else {
            return self.enter_native(slot, arg_count, wanted);
        };
        let prototype = self.heap.prototype(chunk, prototype);
        let first_op = prototype.first_op as usize;
        let registers = prototype.registers;
        let parameters = usize::from(prototype.parameters);

        // Extra arguments stay where they are, and the frame then starts above them.
        let first_arg = slot + 1;
        let varargs = if prototype.is_variadic { arg_count.saturating_sub(parameters) } else { 0 };
        let base = if varargs > 0 { first_arg + arg_count } else { first_arg };
        if self.frames.len() >= FRAME_LIMIT {
            return Err(self.stack_overflow());
        }
        self.reserve(base)?;
        self.spend(1 + varargs)?;

        if varargs > 0 {
            self.stack.copy_within(first_arg..first_arg + parameters, base);
        }
        for missing in arg_count..parameters {
            self.stack[base + missing] = Value::NIL;
        }

        self.save_pc();
        self.frames.push(Frame {
            chunk,
            first_capture,
            saved_pc: first_op,
            function_slot: slot,
            base,
            registers,
            varargs,
            wanted,
        });
        self.pc = first_op;
        Ok(Entered::NewFrame)
    }

    /// Stores the program counter in the last frame, which is about to stop being the running one.
    #[inline(always)]
    pub(super) fn save_pc(&mut self) {
        if let Some(frame) = self.frames.last_mut() {
            frame.saved_pc = self.pc;
        }
    }

    /// Calls anything but a Lua function: a builtin, a function of the host's, or `__call`.
    fn enter_native(
        &mut self,
        slot: usize,
        arg_count: usize,
        wanted: Count,
    ) -> Result<Entered, Fault> {
        let callee = self.stack[slot];
        let args = Args { start: slot + 1, count: arg_count };
        let top = self.top;
        self.top = top.max(args.start + args.count);
        self.results.clear();
        self.spend(NATIVE_CALL_STEPS + arg_count / VALUES_PER_STEP)?;

        let outcome = match callee.kind() {
            Kind::Object(Tag::Builtin, builtin) => (library::builtin(builtin).function)(self, args),
            Kind::Object(Tag::Closure, closure) => self.call_builtin_closure(closure, args),
            Kind::Object(Tag::HostFunction, name) => self.call_host(name, args),
            _ => {
                self.insert_call_metamethod(slot, arg_count)?;
                self.top = top;
                return self.enter(slot, arg_count + 1, wanted);
            }
        };
        self.top = top;
        outcome?;
        Ok(Entered::Returned)
    }

    fn call_builtin_closure(&mut self, index: u32, args: Args) -> Result<(), Fault> {
        let closure = self.heap.closures[index as usize];
        let Function::Builtin(builtin) = closure.function else {
            unreachable!("a Lua function gets a frame")
        };
        let upvalue = self.heap.captures[closure.first_capture as usize];
        self.builtin_state = self.heap.closed_value(upvalue);
        (library::builtin(builtin).function)(self, args)
    }

    fn call_host(&mut self, name: u32, args: Args) -> Result<(), Fault> {
        let name = String::from_utf8_lossy(self.heap.strings.bytes(name)).into_owned();
        self.spend(HOST_CALL_STEPS)?;
        let host = self.host;
        host.call(self, &name, args)
    }

    /// Puts the `__call` of the value in `slot` before it, so that it becomes the first argument.
    fn insert_call_metamethod(&mut self, slot: usize, arg_count: usize) -> Result<(), Fault> {
        let callee = self.stack[slot];
        let metamethod = self.metamethod(callee, Metamethod::Call);
        if !metamethod.is_function() {
            let mut message = format!("attempt to call a {} value", callee.type_name());
            if let Some(name) = self.callee_name() {
                message += &format!(" ('{name}')");
            }
            return Err(self.error(message));
        }

        self.reserve(slot + arg_count + 2)?;
        self.stack.copy_within(slot..=slot + arg_count, slot + 1);
        self.stack[slot] = metamethod;
        Ok(())
    }

    /// Returns from the last frame, with the values from the slot `first` on.
    #[inline]
    pub(super) fn leave(
        &mut self,
        frame: &Frame,
        first: usize,
        count: Count,
        outer_frames: usize,
    ) -> Result<(), Fault> {
        let count = self.count_from(first, count);
        self.close_upvalues(frame.base);
        self.frames.pop();
        self.pc = self.frames.last().map_or(0, |caller| caller.saved_pc);

        let returns_to_lua = self.frames.len() > outer_frames;
        if count == 1 && frame.wanted == Count::exactly(1) && returns_to_lua {
            self.stack[frame.function_slot] = self.stack[first];
            return Ok(());
        }

        self.results.clear();
        self.results.extend_from_slice(&self.stack[first..first + count]);
        if returns_to_lua {
            self.store_results(frame.function_slot, frame.wanted)?;
        }
        Ok(())
    }

    /// How many values an operation means by `count`, from the slot `first` on.
    #[inline(always)]
    pub(super) fn count_from(&self, first: usize, count: Count) -> usize {
        match count.fixed() {
            Some(count) => count,
            None => self.values_end - first,
        }
    }

    /// Puts `results` on the stack from the slot `first` on, cut or padded with nil to `wanted`.
    #[inline]
    pub(super) fn store_results(&mut self, first: usize, wanted: Count) -> Result<(), Fault> {
        let count = match wanted.fixed() {
            Some(count) => count,
            None => {
                let count = self.results.len();
                self.reserve(first + count)?;
                self.spend(count / VALUES_PER_STEP)?;
                count
            }
        };

        for index in 0..count {
            self.stack[first + index] = self.results.get(index).copied().unwrap_or(Value::NIL);
        }
        self.values_end = first + count;
        Ok(())
    }

    /// For a message, the name of the value in the register that `pick` takes from the running
    /// operation.
    pub(super) fn operand_name(&self, pick: impl Fn(Op) -> Option<Register>) -> Option<String> {
        let chunk = self.heap.chunk(self.frames.last()?.chunk);
        let pc = self.pc.checked_sub(1)?;
        let register = pick(chunk.ops[pc])?;
        chunk.name_in_register(register, pc)
    }

    /// For a message, the name of the function that the running operation calls.
    pub(super) fn callee_name(&self) -> Option<String> {
        self.operand_name(|op| match op {
            Op::Call { function, .. } => Some(function),
            _ => None,
        })
    }
}
