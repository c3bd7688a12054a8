//! Numeric and generic `for` loops. Each keeps three hidden values, from the slot `first` on.

use super::{Fault, Machine};
use crate::Value;
use crate::heap::{Field, Metamethod};
use crate::library::{IPAIRS_ITERATOR, NEXT};
use crate::op::Count;

// The slots of a numeric loop, from its first.
const LIMIT: usize = 0;
const STEP: usize = 1;
const INDEX: usize = 2;

// The slots of a generic loop, from its first.
const ITERATOR: usize = 0;
const STATE: usize = 1;
const CONTROL: usize = 2;
const VARIABLES: usize = 3;

#[inline(always)]
fn is_within(index: f64, limit: f64, step: f64) -> bool {
    if step > 0.0 { index <= limit } else { limit <= index }
}

impl Machine<'_> {
    /// Checks the three numbers of a numeric loop, and returns whether its body runs at all.
    pub(super) fn prepare_numeric_for(&mut self, first: usize) -> Result<bool, Fault> {
        let limit = self.coerce_loop_number(first + LIMIT, "limit")?;
        let step = self.coerce_loop_number(first + STEP, "step")?;
        let index = self.coerce_loop_number(first + INDEX, "initial value")?;
        Ok(is_within(index, limit, step))
    }

    fn coerce_loop_number(&mut self, slot: usize, role: &str) -> Result<f64, Fault> {
        let value = self.stack[slot];
        let Some(number) = self.coerce_to_number(value)? else {
            let actual = value.type_name();
            return Err(self.error(format!("invalid 'for' {role} (number expected, got {actual})")));
        };
        self.stack[slot] = number.into();
        Ok(number)
    }

    /// Steps the index of a numeric loop, and returns whether its body runs again.
    #[inline(always)]
    pub(super) fn advance_numeric_for(&mut self, first: usize) -> bool {
        let limit = self.stack[first + LIMIT].number().unwrap_or(f64::NAN);
        let step = self.stack[first + STEP].number().unwrap_or(f64::NAN);
        let index = self.stack[first + INDEX].number().unwrap_or(f64::NAN) + step;
        self.stack[first + INDEX] = index.into();
        is_within(index, limit, step)
    }

    /// Finds the iterator of a generic loop. A loop over a whole table with `next` needs no calls:
    /// its iterator becomes nil, and its control value a cursor into the table.
    pub(super) fn prepare_generic_for(&mut self, first: usize) -> Result<(), Fault> {
        let subject = self.stack[first];
        let metamethod = self.metamethod(subject, Metamethod::Iterate);
        if metamethod.is_true() {
            self.call(metamethod, &[subject])?;
            self.store_results(first, Count::exactly(3))?;
        } else if subject.is_table() && self.metamethod(subject, Metamethod::Call).is_nil() {
            self.stack[first + ITERATOR] = NEXT;
            self.stack[first + STATE] = subject;
            self.stack[first + CONTROL] = Value::NIL;
        }

        let iterator = self.stack[first + ITERATOR];
        let state = self.stack[first + STATE];
        let control = self.stack[first + CONTROL];
        if iterator == NEXT && control.is_nil() && state.is_table() {
            self.stack[first + ITERATOR] = Value::NIL;
            self.stack[first + CONTROL] = 0.0.into();
        } else if !iterator.is_function() && !iterator.is_table() {
            let actual = iterator.type_name();
            return Err(self.error(format!("attempt to iterate over a {actual} value")));
        }
        Ok(())
    }

    /// Sets the variables of a generic loop, and returns whether its body runs again.
    #[inline]
    pub(super) fn advance_generic_for(
        &mut self,
        first: usize,
        variables: u8,
    ) -> Result<bool, Fault> {
        let iterator = self.stack[first + ITERATOR];
        let state = self.stack[first + STATE];
        let mut control = self.stack[first + CONTROL];

        let field = match (self.heap.table(state), control.number()) {
            (Some(table), Some(cursor)) if iterator.is_nil() => {
                let mut cursor = cursor as isize;
                let Some(field) = table.next(&mut cursor, &mut self.budget.steps) else {
                    return Ok(false);
                };
                control = (cursor as f64).into();
                field
            }
            (Some(table), Some(last_index)) if iterator == IPAIRS_ITERATOR => {
                control = (last_index + 1.0).into();
                let value = table.get(control);
                if value.is_nil() {
                    return Ok(false);
                }
                Field { key: control, value }
            }
            _ => {
                control = self.call_for_one(iterator, &[state, control])?;
                self.stack[first + CONTROL] = control;
                self.store_results(first + VARIABLES, Count::exactly(variables))?;
                return Ok(!control.is_nil());
            }
        };

        let values = [control, field.key, field.value];
        self.stack[first + CONTROL..first + VARIABLES + 2].copy_from_slice(&values);
        for extra in 2..usize::from(variables) {
            self.stack[first + VARIABLES + extra] = Value::NIL;
        }
        Ok(true)
    }
}
