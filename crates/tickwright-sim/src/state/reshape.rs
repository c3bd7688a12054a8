//! Reading a value that was stored when its type had other fields, and telling whether two builds
//! of a type are alike. Both follow what the type's `Deserialize` asks for.

use super::{StateHasher, Value, from_cbor};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
use std::cell::{Cell, RefCell};

/// Beyond this many bytes a value has to fit as it is, since a tree of it is many times larger.
const SIZE_LIMIT: usize = 16 << 20;
/// A type that holds itself is explored this deep, and given up on at the next.
const EXPLORED_DEPTH: u16 = 12;
const DEPTH_LIMIT: u16 = 300;

type Names = &'static [&'static str];

/// Like [`from_cbor`]. A field that the type no longer has is dropped, and a new one with no
/// `#[serde(default)]` is blank: zero, false, empty or the first variant. A whole number may
/// become a float.
pub(crate) fn from_older_cbor<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    from_cbor(bytes).or_else(|why| {
        if bytes.len() > SIZE_LIMIT {
            return Err(why);
        }
        let (value, mut notes) = (from_cbor::<Value>(bytes)?, Notes::default());
        loop {
            match T::deserialize(Reader { source: Source::Stored(&value), notes: &notes, depth: 0 })
            {
                Err(Fault::Missing(field, Some(of))) if !notes.blanks.contains(&(field, of)) => {
                    notes.blanks.push((field, of))
                }
                result => return result.map_err(|fault| fault.to_string()),
            }
        }
    })
}

