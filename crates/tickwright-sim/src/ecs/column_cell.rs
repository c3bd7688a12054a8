use super::column::Batch;
use super::{Added, Column, Entities, Entity, Events, Removed};
use crate::reflect::{AnyComponent, Json, JsonError};
use crate::state::{Mutability, Tracked, UnreadField, from_older_cbor, mutability, to_cbor};
use crate::{DecodeError, Plain, StateHasher};
use serde::{Deserialize, Serialize};
use std::{any::Any, borrow::Cow, cell::RefCell, marker::PhantomData};

/// What is to happen to one entity's `T`.
pub(crate) enum Change<T> {
    Insert(T),
    Remove,
}

/// A column, and the changes to it that are deferred because it is borrowed.
pub(crate) struct ColumnCell<T> {
    pub column: Tracked<Column<T>>,
    deferred: RefCell<Vec<(Entity, Change<T>)>>,
    /// Whether changes send [`Added`] and [`Removed`] events.
    is_observed: bool,
}

impl<T: Plain> ColumnCell<T> {
    pub fn new() -> Self {
        Self::with_mutability(mutability::<T>())
    }

    fn with_mutability(mutability: Mutability) -> Self {
        Self {
            column: Tracked::new(Column::new(), mutability),
            deferred: RefCell::default(),
            is_observed: false,
        }
    }

    /// An empty column whose changes send events.
    pub fn observed() -> Self {
        Self { is_observed: true, ..Self::new() }
    }

    /// `None` unless rows can be added at once and with no events.
    pub(super) fn start_batch(&self) -> Option<Batch<'_, T>> {
        if self.is_observed || !self.deferred.borrow().is_empty() {
            return None;
        }
        self.column.try_borrow_mut().ok().map(Batch::new)
    }

    /// Makes a change and returns true, or defers it and returns false. Once one change is
    /// deferred the later ones are too, which keeps them in order.
    #[inline]
    pub fn apply_or_defer(&self, entity: Entity, change: Change<T>, events: &Events) -> bool {
        let mut deferred = self.deferred.borrow_mut();
        if let Ok(mut column) = self.column.try_borrow_mut()
            && deferred.is_empty()
        {
            self.apply(&mut column, entity, change, events);
            return true;
        }
        deferred.push((entity, change));
        false
    }

    #[inline]
    fn apply(&self, column: &mut Column<T>, entity: Entity, change: Change<T>, events: &Events) {
        match change {
            Change::Insert(value) => {
                let is_new = column.insert(entity.index, value);
                if is_new && self.is_observed {
                    events.send(Some(entity), Added::<T>(PhantomData));
                }
            }
            Change::Remove => {
                if let Some(component) = column.remove(entity.index)
                    && self.is_observed
                {
                    events.send(Some(entity), Removed { component });
                }
            }
        }
    }
}

/// A column as it is stored; the order of its rows is state.
#[derive(Serialize, Deserialize)]
struct StoredColumn<'a, T: Clone> {
    owners: Cow<'a, [u32]>,
    values: Cow<'a, [T]>,
}

/// What is wrong with a stored column.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ColumnError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("{values} values for {owners} entities")]
    UnequalLengths { values: usize, owners: usize },
    #[error("entity {index} is dead or listed twice")]
    InvalidOwner { index: u32 },
}

/// What the world does with a column without knowing its type.
pub(crate) trait AnyColumn: Any + Send {
    /// An empty column of the same type.
    fn blank(&self) -> Box<dyn AnyColumn>;
    fn copy_from(&mut self, other: &dyn AnyColumn);
    /// The hash of this column alone. `hasher` is empty before and after.
    fn digest(&self, hasher: &mut StateHasher) -> u64;
    fn encode(&self) -> Vec<u8>;
    /// Fills a blank column, and lists the stored fields that its type does not read.
    fn decode(
        &mut self,
        bytes: &[u8],
        entities: &Entities,
    ) -> Result<Vec<UnreadField>, ColumnError>;
    fn clear(&mut self);
    /// Reads a value of the column's type.
    fn parse(&self, json: &Json) -> Result<Box<dyn AnyComponent>, JsonError>;
    /// A copy of the value that the entity with this index has.
    fn clone_value(&self, index: u32) -> Option<Box<dyn AnyComponent>>;
    /// The index of each entity that has a value.
    fn owners(&self) -> Vec<u32>;
    fn apply_deferred(&self, events: &Events);
    fn remove_all(&self, entities: &[Entity], events: &Events);
}

