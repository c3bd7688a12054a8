//! Telling whether two libraries have built a type alike, so that they may share its values.
//!
//! A type keeps its `TypeId` when its fields change. So samples of it are made through its
//! `Deserialize`, which shows the Rust type of each field, and walked through its `Serialize`,
//! which shows where each lies.

mod offsets;
mod sampler;

use super::{Mutability, StateHasher};
use crate::{catch_panic, silence_panics};
use sampler::{Findings, Sampler};
use serde::{Serialize, de::DeserializeOwned};
use std::any::type_name;

/// The crates that the fingerprint of a library covers.
const FINGERPRINTED_CRATES: [&str; 8] = [
    "core::",
    "alloc::",
    "std::",
    "glam::",
    "serde_json::",
    "tickwright_sim::",
    "tickwright_physics::",
    "tickwright_mods::",
];
/// Far more than it takes to meet each variant of each enum.
const MAX_SAMPLES: usize = 10_000;

/// What is known of one build of a type.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// A hash of the names, Rust types, sizes and offsets of its fields and variants.
    Known(u64),
    /// It holds this type, of which serde shows only a part.
    Opaque(String),
}

/// The layout of this library's build of `T`.
pub(crate) fn layout<T: Serialize + DeserializeOwned>() -> Layout {
    // A page loads no libraries, and is smaller without the samples of every type.
    if cfg!(target_family = "wasm") {
        return Layout::Opaque(type_name::<T>().into());
    }
    let mut findings = Findings::default();
    let mut hasher = StateHasher::default();
    findings.note::<T>();
    for _ in 0..MAX_SAMPLES {
        let Ok(sample) = T::deserialize(Sampler::new(&mut findings)) else { break };
        offsets::hash(&sample, &mut hasher);
        if !findings.has_met_every_variant() {
            continue;
        }

        if let Some(opaque) = findings.opaque_type() {
            return Layout::Opaque(opaque.into());
        }
        hasher.value(&findings.hasher.finish());
        return Layout::Known(hasher.finish());
    }
    Layout::Opaque(type_name::<T>().into())
}

/// How a `T` can change. It is `Exclusive` only if serde shows all of the type, and no lock, cell
/// or atomic is in it.
pub(crate) fn mutability<T: DeserializeOwned>() -> Mutability {
    // A page is smaller without the samples of every type.
    if cfg!(target_family = "wasm") {
        return Mutability::Interior;
    }
    let mut findings = Findings::default();
    findings.note::<T>();
    // A game's own `Deserialize` may not expect made-up values.
    let sampled = silence_panics(|| catch_panic(|| sample_all::<T>(&mut findings, |_| {})));
    let is_known = sampled == Ok(true) && findings.opaque_type().is_none();
    if is_known && !findings.mentions_interior_mutability() {
        Mutability::Exclusive
    } else {
        Mutability::Interior
    }
}

/// Gives `visit` made-up values of `T`, which between them have every variant of every enum in it.
/// False if `T` cannot be made up.
pub(crate) fn visit_samples<T: DeserializeOwned>(visit: impl FnMut(&T)) -> bool {
    sample_all(&mut Findings::default(), visit)
}

fn sample_all<T: DeserializeOwned>(findings: &mut Findings, mut visit: impl FnMut(&T)) -> bool {
    for _ in 0..MAX_SAMPLES {
        let Ok(sample) = T::deserialize(Sampler::new(findings)) else { return false };
        visit(&sample);
        if findings.has_met_every_variant() {
            return true;
        }
    }
    false
}

/// Whether every library that can be loaded has the same idea of the type at this path.
fn is_fingerprinted(path: &str) -> bool {
    if cfg!(test) && path.contains("::tests::") {
        // These stand for a game's types.
        return false;
    }
    let is_primitive = !path.contains("::");
    is_primitive || FINGERPRINTED_CRATES.iter().any(|prefix| path.starts_with(prefix))
}

#[cfg(test)]
#[expect(dead_code, reason = "the types are only examined")]
mod tests {
    use super::*;
    use crate::{Entity, LayerNames, Layers, Tick, Vec2};
    use serde::Deserialize;
    use std::collections::{BTreeMap, BTreeSet};
    use std::sync::Arc;

