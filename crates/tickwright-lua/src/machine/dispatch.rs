//! The loop over operations. Each has its fast path here, and the rest in `operators`.

use super::calls::{Entered, Frame};
use super::{Fault, Machine};
use crate::chunk::Constant;
use crate::heap::{Field, GLOBALS, Heap, LinkedChunk, Metamethod, Table};
use crate::op::{Binary, ConstantIndex, Count, Op};
use crate::value::{Tag, Value};
use crate::{number, size};
use std::sync::Arc;

impl Machine<'_> {
    /// Runs the last frame, and those that it calls, until only `outer_frames` are left.
    pub(super) fn run(&mut self, outer_frames: usize) -> Result<(), Fault> {
        while let Some(chunk) = self.chunk_to_run(outer_frames) {
            // Cloning the `Arc` is slow, so it is kept across calls within one chunk.
            let linked = Arc::clone(&self.heap.chunks[chunk as usize]);
            while self.chunk_to_run(outer_frames) == Some(chunk) {
                self.run_frame(&linked, outer_frames)?;
            }
        }
        Ok(())
    }

    /// The chunk of the last frame, unless that is one of the `outer_frames`.
    #[inline(always)]
    fn chunk_to_run(&self, outer_frames: usize) -> Option<u32> {
        let own_frames = self.frames.get(outer_frames..)?;
        Some(own_frames.last()?.chunk)
    }

    /// Runs the last frame until it calls Lua or returns.
    #[inline(always)]
    fn run_frame(&mut self, linked: &LinkedChunk, outer_frames: usize) -> Result<(), Fault> {
        let frame = self.frames[self.frames.len() - 1];
        let ops = &linked.chunk.ops[..];
        let constants = &linked.constants[..];
        self.top = frame.top();

        // Steps are paid for each straight run of operations, from `paid_until` to `pc`.
        let mut pc = self.pc;
        let mut paid_until = self.pc;

        macro_rules! register {
            ($register:expr) => {
                self.stack[frame.slot($register)]
            };
        }
        macro_rules! jump {
            ($target:expr) => {{
                self.spend(pc - paid_until)?;
                pc = $target as usize;
                paid_until = pc;
            }};
        }
        macro_rules! arithmetic {
            ($registers:expr, $metamethod:expr, $operator:expr) => {{
                let Binary { to, left, right } = $registers;
                let left = register!(left);
                let right = register!(right);
                let operator: fn(f64, f64) -> f64 = $operator;
                register!(to) = match (left.number(), right.number()) {
                    (Some(left), Some(right)) => operator(left, right).into(),
                    _ => self.slow_arithmetic($metamethod, left, right, operator)?,
                };
            }};
        }

        loop {
            let op = ops[pc];
            pc += 1;
            self.pc = pc;
            match op {
                Op::Nop | Op::Capture(_) => {}
                Op::LoadNil { to } => register!(to) = Value::NIL,
                Op::LoadBool { to, value, skip } => {
                    register!(to) = value.into();
                    pc += usize::from(skip);
                }
                Op::LoadInteger { to, value } => register!(to) = f64::from(value).into(),
                Op::LoadConstant { to, constant } => register!(to) = constants[constant as usize],
                Op::Move { to, from } => register!(to) = register!(from),

                Op::GetGlobal { to, name } => {
                    let key = constants[name as usize];
                    let mut value = self.heap.table_at(GLOBALS).field(key);
                    if value.is_nil() {
                        value = self.slow_get(Heap::GLOBALS, key)?;
                    }
                    register!(to) = value;
                }
                Op::SetGlobal { from, name } => {
                    self.set(Heap::GLOBALS, constants[name as usize], register!(from))?;
                }
                Op::GetUpvalue { to, upvalue } => register!(to) = self.get_upvalue(&frame, upvalue),
                Op::SetUpvalue { from, upvalue } => {
                    self.set_upvalue(&frame, upvalue, register!(from));
                }
                Op::CloseUpvalues { first } => self.close_upvalues(frame.slot(first)),
                Op::GetIndex { to, table, key } => {
                    register!(to) = self.get(register!(table), register!(key))?;
                }
                Op::SetIndex { from, table, key } => {
                    self.set(register!(table), register!(key), register!(from))?;
                }
                Op::GetField { to, table, name } => {
                    register!(to) = self.get(register!(table), constants[name as usize])?;
                }
                Op::SetField { from, table, name } => {
                    self.set(register!(table), constants[name as usize], register!(from))?;
                }

                Op::NewClosure { to, prototype } => {
                    pc += self.make_closure(&frame, frame.slot(to), prototype, &ops[pc..])?;
                }
                Op::GetMethod { to, object, name } => {
                    let object = register!(object);
                    register!(to) = self.get(object, constants[name as usize])?;
                    register!(to + 1) = object;
                }
                Op::Call { function, args, results } => {
                    // Entering the function checks the budget.
                    self.budget.steps -= (pc - paid_until) as i64;
                    paid_until = pc;

                    let slot = frame.slot(function);
                    let arg_count = self.count_from(slot + 1, args);
                    match self.enter(slot, arg_count, results)? {
                        Entered::NewFrame => return Ok(()),
                        Entered::Returned => self.store_results(slot, results)?,
                    }
                }
                Op::Return { first, count } => {
                    self.budget.steps -= (pc - paid_until) as i64;
                    return self.leave(&frame, frame.slot(first), count, outer_frames);
                }
                Op::GetVarargs { to, count } => self.get_varargs(&frame, frame.slot(to), count)?,

                Op::Jump { target } => jump!(target),
                Op::JumpIf { value, expected, target } => {
                    if register!(value).is_true() == expected {
                        jump!(target);
                    }
                }
                Op::JumpIfEqual { left, right, expected, target } => {
                    if self.equal(register!(left), register!(right))? == expected {
                        jump!(target);
                    }
                }
                Op::JumpIfLess { left, right, expected, target } => {
                    if self.less(register!(left), register!(right))? == expected {
                        jump!(target);
                    }
                }
                Op::JumpIfLessEqual { left, right, expected, target } => {
                    if self.less_equal(register!(left), register!(right))? == expected {
                        jump!(target);
                    }
                }

                Op::Add(registers) => arithmetic!(registers, Metamethod::Add, |a, b| a + b),
                Op::Subtract(registers) => {
                    arithmetic!(registers, Metamethod::Subtract, |a, b| a - b);
                }
                Op::Multiply(registers) => {
                    arithmetic!(registers, Metamethod::Multiply, |a, b| a * b);
                }
                Op::Divide(registers) => arithmetic!(registers, Metamethod::Divide, |a, b| a / b),
                Op::FloorDivide(registers) => {
                    arithmetic!(registers, Metamethod::FloorDivide, |a, b| number::floor(a / b));
                }
                Op::Modulo(registers) => arithmetic!(registers, Metamethod::Modulo, number::modulo),
                Op::Power(registers) => arithmetic!(registers, Metamethod::Power, libm::pow),
                Op::Negate { to, operand } => {
                    // As in Lua, `__unm` is given its operand twice.
                    let registers = Binary { to, left: operand, right: operand };
                    arithmetic!(registers, Metamethod::Negate, |a, _| -a);
                }
                Op::And(Binary { to, left, right }) => {
                    let chosen = if register!(left).is_true() { right } else { left };
                    register!(to) = register!(chosen);
                }
                Op::Or(Binary { to, left, right }) => {
                    let chosen = if register!(left).is_true() { left } else { right };
                    register!(to) = register!(chosen);
                }
                Op::Not { to, operand } => register!(to) = (!register!(operand).is_true()).into(),
                Op::Concat { to, first, last } => {
                    register!(to) = self.concat(frame.slot(first), frame.slot(last))?;
                }
                Op::Length { to, operand } => register!(to) = self.length(register!(operand))?,

                Op::NewTable { to } => register!(to) = self.add_table(Table::default())?,
                Op::NewTableFrom { to, template } => {
                    register!(to) = self.table_from_template(linked, template)?;
                }
                Op::SetList { table, first, count, first_key } => {
                    self.set_list(register!(table), frame.slot(first), count, first_key as usize)?;
                }

                Op::NumericForPrepare { first, exit } => {
                    if !self.prepare_numeric_for(frame.slot(first))? {
                        jump!(exit);
                    }
                }
                Op::NumericForLoop { first, body } => {
                    if self.advance_numeric_for(frame.slot(first)) {
                        jump!(body);
                    }
                }
                Op::GenericForPrepare { first, test } => {
                    self.prepare_generic_for(frame.slot(first))?;
                    jump!(test);
                }
                Op::GenericForLoop { first, variables, body } => {
                    if self.advance_generic_for(frame.slot(first), variables)? {
                        jump!(body);
                    }
                }
            }
        }
    }

    /// Copies a frame's `...` to the stack, from the slot `first` on.
    #[inline(always)]
    fn get_varargs(&mut self, frame: &Frame, first: usize, wanted: Count) -> Result<(), Fault> {
        let varargs = &self.stack[frame.base - frame.varargs..frame.base];
        let count = match wanted.fixed() {
            Some(wanted) => wanted.min(varargs.len()),
            None => varargs.len(),
        };
        self.results.clear();
        self.results.extend_from_slice(&varargs[..count]);
        self.store_results(first, wanted)
    }

    fn table_from_template(
        &mut self,
        linked: &LinkedChunk,
        template: ConstantIndex,
    ) -> Result<Value, Fault> {
        let Constant::Template(template) = &linked.chunk.constants[template as usize] else {
            unreachable!("the compiler made it")
        };

        let mut fields = Vec::with_capacity(template.len());
        for field in template {
            let key = linked.constants[field.key as usize];
            let value = match field.value {
                Some(constant) => linked.constants[constant as usize],
                None => Value::NIL,
            };
            fields.push(Field { key, value });
        }
        self.add_table(Table::from_parts(&[], &fields))
    }

    /// Stores a batch of a constructor's items, which lie on the stack from the slot `first` on.
    fn set_list(
        &mut self,
        table: Value,
        first: usize,
        count: Count,
        first_key: usize,
    ) -> Result<(), Fault> {
        let count = self.count_from(first, count);
        let Some(table) = table.index(Tag::Table) else { return Ok(()) };

        // Nils at the end of the last batch were trimmed, and `[1] = ...` may have come before.
        let length = self.heap.table_at(table).items().len();
        let gap = first_key.saturating_sub(length + 1);
        self.allocate(size::VALUE * (count + gap))?;

        let table = self.heap.table_mut(table);
        let values = &self.stack[first..first + count];
        if length < first_key {
            let mut padded = Vec::with_capacity(gap + count);
            padded.resize(gap, Value::NIL);
            padded.extend_from_slice(values);
            table.append(&padded);
        } else {
            for (key, &value) in (first_key..).zip(values) {
                table.set(key.into(), value);
            }
        }
        Ok(())
    }
}
