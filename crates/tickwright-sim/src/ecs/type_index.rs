use std::any::TypeId;
use std::hash::{BuildHasherDefault, Hasher};

/// Numbers types in the order in which they were added.
#[derive(Clone, Default)]
#[expect(clippy::disallowed_types, reason = "looked up, never iterated")]
pub(crate) struct TypeIndex(std::collections::HashMap<TypeId, usize, BuildHasherDefault<Identity>>);

impl TypeIndex {
    #[inline]
    pub fn get<T: 'static>(&self) -> Option<usize> {
        self.0.get(&TypeId::of::<T>()).copied()
    }

    /// The number of `T`, which is the next free one if it is new.
    pub fn add<T: 'static>(&mut self) -> usize {
        let next = self.0.len();
        *self.0.entry(TypeId::of::<T>()).or_insert(next)
    }
}

/// A `TypeId` is a hash already.
#[derive(Default)]
struct Identity(u64);

impl Hasher for Identity {
    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }

    #[inline]
    fn write_u64(&mut self, value: u64) {
        self.0 = value;
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxhash_rust::xxh3::xxh3_64(bytes);
    }
}
