use serde::de::{self, Deserialize, Deserializer};
use serde::{Serialize, Serializer};
use std::{fmt, marker::PhantomData};

/// The names of a game's collision layers.
pub trait LayerNames: 'static {
    /// At most 32. Stored worlds hold their positions in this list, so add new ones at the end.
    const NAMES: &'static [&'static str];
}

/// A set of collision layers. In JSON it is a name or a list of names.
///
/// ```
/// # use tickwright_sim::*;
/// struct Teams;
///
/// impl LayerNames for Teams {
///     const NAMES: &[&str] = &["player", "enemy", "wall"];
/// }
///
/// const ENEMY: Layers<Teams> = Layers::named("enemy");
/// const SOLID: Layers<Teams> = ENEMY.and(Layers::named("wall"));
///
/// assert!(SOLID.meets(ENEMY));
/// assert!(!SOLID.meets(Layers::named("player")));
/// ```
pub struct Layers<N> {
    /// A bit for each of [`LayerNames::NAMES`].
    pub(crate) bits: u32,
    names: PhantomData<fn() -> N>,
}

impl<N> Layers<N> {
    const fn from_bits(bits: u32) -> Self {
        Self { bits, names: PhantomData }
    }
}

impl<N: LayerNames> Layers<N> {
    /// The set of one layer. A wrong name in a constant fails to compile.
    pub const fn named(name: &str) -> Self {
        assert!(N::NAMES.len() <= 32, "there are at most 32 layers");
        let mut index = 0;
        while !N::NAMES[index].eq_ignore_ascii_case(name) {
            index += 1;
            assert!(index < N::NAMES.len(), "there is no layer of that name");
        }
        Self::from_bits(1 << index)
    }

    /// The layers of both.
    pub const fn and(self, other: Self) -> Self {
        Self::from_bits(self.bits | other.bits)
    }

    /// Whether they have a layer in common.
    pub const fn meets(self, other: Self) -> bool {
        self.bits & other.bits != 0
    }
}

impl<N> Clone for Layers<N> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<N> Copy for Layers<N> {}

impl<N> PartialEq for Layers<N> {
    fn eq(&self, other: &Self) -> bool {
        self.bits == other.bits
    }
}

impl<N> Eq for Layers<N> {}

impl<N> Default for Layers<N> {
    fn default() -> Self {
        Self::from_bits(0)
    }
}

impl<N: LayerNames> Serialize for Layers<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_u32(self.bits);
        }
        serializer.collect_seq(N::NAMES.iter().filter(|name| self.meets(Self::named(name))))
    }
}

impl<'de, N: LayerNames> Deserialize<'de> for Layers<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(NamesVisitor(PhantomData))
        } else {
            u32::deserialize(deserializer).map(Self::from_bits)
        }
    }
}

struct NamesVisitor<N>(PhantomData<N>);

impl<'de, N: LayerNames> de::Visitor<'de> for NamesVisitor<N> {
    type Value = Layers<N>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the name of a layer, or a list of them")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Layers<N>, E> {
        if N::NAMES.contains(&name) {
            Ok(Layers::named(name))
        } else {
            Err(E::unknown_variant(name, N::NAMES))
        }
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut names: A) -> Result<Layers<N>, A::Error> {
        let mut all = Layers::default();
        while let Some(more) = names.next_element()? {
            all = all.and(more);
        }
        Ok(all)
    }
}
