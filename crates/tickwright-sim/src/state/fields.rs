//! A value as a row of numbers, by way of serde. Lengths and the numbers of variants are in it.

use serde::{Serialize, ser};
use std::fmt;

/// Takes each number, both as little-endian bytes and as a value.
pub(crate) trait Sink {
    fn integer<const N: usize>(&mut self, bytes: [u8; N], value: i64);
    fn float<const N: usize>(&mut self, bytes: [u8; N], value: f64);
    /// Called before and after each named field.
    fn enter(&mut self, _field: &'static str) {}
    fn leave(&mut self, _field: &'static str) {}
    /// Called before and after each field or item, named or not.
    #[inline(always)]
    fn open<T: ?Sized>(&mut self, _part: &T) {}
    #[inline(always)]
    fn close(&mut self) {}
}

#[inline]
pub(crate) fn walk<T: Serialize + ?Sized>(value: &T, sink: &mut impl Sink) {
    value.serialize(Fields(sink)).expect("the type's Serialize refused its own value");
}

struct Fields<'a, S>(&'a mut S);

type Done = Result<(), fmt::Error>;

macro_rules! numbers {
    ($kind:ident: $($method:ident $type:ty),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Done {
            self.0.$kind(value.to_le_bytes(), value as _);
            Ok(())
        }
    )*};
}

impl<S: Sink> Fields<'_, S> {
    #[inline]
    fn tagged(self, tag: u32) -> Result<Self, fmt::Error> {
        self.0.integer(tag.to_le_bytes(), tag.into());
        Ok(self)
    }

    #[inline]
    fn add<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.0.open(value);
        let done = value.serialize(Fields(self.0));
        self.0.close();
        done
    }
}

impl<S: Sink> ser::Serializer for Fields<'_, S> {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers!(integer: serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    numbers!(integer: serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);
    numbers!(integer: serialize_i128 i128, serialize_u128 u128);
    numbers!(float: serialize_f32 f32, serialize_f64 f64);

    #[inline]
    fn serialize_bool(self, value: bool) -> Done {
        self.serialize_u8(value.into())
    }

    fn serialize_char(self, value: char) -> Done {
        self.serialize_u32(value.into())
    }

    fn serialize_str(self, value: &str) -> Done {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Done {
        let this = self.tagged(value.len() as u32)?;
        value.iter().for_each(|&byte| this.0.integer([byte], byte.into()));
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Done {
        self.serialize_u8(0)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> Done {
        self.0.integer([1], 1);
        self.add(value)
    }

    fn serialize_unit(self) -> Done {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Done {
        Ok(())
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Done {
        self.serialize_u32(index)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(mut self, _: &str, value: &T) -> Done {
        self.add(value)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        _: &str,
        value: &T,
    ) -> Done {
        self.tagged(index)?.add(value)
    }

    #[inline]
    fn serialize_seq(self, length: Option<usize>) -> Result<Self, fmt::Error> {
        self.tagged(length.map_or(u32::MAX, |length| length as u32))
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        _: &str,
        index: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        self.tagged(index)
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Self, fmt::Error> {
        self.serialize_seq(length)
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        _: &str,
        index: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        self.tagged(index)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($trait:ident { $($method:ident($($key:ident)?))+ })*) => {$(
        impl<S: Sink> ser::$trait for Fields<'_, S> {
            type Ok = ();
            type Error = fmt::Error;

            $(
                #[inline]
                fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Done {
                    $(self.0.enter($key);)?
                    let done = self.add(value);
                    $(self.0.leave($key);)?
                    done
                }
            )+

            #[inline]
            fn end(self) -> Done {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(name) }
    SerializeStructVariant { serialize_field(name) }
}
