//! The loop over operations. Each has its usual case here, and the rest in `operators`.

use super::calls::Frame;
use super::{Fault, Machine};
use crate::chunk::{Constant, Op};
use crate::heap::{Cell, Code, Event, GLOBALS, Heap, Table};
use crate::library::{NEXT, NEXT_ITEM};
use crate::number;
use crate::value::{Tag, Value};
use std::sync::Arc;

impl Machine<'_> {
    /// Runs the last frame until only `floor` frames are left.
    pub(super) fn run(&mut self, floor: usize) -> Result<(), Fault> {
        while let Some(frame) = self.frames.get(floor..).and_then(<[Frame]>::last) {
            let place = frame.code;
            let code = Arc::clone(&self.heap.code[frame.code as usize]);
            while self.frames.len() > floor && self.frames[self.frames.len() - 1].code == place {
                self.run_frame(&code, floor)?;
            }
        }
        Ok(())
    }

    /// Runs the last frame until it calls Lua or returns.
    #[inline(always)]
    fn run_frame(&mut self, code: &Code, floor: usize) -> Result<(), Fault> {
        let frame = self.frames[self.frames.len() - 1];
        let ops = &code.chunk.ops[..];
        let constants = &code.constants[..];
        let base = frame.base;
        // Steps are counted for each straight run of operations, from `counted` to `next`.
        let mut next = self.next;
        let mut counted = self.next;
        self.top = base + usize::from(frame.registers);

        macro_rules! register {
            ($number:expr) => {
                self.stack[base + usize::from($number)]
            };
        }
        macro_rules! jump {
            ($target:expr) => {{
                self.spend(next - counted)?;
                next = $target as usize;
                counted = $target as usize;
            }};
        }
        macro_rules! jump_if {
            ($condition:expr, $target:expr) => {
                if $condition {
                    jump!($target)
                }
            };
        }
        macro_rules! arithmetic {
            ($to:ident $left:ident $right:ident $event:ident $operator:expr) => {{
                let left = register!($left);
                let right = register!($right);
                register!($to) = match (left.number(), right.number()) {
                    (Some(left), Some(right)) => Value::from($operator(left, right)),
                    _ => self.arithmetic(Event::$event, [left, right], $operator)?,
                }
            }};
        }
        macro_rules! order {
            ($left:ident $right:ident $event:ident $test:tt) => {{
                let left = register!($left);
                let right = register!($right);
                match (left.number(), right.number()) {
                    (Some(left), Some(right)) => left $test right,
                    _ => self.order(Event::$event, left, right)?,
                }
            }};
        }

        loop {
            let op = ops[next];
            next += 1;
            self.next = next;
            match op {
                Op::Skip | Op::Capture(_) => {}
                Op::Nil(to) => register!(to) = Value::NIL,
                Op::Bool(to, flag, skip) => {
                    register!(to) = flag.into();
                    next += usize::from(skip);
                }
                Op::Small(to, number) => register!(to) = f64::from(number).into(),
                Op::Constant(to, constant) => register!(to) = constants[constant as usize],
                Op::Move(to, from) => register!(to) = register!(from),
                Op::GetGlobal(to, name) => {
                    let key = constants[name as usize];
                    let found = self.heap.table_at(GLOBALS).field(key);
                    register!(to) =
                        if found.is_nil() { self.look_further(Heap::GLOBALS, key)? } else { found };
                }
                Op::SetGlobal(from, name) => {
                    self.set(Heap::GLOBALS, constants[name as usize], register!(from))?
                }
                Op::GetCaptured(to, at) => {
                    let cell = self.heap.captures[frame.captures as usize + usize::from(at)];
                    register!(to) = match self.heap.cells[cell as usize] {
                        Cell::Closed(value) => value,
                        Cell::Open(at) => self.stack[at],
                    };
                }
                Op::SetCaptured(from, at) => {
                    let cell = self.heap.captures[frame.captures as usize + usize::from(at)];
                    let value = register!(from);
                    match &mut self.heap.cells[cell as usize] {
                        Cell::Closed(old) => *old = value,
                        Cell::Open(at) => self.stack[*at] = value,
                    }
                }
                Op::Close(from) => self.close(base + usize::from(from)),
                Op::GetIndex(to, table, key) => {
                    register!(to) = self.get(register!(table), register!(key))?
                }
                Op::SetIndex(from, table, key) => {
                    self.set(register!(table), register!(key), register!(from))?
                }
                Op::GetField(to, table, name) => {
                    register!(to) = self.get(register!(table), constants[name as usize])?
                }
                Op::SetField(from, table, name) => {
                    self.set(register!(table), constants[name as usize], register!(from))?
                }
                Op::Closure(to, function) => {
                    next +=
                        self.make_closure(&frame, base + usize::from(to), function, &ops[next..])?
                }
                Op::Method(to, object, name) => {
                    let object = register!(object);
                    register!(to) = self.get(object, constants[name as usize])?;
                    register!(to + 1) = object;
                }
                Op::Call(function, count, wanted) => {
                    let at = base + usize::from(function);
                    self.budget.steps -= (next - std::mem::replace(&mut counted, next)) as i64;
                    if self.enter(at, self.count(at + 1, count), wanted)? {
                        return Ok(());
                    }
                    self.deliver(at, wanted)?;
                }
                Op::Return(first, count) => {
                    self.budget.steps -= (next - counted) as i64;
                    return self.leave(&frame, base + usize::from(first), count, floor);
                }
                Op::Varargs(to, wanted) => {
                    self.results.clear();
                    let count =
                        if wanted == 0 { frame.varargs } else { frame.varargs.min(wanted.into()) };
                    self.results.extend_from_slice(&self.stack[base - frame.varargs..][..count]);
                    self.deliver(base + usize::from(to), wanted)?;
                }
                Op::Jump(target) => jump!(target),
                Op::JumpIf(value, when, target) => {
                    jump_if!(register!(value).is_true() == when, target)
                }
                Op::JumpEqual(left, right, when, target) => {
                    jump_if!(self.equal(register!(left), register!(right))? == when, target)
                }
                Op::JumpLess(left, right, when, target) => {
                    jump_if!(order!(left right Less <) == when, target)
                }
                Op::JumpAtMost(left, right, when, target) => {
                    jump_if!(order!(left right AtMost <=) == when, target)
                }
                Op::Add(to, a, b) => arithmetic!(to a b Add |a: f64, b: f64| a + b),
                Op::Subtract(to, a, b) => arithmetic!(to a b Subtract |a: f64, b: f64| a - b),
                Op::Multiply(to, a, b) => arithmetic!(to a b Multiply |a: f64, b: f64| a * b),
                Op::Divide(to, a, b) => arithmetic!(to a b Divide |a: f64, b: f64| a / b),
                Op::FloorDivide(to, a, b) => {
                    arithmetic!(to a b FloorDivide |a: f64, b: f64| number::floor(a / b))
                }
                Op::Modulo(to, a, b) => arithmetic!(to a b Modulo number::modulo),
                Op::Power(to, a, b) => arithmetic!(to a b Power libm::pow),
                Op::Negate(to, a) => arithmetic!(to a a Negate |a: f64, _: f64| -a),
                Op::And(to, a, b) => {
                    register!(to) = register!(if register!(a).is_true() { b } else { a })
                }
                Op::Or(to, a, b) => {
                    register!(to) = register!(if register!(a).is_true() { a } else { b })
                }
                Op::Not(to, value) => register!(to) = (!register!(value).is_true()).into(),
                Op::Concat(to, first, last) => {
                    register!(to) =
                        self.concat(base + usize::from(first), base + usize::from(last))?
                }
                Op::Length(to, value) => register!(to) = self.length(register!(value))?,
                Op::Table(to) => register!(to) = self.add_table(Table::default())?,
                Op::Shaped(to, shape) => register!(to) = self.shaped(code, shape)?,
                Op::SetList(table, first, count, key) => {
                    self.set_list(register!(table), base + usize::from(first), count, key)?
                }
                Op::CountFrom(first, past) => {
                    let [limit, step, index] = self.counters(base + usize::from(first))?;
                    jump_if!(!is_within(index, limit, step), past);
                }
                Op::CountOn(first, body) => {
                    let at = base + usize::from(first);
                    let [limit, step, index] = [0, 1, 2]
                        .map(|offset| self.stack[at + offset].number().unwrap_or(f64::NAN));
                    self.stack[at + 2] = (index + step).into();
                    jump_if!(is_within(index + step, limit, step), body);
                }
                Op::IterateFrom(first, test) => {
                    self.begin_iterating(base + usize::from(first))?;
                    jump!(test);
                }
                Op::IterateOn(first, variables, body) => {
                    jump_if!(self.iterate(base + usize::from(first), variables)?, body)
                }
            }
        }
    }

    /// How many values an operation's count means, from `first` on.
    #[inline(always)]
    fn count(&self, first: usize, count: u8) -> usize {
        if count == 0 { self.end - first } else { usize::from(count - 1) }
    }

    #[inline]
    fn leave(&mut self, frame: &Frame, first: usize, count: u8, floor: usize) -> Result<(), Fault> {
        let count = self.count(first, count);
        self.close(frame.base);
        self.frames.pop();
        self.next = self.frames.last().map_or(0, |caller| caller.next);
        if (count, frame.wanted) == (1, 2) && self.frames.len() > floor {
            self.stack[frame.function] = self.stack[first];
            return Ok(());
        }
        self.results.clear();
        self.results.extend_from_slice(&self.stack[first..first + count]);
        if self.frames.len() > floor { self.deliver(frame.function, frame.wanted) } else { Ok(()) }
    }

    fn shaped(&mut self, code: &Code, shape: u32) -> Result<Value, Fault> {
        let Constant::Shape(fields) = &code.chunk.constants[shape as usize] else {
            unreachable!("the compiler made it")
        };
        let constant = |at: u32| code.constants[at as usize];
        let fields =
            fields.iter().map(|&(key, value)| (constant(key), value.map_or(Value::NIL, constant)));
        self.add_table(Table::of(Vec::new(), fields.collect()))
    }

    fn set_list(&mut self, table: Value, first: usize, count: u8, key: u32) -> Result<(), Fault> {
        let (count, Some(table)) = (self.count(first, count), table.index(Tag::Table)) else {
            return Ok(());
        };
        // Nils at the end of the last batch were trimmed, and `[1] = ...` may have come before.
        let known = self.heap.table_at(table).items().len();
        let key = key as usize;
        self.allocate(8 * (count + key.saturating_sub(known + 1)))?;
        let table = self.heap.table_mut(table);
        let values = &self.stack[first..first + count];
        if known < key {
            table.append(&[&vec![Value::NIL; key - known - 1], values].concat());
        } else {
            (key..).zip(values).for_each(|(key, &value)| table.set(key.into(), value));
        }
        Ok(())
    }

    fn counters(&mut self, at: usize) -> Result<[f64; 3], Fault> {
        let mut numbers = [0.0; 3];
        for (offset, what) in ["limit", "step", "initial value"].into_iter().enumerate() {
            let value = self.stack[at + offset];
            let message =
                format_args!("invalid 'for' {what} (number expected, got {})", value.type_name());
            numbers[offset] = self.coerce(value)?.ok_or_else(|| self.error(message))?;
            self.stack[at + offset] = numbers[offset].into();
        }
        Ok(numbers)
    }

    /// A loop over a table with `next` becomes nil, the table and a position.
    fn begin_iterating(&mut self, at: usize) -> Result<(), Fault> {
        let subject = self.stack[at];
        let handler = self.handler(subject, Event::Iterate);
        if handler.is_true() {
            self.call(handler, &[subject])?;
            self.deliver(at, 4)?;
        } else if subject.index(Tag::Table).is_some() && self.handler(subject, Event::Call).is_nil()
        {
            self.stack[at..at + 3].copy_from_slice(&[NEXT, subject, Value::NIL]);
        }
        let [function, state, key] = [0, 1, 2].map(|offset| self.stack[at + offset]);
        if function == NEXT && key.is_nil() && state.index(Tag::Table).is_some() {
            self.stack[at] = Value::NIL;
            self.stack[at + 2] = 0.0.into();
        } else if !function.is_function() && function.index(Tag::Table).is_none() {
            return Err(self
                .error(format_args!("attempt to iterate over a {} value", function.type_name())));
        }
        Ok(())
    }

    /// Sets a loop's variables, unless it is over.
    #[inline]
    fn iterate(&mut self, at: usize, variables: u8) -> Result<bool, Fault> {
        let [function, state, position] = [0, 1, 2].map(|offset| self.stack[at + offset]);
        let (position, entry) = match (self.heap.table(state), position.number()) {
            (Some(table), Some(position)) if function.is_nil() => {
                let mut position = position as isize;
                let entry = table.step(&mut position, &mut self.budget.steps);
                ((position as f64).into(), entry)
            }
            (Some(table), Some(last)) if function == NEXT_ITEM => {
                let key = Value::from(last + 1.0);
                (key, Some((key, table.get(key))).filter(|(_, value)| !value.is_nil()))
            }
            _ => {
                self.stack[at + 2] = self.call_for_one(function, &[state, position])?;
                self.deliver(at + 3, variables + 1)?;
                return Ok(!self.stack[at + 2].is_nil());
            }
        };
        let Some((key, value)) = entry else { return Ok(false) };
        self.stack[at + 2..at + 5].copy_from_slice(&[position, key, value]);
        (2..usize::from(variables)).for_each(|extra| self.stack[at + 3 + extra] = Value::NIL);
        Ok(true)
    }
}

#[inline(always)]
fn is_within(index: f64, limit: f64, step: f64) -> bool {
    if step > 0.0 { index <= limit } else { limit <= index }
}
