//! Components to and from the numbers that a snapshot carries.

use crate::state::Sink;
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor, value::Error};

/// Fields of a type, each with the step that its numbers are rounded to.
pub type Steps = &'static [(&'static str, f32)];

/// One number of an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// An integer, or the bits of a float.
    Exact(i64),
    /// In steps, not yet rounded.
    Smooth(f64),
}

impl Reading {
    /// A number of an exact row, where steps are whole.
    pub fn whole(self) -> i64 {
        match self {
            Self::Exact(number) => number,
            Self::Smooth(steps) => steps as i64,
        }
    }
}

/// Follows which field of the outermost struct a number is in.
pub(super) struct Cursor {
    steps: Steps,
    depth: u32,
    step: Option<f64>,
    /// Whether a rounded float is followed by what its bits lack of the true ones. That is 0, and
    /// costs next to nothing, for a float that is a whole number of steps.
    exact: bool,
}

impl Cursor {
    pub fn new(steps: Steps, exact: bool) -> Self {
        Self { steps, depth: 0, step: None, exact }
    }

    fn enter(&mut self, field: &str) {
        if self.depth == 0 {
            self.step = self.steps.iter().find(|(name, _)| *name == field).map(|it| it.1.into());
        }
        self.depth += 1;
    }
}

pub(super) struct Writer<'a>(pub Cursor, pub &'a mut Vec<Reading>);

impl Sink for Writer<'_> {
    fn integer<const N: usize>(&mut self, _: [u8; N], value: i64) {
        assert!(N <= 8, "128-bit numbers cannot be replicated");
        self.1.push(Reading::Exact(value));
    }

    fn float<const N: usize>(&mut self, bytes: [u8; N], value: f64) {
        /// Far enough from overflow for any arithmetic on it.
        const MOST: f64 = 1e15;
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | i64::from(byte));
        let Some(step) = self.0.step else { return self.1.push(Reading::Exact(bits)) };
        let steps = if value.is_nan() { 0.0 } else { (value / step).clamp(-MOST, MOST) };
        if self.0.exact {
            let rest = bits.wrapping_sub(bits_of::<N>(steps.round() as i64 as f64 * step));
            self.1.extend([Reading::Smooth(steps.round()), Reading::Exact(rest)]);
        } else {
            self.1.push(Reading::Smooth(steps));
        }
    }

    fn enter(&mut self, field: &'static str) {
        self.0.enter(field);
    }

    fn leave(&mut self, _: &'static str) {
        self.0.depth -= 1;
    }
}

/// The bits of `value` as a float of `N` bytes.
fn bits_of<const N: usize>(value: f64) -> i64 {
    if N == 4 { (value as f32).to_bits().into() } else { value.to_bits() as i64 }
}

/// Reads what a [`Writer`] wrote, once rounded.
pub(super) struct Reader<'a, 'n>(pub Cursor, pub &'a mut &'n [i64]);

impl Reader<'_, '_> {
    pub fn next(&mut self) -> Result<i64, Error> {
        self.1.split_off_first().copied().ok_or_else(|| de::Error::custom("it ends too soon"))
    }

    fn float_bits<const N: usize>(&mut self) -> Result<i64, Error> {
        let first = self.next()?;
        let Some(step) = self.0.step else { return Ok(first) };
        let rest = if self.0.exact { self.next()? } else { 0 };
        Ok(bits_of::<N>(first as f64 * step).wrapping_add(rest))
    }

    fn length(&mut self) -> Result<usize, Error> {
        let length = usize::try_from(self.next()?).ok().filter(|&length| length <= self.1.len());
        length.ok_or_else(|| de::Error::custom("a list is too long"))
    }

    fn bytes(&mut self) -> Result<Vec<u8>, Error> {
        (0..self.length()?).map(|_| Ok(self.next()? as u8)).collect()
    }
}

macro_rules! forward {
    ($this:ident $visitor:ident: $($($method:ident($($extra:ty),*))+ => $body:expr;)*) => {$($(
        fn $method<V: Visitor<'de>>($this, $(_: $extra,)* $visitor: V) -> Result<V::Value, Error> {
            $body
        }
    )+)*};
}

impl<'de> de::Deserializer<'de> for &mut Reader<'_, '_> {
    type Error = Error;

    forward! { self visitor:
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() => visitor.visit_i64(self.next()?);
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_identifier() => {
            visitor.visit_u64(self.next()? as u64)
        };
        deserialize_f32() => visitor.visit_f32(f32::from_bits(self.float_bits::<4>()? as u32));
        deserialize_f64() => visitor.visit_f64(f64::from_bits(self.float_bits::<8>()? as u64));
        deserialize_bool() => visitor.visit_bool(self.next()? != 0);
        deserialize_char() => visitor.visit_char(char::from_u32(self.next()? as u32).unwrap_or_default());
        deserialize_str() deserialize_string() => visitor.visit_str(&String::from_utf8_lossy(&self.bytes()?));
        deserialize_bytes() deserialize_byte_buf() => visitor.visit_byte_buf(self.bytes()?);
        deserialize_option() => if self.next()? == 0 { visitor.visit_none() } else { visitor.visit_some(self) };
        deserialize_unit() deserialize_unit_struct(&'static str) => visitor.visit_unit();
        deserialize_newtype_struct(&'static str) => visitor.visit_newtype_struct(self);
        deserialize_seq() => visitor.visit_seq(Items { left: self.length()?, names: &[], reader: self });
        deserialize_map() => visitor.visit_map(Items { left: self.length()?, names: &[], reader: self });
        deserialize_enum(&'static str, &'static [&'static str]) => visitor.visit_enum(self);
        deserialize_any() deserialize_ignored_any() => {
            Err(de::Error::custom(format_args!("{} does not say what it holds", &visitor as &dyn de::Expected)))
        };
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        left: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_seq(Items { left, names: &[], reader: self })
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        left: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(left, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        for (field, _) in self.0.steps.iter().filter(|_| self.0.depth == 0) {
            assert!(names.contains(field), "`{name}` has no field `{field}` to round");
        }
        visitor.visit_seq(Items { left: names.len(), names, reader: self })
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

struct Items<'r, 'a, 'n> {
    reader: &'r mut Reader<'a, 'n>,
    left: usize,
    /// Of those that are left, in a struct.
    names: &'static [&'static str],
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_, '_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        let depth = self.reader.0.depth;
        self.names.split_off_first().into_iter().for_each(|name| self.reader.0.enter(name));
        let value = seed.deserialize(&mut *self.reader);
        self.left = left;
        self.reader.0.depth = depth;
        value.map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, '_, '_> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        seed.deserialize(&mut *self.reader)
    }
}

impl<'de> de::EnumAccess<'de> for &mut Reader<'_, '_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self), Error> {
        Ok((seed.deserialize((self.next()? as u32).into_deserializer())?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Reader<'_, '_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, left: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Items { left, names: &[], reader: self })
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_seq(Items { left: names.len(), names, reader: self })
    }
}