    /// Within one function, each `Subject` has the same path, as two builds of a type have.
    macro_rules! layout_of {
        ($($item:item)*) => {{
            $(#[derive(Serialize, Deserialize)] $item)*
            layout::<Subject>()
        }};
    }

    #[track_caller]
    fn assert_all_differ<const N: usize>(layouts: [Layout; N]) {
        for (index, layout) in layouts.iter().enumerate() {
            assert!(matches!(layout, Layout::Known(_)), "{index}: {layout:?}");
            assert!(!layouts[..index].contains(layout), "{index} is like an earlier one");
        }
    }

    #[test]
    fn types_that_serialise_alike_differ_if_their_memory_does() {
        assert_eq!(
            layout_of!(
                struct Subject(u64);
            ),
            layout_of!(
                struct Subject(u64);
            )
        );
        assert_all_differ([
            layout_of!(
                struct Subject(u64);
            ),
            layout_of!(
                struct Subject(Box<u64>);
            ),
            layout_of!(
                struct Subject(Arc<u64>);
            ),
            layout_of!(
                struct Subject(Vec<u64>);
            ),
            layout_of!(
                struct Subject(BTreeSet<u64>);
            ),
            layout_of!(
                struct Subject(u32, Box<u8>);
            ),
            layout_of!(
                #[repr(C)]
                struct Subject(u32, Box<u8>);
            ),
            layout_of!(
                struct Subject(Box<Inner>);
                struct Inner(u32, Box<u8>);
            ),
            layout_of!(
                struct Subject(Box<Inner>);
                #[repr(C)]
                struct Inner(u32, Box<u8>);
            ),
        ]);
    }

    #[test]
    fn layouts_differ_with_the_order_or_the_type_of_a_field_in_any_variant() {
        macro_rules! with_fields {
            ($($fields:tt)*) => {
                layout_of! {
                    enum Subject { Calm, Wild(Vec<Subject>), Other(Inner) }
                    enum Inner { First, Second { $($fields)* }, Third }
                }
            };
        }
        assert_eq!(with_fields!(a: f32, b: f32), with_fields!(a: f32, b: f32));
        assert_all_differ([
            with_fields!(a: f32, b: f32),
            with_fields!(b: f32, a: f32),
            with_fields!(a: f32, b: u32),
        ]);
    }

    #[test]
    fn a_usual_component_is_known() {
        struct Sides;
        impl LayerNames for Sides {
            const NAMES: &[&str] = &["friend"];
        }
        assert_all_differ([layout_of! {
            struct Subject {
                #[serde(alias = "place")]
                at: Vec2,
                target: Option<Entity>,
                since: Tick,
                side: Option<Layers<Sides>>,
                cargo: BTreeMap<String, [std::num::NonZeroU8; 2]>,
                is_docked: bool,
                tag: Tag,
            }
            struct Tag;
        }]);
    }

    #[test]
    fn a_type_of_which_serde_shows_only_a_part_is_opaque() {
        let layouts = [
            layout_of!(
                struct Subject {
                    shown: u64,
                    #[serde(skip)]
                    hidden: Box<u64>,
                }
            ),
            layout_of!(
                struct Subject(Vec<Inner>);
                struct Inner(u8, u8, #[serde(skip)] bool);
            ),
            layout_of!(
                enum Subject {
                    Only(u64, u64, #[serde(skip)] String),
                }
            ),
            layout_of!(
                struct Subject(Box<Inner>);
                #[serde(transparent)]
                struct Inner(Box<u64>);
            ),
            layout_of!(
                struct Subject(#[serde(with = "serde_bytes")] Vec<u8>, u8);
            ),
            layout_of!(
                #[serde(untagged)]
                enum Subject {
                    Number(u64),
                    Text(String),
                }
            ),
        ];
        for (index, layout) in layouts.iter().enumerate() {
            assert!(matches!(layout, Layout::Opaque(_)), "{index}");
        }
    }
}