impl<T: Plain> AnyColumn for ColumnCell<T> {
    fn blank(&self) -> Box<dyn AnyColumn> {
        let blank = Self::with_mutability(self.column.mutability());
        Box::new(Self { is_observed: self.is_observed, ..blank })
    }

    fn copy_from(&mut self, other: &dyn AnyColumn) {
        let other: &Self = (other as &dyn Any).downcast_ref().expect("worlds of one game");
        self.column.copy_from(&other.column, |ours, theirs| {
            // Taken out meanwhile, so that a panic in a `Clone` leaves an empty column.
            let mut column = std::mem::replace(ours, Column::new());
            column.copy_from(theirs);
            *ours = column;
        });
        self.deferred.get_mut().clear();
    }

    fn digest(&self, hasher: &mut StateHasher) -> u64 {
        self.column.digest(hasher, |column, hasher| {
            hasher.words(&column.owners);
            hasher.value(&column.values);
        })
    }

    fn encode(&self) -> Vec<u8> {
        let column = self.column.borrow();
        to_cbor(&StoredColumn {
            owners: Cow::Borrowed(&column.owners),
            values: Cow::Borrowed(&column.values),
        })
    }

    fn decode(
        &mut self,
        bytes: &[u8],
        entities: &Entities,
    ) -> Result<Vec<UnreadField>, ColumnError> {
        let (stored, mut unread) = from_older_cbor::<StoredColumn<T>>(bytes)?;
        let StoredColumn { owners, values } = stored;
        if owners.len() != values.len() {
            return Err(ColumnError::UnequalLengths { values: values.len(), owners: owners.len() });
        }

        let column = self.column.get_mut();
        for (&index, value) in owners.iter().zip(values.into_owned()) {
            if !entities.in_use(index) || column.row(index).is_some() {
                return Err(ColumnError::InvalidOwner { index });
            }
            column.insert(index, value);
        }

        // Messages give a field's path within the component.
        for field in &mut unread {
            if let Some(path) = field.path.strip_prefix("values.") {
                field.path = path.to_string();
            }
        }
        Ok(unread)
    }

    fn clear(&mut self) {
        self.column.get_mut().clear();
    }

    fn parse(&self, json: &Json) -> Result<Box<dyn AnyComponent>, JsonError> {
        let value: T = serde_path_to_error::deserialize(json)?;
        Ok(Box::new(value))
    }

    fn clone_value(&self, index: u32) -> Option<Box<dyn AnyComponent>> {
        let value: T = self.column.borrow().get(index)?.clone();
        Some(Box::new(value))
    }

    fn owners(&self) -> Vec<u32> {
        self.column.borrow().owners.clone()
    }

    fn apply_deferred(&self, events: &Events) {
        for (entity, change) in self.deferred.borrow_mut().drain(..) {
            self.apply(&mut self.column.borrow_mut(), entity, change, events);
        }
    }

    fn remove_all(&self, entities: &[Entity], events: &Events) {
        // A column that loses nothing is not to count as changed.
        if !self.column.borrow().has_any(entities) {
            return;
        }

        let mut column = self.column.borrow_mut();
        if self.is_observed {
            for &entity in entities {
                self.apply(&mut column, entity, Change::Remove, events);
            }
        } else {
            column.remove_all(entities);
        }
    }
}
