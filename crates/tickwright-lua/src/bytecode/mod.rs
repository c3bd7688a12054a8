//! Reading what Luau's compiler gives with optimisation off. Its `Bytecode.h` has the format.

mod instruction;

use crate::chunk::{Chunk, Constant, Prototype, TemplateField};
use crate::op::ConstantIndex;
use instruction::Decoder;
use std::sync::Arc;

const VERSION: u8 = 9;

// The byte that says what kind of constant follows.
const CONSTANT_NIL: u8 = 0;
const CONSTANT_BOOLEAN: u8 = 1;
const CONSTANT_NUMBER: u8 = 2;
const CONSTANT_STRING: u8 = 3;
const CONSTANT_TABLE: u8 = 5;
const CONSTANT_TABLE_WITH_CONSTANTS: u8 = 8;

/// Each method reads one thing from the front of `bytes`, and gives `None` if it is not there.
struct Reader<'a> {
    bytes: &'a [u8],
    /// The file's string table, which everything after it refers to.
    strings: Vec<Arc<[u8]>>,
}

/// The chunk in `bytes`, or `None` if it holds something that the machine cannot run.
pub fn read(bytes: &[u8]) -> Option<Chunk> {
    let mut reader = Reader { bytes, strings: Vec::new() };
    let [version, _types_version] = reader.array()?;
    if version != VERSION {
        return None;
    }
    reader.strings = reader.list(|reader| reader.sized_bytes().map(Arc::from))?;
    let has_userdata_types = reader.byte()? != 0;
    if has_userdata_types {
        return None;
    }

    let mut chunk = Chunk::default();
    let children_of_each = reader.list(|reader| reader.prototype(&mut chunk))?;
    // The last prototype is the file itself.
    for &child in children_of_each.last()? {
        chunk.prototypes[child as usize].is_top_level = true;
    }
    Some(chunk)
}

impl<'a> Reader<'a> {
    fn byte(&mut self) -> Option<u8> {
        self.bytes.split_off_first().copied()
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes.split_off(..N)?.try_into().ok()
    }

    /// Seven bits to a byte, the lowest first. The top bit says that another byte follows.
    fn varint(&mut self) -> Option<u32> {
        let length = self.bytes.iter().position(|byte| byte & 0x80 == 0)? + 1;
        let mut number = 0;
        for byte in self.bytes.split_off(..length)?.iter().rev() {
            number = number << 7 | u32::from(byte & 0x7f);
        }
        Some(number)
    }

    /// A length, and so many bytes.
    fn sized_bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.varint()? as usize;
        self.bytes.split_off(..length)
    }

    /// A count, and so many items.
    fn list<T>(&mut self, mut read_item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = self.varint()?;
        (0..count).map(|_| read_item(self)).collect()
    }

    /// A reference to the string table, which counts from 1.
    fn string(&mut self) -> Option<Arc<[u8]>> {
        let index = self.varint()?.checked_sub(1)?;
        self.strings.get(index as usize).cloned()
    }

    /// Adds a function to `chunk`, and returns the prototypes of the functions that it makes.
    fn prototype(&mut self, chunk: &mut Chunk) -> Option<Vec<u32>> {
        let first_op = chunk.ops.len() as u32;
        let first_constant = chunk.constants.len() as u32;

        let [registers, parameters, _upvalues, is_variadic, _flags] = self.array()?;
        let _types = self.sized_bytes()?;
        let words = self.list(|reader| reader.array().map(u32::from_le_bytes))?;
        let constants = self.list(|reader| reader.constant(first_constant))?;
        let children = self.list(Self::varint)?;
        let _line = self.varint()?;
        let _name = self.varint()?;
        let lines = self.lines(words.len())?;
        let upvalue_names = self.upvalue_names()?;

        chunk.constants.extend(constants);
        chunk.prototypes.push(Prototype {
            first_op,
            registers,
            parameters,
            is_variadic: is_variadic != 0,
            upvalue_names,
            is_top_level: false,
        });
        let decoder = Decoder::new(&words, first_op, first_constant, &children);
        for &start in decoder.starts() {
            chunk.ops.push(decoder.decode(start)?);
            chunk.lines.push(lines.get(start).copied().unwrap_or(0));
        }
        Some(children)
    }

    /// A constant of a function whose own constants start at `first` in the chunk.
    fn constant(&mut self, first: ConstantIndex) -> Option<Constant> {
        let constant = match self.byte()? {
            CONSTANT_NIL => Constant::Nil,
            CONSTANT_BOOLEAN => Constant::Bool(self.byte()? != 0),
            CONSTANT_NUMBER => Constant::Number(f64::from_le_bytes(self.array()?)),
            CONSTANT_STRING => Constant::String(self.string()?),
            CONSTANT_TABLE => Constant::Template(self.list(|reader| {
                let key = first + reader.varint()?;
                Some(TemplateField { key, value: None })
            })?),
            CONSTANT_TABLE_WITH_CONSTANTS => Constant::Template(self.list(|reader| {
                let key = first + reader.varint()?;
                // It is negative for a field whose value is not a constant.
                let index = i32::from_le_bytes(reader.array()?);
                let value = u32::try_from(index).ok().map(|index| first + index);
                Some(TemplateField { key, value })
            })?),
            _ => return None,
        };
        Some(constant)
    }

    /// The line of each of a function's words: a base for each run of words, plus an offset for
    /// each word. Both are stored as the difference from the one before.
    fn lines(&mut self, word_count: usize) -> Option<Vec<u32>> {
        let mut lines = Vec::new();
        let has_lines = self.byte()? != 0;
        if !has_lines {
            return Some(lines);
        }

        let run_length = 1 << self.byte()?;
        let deltas = self.bytes.split_off(..word_count)?;
        let mut base = 0_u32;
        let mut offset = 0_u8;
        for run in deltas.chunks(run_length) {
            base = base.wrapping_add(u32::from_le_bytes(self.array()?));
            for &delta in run {
                offset = offset.wrapping_add(delta);
                lines.push(base + u32::from(offset));
            }
        }
        Some(lines)
    }

    /// Reads a function's debug information, of which only these names are needed.
    fn upvalue_names(&mut self) -> Option<Vec<String>> {
        let has_debug_information = self.byte()? == 1;
        if !has_debug_information {
            return Some(Vec::new());
        }

        let local_count = self.varint()?;
        for _ in 0..local_count {
            let _name = self.varint()?;
            let _first_word = self.varint()?;
            let _last_word = self.varint()?;
            let _register = self.byte()?;
        }
        self.list(|reader| {
            let name = reader.string()?;
            Some(String::from_utf8_lossy(&name).into_owned())
        })
    }
}
