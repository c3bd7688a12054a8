use serde::{Deserialize, Serialize};
use std::fmt;

/// The id of a thing in the world. The id of a despawned entity never names a later one.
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

/// Hands out ids. Both lists are state: they decide which id comes next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Entities {
    /// Odd while the index is in use.
    generations: Vec<u32>,
    free: Vec<u32>,
}

impl Entities {
    /// Exactly these.
    pub fn of(living: impl Iterator<Item = Entity>) -> Self {
        let mut all = Self::default();
        for Entity { index, generation } in living {
            all.generations.resize(all.generations.len().max(index as usize + 1), 0);
            all.generations[index as usize] = generation;
        }
        all.free = (0..all.len()).filter(|&index| !all.in_use(index)).collect();
        all
    }

    /// Every index is below this.
    pub fn len(&self) -> u32 {
        self.generations.len() as u32
    }

    #[inline]
    pub fn allocate(&mut self) -> Entity {
        let index = self.free.pop().unwrap_or_else(|| {
            self.generations.push(0);
            self.generations.len() as u32 - 1
        });
        self.generations[index as usize] += 1;
        self.at(index)
    }

    /// The ids that as many calls of [`allocate`](Self::allocate) would give.
    pub fn allocate_many(&mut self, count: usize, ids: &mut Vec<Entity>) {
        let reused = count.min(self.free.len());
        let generations = &mut self.generations[..];
        ids.extend(self.free.drain(self.free.len() - reused..).rev().map(|index| {
            generations[index as usize] += 1;
            Entity { index, generation: generations[index as usize] }
        }));
        let fresh = self.len()..self.len() + (count - reused) as u32;
        self.generations.resize(fresh.end as usize, 1);
        ids.extend(fresh.map(|index| Entity { index, generation: 1 }));
    }

    #[inline]
    pub fn release(&mut self, entity: Entity) {
        self.generations[entity.index as usize] = entity.generation.wrapping_add(1);
        self.free.push(entity.index);
    }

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

    pub fn count(&self) -> usize {
        self.generations.len() - self.free.len()
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.generations.clone_from(&other.generations);
        self.free.clone_from(&other.free);
    }

    pub fn hash(&self, hasher: &mut crate::StateHasher) {
        hasher.words(&self.generations);
        hasher.words(&self.free);
    }

    pub fn validate(&self) -> Result<(), String> {
        let mut free = self.free.clone();
        free.sort_unstable();
        let unused = (0..self.generations.len() as u32).filter(|&index| !self.in_use(index));
        if unused.eq(free) { Ok(()) } else { Err("the list of free entities is wrong".into()) }
    }
}
