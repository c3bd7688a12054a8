use crate::{StateHasher, parallel};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The id of a thing in the world. The id of a despawned entity never names a later one.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Health { points: u32 }
/// # let mut world = Match::with_rules(|rules| {
/// #     rules.component::<Health>("health");
/// # }).world;
/// let first = world.edit(|world| world.spawn((Health { points: 1 },)));
/// world.edit(|world| world.despawn(first));
/// let second = world.edit(|world| world.spawn((Health { points: 2 },)));
///
/// // The index is used again, but the old id finds nothing.
/// assert_eq!(second.index(), first.index());
/// assert!(world.get::<Health>(first).is_none());
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "(u32, u32)", into = "(u32, u32)")]
pub struct Entity {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl Entity {
    /// A small number that no other living entity has.
    pub fn index(self) -> u32 {
        self.index
    }
}

impl From<(u32, u32)> for Entity {
    fn from((index, generation): (u32, u32)) -> Self {
        Self { index, generation }
    }
}

impl From<Entity> for (u32, u32) {
    fn from(entity: Entity) -> Self {
        (entity.index, entity.generation)
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation)
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Allocates ids. Both lists are state: they decide which id comes next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Entities {
    /// The generation of each index, which is odd while the index is in use.
    generations: Vec<u32>,
    /// The indices that are not in use. The last is reused first.
    free: Vec<u32>,
}

impl Entities {
    /// An allocator in which exactly these entities are alive.
    pub fn with_living(living: impl Iterator<Item = Entity>) -> Self {
        let mut entities = Self::default();
        for Entity { index, generation } in living {
            if entities.generations.len() <= index as usize {
                entities.generations.resize(index as usize + 1, 0);
            }
            entities.generations[index as usize] = generation;
        }
        entities.free = entities.unused_indices().collect();
        entities
    }

    /// Every index is below this.
    pub fn index_limit(&self) -> u32 {
        self.generations.len() as u32
    }

    #[inline]
    pub fn allocate(&mut self) -> Entity {
        let index = match self.free.pop() {
            Some(index) => index,
            None => {
                self.generations.push(0);
                self.generations.len() as u32 - 1
            }
        };
        self.generations[index as usize] += 1;
        self.at(index)
    }

    /// Appends the ids that `count` calls of [`allocate`](Self::allocate) would give.
    pub fn allocate_many(&mut self, count: usize, ids: &mut Vec<Entity>) {
        let reused_count = count.min(self.free.len());
        let reused = self.free.drain(self.free.len() - reused_count..).rev();
        let generations = self.generations.as_mut_slice();
        // Unlike a loop of pushes, `extend` checks the capacity once.
        ids.extend(reused.map(|index| {
            generations[index as usize] += 1;
            Entity { index, generation: generations[index as usize] }
        }));

        let first_new = self.index_limit();
        let new_limit = first_new + (count - reused_count) as u32;
        self.generations.resize(new_limit as usize, 1);
        ids.extend((first_new..new_limit).map(|index| Entity { index, generation: 1 }));
    }

    #[inline]
    pub fn release(&mut self, entity: Entity) {
        self.generations[entity.index as usize] = entity.generation.wrapping_add(1);
        self.free.push(entity.index);
    }

    /// The id that this index has now.
    #[inline]
    pub fn at(&self, index: u32) -> Entity {
        Entity { index, generation: self.generations[index as usize] }
    }

    #[inline]
    pub fn is_alive(&self, entity: Entity) -> bool {
        entity.generation % 2 == 1
            && self.generations.get(entity.index as usize) == Some(&entity.generation)
    }

    pub fn in_use(&self, index: u32) -> bool {
        self.generations.get(index as usize).is_some_and(|generation| generation % 2 == 1)
    }

    /// Every living entity, in the order of their indices.
    pub fn living(&self) -> impl Iterator<Item = Entity> {
        (0..self.index_limit()).filter(|&index| self.in_use(index)).map(|index| self.at(index))
    }

    pub fn count(&self) -> usize {
        self.generations.len() - self.free.len()
    }

    pub fn copy_from(&mut self, other: &Self) {
        parallel::copy(&mut self.generations, &other.generations);
        parallel::copy(&mut self.free, &other.free);
    }

    pub fn hash(&self, hasher: &mut StateHasher) {
        hasher.words(&self.generations);
        hasher.words(&self.free);
    }

    /// Whether the free list holds each unused index once, and no other. A stored one may not.
    pub fn is_consistent(&self) -> bool {
        let mut free = self.free.clone();
        free.sort_unstable();
        self.unused_indices().eq(free)
    }

    fn unused_indices(&self) -> impl Iterator<Item = u32> {
        (0..self.index_limit()).filter(|&index| !self.in_use(index))
    }
}
