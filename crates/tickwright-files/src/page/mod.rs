//! Files in the browser's storage.
//!
//! The page's `storage.js` holds them all in memory, and stores each change a moment later. It is
//! the one to tell the player if that fails, so no write fails here. There are no links and no
//! empty folders, and the player names no paths, so nothing needs protecting.

mod reading;
mod script;
mod writing;

pub use reading::{details, exists, is_file, is_folder, list_folder, open, real_path, touch};
pub use writing::*;

/// Loads what the browser has stored for a game. It comes before any other call.
pub async fn load_storage(game: &str) {
    script::load(game).await;
}

/// Has the browser save a file among the player's downloads.
pub fn download(path: &std::path::Path) {
    script::download(&script::name(path));
}

/// Lets the player choose files of their own, which then go in the home folder by their extensions.
pub fn choose_files(extensions: &str) {
    script::choose(extensions);
}

/// Which of the game's open tabs this is, from 1. They all have the same files.
pub fn tab_number() -> u32 {
    script::tab_number()
}

/// A number that goes up whenever a file comes or goes.
pub fn listing_version() -> u32 {
    script::listing_version()
}
