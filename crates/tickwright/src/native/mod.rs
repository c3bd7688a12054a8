//! Games and modules in dynamic libraries, and swapping them into a match.

mod allocator;
mod entry;
mod folder;
mod library;

pub use entry::Entry;
pub(crate) use folder::Libraries;
