//! The arguments of a function that is written in Rust.

use super::{Fault, Machine};
use crate::Value;
use crate::value::Tag;

/// Where a call's arguments are on the stack.
#[derive(Clone, Copy)]
pub struct Args {
    pub(crate) start: usize,
    pub(crate) count: usize,
}

impl Machine<'_> {
    /// All the arguments.
    pub fn args(&self, args: Args) -> &[Value] {
        &self.stack[args.start..][..args.count]
    }

    /// One argument, counting from 0; nil if there is none.
    #[inline]
    pub fn arg(&self, args: Args, at: usize) -> Value {
        if at < args.count { self.stack[args.start + at] } else { Value::NIL }
    }

    /// The error for an argument of the wrong type.
    #[cold]
    pub fn expected(&mut self, args: Args, at: usize, what: &str) -> Fault {
        let got = self.arg(args, at).type_name();
        self.invalid(at, &format!("{what} expected, got {got}"))
    }

    /// The error for an argument that is wrong for this reason.
    #[cold]
    pub fn invalid(&mut self, at: usize, why: &str) -> Fault {
        let to = self.name_called().map(|name| format!(" to '{name}'")).unwrap_or_default();
        self.error(format_args!("invalid argument #{}{to} ({why})", at + 1))
    }

    /// An argument that may be anything, nil too, but must be given.
    #[inline]
    pub(crate) fn any_arg(&mut self, args: Args, at: usize) -> Result<Value, Fault> {
        if at < args.count {
            Ok(self.arg(args, at))
        } else {
            Err(self.invalid(at, "it is missing"))
        }
    }

    /// An argument that must be a function.
    pub fn function_arg(&mut self, args: Args, at: usize) -> Result<Value, Fault> {
        let value = self.arg(args, at);
        if value.is_function() { Ok(value) } else { Err(self.expected(args, at, "function")) }
    }

    /// An argument that must be a number.
    #[inline]
    pub fn number_arg(&mut self, args: Args, at: usize) -> Result<f64, Fault> {
        match self.arg(args, at).number() {
            Some(number) => Ok(number),
            None => {
                self.coerce(self.arg(args, at))?.ok_or_else(|| self.expected(args, at, "number"))
            }
        }
    }

    /// Cut to a whole number, within a range in which sums cannot overflow. Nil gives `usual`.
    pub(crate) fn whole_arg(
        &mut self,
        args: Args,
        at: usize,
        usual: Option<i64>,
    ) -> Result<i64, Fault> {
        match usual {
            Some(usual) if self.arg(args, at).is_nil() => Ok(usual),
            _ => Ok((self.number_arg(args, at)? as i64).clamp(-1 << 53, 1 << 53)),
        }
    }

    /// An argument that must be a string or a number, as a string.
    pub(crate) fn string_arg(&mut self, args: Args, at: usize) -> Result<Value, Fault> {
        let value = self.arg(args, at);
        match value.number() {
            Some(_) => self.stringify(value),
            None if value.index(Tag::String).is_some() => Ok(value),
            None => Err(self.expected(args, at, "string")),
        }
    }

    /// The same, as a copy of its bytes.
    pub fn text_arg(&mut self, args: Args, at: usize) -> Result<Vec<u8>, Fault> {
        let string = self.string_arg(args, at)?;
        self.scan(self.bytes(string).len())?;
        Ok(self.bytes(string).to_vec())
    }

    /// Of a value that is known to be a string.
    pub(crate) fn bytes(&self, string: Value) -> &[u8] {
        self.heap.text(string).unwrap_or_default()
    }

    pub(crate) fn table_arg(&mut self, args: Args, at: usize) -> Result<(Value, u32), Fault> {
        let value = self.arg(args, at);
        value
            .index(Tag::Table)
            .map(|index| (value, index))
            .ok_or_else(|| self.expected(args, at, "table"))
    }

    /// The arguments as `print` shows them.
    pub fn describe(&mut self, args: Args) -> Result<String, Fault> {
        let mut parts = Vec::new();
        for at in 0..args.count {
            let text = self.stringify(self.arg(args, at))?;
            self.allocate(self.bytes(text).len())?;
            parts.push(String::from_utf8_lossy(self.bytes(text)).into_owned());
        }
        Ok(parts.join(" "))
    }
}
