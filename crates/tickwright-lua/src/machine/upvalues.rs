//! Making closures, and opening and closing their upvalues.

use super::calls::Frame;
use super::{Fault, Machine};
use crate::heap::{Closure, Function, Upvalue};
use crate::op::{Capture, Op};
use crate::{Value, library, size};

/// An upvalue whose local is still on the stack.
#[derive(Clone, Copy)]
pub(super) struct OpenUpvalue {
    pub slot: usize,
    /// An index into `Heap::upvalues`.
    pub upvalue: u32,
}

impl Machine<'_> {
    /// Makes a closure in `slot`, by the `Capture`s at the head of `ops`. Returns how many there
    /// were.
    pub(super) fn make_closure(
        &mut self,
        frame: &Frame,
        slot: usize,
        prototype: u32,
        ops: &[Op],
    ) -> Result<usize, Fault> {
        // The closure is stored first, since a local function captures itself.
        let function = Function::Lua { chunk: frame.chunk, prototype };
        let first_capture = self.heap.captures.len() as u32;
        self.stack[slot] = self.heap.add_closure(Closure { function, first_capture });

        let mut count = 0;
        while let Op::Capture(capture) = ops[count] {
            let upvalue = match capture {
                Capture::ByValue(register) => {
                    let value = self.stack[frame.slot(register)];
                    self.heap.add_upvalue(Upvalue::Closed(value))
                }
                Capture::ByReference(register) => self.open_upvalue(frame.slot(register)),
                Capture::Upvalue(upvalue) => self.upvalue_index(frame, upvalue),
            };
            self.heap.captures.push(upvalue);
            count += 1;
        }

        self.allocate(size::CLOSURE + (size::UPVALUE + size::CAPTURE) * count)?;
        Ok(count)
    }

    /// Makes a closure of a builtin, which finds `state` in `builtin_state` when it is called.
    pub(crate) fn make_builtin_closure(
        &mut self,
        name: &str,
        state: Value,
    ) -> Result<Value, Fault> {
        self.allocate(size::CLOSURE + size::UPVALUE + size::CAPTURE)?;
        let upvalue = self.heap.add_upvalue(Upvalue::Closed(state));
        let first_capture = self.heap.captures.len() as u32;
        self.heap.captures.push(upvalue);

        let function = Function::Builtin(library::find(name).expect("it is in the library"));
        Ok(self.heap.add_closure(Closure { function, first_capture }))
    }

    /// The index in the heap of one of a frame's upvalues.
    #[inline(always)]
    fn upvalue_index(&self, frame: &Frame, upvalue: u8) -> u32 {
        self.heap.captures[frame.first_capture as usize + usize::from(upvalue)]
    }

    #[inline(always)]
    pub(super) fn get_upvalue(&self, frame: &Frame, upvalue: u8) -> Value {
        let index = self.upvalue_index(frame, upvalue);
        match self.heap.upvalues[index as usize] {
            Upvalue::Closed(value) => value,
            Upvalue::Open(slot) => self.stack[slot],
        }
    }

    #[inline(always)]
    pub(super) fn set_upvalue(&mut self, frame: &Frame, upvalue: u8, value: Value) {
        let index = self.upvalue_index(frame, upvalue);
        match &mut self.heap.upvalues[index as usize] {
            Upvalue::Closed(old) => *old = value,
            Upvalue::Open(slot) => self.stack[*slot] = value,
        }
    }

    /// The upvalue for the local in `slot`, which all closures that capture it share.
    fn open_upvalue(&mut self, slot: usize) -> u32 {
        match self.open_upvalues.binary_search_by_key(&slot, |open| open.slot) {
            Ok(position) => self.open_upvalues[position].upvalue,
            Err(position) => {
                let upvalue = self.heap.add_upvalue(Upvalue::Open(slot));
                self.open_upvalues.insert(position, OpenUpvalue { slot, upvalue });
                upvalue
            }
        }
    }

    /// Moves the captured locals from `first_slot` up off the stack and into their upvalues.
    #[inline]
    pub(super) fn close_upvalues(&mut self, first_slot: usize) {
        while let Some(open) = self.open_upvalues.pop_if(|open| open.slot >= first_slot) {
            self.heap.upvalues[open.upvalue as usize] = Upvalue::Closed(self.stack[open.slot]);
        }
    }
}
