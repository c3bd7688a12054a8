use super::{Revision, StateHasher};
use std::cell::{BorrowError, BorrowMutError, Cell, Ref, RefCell, RefMut};

/// The ways in which a value of some type can change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mutability {
    /// Only through `&mut`.
    Exclusive,
    /// Perhaps also through `&`, as a lock or an atomic does. No change can then be ruled out.
    Interior,
}

/// A `RefCell` that is neither copied nor hashed again until it has been borrowed to be changed.
pub(crate) struct Tracked<T> {
    value: RefCell<T>,
    mutability: Mutability,
    /// Whether `revision` and `digest` are out of date.
    has_changed: Cell<bool>,
    /// Two values of one revision are equal. A value gets one when it is first copied.
    revision: Cell<Option<Revision>>,
    digest: Cell<Option<u64>>,
}

impl<T> Tracked<T> {
    pub fn new(value: T, mutability: Mutability) -> Self {
        Self {
            value: RefCell::new(value),
            mutability,
            has_changed: Cell::new(true),
            revision: Cell::new(None),
            digest: Cell::new(None),
        }
    }

    pub fn mutability(&self) -> Mutability {
        self.mutability
    }

    #[inline]
    pub fn borrow(&self) -> Ref<'_, T> {
        self.value.borrow()
    }

    #[inline]
    pub fn try_borrow(&self) -> Result<Ref<'_, T>, BorrowError> {
        self.value.try_borrow()
    }

    #[inline]
    pub fn borrow_mut(&self) -> RefMut<'_, T> {
        self.has_changed.set(true);
        self.value.borrow_mut()
    }

    #[inline]
    pub fn try_borrow_mut(&self) -> Result<RefMut<'_, T>, BorrowMutError> {
        self.has_changed.set(true);
        self.value.try_borrow_mut()
    }

    pub fn get_mut(&mut self) -> &mut T {
        self.has_changed.set(true);
        self.value.get_mut()
    }

    /// Becomes equal to `other` by means of `copy`, unless it is known to be.
    pub fn copy_from(&mut self, other: &Self, copy: impl FnOnce(&mut T, &T)) {
        let source = other.borrow_current();
        let revision = other.revision.get().unwrap_or_else(Revision::unique);
        other.revision.set(Some(revision));
        if !self.has_changed.get() && self.revision.get() == Some(revision) {
            return;
        }

        // If `copy` panics, the value still counts as changed.
        copy(self.get_mut(), &source);
        self.has_changed.set(false);
        self.revision.set(Some(revision));
        // The digest is not taken over, so that a sync test finds a `Clone` that is not exact.
        self.digest.set(None);
    }

    /// The hash of what `hash` feeds to `hasher`, which is empty before and after.
    pub fn digest(&self, hasher: &mut StateHasher, hash: impl FnOnce(&T, &mut StateHasher)) -> u64 {
        let value = self.borrow_current();
        if let Some(digest) = self.digest.get() {
            return digest;
        }
        hash(&value, hasher);
        let digest = hasher.finish_and_reset();
        self.digest.set(Some(digest));
        digest
    }

    /// Borrows the value, which proves that no change is under way, and forgets what is out of date.
    fn borrow_current(&self) -> Ref<'_, T> {
        let value = self.value.borrow();
        if self.has_changed.take() || self.mutability == Mutability::Interior {
            self.revision.set(None);
            self.digest.set(None);
        }
        value
    }
}
