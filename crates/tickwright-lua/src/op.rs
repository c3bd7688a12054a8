//! The operations that the machine runs.

/// A slot of the running function's frame.
pub type Register = u8;
/// An index into a chunk's constants.
pub type ConstantIndex = u32;
/// An index into a chunk's operations.
pub type Target = u32;

/// An instruction of Luau's bytecode, decoded.
///
/// A result goes in the register `to`. A conditional jump is taken if its test gives `expected`.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    Nop,
    LoadNil { to: Register },
    // It then passes over `skip` operations.
    LoadBool { to: Register, value: bool, skip: u8 },
    LoadInteger { to: Register, value: i16 },
    LoadConstant { to: Register, constant: ConstantIndex },
    Move { to: Register, from: Register },
    GetGlobal { to: Register, name: ConstantIndex },
    SetGlobal { from: Register, name: ConstantIndex },
    GetUpvalue { to: Register, upvalue: u8 },
    SetUpvalue { from: Register, upvalue: u8 },
    CloseUpvalues { first: Register },
    GetIndex { to: Register, table: Register, key: Register },
    SetIndex { from: Register, table: Register, key: Register },
    GetField { to: Register, table: Register, name: ConstantIndex },
    SetField { from: Register, table: Register, name: ConstantIndex },
    // A `Capture` follows for each upvalue.
    NewClosure { to: Register, prototype: u32 },
    Capture(Capture),
    // The object goes in the register after `to`, as the first argument.
    GetMethod { to: Register, object: Register, name: ConstantIndex },
    // The arguments follow the function, and the results replace it.
    Call { function: Register, args: Count, results: Count },
    Return { first: Register, count: Count },
    GetVarargs { to: Register, count: Count },
    Jump { target: Target },
    JumpIf { value: Register, expected: bool, target: Target },
    JumpIfEqual { left: Register, right: Register, expected: bool, target: Target },
    JumpIfLess { left: Register, right: Register, expected: bool, target: Target },
    JumpIfLessEqual { left: Register, right: Register, expected: bool, target: Target },
    Add(Binary),
    Subtract(Binary),
    Multiply(Binary),
    Divide(Binary),
    FloorDivide(Binary),
    Modulo(Binary),
    Power(Binary),
    And(Binary),
    Or(Binary),
    Concat { to: Register, first: Register, last: Register },
    Not { to: Register, operand: Register },
    Negate { to: Register, operand: Register },
    Length { to: Register, operand: Register },
    NewTable { to: Register },
    NewTableFrom { to: Register, template: ConstantIndex },
    SetList { table: Register, first: Register, count: Count, first_key: u32 },
    // A numeric `for` keeps its limit, step and index in the registers from `first` on.
    NumericForPrepare { first: Register, exit: Target },
    NumericForLoop { first: Register, body: Target },
    // A generic `for` keeps its iterator, state and control value there, and then its variables.
    GenericForPrepare { first: Register, test: Target },
    GenericForLoop { first: Register, variables: u8, body: Target },
}

// The dispatch loop fetches an operation with one load.
const _: () = assert!(size_of::<Op>() == 8);

/// The registers of `to = left <operator> right`.
#[derive(Clone, Copy, Debug)]
pub struct Binary {
    pub to: Register,
    pub left: Register,
    pub right: Register,
}

/// Where a new closure gets one of its upvalues.
#[derive(Clone, Copy, Debug)]
pub enum Capture {
    /// A copy of a local that is never assigned again.
    ByValue(Register),
    /// A local that the closure shares with the function that makes it.
    ByReference(Register),
    /// An upvalue of the function that makes it.
    Upvalue(u8),
}

/// How many values an operation takes or gives, as the bytecode has it: one too high, or 0 for as
/// many as there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count(u8);

impl Count {
    /// As many as there are, which is known only at run time.
    pub const ALL: Self = Self(0);

    pub const fn decode(operand: u8) -> Self {
        Self(operand)
    }

    #[inline(always)]
    pub const fn exactly(count: u8) -> Self {
        Self(count + 1)
    }

    /// The number of values, unless it is [`ALL`](Self::ALL).
    #[inline(always)]
    pub fn fixed(self) -> Option<usize> {
        usize::from(self.0).checked_sub(1)
    }
}
