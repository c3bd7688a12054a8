//! Entities, their components in sparse sets, queries over them, and events.

mod bundle;
mod column;
mod entity;
mod events;
mod query;
mod type_index;

pub use bundle::Bundle;
pub(crate) use column::{AnyColumn, Column, ColumnCell};
pub(crate) use entity::Entities;
pub use entity::Entity;
pub(crate) use events::{Added, Events, Removed};
pub use query::{Query, QueryBorrow, QueryIter, ReadOnly, Without};
pub(crate) use type_index::{TypeIndex, library};
