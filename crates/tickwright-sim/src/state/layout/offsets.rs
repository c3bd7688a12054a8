//! Where the fields of a value lie, which `#[repr]` changes and serde's names do not show.

use crate::StateHasher;
use crate::state::{Sink, walk};
use serde::Serialize;
use std::any::type_name;
use std::ops::Range;

/// Serde writes these as the value that they point to.
const POINTERS: [&str; 2] = ["alloc::boxed::Box<", "alloc::sync::Arc<"];

/// Adds the offset of each field of `value`, at any depth, within what holds it.
pub(super) fn hash<T: Serialize>(value: &T, hasher: &mut StateHasher) {
    let mut offsets = Offsets { hasher, containers: Vec::new() };
    offsets.open(value);
    walk(value, &mut offsets);
}

struct Offsets<'a> {
    hasher: &'a mut StateHasher,
    /// The values that the walk is within, outermost first.
    containers: Vec<Container>,
}

enum Container {
    /// The addresses of its bytes.
    InPlace(Range<usize>),
    /// The address of its first field, once that is met.
    BehindPointer(Option<usize>),
}

impl Sink for Offsets<'_> {
    fn integer<const N: usize>(&mut self, _: [u8; N], _: i64) {}

    fn float<const N: usize>(&mut self, _: [u8; N], _: f64) {}

    fn open<T: ?Sized>(&mut self, part: &T) {
        let address = std::ptr::from_ref(part).addr();
        let start = match self.containers.last_mut() {
            Some(Container::InPlace(bytes)) if bytes.contains(&address) => bytes.start,
            Some(Container::BehindPointer(first)) => *first.get_or_insert(address),
            _ => address,
        };
        self.hasher.value(&(address.wrapping_sub(start) as u64));

        let is_pointer = POINTERS.iter().any(|name| type_name::<T>().starts_with(name));
        let container = if is_pointer {
            Container::BehindPointer(None)
        } else {
            Container::InPlace(address..address + size_of_val(part))
        };
        self.containers.push(container);
    }

    fn close(&mut self) {
        self.containers.pop();
    }
}
