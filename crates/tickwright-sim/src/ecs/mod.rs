//! Entities, their components in sparse sets, queries over them, and events.

mod bundle;
mod column;
mod column_cell;
mod entity;
mod events;
mod query;
mod query_borrow;
mod scan;
mod type_index;

pub use bundle::Bundle;
pub(crate) use column::Column;
pub(crate) use column_cell::{AnyColumn, Change, ColumnCell, ColumnError};
pub(crate) use entity::Entities;
pub use entity::Entity;
pub(crate) use events::{Added, Envelope, Events, Removed};
pub use query::{Query, ReadOnly, Without};
pub use query_borrow::{QueryBorrow, QueryIter};
pub(crate) use type_index::{TypeIndex, library_id};
