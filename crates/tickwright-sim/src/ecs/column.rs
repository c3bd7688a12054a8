use super::{Added, Entities, Entity, Events, Removed};
use crate::reflect::{AnyComponent, Json, JsonError};
use crate::state::{UnreadField, from_older_cbor, to_cbor};
use crate::{Plain, StateHasher};
use serde::{Deserialize, Serialize};
use std::cell::{RefCell, RefMut};
use std::{any::Any, borrow::Cow, marker::PhantomData};

const ABSENT: u32 = u32::MAX;

/// A sparse set: every `T` in the world, packed, with a map from entity to row.
///
/// The unsafe code of queries relies on there being as many values as owners, and on no owner
/// having two rows. Both have to hold even after a game's `Clone`, `Drop` or iterator has panicked.
pub struct Column<T> {
    rows: Vec<u32>,
    pub(super) owners: Vec<u32>,
    pub(super) values: Vec<T>,
    /// A sum over (row, owner) pairs. Columns that agree on it list the same entities in the same
    /// order, so a query walks them side by side and a copy takes the values alone.
    pub(super) layout: u64,
}

#[inline]
fn mix(row: u32, owner: u32) -> u64 {
    let pair = (u64::from(row) << 32 | u64::from(owner)) ^ 0x2d35_8dcc_aa6c_78a5;
    let wide = u128::from(pair) * u128::from(pair.rotate_left(29) ^ 0x8bb8_4b93_962e_acc9);
    wide as u64 ^ (wide >> 64) as u64
}

impl<T> Column<T> {
    fn new() -> Self {
        Self { rows: Vec::new(), owners: Vec::new(), values: Vec::new(), layout: 0 }
    }

    #[inline]
    pub(crate) fn row(&self, index: u32) -> Option<usize> {
        self.rows.get(index as usize).filter(|&&row| row != ABSENT).map(|&row| row as usize)
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> Option<&T> {
        self.row(index).map(|row| &self.values[row])
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.row(index).map(|row| &mut self.values[row])
    }

    /// Whether the entity had none before.
    #[inline]
    fn insert(&mut self, index: u32, value: T) -> bool {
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
        self.layout = self.layout.wrapping_add(mix(row, index));
        true
    }

    /// Gives the values that were pushed last to these entities, which are new.
    fn hand_out(&mut self, entities: &[Entity], index_limit: u32) {
        let are_new = entities.iter().all(|entity| self.row(entity.index).is_none());
        assert!(are_new, "an earlier panic left this world half changed");
        let first = self.owners.len() as u32;
        self.rows.resize(self.rows.len().max(index_limit as usize), ABSENT);
        self.owners.extend(entities.iter().map(|entity| entity.index));
        let rows = &mut self.rows[..];
        let mut layout = self.layout;
        for (row, entity) in (first..).zip(entities) {
            rows[entity.index as usize] = row;
            layout = layout.wrapping_add(mix(row, entity.index));
        }
        self.layout = layout;
    }

    #[inline]
    fn remove(&mut self, index: u32) -> Option<T> {
        let row = self.row(index)?;
        let last = self.owners.len() - 1;
        let moved = self.owners[last];
        self.layout = (self.layout.wrapping_add(mix(row as u32, moved)))
            .wrapping_sub(mix(last as u32, moved))
            .wrapping_sub(mix(row as u32, index));
        self.rows[moved as usize] = row as u32;
        self.rows[index as usize] = ABSENT;
        self.owners.swap_remove(row);
        Some(self.values.swap_remove(row))
    }

    /// Not inlined, so that the compiler knows that no row is the column itself.
    #[inline(never)]
    fn discard(&mut self, entities: &[Entity]) {
        entities.iter().for_each(|entity| drop(self.remove(entity.index)));
    }
}

/// Values on their way into a column. Those that get no owner are dropped with it.
pub(super) struct Batch<'a, T>(RefMut<'a, Column<T>>);

impl<T> Batch<'_, T> {
    #[inline]
    pub fn push(&mut self, value: T) {
        self.0.values.push(value);
    }

    /// Gives the values to as many new entities, whose indices are below `index_limit`.
    pub fn hand_out(mut self, entities: &[Entity], index_limit: u32) {
        self.0.hand_out(entities, index_limit);
    }
}

impl<T> Drop for Batch<'_, T> {
    fn drop(&mut self) {
        let owned = self.0.owners.len();
        self.0.values.truncate(owned);
    }
}

/// A column, and the changes to it that have to wait because a query is walking it.
pub(crate) struct ColumnCell<T> {
    pub column: RefCell<Column<T>>,
    waiting: RefCell<Vec<(Entity, Option<T>)>>,
    pub observed: bool,
}

impl<T: Plain> ColumnCell<T> {
    pub fn new(observed: bool) -> Self {
        Self { column: RefCell::new(Column::new()), waiting: RefCell::default(), observed }
    }

