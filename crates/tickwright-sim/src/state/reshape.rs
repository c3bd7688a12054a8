//! Reading a value that was stored when its type had other fields, by following what the type's
//! `Deserialize` asks for.

use super::counting::ValueCount;
use super::leftovers::{Leftovers, UnreadField};
use super::{Value, from_cbor, to_cbor};
use serde::Serialize;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
use std::cell::RefCell;

/// What holds more values has to fit as it is, since a tree of them takes 32 bytes for each.
const MOST_VALUES: usize = 30_000_000;
const DEPTH_LIMIT: u16 = 300;

type Names = &'static [&'static str];

/// Like [`from_cbor`], and also lists the stored fields that the type does not read. A new field
/// with no `#[serde(default)]` is blank: zero, false, empty or the first variant. A whole number
/// may become a float.
pub(crate) fn from_older_cbor<T: Serialize + DeserializeOwned>(
    bytes: &[u8],
) -> Result<(T, Vec<UnreadField>), String> {
    if let Ok(value) = from_cbor::<T>(bytes)
        && to_cbor(&value) == bytes
    {
        return Ok((value, Vec::new()));
    }
    if bytes.len() > MOST_VALUES && from_cbor::<ValueCount>(bytes)?.0 > MOST_VALUES {
        return Err(format!(
            "it does not fit its type as it is, and at most {MOST_VALUES} values are converted"
        ));
    }
    let stored = from_cbor::<Value>(bytes)?;
    let mut notes = Notes::default();
    let value = loop {
        match T::deserialize(Reader { source: Source::Stored(&stored), notes: &notes, depth: 0 }) {
            Ok(value) => break value,
            Err(Fault::Missing(field, Some(of))) if !notes.blanks.contains(&(field, of)) => {
                notes.blanks.push((field, of))
            }
            Err(fault) => return Err(fault.to_string()),
        }
    };
    let rewritten = from_cbor::<Value>(&to_cbor(&value))?;
    let unread = notes.leftovers.borrow().unread_fields(&stored, &rewritten);
    Ok((value, unread))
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
    leftovers: RefCell<Leftovers>,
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

    fn is_blank(self) -> Result<bool, Fault> {
        match self.depth < DEPTH_LIMIT {
            true => Ok(matches!(self.source, Source::Blank)),
            false => Err(Fault::Other("it is nested too deeply".into())),
        }
    }

    /// Notes that the type has no place for any of what is stored here.
    fn pass_over(self) {
        let mut leftovers = self.notes.leftovers.borrow_mut();
        match self.source {
            Source::Stored(Value::Map(fields)) => {
                for (_, value) in fields {
                    leftovers.ignore(value);
                }
            }
            Source::Stored(Value::Null) | Source::Name(_) | Source::Blank => {}
            Source::Stored(value) => leftovers.ignore(value),
        }
    }

    /// Gives the visitor what is stored, as whatever it is.
    fn visit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.source {
            Source::Name(name) => visitor.visit_str(name),
            Source::Stored(Value::Bool(flag)) => visitor.visit_bool(*flag),
            Source::Stored(number @ (Value::Integer(_) | Value::Tag(..))) => {
                integer(number, visitor)
            }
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

    fn blanks(self, count: usize) -> Vec<Self> {
        vec![self.inner(Source::Blank); count]
    }

    fn fields(self, stored: &'a [(Value, Value)], names: Names) -> Vec<(Self, Self)> {
        for (key, value) in stored {
            if !key.as_text().is_some_and(|key| names.contains(&key)) {
                self.notes.leftovers.borrow_mut().ignore(value);
            }
        }
        let field = |&name: &&'static str| {
            let found = stored.iter().find(|(key, _)| key.as_text() == Some(name));
            let blank = self.notes.blanks.contains(&(name, names)).then_some(Source::Blank);
            let source = found.map(|(_, value)| Source::Stored(value)).or(blank)?;
            Some((self.inner(Source::Name(name)), self.inner(source)))
        };
        names.iter().filter_map(field).collect()
    }
}

