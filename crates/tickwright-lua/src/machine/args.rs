//! The arguments of a function that is written in Rust. An `index` counts from 0.

use super::{Fault, Machine};
use crate::Value;
use crate::value::Tag;

/// Integers are brought within plus or minus this, so that sums of them cannot overflow.
const INTEGER_LIMIT: i64 = 1 << 53;

/// Where a call's arguments are on the stack.
#[derive(Clone, Copy)]
pub struct Args {
    pub(super) start: usize,
    pub(crate) count: usize,
}

/// An argument that is known to be a table.
#[derive(Clone, Copy)]
pub(crate) struct TableArg {
    pub value: Value,
    /// Its index in the heap.
    pub index: u32,
}

impl Machine<'_> {
    /// All the arguments.
    pub fn args(&self, args: Args) -> &[Value] {
        &self.stack[args.start..][..args.count]
    }

    /// A copy of the arguments from `first` on.
    pub(crate) fn args_from(&self, args: Args, first: usize) -> Vec<Value> {
        self.args(args).get(first..).unwrap_or_default().to_vec()
    }

    /// One argument, counting from 0; nil if there is none.
    #[inline]
    pub fn arg(&self, args: Args, index: usize) -> Value {
        if index < args.count { self.stack[args.start + index] } else { Value::NIL }
    }

    /// The error for an argument that is not of the `expected` type.
    #[cold]
    pub fn type_error(&mut self, args: Args, index: usize, expected: &str) -> Fault {
        let actual = self.arg(args, index).type_name();
        self.arg_error(index, &format!("{expected} expected, got {actual}"))
    }

    /// The error for an argument that is wrong for this reason.
    #[cold]
    pub fn arg_error(&mut self, index: usize, reason: &str) -> Fault {
        let number = index + 1;
        let message = match self.callee_name() {
            Some(name) => format!("invalid argument #{number} to '{name}' ({reason})"),
            None => format!("invalid argument #{number} ({reason})"),
        };
        self.error(message)
    }

    /// An argument that may be anything, nil too, but must be given.
    #[inline]
    pub(crate) fn any_arg(&mut self, args: Args, index: usize) -> Result<Value, Fault> {
        if index >= args.count {
            return Err(self.arg_error(index, "it is missing"));
        }
        Ok(self.arg(args, index))
    }

    /// An argument that must be a function.
    pub fn function_arg(&mut self, args: Args, index: usize) -> Result<Value, Fault> {
        let value = self.arg(args, index);
        if !value.is_function() {
            return Err(self.type_error(args, index, "function"));
        }
        Ok(value)
    }

    /// An argument that must be a number, or a string that reads as one.
    #[inline]
    pub fn number_arg(&mut self, args: Args, index: usize) -> Result<f64, Fault> {
        let value = self.arg(args, index);
        if let Some(number) = value.number() {
            return Ok(number);
        }
        match self.coerce_to_number(value)? {
            Some(number) => Ok(number),
            None => Err(self.type_error(args, index, "number")),
        }
    }

    /// An argument that must be a number, truncated to an integer.
    pub(crate) fn integer_arg(&mut self, args: Args, index: usize) -> Result<i64, Fault> {
        let integer = self.number_arg(args, index)? as i64;
        Ok(integer.clamp(-INTEGER_LIMIT, INTEGER_LIMIT))
    }

    /// Like [`integer_arg`](Self::integer_arg), but nil gives `default`.
    pub(crate) fn integer_arg_or(
        &mut self,
        args: Args,
        index: usize,
        default: i64,
    ) -> Result<i64, Fault> {
        if self.arg(args, index).is_nil() { Ok(default) } else { self.integer_arg(args, index) }
    }

    /// An argument that must be a string or a number, as a string.
    pub(crate) fn string_arg(&mut self, args: Args, index: usize) -> Result<Value, Fault> {
        let value = self.arg(args, index);
        if value.is_string() {
            Ok(value)
        } else if value.number().is_some() {
            self.stringify(value)
        } else {
            Err(self.type_error(args, index, "string"))
        }
    }

    /// An argument that must be a string or a number, as a copy of its bytes.
    pub fn text_arg(&mut self, args: Args, index: usize) -> Result<Vec<u8>, Fault> {
        let string = self.string_arg(args, index)?;
        self.spend_on_bytes(self.bytes(string).len())?;
        Ok(self.bytes(string).to_vec())
    }

    /// The bytes of a value that is known to be a string.
    pub(crate) fn bytes(&self, string: Value) -> &[u8] {
        self.heap.text(string).unwrap_or_default()
    }

    /// An argument that must be a table.
    pub(crate) fn table_arg(&mut self, args: Args, index: usize) -> Result<TableArg, Fault> {
        let value = self.arg(args, index);
        match value.index(Tag::Table) {
            Some(index) => Ok(TableArg { value, index }),
            None => Err(self.type_error(args, index, "table")),
        }
    }

    /// The arguments as `print` shows them.
    pub fn describe(&mut self, args: Args) -> Result<String, Fault> {
        let mut parts = Vec::new();
        for index in 0..args.count {
            let text = self.stringify(self.arg(args, index))?;
            self.allocate(self.bytes(text).len())?;
            parts.push(String::from_utf8_lossy(self.bytes(text)).into_owned());
        }
        Ok(parts.join(" "))
    }
}
