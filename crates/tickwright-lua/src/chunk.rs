//! A compiled file.

use crate::op::{Capture, ConstantIndex, Op, Register, Target};
use crate::{attributes, bytecode, compiler};
use std::collections::BTreeSet;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// How many operations an error message looks back over, for the name of a value.
const NAME_SEARCH_LIMIT: usize = 200;

/// A file of Lua, compiled. It is the same on every machine.
#[derive(Default)]
pub struct Chunk {
    pub(crate) name: String,
    pub(crate) source: String,
    /// The hash of the name and the source.
    pub(crate) hash: u64,
    pub(crate) ops: Vec<Op>,
    /// The line of each operation.
    pub(crate) lines: Vec<u32>,
    pub(crate) constants: Vec<Constant>,
    /// In the order in which they end in the source, so the file itself is the last.
    pub(crate) prototypes: Vec<Prototype>,
}

pub(crate) enum Constant {
    Nil,
    Bool(bool),
    Number(f64),
    String(Arc<[u8]>),
    /// The fields that a table constructor names.
    Template(Vec<TemplateField>),
}

pub(crate) struct TemplateField {
    pub key: ConstantIndex,
    /// `None` if a later operation sets it.
    pub value: Option<ConstantIndex>,
}

/// A compiled function, of which closures are made.
pub(crate) struct Prototype {
    pub first_op: Target,
    pub registers: u8,
    pub parameters: u8,
    pub is_variadic: bool,
    pub upvalue_names: Vec<String>,
    /// Whether the file itself makes it, so that all its upvalues are file-level locals.
    pub is_top_level: bool,
}

/// Why a file could not be compiled. The message starts with its name, and the line if there is one.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum CompileError {
    /// The source is longer than [`Chunk::SOURCE_LIMIT`].
    #[error("{name}: it is larger than {} MiB", Chunk::SOURCE_LIMIT >> 20)]
    TooLarge { name: String },
    /// The source has a NUL, which Luau would take for the end of the file.
    #[error("{name}:{line}: it has a NUL character; in a string, write `\\0`")]
    Nul { name: String, line: usize },
    /// The source is not valid Luau. `message` starts with the line.
    #[error("{name}:{message}")]
    Syntax { name: String, message: String },
    /// The compiler failed in some other way.
    #[error("{name}: {message}")]
    Compiler { name: String, message: String },
    /// The bytecode has something that this interpreter cannot run.
    #[error("{name}: it uses a part of Luau that is not supported")]
    Unsupported { name: String },
}

fn check_size(name: &str, source: &str) -> Result<(), CompileError> {
    if source.len() > Chunk::SOURCE_LIMIT {
        return Err(CompileError::TooLarge { name: name.into() });
    }
    Ok(())
}

impl Chunk {
    /// The most bytes of source.
    pub const SOURCE_LIMIT: usize = 4 << 20;

    /// Compiles `source`. Errors, now and when it runs, call the file `name`.
    pub fn compile(name: &str, source: &str) -> Result<Arc<Self>, CompileError> {
        if let Some((before, _)) = source.split_once('\0') {
            let line = 1 + before.matches('\n').count();
            return Err(CompileError::Nul { name: name.into(), line });
        }
        check_size(name, source)?;

        match attributes::strip(source) {
            Some(stripped) => {
                // An attribute that is unknown or out of place is still an error.
                compiler::check(name, source)?;
                Self::compile_verbatim(name, &stripped)
            }
            None => Self::compile_verbatim(name, source),
        }
    }

    /// Compiles exactly this `source`, which is how a stored chunk is restored.
    pub(crate) fn compile_verbatim(name: &str, source: &str) -> Result<Arc<Self>, CompileError> {
        check_size(name, source)?;
        let bytecode = compiler::compile(name, source)?;
        let Some(chunk) = bytecode::read(&bytecode) else {
            return Err(CompileError::Unsupported { name: name.into() });
        };
        let hash = xxh3_64(format!("{name}\0{source}").as_bytes());
        Ok(Arc::new(Self { name: name.into(), source: source.into(), hash, ..chunk }))
    }

    /// Its string constants, which include the names of its fields and globals.
    pub fn strings(&self) -> impl Iterator<Item = String> {
        self.constants.iter().filter_map(|constant| match constant {
            Constant::String(text) => Some(String::from_utf8_lossy(text).into_owned()),
            _ => None,
        })
    }

    /// Each global that it reads, with the line, in order.
    pub fn globals_read(&self) -> impl Iterator<Item = (String, u32)> {
        self.ops.iter().zip(&self.lines).filter_map(|(op, line)| match op {
            Op::GetGlobal { name, .. } => Some((self.string_constant(*name), *line)),
            _ => None,
        })
    }

    /// The globals that it assigns.
    pub fn globals_written(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for op in &self.ops {
            if let Op::SetGlobal { name, .. } = op {
                names.insert(self.string_constant(*name));
            }
        }
        names
    }

    /// For each prototype, how each of its upvalues is captured.
    pub(crate) fn captures_by_prototype(&self) -> Vec<Vec<Capture>> {
        let mut captures = vec![Vec::new(); self.prototypes.len()];
        let mut current = 0;
        for op in &self.ops {
            match *op {
                Op::NewClosure { prototype, .. } => current = prototype as usize,
                Op::Capture(capture) => captures[current].push(capture),
                _ => {}
            }
        }
        captures
    }

    fn string_constant(&self, index: ConstantIndex) -> String {
        match &self.constants[index as usize] {
            Constant::String(text) => String::from_utf8_lossy(text).into_owned(),
            _ => String::new(),
        }
    }

    /// The name of the global, field or method that the operations before `pc` left in a register.
    pub(crate) fn name_in_register(&self, register: Register, pc: usize) -> Option<String> {
        for op in self.ops[..pc].iter().rev().take(NAME_SEARCH_LIMIT) {
            match *op {
                Op::GetGlobal { to, name }
                | Op::GetField { to, name, .. }
                | Op::GetMethod { to, name, .. }
                    if to == register =>
                {
                    return Some(self.string_constant(name));
                }
                Op::Move { to, .. }
                | Op::GetUpvalue { to, .. }
                | Op::GetIndex { to, .. }
                | Op::Call { function: to, .. }
                | Op::LoadNil { to }
                | Op::LoadBool { to, .. }
                | Op::LoadInteger { to, .. }
                | Op::LoadConstant { to, .. }
                | Op::NewTable { to }
                | Op::NewTableFrom { to, .. }
                    if to == register =>
                {
                    return None;
                }
                _ => {}
            }
        }
        None
    }
}
