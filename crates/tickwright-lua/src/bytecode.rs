//! Reading what Luau's compiler gives with optimisation off. Its `Bytecode.h` has the format.

use crate::chunk::{Captured, Chunk, Constant, Function, Op};
use std::sync::Arc;

const VERSION: u8 = 9;

struct Reader<'a> {
    bytes: &'a [u8],
    strings: Vec<Arc<[u8]>>,
}

/// `None` if it holds something that the machine cannot run.
pub fn read(bytes: &[u8]) -> Option<Chunk> {
    let mut reader = Reader { bytes, strings: Vec::new() };
    let mut chunk = Chunk::default();
    let [VERSION, _types] = reader.array()? else { return None };
    reader.strings = reader.list(|reader| reader.counted().map(Arc::from))?;
    let [0] = reader.array()? else { return None };
    let children = reader.list(|reader| reader.function(&mut chunk))?.pop()?;
    children.iter().for_each(|&child| chunk.functions[child as usize].is_outermost = true);
    Some(chunk)
}

impl<'a> Reader<'a> {
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes.split_off(..N)?.try_into().ok()
    }

    fn number(&mut self) -> Option<u32> {
        let length = self.bytes.iter().position(|byte| byte & 0x80 == 0)? + 1;
        Some(
            self.bytes
                .split_off(..length)?
                .iter()
                .rfold(0, |sum, byte| sum << 7 | u32::from(byte & 0x7f)),
        )
    }

    fn counted(&mut self) -> Option<&'a [u8]> {
        let length = self.number()? as usize;
        self.bytes.split_off(..length)
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    fn string(&mut self) -> Option<Arc<[u8]>> {
        let number = self.number()? as usize;
        self.strings.get(number.checked_sub(1)?).cloned()
    }

    /// Adds a function to `chunk`, and returns those that it makes.
    fn function(&mut self, chunk: &mut Chunk) -> Option<Vec<u32>> {
        let [registers, parameters, _captures, is_variadic, _flags] = self.array()?;
        let _types = self.counted()?;
        let first = chunk.constants.len() as u32;
        let words = self.list(|reader| reader.array().map(u32::from_le_bytes))?;
        chunk.constants.extend(self.list(|reader| reader.constant(first))?);
        let children = self.list(Self::number)?;
        let _line = self.number()?;
        let _name = self.number()?;
        let lines = self.lines(words.len())?;
        let mut captures = Vec::new();
        if self.array()? == [1] {
            self.list(|local| {
                Some((local.number()?, local.number()?, local.number()?, local.array::<1>()?))
            })?;
            captures =
                self.list(|reader| Some(String::from_utf8_lossy(&reader.string()?).into()))?;
        }
        let start = chunk.ops.len() as u32;
        let is_variadic = is_variadic != 0;
        let is_outermost = false;
        chunk.functions.push(Function {
            start,
            registers,
            parameters,
            is_variadic,
            captures,
            is_outermost,
        });
        // Some operations take two words, so a word's place is not its operation's.
        let mut places = vec![0; words.len() + 1];
        let mut at = 0;
        let starts: Vec<usize> = std::iter::from_fn(|| {
            let this = at;
            let word = *words.get(at)?;
            at += 1 + usize::from(matches!(
                word as u8,
                7 | 8 | 15 | 16 | 20 | 27..=32 | 53 | 55 | 58 | 66
            ));
            Some(this)
        })
        .collect();
        (start..).zip(&starts).for_each(|(place, &at)| places[at] = place);
        for at in starts {
            let target =
                |offset: i32| places.get((at + 1).checked_add_signed(offset as isize)?).copied();
            let second = words.get(at + 1).copied().unwrap_or(0);
            chunk.ops.push(operation([words[at], second], first, &children, target)?);
            chunk.lines.push(lines.get(at).copied().unwrap_or(0));
        }
        Some(children)
    }

    fn constant(&mut self, first: u32) -> Option<Constant> {
        Some(match self.array()? {
            [0] => Constant::Nil,
            [1] => Constant::Bool(self.array()? != [0]),
            [2] => Constant::Number(f64::from_le_bytes(self.array()?)),
            [3] => Constant::String(self.string()?),
            [5] => Constant::Shape(self.list(|reader| Some((first + reader.number()?, None)))?),
            [8] => Constant::Shape(self.list(|reader| {
                let key = reader.number()?;
                let value = i32::from_le_bytes(reader.array()?);
                Some((first + key, u32::try_from(value).ok().map(|value| first + value)))
            })?),
            _ => return None,
        })
    }

    fn lines(&mut self, count: usize) -> Option<Vec<u32>> {
        if self.array()? == [0] {
            return Some(Vec::new());
        }
        let [span] = self.array()?;
        let steps = self.bytes.split_off(..count)?;
        let mut base = 0_u32;
        let mut offset = 0_u8;
        let mut lines = Vec::new();
        for steps in steps.chunks(1 << span) {
            base = base.wrapping_add(u32::from_le_bytes(self.array()?));
            for step in steps {
                offset = offset.wrapping_add(*step);
                lines.push(base + u32::from(offset));
            }
        }
        Some(lines)
    }
}

