use serde::de::{self, Deserialize, Deserializer};
use serde::{Serialize, Serializer};
use std::{fmt, marker::PhantomData};

/// The names of a game's collision layers.
pub trait LayerNames: 'static {
    /// At most 32. Stored worlds hold their places in this list, so add new ones at the end.
    const NAMES: &'static [&'static str];
}

/// A set of collision layers. In JSON it is a name or a list of names.
pub struct Layers<N>(pub(crate) u32, PhantomData<fn() -> N>);

impl<N: LayerNames> Layers<N> {
    /// The set of one layer. A wrong name in a constant fails to compile.
    pub const fn named(name: &str) -> Self {
        assert!(N::NAMES.len() <= 32, "there are at most 32 layers");
        let mut at = 0;
        while !N::NAMES[at].eq_ignore_ascii_case(name) {
            at += 1;
            assert!(at < N::NAMES.len(), "there is no layer of that name");
        }
        Self(1 << at, PhantomData)
    }

    /// The layers of both.
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0, PhantomData)
    }

    /// Whether they have a layer in common.
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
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
        self.0 == other.0
    }
}

impl<N> Eq for Layers<N> {}

impl<N> Default for Layers<N> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

impl<N: LayerNames> Serialize for Layers<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_u32(self.0);
        }
        serializer.collect_seq(N::NAMES.iter().filter(|name| self.meets(Self::named(name))))
    }
}

impl<'de, N: LayerNames> Deserialize<'de> for Layers<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => deserializer.deserialize_any(Names(PhantomData)),
            false => u32::deserialize(deserializer).map(|bits| Self(bits, PhantomData)),
        }
    }
}

struct Names<N>(PhantomData<N>);

impl<'de, N: LayerNames> de::Visitor<'de> for Names<N> {
    type Value = Layers<N>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the name of a layer, or a list of them")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Layers<N>, E> {
        let known = N::NAMES.contains(&name).then(|| Layers::named(name));
        known.ok_or_else(|| E::unknown_variant(name, N::NAMES))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut names: A) -> Result<Layers<N>, A::Error> {
        let mut all = Layers::default();
        while let Some(more) = names.next_element()? {
            all = all.and(more);
        }
        Ok(all)
    }
}
