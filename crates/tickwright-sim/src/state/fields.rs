//! A value as a row of numbers, by way of serde. Lengths and the numbers of variants are in it.

use serde::{Serialize, ser};
use std::fmt;

/// Stands for the length of a list that does not say how long it is.
const UNKNOWN_LENGTH: u32 = u32::MAX;

/// Takes each number, both as little-endian bytes and as a value.
pub(crate) trait Sink {
    fn integer<const N: usize>(&mut self, bytes: [u8; N], value: i64);
    fn float<const N: usize>(&mut self, bytes: [u8; N], value: f64);

    /// Called before each named field.
    fn enter(&mut self, _field: &'static str) {}

    /// Called after each named field.
    fn leave(&mut self) {}

    /// Called before each field or item, named or not.
    #[inline(always)]
    fn open<T: ?Sized>(&mut self, _part: &T) {}

    /// Called after each field or item.
    #[inline(always)]
    fn close(&mut self) {}
}

/// Gives `sink` every number that `value` serialises, in order.
#[inline]
pub(crate) fn walk<T: Serialize + ?Sized>(value: &T, sink: &mut impl Sink) {
    try_walk(value, sink).expect("the type's Serialize refused its own value");
}

/// The same, for a value that its type may refuse to serialise.
#[inline]
pub(crate) fn try_walk<T: Serialize + ?Sized>(value: &T, sink: &mut impl Sink) -> std::fmt::Result {
    value.serialize(Walker { sink })
}

struct Walker<'a, S> {
    sink: &'a mut S,
}

/// Implements methods that each pass one type of number to the sink's method `$kind`.
macro_rules! numbers {
    ($kind:ident: $($method:ident $type:ty),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> fmt::Result {
            self.sink.$kind(value.to_le_bytes(), value as _);
            Ok(())
        }
    )*};
}

impl<S: Sink> Walker<'_, S> {
    /// Begins a value with its length, or with the number of its variant.
    #[inline]
    fn tagged(self, tag: u32) -> Result<Self, fmt::Error> {
        self.sink.integer(tag.to_le_bytes(), tag.into());
        Ok(self)
    }

    #[inline]
    fn add<T: Serialize + ?Sized>(&mut self, value: &T) -> fmt::Result {
        self.sink.open(value);
        let result = value.serialize(Walker { sink: self.sink });
        self.sink.close();
        result
    }
}

impl<S: Sink> ser::Serializer for Walker<'_, S> {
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
    fn serialize_bool(self, value: bool) -> fmt::Result {
        self.serialize_u8(value.into())
    }

    fn serialize_char(self, value: char) -> fmt::Result {
        self.serialize_u32(value.into())
    }

    fn serialize_str(self, value: &str) -> fmt::Result {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> fmt::Result {
        let Self { sink } = self.tagged(value.len() as u32)?;
        for &byte in value {
            sink.integer([byte], byte.into());
        }
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> fmt::Result {
        self.serialize_u8(0)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> fmt::Result {
        self.sink.integer([1], 1);
        self.add(value)
    }

    fn serialize_unit(self) -> fmt::Result {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> fmt::Result {
        Ok(())
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> fmt::Result {
        self.serialize_u32(index)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        mut self,
        _: &str,
        value: &T,
    ) -> fmt::Result {
        self.add(value)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        _: &str,
        value: &T,
    ) -> fmt::Result {
        self.tagged(index)?.add(value)
    }

    #[inline]
    fn serialize_seq(self, length: Option<usize>) -> Result<Self, fmt::Error> {
        match length {
            Some(length) => self.tagged(length as u32),
            None => self.tagged(UNKNOWN_LENGTH),
        }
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

/// Implements one of serde's traits for values whose items have no names.
macro_rules! impl_unnamed_items {
    ($trait:ident: $($method:ident),+) => {
        impl<S: Sink> ser::$trait for Walker<'_, S> {
            type Ok = ();
            type Error = fmt::Error;

            $(
                #[inline]
                fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> fmt::Result {
                    self.add(value)
                }
            )+

            #[inline]
            fn end(self) -> fmt::Result {
                Ok(())
            }
        }
    };
}

impl_unnamed_items!(SerializeSeq: serialize_element);
impl_unnamed_items!(SerializeTuple: serialize_element);
impl_unnamed_items!(SerializeTupleStruct: serialize_field);
impl_unnamed_items!(SerializeTupleVariant: serialize_field);
impl_unnamed_items!(SerializeMap: serialize_key, serialize_value);

/// Implements one of serde's traits for values with named fields.
macro_rules! impl_named_fields {
    ($trait:ident) => {
        impl<S: Sink> ser::$trait for Walker<'_, S> {
            type Ok = ();
            type Error = fmt::Error;

            #[inline]
            fn serialize_field<T: Serialize + ?Sized>(
                &mut self,
                name: &'static str,
                value: &T,
            ) -> fmt::Result {
                self.sink.enter(name);
                let result = self.add(value);
                self.sink.leave();
                result
            }

            #[inline]
            fn end(self) -> fmt::Result {
                Ok(())
            }
        }
    };
}

impl_named_fields!(SerializeStruct);
impl_named_fields!(SerializeStructVariant);
