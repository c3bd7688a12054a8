//! From the numbers that a snapshot carries to components.

use super::cursor::{Cursor, Precision, float_bits};
use super::field_names::FieldNames;
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor, value::Error};

type Names = &'static [&'static str];

/// Reads what a [`Writer`](super::writer::Writer) wrote, once rounded.
pub(super) struct Reader<'n> {
    pub cursor: Cursor,
    pub field_names: &'n FieldNames,
    /// Those that have not been read yet.
    pub numbers: &'n [i64],
}

impl<'n> Reader<'n> {
    fn read_number(&mut self) -> Result<i64, Error> {
        self.numbers.split_off_first().copied().ok_or_else(|| de::Error::custom("it ends too soon"))
    }

    /// The bits of a float of `N` bytes.
    fn read_float_bits<const N: usize>(&mut self) -> Result<i64, Error> {
        let number = self.read_number()?;
        let Some(step) = self.cursor.step() else { return Ok(number) };
        let remainder = match self.cursor.precision {
            Precision::Rounded => 0,
            Precision::Exact => self.read_number()?,
        };
        Ok(float_bits::<N>(number as f64 * step).wrapping_add(remainder))
    }

    /// The length of a list, which cannot be more than the numbers that are left.
    fn read_length(&mut self) -> Result<usize, Error> {
        match usize::try_from(self.read_number()?) {
            Ok(length) if length <= self.numbers.len() => Ok(length),
            _ => Err(de::Error::custom("a list is too long")),
        }
    }

    fn read_bytes(&mut self) -> Result<Vec<u8>, Error> {
        let length = self.read_length()?;
        let (bytes, rest) = self.numbers.split_at(length);
        self.numbers = rest;
        Ok(bytes.iter().map(|&byte| byte as u8).collect())
    }

    fn items(&mut self, count: usize) -> Items<'_, 'n> {
        Items { reader: self, remaining: count, names: &[] }
    }

    fn fields(&mut self, names: Names) -> Items<'_, 'n> {
        Items { reader: self, remaining: names.len(), names }
    }
}

/// Implements each of these methods by calling the one after the arrow.
macro_rules! forward {
    ($($method:ident),+ => $target:ident) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            self.$target(visitor)
        }
    )+};
}

impl<'de> de::Deserializer<'de> for &mut Reader<'_> {
    type Error = Error;

    forward!(deserialize_i8, deserialize_i16, deserialize_i32 => deserialize_i64);
    forward!(deserialize_u8, deserialize_u16, deserialize_u32 => deserialize_u64);
    forward!(deserialize_identifier => deserialize_u64);
    forward!(deserialize_string => deserialize_str);
    forward!(deserialize_bytes => deserialize_byte_buf);
    forward!(deserialize_ignored_any => deserialize_any);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let expected: &dyn de::Expected = &visitor;
        Err(de::Error::custom(format_args!("{expected} does not say what it holds")))
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_i64(self.read_number()?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u64(self.read_number()? as u64)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f32(f32::from_bits(self.read_float_bits::<4>()? as u32))
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f64(f64::from_bits(self.read_float_bits::<8>()? as u64))
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.read_number()? != 0)
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_char(char::from_u32(self.read_number()? as u32).unwrap_or_default())
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(&String::from_utf8_lossy(&self.read_bytes()?))
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_byte_buf(self.read_bytes()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.read_number()? == 0 { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let length = self.read_length()?;
        visitor.visit_seq(self.items(length))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let length = self.read_length()?;
        visitor.visit_map(self.items(length))
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_seq(self.items(length))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_seq(self.items(length))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.cursor.is_outermost() {
            for (field, _) in self.cursor.steps {
                assert!(fields.contains(field), "`{name}` has no field `{field}` to round");
            }
        }
        visitor.visit_seq(self.fields(fields))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &str,
        _variants: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The items of a list or a map, or the fields of a struct.
struct Items<'r, 'n> {
    reader: &'r mut Reader<'n>,
    remaining: usize,
    /// In a struct, the names of the fields that remain.
    names: Names,
}

impl Items<'_, '_> {
    fn next_name(&mut self) -> Option<&'static str> {
        loop {
            let name = self.names.split_off_first()?;
            // Only an outermost field has a step, so only there does the name matter.
            if !(self.reader.cursor.is_outermost() && self.reader.field_names.is_alias(name)) {
                return Some(name);
            }
        }
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        if self.remaining == 0 {
            return Ok(None);
        }
        self.remaining -= 1;

        let field = self.next_name();
        if let Some(name) = field {
            self.reader.cursor.enter(name);
        }
        let value = seed.deserialize(&mut *self.reader);
        if field.is_some() {
            self.reader.cursor.leave();
        }
        value.map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, '_> {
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

impl<'de> de::EnumAccess<'de> for &mut Reader<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self), Error> {
        let index = self.read_number()? as u32;
        let variant = seed.deserialize(index.into_deserializer())?;
        Ok((variant, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Reader<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(self.items(length))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(self.fields(fields))
    }
}
