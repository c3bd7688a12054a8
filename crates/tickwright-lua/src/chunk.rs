//! A compiled file.

use crate::{attributes, bytecode};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A file of Lua, compiled. It is the same on every machine.
#[derive(Default)]
pub struct Chunk {
    pub(crate) name: String,
    pub(crate) source: String,
    pub(crate) hash: u64,
    pub(crate) ops: Vec<Op>,
    /// Of each operation.
    pub(crate) lines: Vec<u32>,
    pub(crate) constants: Vec<Constant>,
    /// In the order in which they end in the source, so the file itself is the last.
    pub(crate) functions: Vec<Function>,
}

#[derive(Clone)]
pub(crate) enum Constant {
    Nil,
    Bool(bool),
    Number(f64),
    String(Arc<[u8]>),
    /// The keys that a constructor names, each with any constant that it is set to.
    Shape(Vec<(u32, Option<u32>)>),
}

#[derive(Default)]
pub(crate) struct Function {
    pub start: u32,
    pub registers: u8,
    pub parameters: u8,
    pub is_variadic: bool,
    /// The names of the locals that it captures.
    pub captures: Vec<String>,
    /// Whether the file itself makes it, so that all it captures are file-level locals.
    pub is_outermost: bool,
}

/// An operation of Luau's bytecode, unpacked. A `u8` is a register, with the result's first. A
/// `u32` is a constant of the chunk, or where a jump leads.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    Skip,
    Nil(u8),
    /// It also skips so many operations.
    Bool(u8, bool, u8),
    Small(u8, i16),
    Constant(u8, u32),
    Move(u8, u8),
    GetGlobal(u8, u32),
    SetGlobal(u8, u32),
    GetCaptured(u8, u8),
    SetCaptured(u8, u8),
    Close(u8),
    GetIndex(u8, u8, u8),
    SetIndex(u8, u8, u8),
    GetField(u8, u8, u32),
    SetField(u8, u8, u32),
    /// Of this function. A `Capture` follows for each local.
    Closure(u8, u32),
    Capture(Captured),
    Method(u8, u8, u32),
    /// Counts of arguments and of results are one too high, and 0 for "all".
    Call(u8, u8, u8),
    Return(u8, u8),
    Varargs(u8, u8),
    Jump(u32),
    /// Each jumps if its test gives the `bool`.
    JumpIf(u8, bool, u32),
    JumpEqual(u8, u8, bool, u32),
    JumpLess(u8, u8, bool, u32),
    JumpAtMost(u8, u8, bool, u32),
    Add(u8, u8, u8),
    Subtract(u8, u8, u8),
    Multiply(u8, u8, u8),
    Divide(u8, u8, u8),
    FloorDivide(u8, u8, u8),
    Modulo(u8, u8, u8),
    Power(u8, u8, u8),
    And(u8, u8, u8),
    Or(u8, u8, u8),
    Concat(u8, u8, u8),
    Not(u8, u8),
    Negate(u8, u8),
    Length(u8, u8),
    Table(u8),
    Shaped(u8, u32),
    /// The table, the first value, their count as for a call, and the first key.
    SetList(u8, u8, u8, u32),
    /// On the registers `limit, step, index`.
    CountFrom(u8, u32),
    CountOn(u8, u32),
    /// On the registers `function, state, position` and so many variables.
    IterateFrom(u8, u32),
    IterateOn(u8, u8, u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Captured {
    /// A local that is never assigned again.
    Copy(u8),
    Shared(u8),
    Inherited(u8),
}

fn to_bytecode(name: &str, source: &str) -> Result<Vec<u8>, String> {
    if source.len() > Chunk::SOURCE_LIMIT {
        return Err(format!("{name}: it is larger than {} MiB", Chunk::SOURCE_LIMIT >> 20));
    }
    // Optimising would fold `^` and `%` with the system's maths. After a first statement, a
    // `--!optimize` comment is only a comment.
    let compiler = mlua::chunk::Compiler::new().set_optimization_level(0).set_debug_level(2);
    compiler.compile(format!("do end {source}")).map_err(|error| match error {
        mlua::Error::SyntaxError { message, .. } => format!("{name}:{message}"),
        other => format!("{name}: {other}"),
    })
}

impl Chunk {
    /// The most bytes of source.
    pub const SOURCE_LIMIT: usize = 4 << 20;

    /// An error starts with `name` and the line.
    pub fn compile(name: &str, source: &str) -> Result<Arc<Self>, String> {
        // Luau takes it for the end of the file.
        if let Some((before, _)) = source.split_once('\0') {
            let line = 1 + before.matches('\n').count();
            return Err(format!("{name}:{line}: it has a NUL character; in a string, write `\\0`"));
        }
        match attributes::blank(source) {
            Some(plain) => {
                // An attribute that is unknown or out of place is still an error.
                to_bytecode(name, source)?;
                Self::restore(name, &plain)
            }
            None => Self::restore(name, source),
        }
    }

    /// The chunk that had exactly this `source`.
    pub(crate) fn restore(name: &str, source: &str) -> Result<Arc<Self>, String> {
        let chunk = bytecode::read(&to_bytecode(name, source)?)
            .ok_or_else(|| format!("{name}: it uses a part of Luau that is not supported"))?;
        let hash = xxhash_rust::xxh3::xxh3_64(format!("{name}\0{source}").as_bytes());
        Ok(Arc::new(Self { name: name.into(), source: source.into(), hash, ..chunk }))
    }

    /// The strings that it spells out, with the names of its fields and globals.
    pub fn strings(&self) -> impl Iterator<Item = String> {
        self.constants.iter().filter_map(|constant| match constant {
            Constant::String(text) => Some(String::from_utf8_lossy(text).into_owned()),
            _ => None,
        })
    }

    /// Each global that it reads, with the line, in order.
    pub fn globals_read(&self) -> impl Iterator<Item = (String, u32)> {
        self.ops.iter().zip(&self.lines).filter_map(|(op, line)| match op {
            Op::GetGlobal(_, name) => Some((self.text(*name), *line)),
            _ => None,
        })
    }

    /// The globals that it assigns.
    pub fn globals_written(&self) -> BTreeSet<String> {
        let name = |op: &Op| if let Op::SetGlobal(_, name) = op { Some(*name) } else { None };
        self.ops.iter().filter_map(name).map(|name| self.text(name)).collect()
    }

    /// For each function, whether each local that it captures is ever assigned again.
    pub(crate) fn shared_captures(&self) -> Vec<Vec<bool>> {
        let mut all = vec![Vec::new(); self.functions.len()];
        let mut maker = 0;
        for op in &self.ops {
            match *op {
                Op::Closure(_, function) => maker = function as usize,
                Op::Capture(how) => all[maker].push(matches!(how, Captured::Shared(_))),
                _ => {}
            }
        }
        all
    }

    pub(crate) fn text(&self, constant: u32) -> String {
        match &self.constants[constant as usize] {
            Constant::String(text) => String::from_utf8_lossy(text).into(),
            _ => String::new(),
        }
    }

    /// The global, field or method that the operations before `before` left in a register.
    pub(crate) fn name_in(&self, register: u8, before: usize) -> Option<String> {
        use Op::*;
        let found = self.ops[..before].iter().rev().take(200).find_map(|op| match *op {
            GetGlobal(to, name) | GetField(to, _, name) | Method(to, _, name) if to == register => {
                Some(Some(name))
            }
            Move(to, _)
            | GetCaptured(to, _)
            | GetIndex(to, ..)
            | Call(to, ..)
            | Nil(to)
            | Small(to, _)
            | Constant(to, _)
            | Table(to)
            | Shaped(to, _)
            | Bool(to, ..) => (to == register).then_some(None),
            _ => None,
        });
        found?.map(|name| self.text(name))
    }
}
