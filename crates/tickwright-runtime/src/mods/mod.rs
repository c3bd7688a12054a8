//! The mods on this machine: those that are installed, downloaded and chosen.

mod authoring;
mod downloads;
mod installed;
mod library;
mod maps;

pub use authoring::{install, scaffold};
pub use installed::{installed, installed_folder, locate};
pub use library::{ModLibrary, Selection};
pub(crate) use maps::is_map_file;
pub use maps::read_map;