/// A hash of a type's size and of the names, order and types of its fields and variants.
pub(crate) fn layout<T: DeserializeOwned>() -> u64 {
    let mut notes = Notes { shape: Some(RefCell::default()), ..Notes::default() };
    while notes.variant <= notes.last_variant.get() {
        // A type that refuses blanks is known as far as it got.
        let _ = T::deserialize(Reader { source: Source::Blank, notes: &notes, depth: 0 });
        notes.variant += 1;
    }
    let mut hasher = StateHasher::default();
    hasher.value(&(size_of::<T>() as u64, align_of::<T>() as u64, &notes.shape));
    hasher.finish()
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    /// With the fields of the struct that lacks it.
    #[error("missing field `{0}`")]
    Missing(&'static str, Option<Names>),
    #[error("{0}")]
    Other(String),
}

impl de::Error for Fault {
    fn custom<T: std::fmt::Display>(why: T) -> Self {
        Self::Other(why.to_string())
    }

    fn missing_field(field: &'static str) -> Self {
        Self::Missing(field, None)
    }
}

#[derive(Default)]
struct Notes {
    /// The fields to fill in where they are missing.
    blanks: Vec<(&'static str, Names)>,
    /// Set while a layout is explored: all that was asked for.
    shape: Option<RefCell<Vec<&'static str>>>,
    /// Which variant a blank enum is, and the last that any has had.
    variant: usize,
    last_variant: Cell<usize>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Stored(&'a Value),
    Name(&'static str),
    Blank,
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    source: Source<'a>,
    notes: &'a Notes,
    depth: u16,
}

impl<'a> Reader<'a> {
    fn inner(self, source: Source<'a>) -> Self {
        Self { source, depth: self.depth + 1, ..self }
    }

    fn stored(self, value: &'a Value) -> Self {
        self.inner(Source::Stored(value))
    }

    /// Notes what is asked for.
    fn is_blank(self, asked: &[&'static str]) -> Result<bool, Fault> {
        self.notes.shape.iter().for_each(|shape| shape.borrow_mut().extend(asked));
        match self.depth < DEPTH_LIMIT {
            true => Ok(matches!(self.source, Source::Blank)),
            false => Err(Fault::Other("it is nested too deeply".into())),
        }
    }

    /// How many items a blank list, map or option has.
    fn blank_length(self) -> usize {
        usize::from(self.notes.shape.is_some() && self.depth < EXPLORED_DEPTH)
    }

    fn blanks(self, count: usize) -> Vec<Self> {
        vec![self.inner(Source::Blank); count]
    }

    fn fields(self, stored: &'a [(Value, Value)], names: Names) -> Vec<(Self, Self)> {
        let field = |&name: &&'static str| {
            let found = stored.iter().find(|(key, _)| key.as_text() == Some(name));
            let blank = self.notes.blanks.contains(&(name, names)).then_some(Source::Blank);
            let source = found.map(|(_, value)| Source::Stored(value)).or(blank)?;
            Some((self.inner(Source::Name(name)), self.inner(source)))
        };
        names.iter().filter_map(field).collect()
    }
}

fn list<'a, V: Visitor<'a>>(items: Vec<Reader<'a>>, visitor: V) -> Result<V::Value, Fault> {
    SeqDeserializer::new(items.into_iter()).deserialize_any(visitor)
}

fn map<'a, V: Visitor<'a>>(
    entries: Vec<(Reader<'a>, Reader<'a>)>,
    visitor: V,
) -> Result<V::Value, Fault> {
    MapDeserializer::new(entries.into_iter()).deserialize_any(visitor)
}

impl<'a> IntoDeserializer<'a, Fault> for Reader<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! scalars {
    ($($visit:ident: $($method:ident)*;)*) => {$($(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
            match self.is_blank(&[stringify!($method)])? {
                true => visitor.$visit(Default::default()),
                false => self.deserialize_any(visitor),
            }
        }
    )*)*};
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.source {
            Source::Name(name) => visitor.visit_str(name),
            Source::Stored(Value::Bool(flag)) => visitor.visit_bool(*flag),
            Source::Stored(&Value::Integer(number)) => match u64::try_from(number) {
                Ok(number) => visitor.visit_u64(number),
                Err(_) => visitor.visit_i64(i128::from(number) as i64),
            },
            Source::Stored(Value::Float(number)) => visitor.visit_f64(*number),
            Source::Stored(Value::Text(text)) => visitor.visit_str(text),
            Source::Stored(Value::Bytes(bytes)) => visitor.visit_bytes(bytes),
            Source::Stored(Value::Array(items)) => {
                list(items.iter().map(|item| self.stored(item)).collect(), visitor)
            }
            Source::Stored(Value::Map(all)) => map(
                all.iter().map(|(key, it)| (self.stored(key), self.stored(it))).collect(),
                visitor,
            ),
            _ => visitor.visit_unit(),
        }
    }

    scalars! {
        visit_bool: deserialize_bool;
        visit_u64: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
            deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128;
        visit_f64: deserialize_f32 deserialize_f64;
        visit_char: deserialize_char;
        visit_str: deserialize_str deserialize_string;
        visit_bytes: deserialize_bytes deserialize_byte_buf;
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        let is_none = self.is_blank(&["option"])? && self.blank_length() == 0;
        match is_none || matches!(self.source, Source::Stored(Value::Null)) {
            true => visitor.visit_none(),
            false => visitor.visit_some(self.inner(self.source)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.is_blank(&[name])?;
        visitor.visit_newtype_struct(self.inner(self.source))
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.is_blank(&["list"])?;
        self.deserialize_tuple(self.blank_length(), visitor)
    }

    fn deserialize_tuple<V: Visitor<'a>>(
        self,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.is_blank(&["tuple"])? {
            true => list(self.blanks(count), visitor),
            false => self.deserialize_any(visitor),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.is_blank(&["map"])? {
            true => map(
                self.blanks(self.blank_length()).into_iter().map(|it| (it, it)).collect(),
                visitor,
            ),
            false => self.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.is_blank(names)?;
        let Source::Stored(Value::Map(stored)) = self.source else {
            return self.deserialize_tuple(names.len(), visitor);
        };
        map(self.fields(stored, names), visitor).map_err(|fault| match fault {
            Fault::Missing(field, None) => Fault::Missing(field, Some(names)),
            other => other,
        })
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let Notes { variant, last_variant, .. } = self.notes;
        let (name, body) = match (self.is_blank(names)?, self.source) {
            (true, _) if !names.is_empty() => {
                last_variant.set(last_variant.get().max(names.len() - 1));
                (Source::Name(names[variant * self.blank_length() % names.len()]), Source::Blank)
            }
            (_, Source::Stored(Value::Map(one))) if one.len() == 1 => {
                (Source::Stored(&one[0].0), Source::Stored(&one[0].1))
            }
            (_, name) => (name, Source::Blank),
        };
        visitor.visit_enum(Variant(self.inner(name), self.inner(body)))
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! { <V: Visitor<'a>> unit unit_struct identifier ignored_any }
}

/// Its name and what it holds.
struct Variant<'a>(Reader<'a>, Reader<'a>);

impl<'a> de::EnumAccess<'a> for Variant<'a> {
    type Error = Fault;
    type Variant = Reader<'a>;

    fn variant_seed<S: DeserializeSeed<'a>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Reader<'a>), Fault> {
        Ok((seed.deserialize(self.0)?, self.1))
    }
}

impl<'a> de::VariantAccess<'a> for Reader<'a> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'a>>(self, count: usize, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_tuple(count, visitor)
    }

    fn struct_variant<V: Visitor<'a>>(self, names: Names, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_struct("", names, visitor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Entity, Vec2, state::to_cbor};
    use serde::Deserialize;
    use serde_json::json;

    #[derive(Debug, PartialEq, Deserialize)]
    enum Mood {
        Calm { since: u8, because: String },
        Wild(Vec<Mood>),
    }

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Ship {
        mood: Mood,
        at: Vec2,
        #[serde(default = "three")]
        lives: u8,
        target: Entity,
        speed: f32,
    }

    fn three() -> u8 {
        3
    }

    fn calm(since: u8) -> Mood {
        Mood::Calm { since, because: String::new() }
    }

    #[test]
    fn fields_come_and_go_at_any_depth_but_a_value_of_another_type_is_refused() {
        let old = json!([{"speed": 2, "gone": 1, "mood": {"Wild": [{"Calm": {"since": 7}}]}}, {"speed": 0.5}]);
        let ship =
            |mood, speed| Ship { mood, at: Vec2::ZERO, lives: 3, target: (0, 0).into(), speed };
        assert_eq!(
            from_older_cbor(&to_cbor(&old)),
            Ok(vec![ship(Mood::Wild(vec![calm(7)]), 2.0), ship(calm(0), 0.5)])
        );
        let refused = from_older_cbor::<Vec<Ship>>(&to_cbor(&json!([{}, {"speed": "high"}])));
        assert_eq!(refused.unwrap_err(), "invalid type: string \"high\", expected f32");
    }

    #[test]
    fn layouts_differ_with_the_order_or_the_type_of_a_field_in_any_variant() {
        macro_rules! layout_of {
            ($($fields:tt)*) => {{
                #[derive(Deserialize)]
                #[expect(dead_code)]
                enum It { Mood(Mood), Other { $($fields)* } }
                layout::<Vec<It>>()
            }};
        }
        let plain = layout_of!(a: f32, b: f32);
        assert_eq!(plain, layout_of!(a: f32, b: f32));
        assert!(![layout_of!(b: f32, a: f32), layout_of!(a: f32, b: u32)].contains(&plain));
    }
}
