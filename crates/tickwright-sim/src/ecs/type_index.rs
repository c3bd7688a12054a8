use std::any::{TypeId, type_name};
use std::hash::{BuildHasherDefault, Hash, Hasher};

/// Stands for every library, for the types whose layout the engine's fingerprint covers.
const EVERY_LIBRARY: usize = 0;
const ENGINE: [&str; 3] = ["tickwright_sim::", "tickwright_physics::", "tickwright_mods::"];

/// Tells apart the program and each dynamic library, which all have their own copy of this crate.
#[inline]
pub(crate) fn library() -> usize {
    static MARK: u8 = 0;
    (&raw const MARK).addr()
}

/// Numbers types in the order in which they were added.
///
/// A type keeps its `TypeId` when its fields change. So code finds only the types that its own
/// library has added or [adopted](Self::adopt), and never reads another build's layout.
#[derive(Clone, Default)]
#[expect(clippy::disallowed_types, reason = "looked up, never iterated")]
pub(crate) struct TypeIndex {
    numbers: std::collections::HashMap<Key, usize, BuildHasherDefault<Identity>>,
    ids: Vec<TypeId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Key(TypeId, usize);

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl TypeIndex {
    #[inline]
    pub fn get<T: 'static>(&self) -> Option<usize> {
        let id = TypeId::of::<T>();
        self.numbers.get(&Key(id, library())).copied().or_else(|| self.get_shared(id))
    }

    #[cold]
    fn get_shared(&self, id: TypeId) -> Option<usize> {
        self.numbers.get(&Key(id, EVERY_LIBRARY)).copied()
    }

    /// The number of `T`, which is the next free one if it is new.
    pub fn add<T: 'static>(&mut self) -> usize {
        self.get::<T>().unwrap_or_else(|| self.push(TypeId::of::<T>(), type_name::<T>()))
    }

    fn push(&mut self, id: TypeId, name: &str) -> usize {
        let number = self.ids.len();
        self.ids.push(id);
        self.numbers.insert(Key(id, library()), number);
        if ENGINE.iter().any(|it| name.starts_with(it)) && !name.contains('<') {
            self.numbers.insert(Key(id, EVERY_LIBRARY), number);
        }
        number
    }

    /// Lets this library find `T` as `number`, if that has its id. The caller has compared layouts.
    pub fn adopt<T: 'static>(&mut self, number: usize) -> bool {
        let id = TypeId::of::<T>();
        let is_it = self.ids.get(number) == Some(&id);
        self.numbers.extend(is_it.then_some((Key(id, library()), number)));
        is_it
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
