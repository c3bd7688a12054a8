use std::any::{TypeId, type_name};
use std::hash::{Hash, Hasher};

/// A [`library_id`] that matches every library, for types that the engine's fingerprint covers.
const EVERY_LIBRARY: usize = 0;
/// How the paths of those types begin.
const ENGINE_CRATES: [&str; 3] = ["tickwright_sim::", "tickwright_physics::", "tickwright_mods::"];
/// Keeps the table at most a quarter full, so that the first slot tried is nearly always right.
const SLOTS_PER_ENTRY: usize = 4;

/// Tells apart the program and each dynamic library, which all have their own copy of this crate.
#[inline]
pub(crate) fn library_id() -> usize {
    static MARKER: u8 = 0;
    (&raw const MARKER).addr()
}

/// Numbers types in the order in which they were added.
///
/// A type keeps its `TypeId` when its fields change. So code finds only the types that its own
/// library has added or [adopted](Self::adopt), and never reads another build's layout.
#[derive(Clone, Default)]
pub(crate) struct TypeIndex {
    /// A hash table with linear probing. Its length is 0 or a power of two.
    slots: Vec<Option<Entry>>,
    /// The id of each type, by its number.
    ids: Vec<TypeId>,
}

#[derive(Clone, Copy)]
struct Entry {
    id: TypeId,
    library: usize,
    number: u32,
}

impl TypeIndex {
    /// The number of `T`, if the calling library may use it.
    #[inline]
    pub fn get<T: 'static>(&self) -> Option<usize> {
        let id = TypeId::of::<T>();
        match self.slots.get(self.first_slot(id))? {
            Some(entry) if entry.id == id && entry.library == library_id() => {
                Some(entry.number as usize)
            }
            _ => self.search(id),
        }
    }

    #[inline]
    fn first_slot(&self, id: TypeId) -> usize {
        let mut hasher = IdentityHasher { hash: 0 };
        id.hash(&mut hasher);
        hasher.finish() as usize & self.slots.len().wrapping_sub(1)
    }

    fn search(&self, id: TypeId) -> Option<usize> {
        let (before, after) = self.slots.split_at(self.first_slot(id));
        for slot in after.iter().chain(before) {
            // An empty slot ends the search.
            let entry = slot.as_ref()?;
            if entry.id == id && (entry.library == library_id() || entry.library == EVERY_LIBRARY) {
                return Some(entry.number as usize);
            }
        }
        None
    }

    /// The number of `T`, which is the next free one if it is new.
    pub fn add<T: 'static>(&mut self) -> usize {
        match self.get::<T>() {
            Some(number) => number,
            None => self.push(TypeId::of::<T>(), type_name::<T>()),
        }
    }

    fn push(&mut self, id: TypeId, path: &str) -> usize {
        let number = self.ids.len() as u32;
        self.ids.push(id);
        self.insert(Entry { id, library: library_id(), number });

        // A generic type of the engine's may hold one of the game's.
        let is_generic = path.contains('<');
        if !is_generic && ENGINE_CRATES.iter().any(|prefix| path.starts_with(prefix)) {
            self.insert(Entry { id, library: EVERY_LIBRARY, number });
        }
        number as usize
    }

    /// Lets this library find `T` as `number`, and returns true, if that type has the id of `T`.
    /// The caller has compared their layouts.
    pub fn adopt<T: 'static>(&mut self, number: usize) -> bool {
        let id = TypeId::of::<T>();
        if self.ids.get(number) != Some(&id) {
            return false;
        }
        self.insert(Entry { id, library: library_id(), number: number as u32 });
        true
    }

    /// Rebuilds the table with `new`, which replaces any entry for the same type and library.
    fn insert(&mut self, new: Entry) {
        let mut entries: Vec<Entry> = self.slots.drain(..).flatten().collect();
        entries.retain(|entry| entry.id != new.id || entry.library != new.library);
        entries.push(new);

        self.slots.resize((SLOTS_PER_ENTRY * entries.len()).next_power_of_two(), None);
        for entry in entries {
            let mut slot = self.first_slot(entry.id);
            while self.slots[slot].is_some() {
                slot = (slot + 1) % self.slots.len();
            }
            self.slots[slot] = Some(entry);
        }
    }
}

/// Passes on the bits of a `TypeId`, which is a hash already.
struct IdentityHasher {
    hash: u64,
}

impl Hasher for IdentityHasher {
    #[inline]
    fn finish(&self) -> u64 {
        self.hash
    }

    #[inline]
    fn write_u64(&mut self, value: u64) {
        self.hash = value;
    }

    fn write(&mut self, bytes: &[u8]) {
        self.hash = xxhash_rust::xxh3::xxh3_64(bytes);
    }
}
