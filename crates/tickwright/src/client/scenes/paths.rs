//! The player's files, as the menus list them.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use tickwright_files as files;

/// A file's name with no folder or extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// The files in `folder` that have this extension.
pub fn newest_first(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut paths = files::list_folder(folder);
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort_by_cached_key(|path| {
        Reverse(files::details(path).and_then(|details| details.modified))
    });
    paths
}
