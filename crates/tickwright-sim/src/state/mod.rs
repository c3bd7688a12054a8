//! What makes a value part of the world: it can be copied, hashed, encoded and compared.

mod diff;
mod document;
mod encoding;
mod fields;
mod hasher;
mod layout;
mod legacy_names;
mod reshape;
mod resource;
mod revision;
mod tracked;
mod unread;

pub use ciborium::Value;
pub use diff::{Difference, diff, find_nan};
pub(crate) use document::{Document, DocumentError};
pub use encoding::{DecodeError, check_packed, pack, unpack};
pub(crate) use encoding::{from_cbor, to_cbor};
pub(crate) use fields::{Sink, try_walk, walk};
pub use hasher::StateHasher;
pub(crate) use layout::{Layout, layout, mutability, visit_samples};
pub(crate) use legacy_names::LegacyNames;
pub(crate) use reshape::from_older_cbor;
pub(crate) use resource::{AnyResource, ResourceCell};
pub use revision::Revision;
use serde::{Serialize, de::DeserializeOwned};
pub(crate) use tracked::{Mutability, Tracked};
pub use unread::Unread;
pub(crate) use unread::{Part, UnreadField};

/// Any type that can be a component, a resource or an input: one that derives `Clone`, `Serialize`
/// and `Deserialize`. A game that does not depend on `serde` itself adds
/// `#[serde(crate = "tickwright::serde")]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be kept in the world",
    note = "give it `#[derive(Clone, Serialize, Deserialize)]`, and only fields that are `Send` and `Sync`"
)]
pub trait Plain: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Plain for T {}

/// A resource too big to clone and hash through serde at every tick.
///
/// Its `Deserialize` must refuse anything that would make it misbehave.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// #[derive(Default, Serialize, Deserialize)]
/// struct Tiles {
///     kinds: Vec<u8>,
/// }
///
/// impl State for Tiles {
///     fn copy_from(&mut self, other: &Self) {
///         self.kinds.clone_from(&other.kinds);
///     }
///
///     fn hash(&self, hasher: &mut StateHasher) {
///         hasher.value(&self.kinds);
///     }
/// }
///
/// fn rules(rules: &mut Rules<MyGame>) {
///     rules.state::<Tiles>("tiles");
/// }
///
/// # let mut world = Match::with_rules(rules).world;
/// let hash_before = world.hash();
/// world.edit(|world| world.resource_mut::<Tiles>().kinds.push(1));
/// assert_ne!(world.hash(), hash_before);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not copy and hash itself",
    note = "register it with `rules.resource`, or implement `State` for it"
)]
pub trait State: Default + Serialize + DeserializeOwned + Send + 'static {
    /// Becomes equal to `other`, reusing the memory that it has.
    fn copy_from(&mut self, other: &Self);
    /// Feeds `hasher` everything that it serialises, or all that the rest follows from.
    fn hash(&self, hasher: &mut StateHasher);
    /// Feeds `hasher` what a short, fixed run of this type's arithmetic gives. A guest whose build
    /// gives something else is refused when it joins.
    fn probe(_hasher: &mut StateHasher) {}
}
