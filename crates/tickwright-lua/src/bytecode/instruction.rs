//! Decoding a function's instructions into operations.

use crate::op::{Binary, Capture, ConstantIndex, Count, Op, Target};

/// The opcodes that the compiler emits with optimisation off, by their names in `Bytecode.h`.
mod opcode {
    pub const NOP: u8 = 0;
    pub const LOADNIL: u8 = 2;
    pub const LOADB: u8 = 3;
    pub const LOADN: u8 = 4;
    pub const LOADK: u8 = 5;
    pub const MOVE: u8 = 6;
    pub const GETGLOBAL: u8 = 7;
    pub const SETGLOBAL: u8 = 8;
    pub const GETUPVAL: u8 = 9;
    pub const SETUPVAL: u8 = 10;
    pub const CLOSEUPVALS: u8 = 11;
    pub const GETTABLE: u8 = 13;
    pub const SETTABLE: u8 = 14;
    pub const GETTABLEKS: u8 = 15;
    pub const SETTABLEKS: u8 = 16;
    pub const NEWCLOSURE: u8 = 19;
    pub const NAMECALL: u8 = 20;
    pub const CALL: u8 = 21;
    pub const RETURN: u8 = 22;
    pub const JUMP: u8 = 23;
    pub const JUMPBACK: u8 = 24;
    pub const JUMPIF: u8 = 25;
    pub const JUMPIFNOT: u8 = 26;
    pub const JUMPIFEQ: u8 = 27;
    pub const JUMPIFLE: u8 = 28;
    pub const JUMPIFLT: u8 = 29;
    pub const JUMPIFNOTEQ: u8 = 30;
    pub const JUMPIFNOTLE: u8 = 31;
    pub const JUMPIFNOTLT: u8 = 32;
    pub const ADD: u8 = 33;
    pub const SUB: u8 = 34;
    pub const MUL: u8 = 35;
    pub const DIV: u8 = 36;
    pub const MOD: u8 = 37;
    pub const POW: u8 = 38;
    pub const AND: u8 = 45;
    pub const OR: u8 = 46;
    pub const CONCAT: u8 = 49;
    pub const NOT: u8 = 50;
    pub const MINUS: u8 = 51;
    pub const LENGTH: u8 = 52;
    pub const NEWTABLE: u8 = 53;
    pub const DUPTABLE: u8 = 54;
    pub const SETLIST: u8 = 55;
    pub const FORNPREP: u8 = 56;
    pub const FORNLOOP: u8 = 57;
    pub const FORGLOOP: u8 = 58;
    pub const GETVARARGS: u8 = 63;
    pub const PREPVARARGS: u8 = 65;
    pub const LOADKX: u8 = 66;
    pub const JUMPX: u8 = 67;
    pub const CAPTURE: u8 = 70;
    pub const FORGPREP: u8 = 76;
    pub const IDIV: u8 = 81;
}

/// Whether an instruction is followed by a second word, which Luau calls AUX.
fn has_aux_word(word: u32) -> bool {
    use opcode::*;
    matches!(
        word as u8,
        GETGLOBAL
            | SETGLOBAL
            | GETTABLEKS
            | SETTABLEKS
            | NAMECALL
            | JUMPIFEQ
            | JUMPIFLE
            | JUMPIFLT
            | JUMPIFNOTEQ
            | JUMPIFNOTLE
            | JUMPIFNOTLT
            | NEWTABLE
            | SETLIST
            | FORGLOOP
            | LOADKX
    )
}

/// Decodes one function, and turns its own numbering of constants, child functions and
/// instructions into the chunk's.
pub struct Decoder<'a> {
    words: &'a [u32],
    first_constant: ConstantIndex,
    /// The prototype of each function that it makes.
    children: &'a [u32],
    /// The word at which each instruction starts.
    starts: Vec<usize>,
    /// For each word that starts an instruction, the index of its operation in the chunk.
    targets: Vec<Target>,
}

impl<'a> Decoder<'a> {
    pub fn new(
        words: &'a [u32],
        first_op: Target,
        first_constant: ConstantIndex,
        children: &'a [u32],
    ) -> Self {
        let mut starts = Vec::new();
        let mut targets = vec![0; words.len() + 1];
        let mut start = 0;
        while let Some(&word) = words.get(start) {
            targets[start] = first_op + starts.len() as u32;
            starts.push(start);
            start += if has_aux_word(word) { 2 } else { 1 };
        }
        Self { words, first_constant, children, starts, targets }
    }

    /// The word at which each instruction starts.
    pub fn starts(&self) -> &[usize] {
        &self.starts
    }

