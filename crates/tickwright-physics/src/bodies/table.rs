//! A list in which only what has changed costs anything to copy or to hash.

use std::cell::Cell;
use std::ops::{Index, IndexMut};
use tickwright_sim::Revision;

const PAGE_ROWS: usize = 32;

/// The index of a row of a [`Table`]. No result depends on slots but by their order.
pub type Slot = u32;

/// What a [`Table`] holds.
pub trait Row: Clone {
    /// The hash of all that it stores, under this key.
    fn digest(&self, key: u64) -> u64;
}

/// What is remembered of some rows until they next change.
#[derive(Clone, Default)]
struct Memo {
    /// Rows of one revision are equal. They get one when they are first copied.
    revision: Cell<Option<Revision>>,
    digest: Cell<Option<u64>>,
}

impl Memo {
    /// Whether its rows are known to be equal to those of `source`, which is about to be copied.
    fn is_copy_of(&self, source: &Self) -> bool {
        let revision = source.revision.get().unwrap_or_else(Revision::unique);
        source.revision.set(Some(revision));
        self.revision.get() == Some(revision)
    }

    fn digest_or(&self, compute: impl FnOnce() -> u64) -> u64 {
        let digest = self.digest.get().unwrap_or_else(compute);
        self.digest.set(Some(digest));
        digest
    }
}

/// Rows with keys, in the order in which they were added. One that is removed leaves a gap, so that
/// the others keep their slots until the table is [compacted](Self::compact).
pub struct Table<T> {
    keys: Vec<u64>,
    rows: Vec<Option<T>>,
    len: usize,
    whole: Memo,
    /// One for every [`PAGE_ROWS`] slots.
    pages: Vec<Memo>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            keys: Vec::new(),
            rows: Vec::new(),
            len: 0,
            whole: Memo::default(),
            pages: Vec::new(),
        }
    }
}

impl<T: Row> Table<T> {
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Every slot is below this.
    pub fn end(&self) -> Slot {
        self.rows.len() as Slot
    }

    pub fn push(&mut self, key: u64, row: T) -> Slot {
        let slot = self.end();
        self.keys.push(key);
        self.rows.push(Some(row));
        self.len += 1;
        self.pages.resize_with(self.rows.len().div_ceil(PAGE_ROWS), Memo::default);
        self.mark_changed(slot);
        slot
    }

    pub fn remove(&mut self, slot: Slot) -> T {
        self.mark_changed(slot);
        self.len -= 1;
        self.rows[slot as usize].take().expect("the slot has a row")
    }

    #[inline]
    pub fn key(&self, slot: Slot) -> u64 {
        self.keys[slot as usize]
    }

    /// `None` for a gap.
    #[inline]
    pub fn get(&self, slot: Slot) -> Option<&T> {
        self.rows[slot as usize].as_ref()
    }

    /// In a table whose keys ascend, the first slot whose key is at least `key`.
    pub fn first_from(&self, key: u64) -> Slot {
        self.keys.partition_point(|&known| known < key) as Slot
    }

    /// In a table whose keys ascend, the slot of the row with this key.
    pub fn find(&self, key: u64) -> Option<Slot> {
        let slot = self.keys.binary_search(&key).ok()?;
        self.rows[slot].is_some().then_some(slot as Slot)
    }

    /// Each row with its key.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &T)> {
        self.keys.iter().zip(&self.rows).filter_map(|(&key, row)| Some((key, row.as_ref()?)))
    }

    /// The slot of each row.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..self.end()).filter(|&slot| self.get(slot).is_some())
    }

    /// Whether the gaps outnumber the rows.
    pub fn is_sparse(&self) -> bool {
        self.rows.len() > 2 * self.len
    }

    /// Closes the gaps, which gives the rows other slots.
    pub fn compact(&mut self) {
        let mut rows = self.rows.iter();
        self.keys.retain(|_| matches!(rows.next(), Some(Some(_))));
        self.rows.retain(Option::is_some);
        self.whole = Memo::default();
        self.pages.clear();
        self.pages.resize_with(self.rows.len().div_ceil(PAGE_ROWS), Memo::default);
    }

    #[inline]
    fn mark_changed(&mut self, slot: Slot) {
        self.whole = Memo::default();
        self.pages[slot as usize / PAGE_ROWS] = Memo::default();
    }

    /// Becomes equal to `other`, and takes only the pages in which it may differ.
    pub fn copy_from(&mut self, other: &Self) {
        if self.whole.is_copy_of(&other.whole) {
            return;
        }
        // A page whose length changes by this is of another revision.
        self.keys.resize(other.keys.len(), 0);
        self.rows.resize(other.rows.len(), None);
        self.pages.resize_with(other.pages.len(), Memo::default);

        for (page, (ours, theirs)) in self.pages.iter_mut().zip(&other.pages).enumerate() {
            if !ours.is_copy_of(theirs) {
                let slots = page * PAGE_ROWS..other.rows.len().min((page + 1) * PAGE_ROWS);
                self.keys[slots.clone()].copy_from_slice(&other.keys[slots.clone()]);
                self.rows[slots.clone()].clone_from_slice(&other.rows[slots]);
                ours.clone_from(theirs);
            }
        }
        self.len = other.len;
        self.whole.clone_from(&other.whole);
    }

    /// The wrapping sum of the rows' digests, which does not depend on the gaps.
    pub fn digest(&self) -> u64 {
        self.whole.digest_or(|| {
            let pages = self.keys.chunks(PAGE_ROWS).zip(self.rows.chunks(PAGE_ROWS));
            let digests = (self.pages.iter().zip(pages))
                .map(|(memo, (keys, rows))| memo.digest_or(|| digest_of_page(keys, rows)));
            digests.fold(0, u64::wrapping_add)
        })
    }
}

fn digest_of_page<T: Row>(keys: &[u64], rows: &[Option<T>]) -> u64 {
    let digests = keys.iter().zip(rows).filter_map(|(&key, row)| Some(row.as_ref()?.digest(key)));
    digests.fold(0, u64::wrapping_add)
}

impl<T: Row> Index<Slot> for Table<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: Slot) -> &T {
        self.get(slot).expect("the slot has a row")
    }
}

impl<T: Row> IndexMut<Slot> for Table<T> {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        self.mark_changed(slot);
        self.rows[slot as usize].as_mut().expect("the slot has a row")
    }
}
