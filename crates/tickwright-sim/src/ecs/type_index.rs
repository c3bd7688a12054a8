use std::any::{TypeId, type_name};
use std::hash::{Hash, Hasher};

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
pub(crate) struct TypeIndex {
    /// Open addressing, at most a quarter full, so that the first slot tried is nearly always right.
    slots: Vec<Option<Slot>>,
    ids: Vec<TypeId>,
}

#[derive(Clone, Copy)]
struct Slot {
    id: TypeId,
    library: usize,
    number: u32,
}

impl TypeIndex {
    #[inline]
    pub fn get<T: 'static>(&self) -> Option<usize> {
        let id = TypeId::of::<T>();
        match self.slots.get(self.first_slot(id))? {
            Some(slot) if slot.id == id && slot.library == library() => Some(slot.number as usize),
            _ => self.search(id),
        }
    }

    #[inline]
    fn first_slot(&self, id: TypeId) -> usize {
        let mut hasher = Identity(0);
        id.hash(&mut hasher);
        hasher.0 as usize & self.slots.len().wrapping_sub(1)
    }

    fn search(&self, id: TypeId) -> Option<usize> {
        let (before, after) = self.slots.split_at(self.first_slot(id));
        let mut taken = after.iter().chain(before).map_while(Option::as_ref);
        let found =
            taken.find(|it| it.id == id && [library(), EVERY_LIBRARY].contains(&it.library));
        found.map(|slot| slot.number as usize)
    }

    /// The number of `T`, which is the next free one if it is new.
    pub fn add<T: 'static>(&mut self) -> usize {
        self.get::<T>().unwrap_or_else(|| self.push(TypeId::of::<T>(), type_name::<T>()))
    }

    fn push(&mut self, id: TypeId, name: &str) -> usize {
        let number = self.ids.len() as u32;
        self.ids.push(id);
        self.insert(Slot { id, library: library(), number });
        if ENGINE.iter().any(|it| name.starts_with(it)) && !name.contains('<') {
            self.insert(Slot { id, library: EVERY_LIBRARY, number });
        }
        number as usize
    }

    /// Lets this library find `T` as `number`, if that has its id. The caller has compared layouts.
    pub fn adopt<T: 'static>(&mut self, number: usize) -> bool {
        let id = TypeId::of::<T>();
        let is_it = self.ids.get(number) == Some(&id);
        if is_it {
            self.insert(Slot { id, library: library(), number: number as u32 });
        }
        is_it
    }

    fn insert(&mut self, new: Slot) {
        let is_other = |it: &Slot| (it.id, it.library) != (new.id, new.library);
        let all: Vec<Slot> = self.slots.drain(..).flatten().filter(is_other).chain([new]).collect();
        self.slots.resize((4 * all.len()).next_power_of_two(), None);
        for slot in all {
            let mut at = self.first_slot(slot.id);
            while self.slots[at].is_some() {
                at = (at + 1) % self.slots.len();
            }
            self.slots[at] = Some(slot);
        }
    }
}

/// A `TypeId` is a hash already.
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
