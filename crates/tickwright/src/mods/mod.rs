//! Mods on this machine: choosing, keeping, watching, making and checking them.

mod authoring;
mod shelf;
pub mod tuning;
mod watcher;

pub use authoring::{check, scaffold};
pub use shelf::Shelf;
pub use watcher::{News, Watched, Watcher};
