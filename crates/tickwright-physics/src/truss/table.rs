//! A list of which little changes in a tick, so that little of it is copied.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use tickwright_sim::{Revision, StateHasher, parallel};

/// Changes are tracked for this many items together.
const CHUNK_LEN: usize = 32;
/// A list with fewer items is copied by one thread.
const MIN_SHARED_ITEMS: usize = 16_384;
/// How many items one thread copies at a time.
const JOB_LEN: usize = 128 * CHUNK_LEN;

/// A list that knows which of its chunks another list has already, and that keeps its digest.
pub struct Table<T> {
    items: Vec<T>,
    /// Two tables of one revision are equal. It is `None` from a change until the next copy.
    revision: Cell<Option<Revision>>,
    /// The same, for each chunk.
    chunk_revisions: RefCell<Vec<Option<Revision>>>,
    digest: Cell<Option<u64>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            revision: Cell::default(),
            chunk_revisions: RefCell::default(),
            digest: Cell::default(),
        }
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: Copy + PartialEq + Send + Sync> Table<T> {
    /// An item, to change it.
    #[inline]
    pub fn edit(&mut self, index: usize) -> &mut T {
        self.note_change(index);
        &mut self.items[index]
    }

    pub fn push(&mut self, item: T) {
        self.items.push(item);
        self.chunk_revisions.get_mut().resize(self.items.len().div_ceil(CHUNK_LEN), None);
        self.note_change(self.items.len() - 1);
    }

    #[inline]
    fn note_change(&mut self, index: usize) {
        self.revision.set(None);
        self.chunk_revisions.get_mut()[index / CHUNK_LEN] = None;
        self.digest.set(None);
    }

    /// The hash of what `hash` feeds to a hasher, which is called only if an item has been edited.
    pub fn digest(&self, hash: impl FnOnce(&[T], &mut StateHasher)) -> u64 {
        let digest = self.digest.get().unwrap_or_else(|| {
            let mut hasher = StateHasher::default();
            hash(&self.items, &mut hasher);
            hasher.finish()
        });
        self.digest.set(Some(digest));
        digest
    }

    /// Visits each index at which the two differ, or which only one has.
    pub fn visit_differences(&self, other: &Self, mut visit: impl FnMut(usize)) {
        if self.is_known_to_equal(other) {
            return;
        }
        let ours = self.chunk_revisions.borrow();
        let theirs = other.chunk_revisions.borrow();
        for chunk in 0..ours.len().max(theirs.len()) {
            if ours.get(chunk) == theirs.get(chunk) {
                continue;
            }
            for index in chunk * CHUNK_LEN..(chunk + 1) * CHUNK_LEN {
                if self.items.get(index) != other.items.get(index) {
                    visit(index);
                }
            }
        }
    }

    pub fn copy_from(&mut self, other: &Self) {
        if self.is_known_to_equal(other) {
            return;
        }
        let ours = self.chunk_revisions.get_mut();
        let theirs = &*other.chunk_revisions.borrow();
        let source = &other.items;

        self.items.truncate(source.len());
        parallel::for_each_chunk(&mut self.items, JOB_LEN, MIN_SHARED_ITEMS, |first, items| {
            for (chunk, items) in (first / CHUNK_LEN..).zip(items.chunks_mut(CHUNK_LEN)) {
                if ours[chunk] != theirs[chunk] {
                    items.copy_from_slice(&source[chunk * CHUNK_LEN..][..items.len()]);
                }
            }
        });
        let rest = &source[self.items.len()..];
        parallel::extend_copy(&mut self.items, rest);

        ours.clone_from(theirs);
        self.revision.set(other.revision.get());
        self.digest.set(other.digest.get());
    }

    /// Afterwards, every chunk of `other` has a revision.
    fn is_known_to_equal(&self, other: &Self) -> bool {
        if other.revision.get().is_none() {
            let revision = Revision::unique();
            other.revision.set(Some(revision));
            for chunk in other.chunk_revisions.borrow_mut().iter_mut() {
                chunk.get_or_insert(revision);
            }
        }
        self.revision == other.revision
    }
}
