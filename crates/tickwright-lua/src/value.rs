//! Lua's values, NaN-boxed.

/// A Lua value in 64 bits: a number, or a tag and an index into a [`Heap`](crate::Heap) in the bits
/// of a NaN that no arithmetic gives. `==` compares the bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value(u64);

const TAG_SHIFT: u32 = 48;
/// The bits of any number are less than this, and those of any other value are not.
const FIRST_TAGGED: u64 = 0xfff9 << TAG_SHIFT;

/// What a value is, if it is not a number. The order decides the bits, which are hashed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tag {
    /// Nil, false and true, with the indices 0, 1 and 2.
    Primitive,
    String,
    Table,
    Closure,
    /// A function of the standard library.
    Builtin,
    /// A function of the host's. The index is that of the string that is its name.
    HostFunction,
    /// A coroutine.
    Thread,
}

impl Tag {
    const ALL: [Self; 7] = [
        Self::Primitive,
        Self::String,
        Self::Table,
        Self::Closure,
        Self::Builtin,
        Self::HostFunction,
        Self::Thread,
    ];
}

/// A value unpacked, to match on.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Nil,
    Bool(bool),
    Number(f64),
    /// Anything else, with its index among the objects of its tag.
    Object(Tag, u32),
}

impl Value {
    /// `nil`.
    pub const NIL: Self = Self::tagged(Tag::Primitive, 0);

    #[inline(always)]
    pub(crate) const fn tagged(tag: Tag, index: u32) -> Self {
        Self(FIRST_TAGGED + ((tag as u64) << TAG_SHIFT) + index as u64)
    }

    /// Its index, if it has this tag.
    #[inline(always)]
    pub(crate) fn index(self, tag: Tag) -> Option<u32> {
        let has_tag = self.0 >> 32 == Self::tagged(tag, 0).0 >> 32;
        has_tag.then_some(self.0 as u32)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    pub(crate) fn kind(self) -> Kind {
        if let Some(number) = self.number() {
            return Kind::Number(number);
        }
        if self.is_nil() {
            return Kind::Nil;
        }
        let tag = (self.0 - FIRST_TAGGED) >> TAG_SHIFT;
        match Tag::ALL[tag as usize] {
            Tag::Primitive => Kind::Bool(self.is_true()),
            tag => Kind::Object(tag, self.0 as u32),
        }
    }

    /// The number that it is.
    #[inline(always)]
    pub fn number(self) -> Option<f64> {
        (self.0 < FIRST_TAGGED).then_some(f64::from_bits(self.0))
    }

    /// Whether it is `nil`.
    #[inline(always)]
    pub fn is_nil(self) -> bool {
        self == Self::NIL
    }

    /// Whether it is neither `nil` nor `false`.
    #[inline(always)]
    pub fn is_true(self) -> bool {
        // The bits of `false` come straight after those of `nil`.
        self.0.wrapping_sub(Self::NIL.0) > 1
    }

    #[inline(always)]
    pub(crate) fn is_string(self) -> bool {
        self.index(Tag::String).is_some()
    }

    #[inline(always)]
    pub(crate) fn is_table(self) -> bool {
        self.index(Tag::Table).is_some()
    }

    /// Whether `type` would say `function`.
    #[inline]
    pub fn is_function(self) -> bool {
        // The three tags of functions lie together.
        let first = Self::tagged(Tag::Closure, 0);
        let end = Self::tagged(Tag::Thread, 0);
        (first.0..end.0).contains(&self.0)
    }

    /// As Lua's `rawequal`.
    #[inline(always)]
    pub(crate) fn raw_equals(self, other: Self) -> bool {
        match (self.number(), other.number()) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => self == other,
        }
    }

    /// As Lua's `type`.
    pub(crate) fn type_name(self) -> &'static str {
        match self.kind() {
            Kind::Nil => "nil",
            Kind::Bool(_) => "boolean",
            Kind::Number(_) => "number",
            Kind::Object(Tag::String, _) => "string",
            Kind::Object(Tag::Table, _) => "table",
            Kind::Object(Tag::Thread, _) => "thread",
            Kind::Object(..) => "function",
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
        Self::tagged(Tag::Primitive, 1 + u32::from(flag))
    }
}
