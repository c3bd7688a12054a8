//! How many values stored bytes hold, found without keeping any.

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// Counts a value and all those within it.
pub(super) struct ValueCount(pub usize);

impl<'de> Deserialize<'de> for ValueCount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Counter)
    }
}

struct Counter;

/// Implements methods that each count one value.
macro_rules! scalars {
    ($($visit:ident($($kind:ty)?))*) => {$(
        fn $visit<E: Error>(self $(, _: $kind)?) -> Result<ValueCount, E> {
            Ok(ValueCount(1))
        }
    )*};
}

impl<'de> Visitor<'de> for Counter {
    type Value = ValueCount;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a stored value")
    }

    scalars! {
        visit_none() visit_unit() visit_bool(bool) visit_f64(f64) visit_str(&str) visit_bytes(&[u8])
        visit_i64(i64) visit_u64(u64) visit_i128(i128) visit_u128(u128)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<ValueCount, A::Error> {
        let mut count = 1;
        while let Some(ValueCount(item)) = items.next_element()? {
            count += item;
        }
        Ok(ValueCount(count))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<ValueCount, A::Error> {
        let mut count = 1;
        while let Some((ValueCount(key), ValueCount(value))) = entries.next_entry()? {
            count += key + value;
        }
        Ok(ValueCount(count))
    }
}
