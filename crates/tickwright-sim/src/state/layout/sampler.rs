//! A deserializer that makes up a value, and notes the Rust types that it is asked for.

use super::is_fingerprinted;
use crate::StateHasher;
use serde::de::value::{Error, StrDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};
use std::any::type_name;
use std::collections::{BTreeMap, BTreeSet};

/// From this depth on, lists are empty and enums are their first variant, so that a type that
/// holds itself ends.
const EXPLORED_DEPTH: u16 = 12;
/// A type that still has not ended at this depth is given up on.
const DEPTH_LIMIT: u16 = 100;
/// These hold no value of the type in their angle brackets.
const MARKERS: [&str; 2] = ["core::marker::PhantomData", "tickwright_sim::layers::Layers"];
/// How the paths begin of the types that can change through a shared reference.
/// The engine's own types do that only to their caches.
const INTERIOR_MUTABILITY: [&str; 3] = ["core::cell::", "core::sync::", "std::sync::"];
/// The fewest bytes that an enum's tag takes.
const TAG_SIZE: usize = 1;

type Names = &'static [&'static str];

/// What the samples so far have shown of a type.
#[derive(Default)]
pub(super) struct Findings {
    pub hasher: StateHasher,
    /// Each path in the name of any field's type.
    mentioned: BTreeSet<&'static str>,
    /// Each struct and enum by its type's name, and whether its fields leave no room for another.
    filled: BTreeMap<&'static str, bool>,
    /// By the name of each enum's type.
    enums: BTreeMap<&'static str, VariantProgress>,
}

/// How far the samples have gone through the variants of one enum.
struct VariantProgress {
    sampled: usize,
    variants: usize,
}

/// The paths in a type's name, such as `alloc::vec::Vec` and `u8` in `alloc::vec::Vec<u8>`.
fn paths(type_name: &'static str) -> impl Iterator<Item = &'static str> {
    let pieces = type_name.split(|letter| "<>()[],;& ".contains(letter));
    pieces.filter(|path| !path.is_empty())
}

impl Findings {
    /// Notes that a value of type `T` was asked for.
    pub fn note<T>(&mut self) {
        let name = type_name::<T>();
        let sizes = [size_of::<T>(), align_of::<T>(), size_of::<Option<T>>()];
        self.hasher.value(&(name, sizes, std::mem::needs_drop::<T>()));

        let mut previous = "";
        for path in paths(name) {
            if !MARKERS.contains(&previous) {
                self.mentioned.insert(path);
            }
            previous = path;
        }
    }

    /// Notes a struct or a variant of `T`, with how many bytes its fields and any tag can take.
    fn note_contents<T>(&mut self, bytes: usize) {
        self.note::<T>();
        let is_filled = size_of::<T>().saturating_sub(bytes) < align_of::<T>();
        *self.filled.entry(type_name::<T>()).or_default() |= is_filled;
    }

    pub fn has_met_every_variant(&self) -> bool {
        self.enums.values().all(|progress| progress.sampled >= progress.variants)
    }

    pub fn mentions_interior_mutability(&self) -> bool {
        let is_mutable =
            |path: &&str| INTERIOR_MUTABILITY.iter().any(|start| path.starts_with(start));
        self.mentioned.iter().any(is_mutable)
    }

    /// A type that was read by way of another, or that has room for fields which were not read.
    pub fn opaque_type(&self) -> Option<&'static str> {
        let mut seen = BTreeSet::new();
        for (&name, &is_filled) in &self.filled {
            let path = paths(name).next()?;
            if !is_filled && !is_fingerprinted(path) {
                return Some(name);
            }
            seen.insert(path);
        }
        self.mentioned.difference(&seen).copied().find(|path| !is_fingerprinted(path))
    }
}

pub(super) struct Sampler<'a> {
    findings: &'a mut Findings,
    depth: u16,
}

impl<'a> Sampler<'a> {
    pub fn new(findings: &'a mut Findings) -> Self {
        Self { findings, depth: 0 }
    }

