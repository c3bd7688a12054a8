/// A Lua value in 64 bits: a number, or a tag and an index into a [`Heap`](crate::Heap) in the bits
/// of a NaN that no arithmetic gives. `==` compares the bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value(u64);

const FIRST_TAG: u64 = 0xfff9 << 48;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tag {
    /// Nil, false and true.
    Plain,
    String,
    Table,
    Closure,
    /// A function of the library.
    Builtin,
    /// A function of the host's, by the string that is its name.
    Api,
    Thread,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Nil,
    Bool(bool),
    Number(f64),
    Indexed(Tag, u32),
}

impl Value {
    /// `nil`.
    pub const NIL: Self = Self::tagged(Tag::Plain, 0);

    #[inline(always)]
    pub(crate) const fn tagged(tag: Tag, index: u32) -> Self {
        Self(FIRST_TAG + ((tag as u64) << 48) + index as u64)
    }

    #[inline(always)]
    pub(crate) fn index(self, tag: Tag) -> Option<u32> {
        (self.0 >> 32 == Self::tagged(tag, 0).0 >> 32).then_some(self.0 as u32)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    pub(crate) fn kind(self) -> Kind {
        use Tag::*;
        match self.number() {
            Some(number) => Kind::Number(number),
            None if self.is_nil() => Kind::Nil,
            None => match (self.0 - FIRST_TAG) >> 48 {
                0 => Kind::Bool(self.is_true()),
                tag => {
                    let tags = [String, Table, Closure, Builtin, Api, Thread];
                    Kind::Indexed(tags[tag as usize - 1], self.0 as u32)
                }
            },
        }
    }

    /// The number that it is.
    #[inline(always)]
    pub fn number(self) -> Option<f64> {
        (self.0 < FIRST_TAG).then_some(f64::from_bits(self.0))
    }

    /// Whether it is `nil`.
    #[inline(always)]
    pub fn is_nil(self) -> bool {
        self == Self::NIL
    }

    /// Whether it is neither `nil` nor `false`.
    #[inline(always)]
    pub fn is_true(self) -> bool {
        self.0.wrapping_sub(Self::NIL.0) > 1
    }

    /// Whether `type` would say `function`.
    #[inline]
    pub fn is_function(self) -> bool {
        (Self::tagged(Tag::Closure, 0).0..Self::tagged(Tag::Thread, 0).0).contains(&self.0)
    }

    /// As Lua's `rawequal`.
    #[inline(always)]
    pub(crate) fn equals(self, other: Self) -> bool {
        match (self.number(), other.number()) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => self == other,
        }
    }

    pub(crate) fn type_name(self) -> &'static str {
        match self.kind() {
            Kind::Nil => "nil",
            Kind::Bool(_) => "boolean",
            Kind::Number(_) => "number",
            Kind::Indexed(Tag::String, _) => "string",
            Kind::Indexed(Tag::Table, _) => "table",
            Kind::Indexed(Tag::Thread, _) => "thread",
            Kind::Indexed(..) => "function",
        }
    }
}

/// A NaN from outside must first become [`f64::NAN`], since its bits could be anything.
impl From<f64> for Value {
    #[inline(always)]
    fn from(number: f64) -> Self {
        Self(number.to_bits())
    }
}

impl From<usize> for Value {
    #[inline(always)]
    fn from(count: usize) -> Self {
        (count as f64).into()
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(flag: bool) -> Self {
        Self::tagged(Tag::Plain, 1 + u32::from(flag))
    }
}