/// CBOR tags a number that needs more than 64 bits.
fn integer<'a, V: Visitor<'a>>(number: &Value, visitor: V) -> Result<V::Value, Fault> {
    if let Ok(number) = number.deserialized() {
        visitor.visit_u64(number)
    } else if let Ok(number) = number.deserialized() {
        visitor.visit_i64(number)
    } else if let Ok(number) = number.deserialized() {
        visitor.visit_u128(number)
    } else {
        visitor.visit_i128(number.deserialized().map_err(<Fault as de::Error>::custom)?)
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
            match self.is_blank()? {
                true => visitor.$visit(Default::default()),
                false => self.visit(visitor),
            }
        }
    )*)*};
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = Fault;

    /// With `flatten`, `tag` or `untagged`, serde takes all this way and picks from it later.
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        if let Source::Stored(value) = self.source {
            self.notes.leftovers.borrow_mut().buffer(value);
        }
        self.visit(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        if let Source::Stored(value) = self.source {
            self.notes.leftovers.borrow_mut().ignore(value);
        }
        visitor.visit_unit()
    }

    fn deserialize_unit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        if !matches!(self.source, Source::Stored(Value::Map(_))) {
            return self.visit(visitor);
        }
        self.pass_over();
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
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

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.is_blank()? || matches!(self.source, Source::Stored(Value::Null)) {
            true => visitor.visit_none(),
            false => visitor.visit_some(self.inner(self.source)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.is_blank()?;
        visitor.visit_newtype_struct(self.inner(self.source))
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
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
    ) -> Result<V::Value, Fault> {
        match self.is_blank()? {
            // Some may be left over, since a struct's names include its aliases.
            true => visitor.visit_seq(SeqDeserializer::new(self.blanks(count).into_iter())),
            false => self.visit(visitor),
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
        match self.is_blank()? {
            true => map(Vec::new(), visitor),
            false => self.visit(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.is_blank()?;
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
        let (name, body) = match (self.is_blank()?, self.source) {
            (true, _) if !names.is_empty() => (Source::Name(names[0]), Source::Blank),
            (_, Source::Stored(Value::Map(one))) if one.len() == 1 => {
                (Source::Stored(&one[0].0), Source::Stored(&one[0].1))
            }
            (_, name @ Source::Stored(Value::Text(_))) => (name, Source::Blank),
            // Serde would take a number for the variant in that place.
            _ => return Err(Fault::Other("expected the name of a variant".into())),
        };
        visitor.visit_enum(Variant(self.inner(name), self.inner(body)))
    }

    fn is_human_readable(&self) -> bool {
        false
    }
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
        self.pass_over();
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
    use crate::{Entity, Vec2};
    use serde::Deserialize;
    use serde_json::json;
    use std::collections::BTreeMap;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Mood {
        Calm { since: u8, because: String },
        Wild(Vec<Mood>),
        Asleep,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Ship {
        #[serde(alias = "temper")]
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

    fn unread<T: Serialize + DeserializeOwned>(stored: serde_json::Value) -> Vec<String> {
        let (_, unread) = from_older_cbor::<T>(&to_cbor(&stored)).unwrap();
        unread.into_iter().map(|field| field.path).collect()
    }

    #[test]
    fn fields_come_and_go_at_any_depth_but_a_value_of_another_type_is_refused() {
        let old = json!([{"speed": 2, "gone": 1, "mood": {"Wild": [{"Calm": {"since": 7}}]}}, {"speed": 0.5}]);
        let ship =
            |mood, speed| Ship { mood, at: Vec2::ZERO, lives: 3, target: (0, 0).into(), speed };
        assert_eq!(
            from_older_cbor::<Vec<Ship>>(&to_cbor(&old)).unwrap().0,
            [ship(Mood::Wild(vec![calm(7)]), 2.0), ship(calm(0), 0.5)]
        );
        assert_eq!(unread::<Vec<Ship>>(old), ["gone"]);
        let refused = from_older_cbor::<Vec<Ship>>(&to_cbor(&json!([{}, {"speed": "high"}])));
        assert_eq!(refused.unwrap_err(), "invalid type: string \"high\", expected f32");
    }

    #[test]
    fn an_unread_field_is_found_under_aliases_variants_and_keys() {
        assert!(unread::<Ship>(json!({"temper": {"Calm": {"since": 1}}})).is_empty());
        assert_eq!(unread::<Ship>(json!({"temper": {"Calm": {"till": 1}}})), ["temper.Calm.till"]);
        assert_eq!(unread::<Mood>(json!({"Asleep": {"till": 1}})), ["Asleep.till"]);
        assert_eq!(unread::<Mood>(json!({"Asleep": 4})), ["Asleep"]);
        assert_eq!(unread::<BTreeMap<String, Ship>>(json!({"ann": {"hull": 0}})), ["ann.hull"]);
    }

    #[test]
    fn an_unread_field_is_found_where_serde_buffers() {
        #[derive(Serialize, Deserialize)]
        #[serde(tag = "kind")]
        enum Weapon {
            Gun {
                #[serde(alias = "rounds")]
                shots: u8,
            },
        }
        #[derive(Serialize, Deserialize)]
        struct Armed {
            #[serde(flatten)]
            weapon: Weapon,
            notes: serde_json::Value,
        }
        let stored = json!({"notes": {"any": [{"thing": 1}]}, "kind": "Gun", "rounds": 6});
        assert!(unread::<Armed>(stored).is_empty());
        let stored = json!({"notes": null, "kind": "Gun", "shots": 6, "heat": 9});
        assert_eq!(unread::<Armed>(stored), ["heat"]);
        assert_eq!(unread::<Weapon>(json!({"kind": "Gun", "shots": 6, "heat": 9})), ["heat"]);
    }

    #[test]
    fn a_field_that_the_type_writes_and_never_reads_is_its_own_affair() {
        #[derive(Serialize, Deserialize)]
        struct Cached {
            #[serde(skip_deserializing)]
            total: u8,
        }
        assert!(unread::<Cached>(json!({"total": 5})).is_empty());
    }

    #[test]
    fn a_number_is_not_taken_for_a_variant() {
        assert!(from_older_cbor::<Mood>(&to_cbor(&2)).is_err());
    }

    #[test]
    fn a_tuple_that_has_shrunk_is_refused_and_wide_numbers_stay_whole() {
        assert!(from_older_cbor::<(u8, u8)>(&to_cbor(&(1, 2, 3))).is_err());
        let wide = (u128::MAX, i128::MIN, -(1_i128 << 64), 1);
        let read = from_older_cbor::<(u128, i128, i128, f32)>(&to_cbor(&wide)).unwrap().0;
        assert_eq!(read, (wide.0, wide.1, wide.2, 1.0));
    }
}
