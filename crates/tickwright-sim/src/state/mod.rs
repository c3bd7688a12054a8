//! What makes a value part of the world: it can be copied, hashed, encoded and compared.

mod diff;
mod document;
mod encoding;
mod fields;
mod hasher;
mod reshape;
mod resource;

pub use ciborium::Value;
pub use diff::{Difference, diff, find_nan};
pub(crate) use document::Document;
pub use encoding::{check_packed, pack, unpack};
pub(crate) use encoding::{from_cbor, to_cbor};
pub(crate) use fields::{Sink, walk};
pub use hasher::StateHasher;
pub(crate) use reshape::{from_older_cbor, layout};
pub(crate) use resource::{AnyResource, ResourceCell};
use serde::{Serialize, de::DeserializeOwned};

/// Any type that can be a component, a resource or an input.
pub trait Plain: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Plain for T {}

/// A resource too big to clone and hash through serde at every tick.
///
/// Its `Deserialize` must refuse anything that would make it misbehave.
pub trait State: Default + Serialize + DeserializeOwned + Send + 'static {
    /// Becomes equal to `other`, reusing the memory that it has.
    fn copy_from(&mut self, other: &Self);
    /// Feeds `hasher` everything that it serialises, or all that the rest follows from.
    fn hash(&self, hasher: &mut StateHasher);
}
