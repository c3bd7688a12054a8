//! Indexing, arithmetic, comparison and conversion, with their metamethods.

use super::{Fault, Machine};
use crate::heap::{Metamethod, STRING_METHODS};
use crate::number;
use crate::op::Op;
use crate::value::{Kind, Tag, Value};

/// The longest chain of `__index` or `__newindex` tables.
const CHAIN_LIMIT: usize = 100;
/// What following one link of such a chain costs.
const CHAIN_STEPS: i64 = 2;
/// What turning a number into text costs.
const NUMBER_TO_TEXT_STEPS: usize = 20;
/// The longest key that an error message quotes.
const QUOTED_KEY_LIMIT: usize = 64;

#[derive(Clone, Copy)]
enum Comparison {
    Less,
    LessEqual,
}

impl Comparison {
    fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Less => left < right,
            Self::LessEqual => left <= right,
        }
    }

    fn metamethod(self) -> Metamethod {
        match self {
            Self::Less => Metamethod::Less,
            Self::LessEqual => Metamethod::LessEqual,
        }
    }

    fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::LessEqual => "<=",
        }
    }
}

/// Whether `..` takes a value without a metamethod.
fn is_string_or_number(value: Value) -> bool {
    value.number().is_some() || value.is_string()
}

impl Machine<'_> {
    /// What a value's metatable has for this key; nil if it has no metatable.
    #[inline]
    pub(crate) fn metamethod(&self, value: Value, metamethod: Metamethod) -> Value {
        if let Some(table) = self.heap.table(value)
            && let Some(metatable) = self.heap.table(table.metatable)
        {
            return metatable.field(metamethod.key());
        }
        Value::NIL
    }

    /// The metamethod of the first operand that has one.
    fn find_metamethod(&self, operands: &[Value], metamethod: Metamethod) -> Option<Value> {
        operands
            .iter()
            .map(|&operand| self.metamethod(operand, metamethod))
            .find(|function| function.is_true())
    }

    /// `object[key]`.
    #[inline(always)]
    pub(crate) fn get(&mut self, object: Value, key: Value) -> Result<Value, Fault> {
        if let Some(table) = self.heap.table(object) {
            let value = table.get(key);
            if !value.is_nil() || table.metatable.is_nil() {
                return Ok(value);
            }
        }
        self.slow_get(object, key)
    }

    /// Follows `__index`, for a key that `object` does not have itself.
    #[inline(never)]
    pub(super) fn slow_get(&mut self, mut object: Value, key: Value) -> Result<Value, Fault> {
        for _ in 0..CHAIN_LIMIT {
            let fallback = match object.kind() {
                Kind::Object(Tag::String, _) => Value::tagged(Tag::Table, STRING_METHODS),
                Kind::Object(Tag::Table, _) => self.metamethod(object, Metamethod::Index),
                _ => return Err(self.index_error(object, key)),
            };
            if fallback.is_nil() {
                return Ok(Value::NIL);
            }
            if fallback.is_function() {
                return self.call_for_one(fallback, &[object, key]);
            }
            if let Some(table) = self.heap.table(fallback) {
                let value = table.get(key);
                if !value.is_nil() {
                    return Ok(value);
                }
            }
            object = fallback;
            self.budget.steps -= CHAIN_STEPS;
        }
        Err(self.error("'__index' chain too long; possible loop"))
    }

    /// `object[key] = value`.
    #[inline(always)]
    pub(super) fn set(&mut self, object: Value, key: Value, value: Value) -> Result<(), Fault> {
        if let Some(table) = object.index(Tag::Table)
            && self.heap.table_mut(table).try_replace(key, value)
        {
            return Ok(());
        }
        self.slow_set(object, key, value)
    }

    /// Adds or removes a key, or follows `__newindex`.
    #[inline(never)]
    fn slow_set(&mut self, mut object: Value, key: Value, value: Value) -> Result<(), Fault> {
        for _ in 0..CHAIN_LIMIT {
            let Some(table) = self.heap.table(object) else {
                return Err(self.index_error(object, key));
            };
            let fallback = self.metamethod(object, Metamethod::NewIndex);
            if fallback.is_nil() || !table.get(key).is_nil() {
                return self.raw_set(object, key, value);
            }
            if fallback.is_function() {
                return self.call(fallback, &[object, key, value]);
            }
            object = fallback;
            self.budget.steps -= CHAIN_STEPS;
        }
        Err(self.error("'__newindex' chain too long; possible loop"))
    }

    #[cold]
    fn index_error(&mut self, object: Value, key: Value) -> Fault {
        let key = match self.heap.text(key) {
            Some(text) if text.len() <= QUOTED_KEY_LIMIT => {
                format!("'{}'", String::from_utf8_lossy(text))
            }
            _ => key.type_name().into(),
        };
        let mut message = format!("attempt to index {} with {key}", object.type_name());

        let object_name = self.operand_name(|op| match op {
            Op::GetField { table, .. }
            | Op::SetField { table, .. }
            | Op::GetIndex { table, .. }
            | Op::SetIndex { table, .. } => Some(table),
            Op::GetMethod { object, .. } => Some(object),
            _ => None,
        });
        if let Some(name) = object_name {
            message += &format!(" (in '{name}')");
        }
        self.error(message)
    }

    /// A number, or a string that reads as one.
    pub(crate) fn coerce_to_number(&mut self, value: Value) -> Result<Option<f64>, Fault> {
        // It costs a step for each byte of a string, and checks the budget for any value.
        self.spend(self.bytes(value).len())?;
        Ok(match self.heap.text(value) {
            Some(text) => number::parse(text),
            None => value.number(),
        })
    }

    /// As `tostring`.
    pub(crate) fn stringify(&mut self, value: Value) -> Result<Value, Fault> {
        let text = match value.kind() {
            Kind::Object(Tag::String, _) => return Ok(value),
            Kind::Bool(flag) => flag.to_string(),
            Kind::Number(number) => {
                self.spend(NUMBER_TO_TEXT_STEPS)?;
                number::to_string(number)
            }
            Kind::Object(Tag::Table, index) => {
                if let Some(function) = self.find_metamethod(&[value], Metamethod::ToString) {
                    let text = self.call_for_one(function, &[value])?;
                    if !text.is_string() {
                        return Err(self.error("'__tostring' must return a string"));
                    }
                    return Ok(text);
                }
                format!("table: 0x{:08x}", self.serial_of(index))
            }
            Kind::Nil | Kind::Object(..) => value.type_name().into(),
        };
        self.string(text.as_bytes())
    }

    /// A table's serial number, which it is given when this is first asked.
    fn serial_of(&mut self, table: u32) -> u32 {
        if self.heap.table_at(table).serial == 0 {
            self.heap.serials = self.heap.serials.wrapping_add(1);
            self.heap.table_mut(table).serial = self.heap.serials;
        }
        self.heap.table_at(table).serial
    }

    /// Arithmetic on operands that are not both numbers.
    #[inline(never)]
    pub(super) fn slow_arithmetic(
        &mut self,
        metamethod: Metamethod,
        left: Value,
        right: Value,
        operator: fn(f64, f64) -> f64,
    ) -> Result<Value, Fault> {
        if let Some(function) = self.find_metamethod(&[left, right], metamethod) {
            return self.call_for_one(function, &[left, right]);
        }

        let left_number = self.coerce_to_number(left)?;
        let right_number = self.coerce_to_number(right)?;
        match (left_number, right_number) {
            (Some(left), Some(right)) => Ok(operator(left, right).into()),
            _ => Err(self.error(format_args!(
                "attempt to perform arithmetic ({}) on {} and {}",
                metamethod.name(),
                left.type_name(),
                right.type_name()
            ))),
        }
    }

    /// `left == right`. Two tables use `__eq` only if they have the same one.
    #[inline(always)]
    pub(crate) fn equal(&mut self, left: Value, right: Value) -> Result<bool, Fault> {
        if !left.is_table() || !right.is_table() {
            return Ok(left.raw_equals(right));
        }
        let function = self.metamethod(left, Metamethod::Equal);
        if function.is_true() && function == self.metamethod(right, Metamethod::Equal) {
            return Ok(self.call_for_one(function, &[left, right])?.is_true());
        }
        Ok(left == right)
    }

    /// `left < right`.
    #[inline(always)]
    pub(crate) fn less(&mut self, left: Value, right: Value) -> Result<bool, Fault> {
        match (left.number(), right.number()) {
            (Some(left), Some(right)) => Ok(left < right),
            _ => self.slow_compare(Comparison::Less, left, right),
        }
    }

    /// `left <= right`.
    #[inline(always)]
    pub(super) fn less_equal(&mut self, left: Value, right: Value) -> Result<bool, Fault> {
        match (left.number(), right.number()) {
            (Some(left), Some(right)) => Ok(left <= right),
            _ => self.slow_compare(Comparison::LessEqual, left, right),
        }
    }

    /// Compares operands that are not both numbers. Strings go by their bytes, whatever the locale.
    #[inline(never)]
    fn slow_compare(
        &mut self,
        comparison: Comparison,
        left: Value,
        right: Value,
    ) -> Result<bool, Fault> {
        if let Some(left) = self.heap.text(left)
            && let Some(right) = self.heap.text(right)
        {
            let holds = comparison.holds(left, right);
            let compared = left.len().min(right.len());
            self.spend_on_bytes(compared)?;
            return Ok(holds);
        }

        if let Some(function) = self.find_metamethod(&[left, right], comparison.metamethod()) {
            return Ok(self.call_for_one(function, &[left, right])?.is_true());
        }
        // With no `__le`, `a <= b` is `not (b < a)`.
        if let Some(function) = self.find_metamethod(&[left, right], Metamethod::Less) {
            return Ok(!self.call_for_one(function, &[right, left])?.is_true());
        }
        Err(self.error(format_args!(
            "attempt to compare {} {} {}",
            left.type_name(),
            comparison.symbol(),
            right.type_name()
        )))
    }

    /// `#value`.
    pub(super) fn length(&mut self, value: Value) -> Result<Value, Fault> {
        if let Some(function) = self.find_metamethod(&[value], Metamethod::Length) {
            self.call_for_one(function, &[value])
        } else if let Some(table) = self.heap.table(value) {
            Ok(table.items().len().into())
        } else if let Some(text) = self.heap.text(value) {
            Ok(text.len().into())
        } else {
            Err(self.error(format_args!("attempt to get length of a {} value", value.type_name())))
        }
    }

    /// Adds a string or a number to `buffer`, and returns false for anything else.
    pub(crate) fn append_text(
        &mut self,
        buffer: &mut Vec<u8>,
        value: Value,
    ) -> Result<bool, Fault> {
        if let Some(text) = self.heap.text(value) {
            self.check_memory(buffer.len() + text.len())?;
            buffer.extend_from_slice(text);
        } else if let Some(number) = value.number() {
            self.spend(NUMBER_TO_TEXT_STEPS)?;
            buffer.extend_from_slice(number::to_string(number).as_bytes());
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Joins the values in the slots from `first` to `last`, starting from the right.
    pub(super) fn concat(&mut self, first: usize, mut last: usize) -> Result<Value, Fault> {
        while first < last {
            let from_the_right = self.stack[first..=last].iter().rev();
            let plain_count =
                from_the_right.take_while(|&&value| is_string_or_number(value)).count();
            if plain_count >= 2 {
                let start = last + 1 - plain_count;
                self.stack[start] = self.concat_plain(start, last)?;
                last = start;
            } else {
                self.stack[last - 1] = self.slow_concat(self.stack[last - 1], self.stack[last])?;
                last -= 1;
            }
        }
        Ok(self.stack[first])
    }

    /// Joins the strings and numbers in the slots from `first` to `last`.
    fn concat_plain(&mut self, first: usize, last: usize) -> Result<Value, Fault> {
        let mut buffer = Vec::new();
        for slot in first..=last {
            self.append_text(&mut buffer, self.stack[slot])?;
        }
        self.string(&buffer)
    }

    /// Joins two values by `__concat`.
    fn slow_concat(&mut self, left: Value, right: Value) -> Result<Value, Fault> {
        match self.find_metamethod(&[left, right], Metamethod::Concat) {
            Some(function) => self.call_for_one(function, &[left, right]),
            None => Err(self.error(format_args!(
                "attempt to concatenate {} with {}",
                left.type_name(),
                right.type_name()
            ))),
        }
    }
}
