use super::{DecodeError, Tracked, UnreadField, from_older_cbor, to_cbor};
use crate::StateHasher;
use serde::{Serialize, de::DeserializeOwned};
use std::any::Any;

/// A singleton, with the way to copy and hash it.
pub(crate) struct ResourceCell<T> {
    pub value: Tracked<T>,
    pub copy: fn(&mut T, &T),
    pub hash: fn(&T, &mut StateHasher),
}

/// What the world does with a resource without knowing its type.
pub(crate) trait AnyResource: Any + Send {
    /// A resource of the same type, with its default value.
    fn blank(&self) -> Box<dyn AnyResource>;
    fn copy_from(&mut self, other: &dyn AnyResource);
    /// The hash of this resource alone. `hasher` is empty before and after.
    fn digest(&self, hasher: &mut StateHasher) -> u64;
    fn encode(&self) -> Vec<u8>;
    /// Replaces the value, and lists the stored fields that its type does not read.
    fn decode(&mut self, bytes: &[u8]) -> Result<Vec<UnreadField>, DecodeError>;
}

impl<T: Default + Serialize + DeserializeOwned + Send + 'static> AnyResource for ResourceCell<T> {
    fn blank(&self) -> Box<dyn AnyResource> {
        let value = Tracked::new(T::default(), self.value.mutability());
        Box::new(Self { value, copy: self.copy, hash: self.hash })
    }

    fn copy_from(&mut self, other: &dyn AnyResource) {
        let other: &Self = (other as &dyn Any).downcast_ref().expect("worlds of one game");
        self.value.copy_from(&other.value, self.copy);
    }

    fn digest(&self, hasher: &mut StateHasher) -> u64 {
        self.value.digest(hasher, self.hash)
    }

    fn encode(&self) -> Vec<u8> {
        to_cbor(&*self.value.borrow())
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Vec<UnreadField>, DecodeError> {
        let (value, unread) = from_older_cbor(bytes)?;
        *self.value.get_mut() = value;
        Ok(unread)
    }
}
