//! Indexing, arithmetic, comparison and conversion, with their metamethods.

use super::{Fault, Machine};
use crate::chunk::Op;
use crate::heap::{Event, STRING_METHODS};
use crate::number;
use crate::value::{Kind, Tag, Value};

/// The longest chain of `__index` or `__newindex` tables.
const CHAIN_LIMIT: usize = 100;

impl Machine<'_> {
    /// What a value's metatable has for `event`.
    #[inline]
    pub(crate) fn handler(&self, value: Value, event: Event) -> Value {
        let metatable = self.heap.table(value).and_then(|table| self.heap.table(table.metatable));
        metatable.map_or(Value::NIL, |metatable| metatable.field(event.key()))
    }

    fn either_handler(&self, [left, right]: [Value; 2], event: Event) -> Option<Value> {
        [left, right]
            .into_iter()
            .map(|value| self.handler(value, event))
            .find(|handler| handler.is_true())
    }

    /// `table[key]`.
    #[inline(always)]
    pub(crate) fn get(&mut self, table: Value, key: Value) -> Result<Value, Fault> {
        match self.heap.table(table).map(|table| (table.get(key), table.metatable)) {
            Some((value, metatable)) if !value.is_nil() || metatable.is_nil() => Ok(value),
            _ => self.look_further(table, key),
        }
    }

    /// For a key that `object` does not have itself.
    #[inline(never)]
    pub(super) fn look_further(&mut self, mut object: Value, key: Value) -> Result<Value, Fault> {
        for _ in 0..CHAIN_LIMIT {
            let handler = match object.kind() {
                Kind::Indexed(Tag::String, _) => Value::tagged(Tag::Table, STRING_METHODS),
                Kind::Indexed(Tag::Table, _) => self.handler(object, Event::Index),
                _ => return Err(self.cannot_index(object, key)),
            };
            if handler.is_function() {
                return self.call_for_one(handler, &[object, key]);
            }
            let found = self.heap.table(handler).map_or(Value::NIL, |table| table.get(key));
            if handler.is_nil() || !found.is_nil() {
                return Ok(found);
            }
            object = handler;
            self.budget.steps = self.budget.steps - 2;
        }
        Err(self.error("'__index' chain too long; possible loop"))
    }

    /// `table[key] = value`.
    #[inline(always)]
    pub(crate) fn set(&mut self, table: Value, key: Value, value: Value) -> Result<(), Fault> {
        match table.index(Tag::Table) {
            Some(index) if self.heap.table_mut(index).replace(key, value) => Ok(()),
            _ => self.set_further(table, key, value),
        }
    }

    #[inline(never)]
    fn set_further(&mut self, mut object: Value, key: Value, value: Value) -> Result<(), Fault> {
        for _ in 0..CHAIN_LIMIT {
            let Some(table) = self.heap.table(object) else {
                return Err(self.cannot_index(object, key));
            };
            let handler = self.handler(object, Event::NewIndex);
            if handler.is_nil() || !table.get(key).is_nil() {
                return self.raw_set(object, key, value);
            }
            if handler.is_function() {
                return self.call(handler, &[object, key, value]);
            }
            object = handler;
            self.budget.steps = self.budget.steps - 2;
        }
        Err(self.error("'__newindex' chain too long; possible loop"))
    }

    #[cold]
    fn cannot_index(&mut self, object: Value, key: Value) -> Fault {
        let name = self.name_in(|op| match op {
            Op::GetField(_, object, _)
            | Op::SetField(_, object, _)
            | Op::Method(_, object, _)
            | Op::GetIndex(_, object, _)
            | Op::SetIndex(_, object, _) => Some(object),
            _ => None,
        });
        let name = name.map(|name| format!(" (in '{name}')")).unwrap_or_default();
        let text = self.heap.text(key).filter(|text| text.len() <= 64).map(String::from_utf8_lossy);
        let key = text.map_or(key.type_name().into(), |text| format!("'{text}'"));
        self.error(format_args!("attempt to index {} with {key}{name}", object.type_name()))
    }

    pub(crate) fn coerce(&mut self, value: Value) -> Result<Option<f64>, Fault> {
        self.spend(self.heap.text(value).map_or(0, <[u8]>::len))?;
        Ok(value.number().or_else(|| number::parse(self.heap.text(value)?)))
    }

    /// As `tostring`.
    pub(crate) fn stringify(&mut self, value: Value) -> Result<Value, Fault> {
        let text = match value.kind() {
            Kind::Indexed(Tag::String, _) => return Ok(value),
            Kind::Bool(flag) => flag.to_string(),
            Kind::Number(number) => self.spend(20).map(|()| number::show(number))?,
            Kind::Indexed(Tag::Table, index) => {
                if let Some(handler) = self.either_handler([value; 2], Event::ToString) {
                    let text = self.call_for_one(handler, &[value])?;
                    return text
                        .index(Tag::String)
                        .map(|_| text)
                        .ok_or_else(|| self.error("'__tostring' must return a string"));
                }
                if self.heap.table_at(index).serial == 0 {
                    self.heap.serials = self.heap.serials.wrapping_add(1);
                    self.heap.table_mut(index).serial = self.heap.serials;
                }
                format!("table: 0x{:08x}", self.heap.table_at(index).serial)
            }
            _ => value.type_name().into(),
        };
        self.string(text.as_bytes())
    }

    #[inline(never)]
    pub(super) fn arithmetic(
        &mut self,
        event: Event,
        operands: [Value; 2],
        operator: fn(f64, f64) -> f64,
    ) -> Result<Value, Fault> {
        if let Some(handler) = self.either_handler(operands, event) {
            return self.call_for_one(handler, &operands);
        }
        let [left, right] = operands.map(Value::type_name);
        match self.coerce(operands[0])?.zip(self.coerce(operands[1])?) {
            Some((left, right)) => Ok(operator(left, right).into()),
            None => Err(self.error(format_args!(
                "attempt to perform arithmetic ({}) on {left} and {right}",
                event.name()
            ))),
        }
    }

    #[inline(always)]
    pub(crate) fn equal(&mut self, left: Value, right: Value) -> Result<bool, Fault> {
        if left.index(Tag::Table).is_none() || right.index(Tag::Table).is_none() {
            return Ok(left.equals(right));
        }
        match self.handler(left, Event::Equal) {
            handler if handler.is_true() && handler == self.handler(right, Event::Equal) => {
                self.call_for_one(handler, &[left, right]).map(Value::is_true)
            }
            _ => Ok(left == right),
        }
    }

    /// `event` is `Less` or `AtMost`. Strings go by their bytes, whatever the locale.
    #[inline(never)]
    pub(crate) fn order(&mut self, event: Event, left: Value, right: Value) -> Result<bool, Fault> {
        let is_strict = matches!(event, Event::Less);
        if let Some((left, right)) = left.number().zip(right.number()) {
            return Ok(if is_strict { left < right } else { left <= right });
        }
        if let Some((left, right)) = self.heap.text(left).zip(self.heap.text(right)) {
            let holds = if is_strict { left < right } else { left <= right };
            let length = left.len().min(right.len());
            return self.scan(length).map(|()| holds);
        }
        if let Some(handler) = self.either_handler([left, right], event) {
            return self.call_for_one(handler, &[left, right]).map(Value::is_true);
        }
        if let Some(handler) = self.either_handler([left, right], Event::Less) {
            return self.call_for_one(handler, &[right, left]).map(|above| !above.is_true());
        }
        let sign = if is_strict { "<" } else { "<=" };
        Err(self.error(format_args!(
            "attempt to compare {} {sign} {}",
            left.type_name(),
            right.type_name()
        )))
    }

    pub(super) fn length(&mut self, value: Value) -> Result<Value, Fault> {
        if let Some(handler) = self.either_handler([value; 2], Event::Length) {
            return self.call_for_one(handler, &[value]);
        }
        let length = self
            .heap
            .table(value)
            .map(|table| table.items().len())
            .or(self.heap.text(value).map(<[u8]>::len));
        length.map(Value::from).ok_or_else(|| {
            self.error(format_args!("attempt to get length of a {} value", value.type_name()))
        })
    }

    /// Adds a string or a number to `text`, and returns false for anything else.
    pub(crate) fn write(&mut self, text: &mut Vec<u8>, value: Value) -> Result<bool, Fault> {
        match (self.heap.text(value), value.number()) {
            (Some(more), _) => {
                self.expect_room(text.len() + more.len())?;
                text.extend_from_slice(more);
            }
            (_, Some(number)) => {
                self.spend(20)?;
                text.extend_from_slice(number::show(number).as_bytes());
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Joins the values on the stack from `first` to `last`.
    pub(super) fn concat(&mut self, first: usize, mut last: usize) -> Result<Value, Fault> {
        let is_text =
            |value: &Value| value.number().is_some() || value.index(Tag::String).is_some();
        while first < last {
            let run = self.stack[first..=last]
                .iter()
                .rev()
                .take_while(|value| is_text(value))
                .count()
                .max(2);
            let from = last + 1 - run;
            let pair = [self.stack[last - 1], self.stack[last]];
            self.stack[from] = if pair.iter().all(is_text) {
                let mut text = Vec::new();
                (from..=last).try_for_each(|at| self.write(&mut text, self.stack[at]).map(drop))?;
                self.string(&text)?
            } else if let Some(handler) = self.either_handler(pair, Event::Concat) {
                self.call_for_one(handler, &pair)?
            } else {
                let [left, right] = pair.map(Value::type_name);
                return Err(self.error(format_args!("attempt to concatenate {left} with {right}")));
            };
            last = from;
        }
        Ok(self.stack[first])
    }
}