    /// The column, if rows can be added to it at once and with no events.
    pub(super) fn open(&self) -> Option<Batch<'_, T>> {
        let is_quiet = !self.observed && self.waiting.borrow().is_empty();
        if is_quiet { self.column.try_borrow_mut().ok().map(Batch) } else { None }
    }

    /// Gives `entity` the value, or removes its value. False if the change has to wait.
    #[inline]
    pub fn set(&self, entity: Entity, value: Option<T>, events: &Events) -> bool {
        let mut waiting = self.waiting.borrow_mut();
        match self.column.try_borrow_mut() {
            Ok(mut column) if waiting.is_empty() => {
                self.apply(&mut column, entity, value, events);
                true
            }
            _ => {
                waiting.push((entity, value));
                false
            }
        }
    }

    #[inline]
    fn apply(&self, column: &mut Column<T>, entity: Entity, value: Option<T>, events: &Events) {
        if let Some(value) = value {
            if column.insert(entity.index, value) && self.observed {
                events.send(Some(entity), Added::<T>(PhantomData));
            }
        } else if let Some(old) = column.remove(entity.index)
            && self.observed
        {
            events.send(Some(entity), Removed(old));
        }
    }
}

/// A column as it is stored; the order of its rows is state.
#[derive(Serialize, Deserialize)]
struct Stored<'a, T: Clone> {
    owners: Cow<'a, [u32]>,
    values: Cow<'a, [T]>,
}

/// What the world does with a column without knowing its type.
pub(crate) trait AnyColumn: Any + Send {
    fn blank(&self) -> Box<dyn AnyColumn>;
    fn copy_from(&mut self, other: &dyn AnyColumn);
    fn hash(&self, hasher: &mut StateHasher);
    fn encode(&self) -> Vec<u8>;
    /// Fills a blank column.
    fn decode(&mut self, bytes: &[u8], entities: &Entities) -> Result<Vec<UnreadField>, String>;
    fn clear(&mut self);
    /// Reads a value of its type.
    fn parse(&self, json: &Json) -> Result<Box<dyn AnyComponent>, JsonError>;
    /// The value that the entity with this index has.
    fn copy(&self, index: u32) -> Option<Box<dyn AnyComponent>>;
    /// The index of each entity that has one.
    fn owners(&self) -> Vec<u32>;
    fn apply_waiting(&self, events: &Events);
    fn remove_all(&self, entities: &[Entity], events: &Events);
}

impl<T: Plain> AnyColumn for ColumnCell<T> {
    fn blank(&self) -> Box<dyn AnyColumn> {
        Box::new(Self::new(self.observed))
    }

    fn copy_from(&mut self, other: &dyn AnyColumn) {
        let other: &Self = (other as &dyn Any).downcast_ref().expect("worlds of one game");
        let theirs = other.column.borrow();
        // Taken out meanwhile, so that a panic in a `Clone` leaves an empty column.
        let mut ours = self.column.replace(Column::new());
        if (ours.layout, ours.owners.len()) != (theirs.layout, theirs.owners.len()) {
            ours.rows.clone_from(&theirs.rows);
            ours.owners.clone_from(&theirs.owners);
        }
        ours.values.clone_from(&theirs.values);
        ours.layout = theirs.layout;
        *self.column.get_mut() = ours;
        self.waiting.get_mut().clear();
    }

    fn hash(&self, hasher: &mut StateHasher) {
        let column = self.column.borrow();
        hasher.words(&column.owners);
        hasher.value(&column.values);
    }

    fn encode(&self) -> Vec<u8> {
        let column = self.column.borrow();
        to_cbor(&Stored { owners: (&column.owners).into(), values: (&column.values).into() })
    }

    fn decode(&mut self, bytes: &[u8], entities: &Entities) -> Result<Vec<UnreadField>, String> {
        let (Stored::<T> { owners, values }, mut unread) = from_older_cbor(bytes)?;
        if owners.len() != values.len() {
            return Err(format!("{} values for {} entities", values.len(), owners.len()));
        }
        for (&owner, value) in owners.iter().zip(values.into_owned()) {
            if !entities.in_use(owner) || !self.column.get_mut().insert(owner, value) {
                return Err(format!("entity {owner} is dead or listed twice"));
            }
        }
        for field in &mut unread {
            field.path = field.path.strip_prefix("values.").unwrap_or(&field.path).into();
        }
        Ok(unread)
    }

    fn clear(&mut self) {
        let column = self.column.get_mut();
        column.rows.clear();
        column.owners.clear();
        column.layout = 0;
        column.values.clear();
    }

    fn parse(&self, json: &Json) -> Result<Box<dyn AnyComponent>, JsonError> {
        Ok(Box::new(serde_path_to_error::deserialize::<_, T>(json)?))
    }

    fn copy(&self, index: u32) -> Option<Box<dyn AnyComponent>> {
        Some(Box::new(self.column.borrow().get(index)?.clone()))
    }

    fn owners(&self) -> Vec<u32> {
        self.column.borrow().owners.clone()
    }

    fn apply_waiting(&self, events: &Events) {
        let mut column = self.column.borrow_mut();
        for (entity, value) in self.waiting.borrow_mut().drain(..) {
            self.apply(&mut column, entity, value, events);
        }
    }

    fn remove_all(&self, entities: &[Entity], events: &Events) {
        let mut column = self.column.borrow_mut();
        if self.observed {
            entities.iter().for_each(|&entity| self.apply(&mut column, entity, None, events));
        } else if !column.owners.is_empty() {
            column.discard(entities);
        }
    }
}
