//! The mods on this machine: those that are installed, downloaded and chosen.

mod authoring;
mod downloads;
mod installed;
mod library;

pub use authoring::{install, scaffold};
pub use installed::{installed, installed_folder, locate};
pub use library::{ModLibrary, Selection};
