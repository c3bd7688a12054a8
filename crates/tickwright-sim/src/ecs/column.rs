use super::Entity;
use crate::parallel;
use std::cell::RefMut;

/// Stands in [`Column::rows`] for an entity that has no value.
const ABSENT: u32 = u32::MAX;

/// A sparse set: every `T` in the world, packed, with a map from entity to row.
///
/// The unsafe code of queries relies on there being as many values as owners, and on no owner
/// having two rows. Both have to hold even after a game's `Clone`, `Drop` or iterator has panicked.
pub struct Column<T> {
    /// The row of each entity, by the entity's index.
    rows: Vec<u32>,
    /// The index of each row's entity.
    pub(super) owners: Vec<u32>,
    pub(super) values: Vec<T>,
    /// The wrapping sum of [`hash_row`] over all rows.
    fingerprint: u64,
}

/// Identifies which entities a column lists, and in which order. A query walks columns that agree
/// on it side by side, and a copy between them takes the values alone.
///
/// Memory safety rests on the length alone, so it survives a collision of fingerprints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RowOrder {
    fingerprint: u64,
    len: usize,
}

/// A folded multiplication of the two numbers, with wyhash's constants.
#[inline]
fn hash_row(row: u32, owner: u32) -> u64 {
    let pair = (u64::from(row) << 32 | u64::from(owner)) ^ 0x2d35_8dcc_aa6c_78a5;
    let product = u128::from(pair) * u128::from(pair.rotate_left(29) ^ 0x8bb8_4b93_962e_acc9);
    product as u64 ^ (product >> 64) as u64
}

impl<T> Column<T> {
    pub(super) fn new() -> Self {
        Self { rows: Vec::new(), owners: Vec::new(), values: Vec::new(), fingerprint: 0 }
    }

    #[inline]
    pub(super) fn row_order(&self) -> RowOrder {
        RowOrder { fingerprint: self.fingerprint, len: self.owners.len() }
    }

    /// The row of the entity with this index.
    #[inline]
    pub(super) fn row(&self, index: u32) -> Option<usize> {
        let row = *self.rows.get(index as usize)?;
        if row == ABSENT { None } else { Some(row as usize) }
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> Option<&T> {
        self.row(index).map(|row| &self.values[row])
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.row(index).map(|row| &mut self.values[row])
    }

    /// Whether any of these entities has a value.
    pub(super) fn has_any(&self, entities: &[Entity]) -> bool {
        !self.owners.is_empty() && entities.iter().any(|entity| self.row(entity.index).is_some())
    }

    /// Adds or replaces an entity's value. Returns whether the entity had none before.
    #[inline]
    pub(super) fn insert(&mut self, index: u32, value: T) -> bool {
        if let Some(old) = self.get_mut(index) {
            *old = value;
            return false;
        }

        if self.rows.len() <= index as usize {
            self.rows.resize(index as usize + 1, ABSENT);
        }
        let row = self.owners.len() as u32;
        self.rows[index as usize] = row;
        self.owners.push(index);
        self.values.push(value);
        self.fingerprint = self.fingerprint.wrapping_add(hash_row(row, index));
        true
    }

    /// Makes these new entities the owners of the values that were pushed last.
    fn assign_owners(&mut self, entities: &[Entity], index_limit: u32) {
        let are_new = entities.iter().all(|entity| self.row(entity.index).is_none());
        assert!(are_new, "an earlier panic left this world half changed");

        let first_row = self.owners.len() as u32;
        self.rows.resize(self.rows.len().max(index_limit as usize), ABSENT);
        self.owners.extend(entities.iter().map(|entity| entity.index));

        // Locals, so that the loop keeps them in registers.
        let rows = self.rows.as_mut_slice();
        let mut fingerprint = self.fingerprint;
        for (row, entity) in (first_row..).zip(entities) {
            rows[entity.index as usize] = row;
            fingerprint = fingerprint.wrapping_add(hash_row(row, entity.index));
        }
        self.fingerprint = fingerprint;
    }

    /// Takes out an entity's value. The last row moves into its place.
    #[inline]
    pub(super) fn remove(&mut self, index: u32) -> Option<T> {
        let row = self.row(index)?;
        let last_row = self.owners.len() - 1;
        let last_owner = self.owners[last_row];

        self.fingerprint = self
            .fingerprint
            .wrapping_add(hash_row(row as u32, last_owner))
            .wrapping_sub(hash_row(last_row as u32, last_owner))
            .wrapping_sub(hash_row(row as u32, index));
        self.rows[last_owner as usize] = row as u32;
        self.rows[index as usize] = ABSENT;
        self.owners.swap_remove(row);
        Some(self.values.swap_remove(row))
    }

    /// Not inlined, so that the compiler knows that no row aliases the column itself.
    #[inline(never)]
    pub(super) fn remove_all(&mut self, entities: &[Entity]) {
        for entity in entities {
            self.remove(entity.index);
        }
    }

    pub(super) fn clear(&mut self) {
        self.rows.clear();
        self.owners.clear();
        self.fingerprint = 0;
        // Last, since a value's `Drop` may panic.
        self.values.clear();
    }

    /// Becomes equal to `other`. If a value's `Clone` panics, the column must not be used again.
    pub(super) fn copy_from(&mut self, other: &Self)
    where
        T: Clone + Send + Sync,
    {
        if self.row_order() != other.row_order() {
            parallel::copy(&mut self.rows, &other.rows);
            parallel::copy(&mut self.owners, &other.owners);
        }
        parallel::copy(&mut self.values, &other.values);
        self.fingerprint = other.fingerprint;
    }
}

/// Values on their way into a column. Those that get no owner are dropped with the batch.
pub(super) struct Batch<'a, T> {
    column: RefMut<'a, Column<T>>,
}

impl<'a, T> Batch<'a, T> {
    #[inline]
    pub fn new(column: RefMut<'a, Column<T>>) -> Self {
        Self { column }
    }

    #[inline]
    pub fn push(&mut self, value: T) {
        self.column.values.push(value);
    }

    /// Gives the values to as many new entities, whose indices are below `index_limit`.
    pub fn commit(mut self, entities: &[Entity], index_limit: u32) {
        self.column.assign_owners(entities, index_limit);
    }
}

impl<T> Drop for Batch<'_, T> {
    fn drop(&mut self) {
        let owned = self.column.owners.len();
        self.column.values.truncate(owned);
    }
}