/// `first` is the function's first constant, and `target` says where a jump by so many words leads.
fn operation(
    [word, second]: [u32; 2],
    first: u32,
    children: &[u32],
    target: impl Fn(i32) -> Option<u32>,
) -> Option<Op> {
    let [code, a, b, c] = word.to_le_bytes();
    let d = word as i32 >> 16;
    let named = first.wrapping_add(second);
    Some(match code {
        0 | 65 => Op::Skip,
        2 => Op::Nil(a),
        3 => Op::Bool(a, b != 0, c),
        4 => Op::Small(a, d as i16),
        5 => Op::Constant(a, first + d as u32),
        6 => Op::Move(a, b),
        7 => Op::GetGlobal(a, named),
        8 => Op::SetGlobal(a, named),
        9 => Op::GetCaptured(a, b),
        10 => Op::SetCaptured(a, b),
        11 => Op::Close(a),
        13 => Op::GetIndex(a, b, c),
        14 => Op::SetIndex(a, b, c),
        15 => Op::GetField(a, b, named),
        16 => Op::SetField(a, b, named),
        19 => Op::Closure(a, *children.get(d as usize)?),
        20 => Op::Method(a, b, named),
        21 => Op::Call(a, b, c),
        22 => Op::Return(a, b),
        23 | 24 => Op::Jump(target(d)?),
        25 | 26 => Op::JumpIf(a, code == 25, target(d)?),
        27 | 30 => Op::JumpEqual(a, second as u8, code == 27, target(d)?),
        28 | 31 => Op::JumpAtMost(a, second as u8, code == 28, target(d)?),
        29 | 32 => Op::JumpLess(a, second as u8, code == 29, target(d)?),
        33 => Op::Add(a, b, c),
        34 => Op::Subtract(a, b, c),
        35 => Op::Multiply(a, b, c),
        36 => Op::Divide(a, b, c),
        37 => Op::Modulo(a, b, c),
        38 => Op::Power(a, b, c),
        45 => Op::And(a, b, c),
        46 => Op::Or(a, b, c),
        49 => Op::Concat(a, b, c),
        50 => Op::Not(a, b),
        51 => Op::Negate(a, b),
        52 => Op::Length(a, b),
        53 => Op::Table(a),
        54 => Op::Shaped(a, first + d as u32),
        55 => Op::SetList(a, b, c, second),
        56 => Op::CountFrom(a, target(d)?),
        57 => Op::CountOn(a, target(d)?),
        58 => Op::IterateOn(a, second as u8, target(d)?),
        63 => Op::Varargs(a, b),
        66 => Op::Constant(a, named),
        67 => Op::Jump(target(word as i32 >> 8)?),
        70 => Op::Capture(
            [Captured::Copy, Captured::Shared, Captured::Inherited].get(usize::from(a))?(b)
        ),
        76 => Op::IterateFrom(a, target(d)?),
        81 => Op::FloorDivide(a, b, c),
        _ => return None,
    })
}
