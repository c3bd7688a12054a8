//! Mods on this machine: choosing, keeping, watching, making and checking them.

mod authoring;
mod check;
mod shelf;
pub mod tuning;
mod watcher;

pub use authoring::scaffold;
pub use check::check;
pub use shelf::Shelf;
pub use watcher::{News, Watched, Watcher};