    fn members(self, count: usize) -> Members<'a> {
        Members {
            findings: self.findings,
            depth: self.depth + 1,
            remaining: count,
            bytes: 0,
            variant: "",
        }
    }

    /// How many items a list, a map or an option gets.
    fn length(&self) -> usize {
        if self.depth < EXPLORED_DEPTH { 1 } else { 0 }
    }
}

/// The fields or items of one value.
struct Members<'a> {
    findings: &'a mut Findings,
    depth: u16,
    remaining: usize,
    /// The size of those that have been sampled.
    bytes: usize,
    /// In an enum, the name of the variant.
    variant: &'static str,
}

impl Members<'_> {
    fn sample<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.findings.note::<S::Value>();
        self.bytes += size_of::<S::Value>();
        seed.deserialize(self.sampler()?)
    }

    fn sampler(&mut self) -> Result<Sampler<'_>, Error> {
        if self.depth >= DEPTH_LIMIT {
            return Err(de::Error::custom("it is nested too deeply"));
        }
        Ok(Sampler { findings: self.findings, depth: self.depth })
    }
}

/// Implements the methods after each colon by the call of the visitor before it.
macro_rules! scalars {
    ($($visit:ident($sample:expr): $($method:ident)*;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit($sample)
        }
    )*)*};
}

impl<'de> Deserializer<'de> for Sampler<'_> {
    type Error = Error;

    scalars! {
        visit_bool(false): deserialize_bool;
        visit_u64(1): deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
            deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128;
        visit_f64(1.0): deserialize_f32 deserialize_f64;
        visit_char('a'): deserialize_char;
        visit_str(""): deserialize_str deserialize_string;
        visit_bytes(&[]): deserialize_bytes deserialize_byte_buf;
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.length() == 0 {
            return visitor.visit_none();
        }
        visitor.visit_some(self.members(1).sampler()?)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let length = self.length();
        visitor.visit_seq(&mut self.members(length))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let length = self.length();
        visitor.visit_map(&mut self.members(length))
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_seq(&mut self.members(count))
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.findings.note_contents::<V::Value>(0);
        visitor.visit_unit()
    }

    /// As a tuple of one, since only that way shows the field's type.
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple_struct(name, 1, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let mut fields = self.members(count);
        let value = visitor.visit_seq(&mut fields)?;
        fields.findings.note_contents::<V::Value>(fields.bytes);
        Ok(value)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.findings.hasher.value(fields);
        self.deserialize_tuple_struct(name, fields.len(), visitor)
    }

    /// Each time that an enum is met, it is its next variant.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.findings.hasher.value(variants);
        let mut variant = 0;
        if self.depth < EXPLORED_DEPTH {
            let fresh = VariantProgress { sampled: 0, variants: variants.len() };
            let progress = self.findings.enums.entry(type_name::<V::Value>()).or_insert(fresh);
            variant = progress.sampled % variants.len().max(1);
            progress.sampled += 1;
        }

        let mut fields = self.members(0);
        fields.variant = variants.get(variant).copied().unwrap_or_default();
        let value = visitor.visit_enum(&mut fields)?;
        fields.findings.note_contents::<V::Value>(fields.bytes + TAG_SIZE);
        Ok(value)
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! { unit identifier ignored_any }
}

impl<'de> de::SeqAccess<'de> for &mut Members<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        if self.remaining == 0 {
            return Ok(None);
        }
        self.remaining -= 1;
        self.sample(seed).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for &mut Members<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.sample(seed)
    }
}

impl<'de> de::EnumAccess<'de> for &mut Members<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        let variant = seed.deserialize(StrDeserializer::<Error>::new(self.variant))?;
        Ok((variant, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Members<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        self.sample(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, Error> {
        self.remaining = count;
        visitor.visit_seq(self)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Error> {
        self.findings.hasher.value(fields);
        self.tuple_variant(fields.len(), visitor)
    }
}
