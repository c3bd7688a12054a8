use serde::{Serialize, ser};
use std::fmt;
use xxhash_rust::xxh3::Xxh3Default;

const BUFFER: usize = 4096;

/// The canonical hash of state: XXH3 over its fields in little-endian order, never over memory.
pub struct StateHasher {
    state: Xxh3Default,
    buffer: [u8; BUFFER],
    filled: usize,
}

impl StateHasher {
    /// Changes whenever the hash of the same world would. Replays record it.
    pub const VERSION: u32 = 1;

    /// Adds every field that `value` serialises.
    #[inline]
    pub fn value<T: Serialize + ?Sized>(&mut self, value: &T) {
        value.serialize(Fields(self)).expect("the type's Serialize refused its own value");
    }

    /// The hash of all that was added.
    pub fn finish(mut self) -> u64 {
        self.flush();
        self.state.digest()
    }

    pub(crate) fn words(&mut self, words: &[u32]) {
        self.put((words.len() as u64).to_le_bytes());
        for word in words {
            self.put(word.to_le_bytes());
        }
    }

    #[inline]
    fn put<const N: usize>(&mut self, bytes: [u8; N]) {
        if self.filled > BUFFER - N {
            self.flush();
        }
        self.buffer[self.filled..][..N].copy_from_slice(&bytes);
        self.filled += N;
    }

    fn flush(&mut self) {
        self.state.update(&self.buffer[..self.filled]);
        self.filled = 0;
    }
}

impl Default for StateHasher {
    fn default() -> Self {
        Self { state: Xxh3Default::new(), buffer: [0; BUFFER], filled: 0 }
    }
}

struct Fields<'a>(&'a mut StateHasher);

type Done = Result<(), fmt::Error>;

macro_rules! numbers {
    ($($method:ident $type:ty),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Done {
            self.0.put(value.to_le_bytes());
            Ok(())
        }
    )*};
}

impl Fields<'_> {
    #[inline]
    fn tagged(self, tag: u32) -> Result<Self, fmt::Error> {
        self.0.put(tag.to_le_bytes());
        Ok(self)
    }

    #[inline]
    fn add<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        value.serialize(Fields(self.0))
    }
}

impl ser::Serializer for Fields<'_> {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    numbers!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);
    numbers!(serialize_i128 i128, serialize_u128 u128, serialize_f32 f32, serialize_f64 f64);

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
        value.iter().for_each(|&byte| this.0.put([byte]));
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Done {
        self.serialize_u8(0)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> Done {
        self.0.put([1]);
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
    ($($trait:ident { $($method:ident($($key:ty)?))+ })*) => {$(
        impl ser::$trait for Fields<'_> {
            type Ok = ();
            type Error = fmt::Error;

            $(
                #[inline]
                fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Done {
                    self.add(value)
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
    SerializeStruct { serialize_field(&'static str) }
    SerializeStructVariant { serialize_field(&'static str) }
}