    /// The instruction at the word `start`, or `None` if the machine cannot run it.
    pub fn decode(&self, start: usize) -> Option<Op> {
        use opcode::*;

        // The operands have the names that `Bytecode.h` gives them.
        let word = self.words[start];
        let [code, a, b, c] = word.to_le_bytes();
        let d = word as i32 >> 16;
        let e = word as i32 >> 8;
        let aux = self.words.get(start + 1).copied().unwrap_or(0);

        let aux_constant = self.first_constant.wrapping_add(aux);
        let binary = Binary { to: a, left: b, right: c };
        let target = |offset: i32| {
            let word = (start + 1).checked_add_signed(offset as isize)?;
            self.targets.get(word).copied()
        };

        let op = match code {
            NOP | PREPVARARGS => Op::Nop,
            LOADNIL => Op::LoadNil { to: a },
            LOADB => Op::LoadBool { to: a, value: b != 0, skip: c },
            LOADN => Op::LoadInteger { to: a, value: d as i16 },
            LOADK => Op::LoadConstant { to: a, constant: self.first_constant + d as u32 },
            LOADKX => Op::LoadConstant { to: a, constant: aux_constant },
            MOVE => Op::Move { to: a, from: b },
            GETGLOBAL => Op::GetGlobal { to: a, name: aux_constant },
            SETGLOBAL => Op::SetGlobal { from: a, name: aux_constant },
            GETUPVAL => Op::GetUpvalue { to: a, upvalue: b },
            SETUPVAL => Op::SetUpvalue { from: a, upvalue: b },
            CLOSEUPVALS => Op::CloseUpvalues { first: a },
            GETTABLE => Op::GetIndex { to: a, table: b, key: c },
            SETTABLE => Op::SetIndex { from: a, table: b, key: c },
            GETTABLEKS => Op::GetField { to: a, table: b, name: aux_constant },
            SETTABLEKS => Op::SetField { from: a, table: b, name: aux_constant },
            NEWCLOSURE => Op::NewClosure { to: a, prototype: *self.children.get(d as usize)? },
            CAPTURE => Op::Capture(match a {
                0 => Capture::ByValue(b),
                1 => Capture::ByReference(b),
                2 => Capture::Upvalue(b),
                _ => return None,
            }),
            NAMECALL => Op::GetMethod { to: a, object: b, name: aux_constant },
            CALL => Op::Call { function: a, args: Count::decode(b), results: Count::decode(c) },
            RETURN => Op::Return { first: a, count: Count::decode(b) },
            GETVARARGS => Op::GetVarargs { to: a, count: Count::decode(b) },
            JUMP | JUMPBACK => Op::Jump { target: target(d)? },
            JUMPX => Op::Jump { target: target(e)? },
            JUMPIF | JUMPIFNOT => {
                Op::JumpIf { value: a, expected: code == JUMPIF, target: target(d)? }
            }
            JUMPIFEQ | JUMPIFNOTEQ => {
                let expected = code == JUMPIFEQ;
                Op::JumpIfEqual { left: a, right: aux as u8, expected, target: target(d)? }
            }
            JUMPIFLE | JUMPIFNOTLE => {
                let expected = code == JUMPIFLE;
                Op::JumpIfLessEqual { left: a, right: aux as u8, expected, target: target(d)? }
            }
            JUMPIFLT | JUMPIFNOTLT => {
                let expected = code == JUMPIFLT;
                Op::JumpIfLess { left: a, right: aux as u8, expected, target: target(d)? }
            }
            ADD => Op::Add(binary),
            SUB => Op::Subtract(binary),
            MUL => Op::Multiply(binary),
            DIV => Op::Divide(binary),
            IDIV => Op::FloorDivide(binary),
            MOD => Op::Modulo(binary),
            POW => Op::Power(binary),
            AND => Op::And(binary),
            OR => Op::Or(binary),
            CONCAT => Op::Concat { to: a, first: b, last: c },
            NOT => Op::Not { to: a, operand: b },
            MINUS => Op::Negate { to: a, operand: b },
            LENGTH => Op::Length { to: a, operand: b },
            NEWTABLE => Op::NewTable { to: a },
            DUPTABLE => Op::NewTableFrom { to: a, template: self.first_constant + d as u32 },
            SETLIST => Op::SetList { table: a, first: b, count: Count::decode(c), first_key: aux },
            FORNPREP => Op::NumericForPrepare { first: a, exit: target(d)? },
            FORNLOOP => Op::NumericForLoop { first: a, body: target(d)? },
            FORGPREP => Op::GenericForPrepare { first: a, test: target(d)? },
            FORGLOOP => Op::GenericForLoop { first: a, variables: aux as u8, body: target(d)? },
            _ => return None,
        };
        Some(op)
    }
}
