//! A deserializer over a stored tree, which can make up the fields that the tree lacks.

use super::read_log::ReadLog;
use crate::Value;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
use std::cell::RefCell;

const DEPTH_LIMIT: u16 = 300;

type Names = &'static [&'static str];

/// A field of a struct, which is known by the names of all its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct StructField {
    name: &'static str,
    siblings: Names,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ReadError {
    /// As serde reports it. The struct that this passes through next makes it a `MissingInStruct`.
    #[error("missing field `{0}`")]
    Missing(&'static str),
    #[error("missing field `{}`", .0.name)]
    MissingInStruct(StructField),
    #[error("it is nested too deeply")]
    TooDeep,
    #[error("expected the name of a variant")]
    ExpectedVariant,
    #[error("{0}")]
    Custom(String),
}

impl de::Error for ReadError {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self::Custom(message.to_string())
    }

    fn missing_field(field: &'static str) -> Self {
        Self::Missing(field)
    }
}

/// What is kept from one attempt at reading a tree to the next.
#[derive(Default)]
pub(super) struct ReadState {
    /// The fields to fill in where they are missing.
    pub blank_fields: Vec<StructField>,
    pub log: RefCell<ReadLog>,
}

/// What a [`Reader`] gives its visitor.
#[derive(Clone, Copy)]
enum Source<'a> {
    Stored(&'a Value),
    /// The name of a field or a variant.
    Name(&'static str),
    /// Zero, false, empty or the first variant, whichever is asked for.
    Blank,
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    source: Source<'a>,
    state: &'a ReadState,
    depth: u16,
}

impl<'a> Reader<'a> {
    pub fn new(stored: &'a Value, state: &'a ReadState) -> Self {
        Self { source: Source::Stored(stored), state, depth: 0 }
    }

    /// A reader one level down.
    fn child(self, source: Source<'a>) -> Self {
        Self { source, depth: self.depth + 1, ..self }
    }

    fn stored_child(self, value: &'a Value) -> Self {
        self.child(Source::Stored(value))
    }

    /// A blank value of a type that holds itself would otherwise never end.
    fn check_depth(self) -> Result<(), ReadError> {
        if self.depth < DEPTH_LIMIT { Ok(()) } else { Err(ReadError::TooDeep) }
    }

    fn is_blank(self) -> bool {
        matches!(self.source, Source::Blank)
    }

    /// Notes that the type has no place for any of what is stored here.
    fn ignore_contents(self) {
        let mut log = self.state.log.borrow_mut();
        match self.source {
            Source::Stored(Value::Map(fields)) => {
                for (_, value) in fields {
                    log.note_ignored(value);
                }
            }
            Source::Stored(Value::Null) | Source::Name(_) | Source::Blank => {}
            Source::Stored(value) => log.note_ignored(value),
        }
    }

    /// Gives the visitor what is stored, as whatever it is.
    fn visit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let value = match self.source {
            Source::Stored(value) => value,
            Source::Name(name) => return visitor.visit_str(name),
            Source::Blank => return visitor.visit_unit(),
        };
        match value {
            Value::Bool(flag) => visitor.visit_bool(*flag),
            // CBOR tags a number that needs more than 64 bits.
            Value::Integer(_) | Value::Tag(..) => visit_integer(value, visitor),
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Text(text) => visitor.visit_str(text),
            Value::Bytes(bytes) => visitor.visit_bytes(bytes),
            Value::Array(items) => {
                let items = items.iter().map(|item| self.stored_child(item));
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Value::Map(entries) => {
                let entries = entries
                    .iter()
                    .map(|(key, value)| (self.stored_child(key), self.stored_child(value)));
                visit_entries(entries.collect(), visitor)
            }
            _ => visitor.visit_unit(),
        }
    }

    /// The name and the value of each of a struct's fields that is stored or is to be blank. Other
    /// stored fields are noted as ignored.
    fn struct_entries(self, stored: &'a [(Value, Value)], names: Names) -> Vec<(Self, Self)> {
        for (key, value) in stored {
            let is_known = key.as_text().is_some_and(|key| names.contains(&key));
            if !is_known {
                self.state.log.borrow_mut().note_ignored(value);
            }
        }

        let mut entries = Vec::new();
        for &name in names {
            let field = StructField { name, siblings: names };
            let source = match stored.iter().find(|(key, _)| key.as_text() == Some(name)) {
                Some((_, value)) => Source::Stored(value),
                None if self.state.blank_fields.contains(&field) => Source::Blank,
                None => continue,
            };
            entries.push((self.child(Source::Name(name)), self.child(source)));
        }
        entries
    }
}

/// Visits a number as the first of `u64`, `i64`, `u128` and `i128` that holds it.
fn visit_integer<'a, V: Visitor<'a>>(number: &Value, visitor: V) -> Result<V::Value, ReadError> {
    if let Ok(number) = number.deserialized() {
        visitor.visit_u64(number)
    } else if let Ok(number) = number.deserialized() {
        visitor.visit_i64(number)
    } else if let Ok(number) = number.deserialized() {
        visitor.visit_u128(number)
    } else {
        visitor.visit_i128(number.deserialized().map_err(<ReadError as de::Error>::custom)?)
    }
}

fn visit_entries<'a, V: Visitor<'a>>(
    entries: Vec<(Reader<'a>, Reader<'a>)>,
    visitor: V,
) -> Result<V::Value, ReadError> {
    MapDeserializer::new(entries.into_iter()).deserialize_any(visitor)
}

impl<'a> IntoDeserializer<'a, ReadError> for Reader<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Implements the methods after each colon. A blank goes to the visitor's method before it.
macro_rules! scalars {
    ($($visit:ident: $($method:ident)*;)*) => {$($(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
            self.check_depth()?;
            if self.is_blank() { visitor.$visit(Default::default()) } else { self.visit(visitor) }
        }
    )*)*};
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = ReadError;

    /// With `flatten`, `tag` or `untagged`, serde takes all this way and picks from it later.
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        if let Source::Stored(value) = self.source {
            self.state.log.borrow_mut().note_buffered(value);
        }
        self.visit(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        if let Source::Stored(value) = self.source {
            self.state.log.borrow_mut().note_ignored(value);
        }
        visitor.visit_unit()
    }

    fn deserialize_unit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        if !matches!(self.source, Source::Stored(Value::Map(_))) {
            return self.visit(visitor);
        }
        self.ignore_contents();
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.deserialize_unit(visitor)
    }

    scalars! {
        visit_bool: deserialize_bool;
        visit_u64: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
            deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128;
        visit_f64: deserialize_f32 deserialize_f64;
        visit_char: deserialize_char;
        visit_str: deserialize_str deserialize_string deserialize_identifier;
        visit_bytes: deserialize_bytes deserialize_byte_buf;
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.check_depth()?;
        match self.source {
            Source::Blank | Source::Stored(Value::Null) => visitor.visit_none(),
            source => visitor.visit_some(self.child(source)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.check_depth()?;
        visitor.visit_newtype_struct(self.child(self.source))
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.source {
            Source::Stored(Value::Bytes(bytes)) => {
                SeqDeserializer::new(bytes.iter().copied()).deserialize_any(visitor)
            }
            _ => self.deserialize_tuple(0, visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'a>>(
        self,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.check_depth()?;
        if !self.is_blank() {
            return self.visit(visitor);
        }
        // Some may be left over, since a struct's names include its aliases.
        let blanks = std::iter::repeat_n(self.child(Source::Blank), count);
        visitor.visit_seq(SeqDeserializer::new(blanks))
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.check_depth()?;
        if self.is_blank() { visit_entries(Vec::new(), visitor) } else { self.visit(visitor) }
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.check_depth()?;
        let Source::Stored(Value::Map(stored)) = self.source else {
            return self.deserialize_tuple(names.len(), visitor);
        };
        let entries = self.struct_entries(stored, names);
        visit_entries(entries, visitor).map_err(|error| match error {
            ReadError::Missing(name) => {
                ReadError::MissingInStruct(StructField { name, siblings: names })
            }
            other => other,
        })
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.check_depth()?;
        let blank = self.child(Source::Blank);
        let variant = match self.source {
            Source::Blank if !names.is_empty() => {
                Variant { name: self.child(Source::Name(names[0])), contents: blank }
            }
            Source::Stored(Value::Map(entries)) if entries.len() == 1 => {
                let (name, contents) = &entries[0];
                Variant { name: self.stored_child(name), contents: self.stored_child(contents) }
            }
            Source::Stored(name @ Value::Text(_)) => {
                Variant { name: self.stored_child(name), contents: blank }
            }
            // Serde would take a number for the variant in that position.
            _ => return Err(ReadError::ExpectedVariant),
        };
        visitor.visit_enum(variant)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

struct Variant<'a> {
    name: Reader<'a>,
    contents: Reader<'a>,
}

impl<'a> de::EnumAccess<'a> for Variant<'a> {
    type Error = ReadError;
    type Variant = Reader<'a>;

    fn variant_seed<S: DeserializeSeed<'a>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Reader<'a>), ReadError> {
        Ok((seed.deserialize(self.name)?, self.contents))
    }
}

impl<'a> de::VariantAccess<'a> for Reader<'a> {
    type Error = ReadError;

    fn unit_variant(self) -> Result<(), ReadError> {
        self.ignore_contents();
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, ReadError> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'a>>(
        self,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.deserialize_tuple(count, visitor)
    }

    fn struct_variant<V: Visitor<'a>>(
        self,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.deserialize_struct("", names, visitor)
    }
}
