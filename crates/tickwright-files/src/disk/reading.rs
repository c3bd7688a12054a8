//! Finding and reading files.

use crate::details::Details;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

/// Opens a file to read it.
pub fn open(path: &Path) -> io::Result<impl Read + Seek + use<>> {
    File::open(path)
}

/// Whether anything has this name.
pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// Whether it is an ordinary file.
pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// Whether it is a folder.
pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// The path with no links in it. It fails if nothing is there.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// `None` if nothing is there.
pub fn details(path: &Path) -> Option<Details> {
    let metadata = path.metadata().ok()?;
    let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    Some(Details { size: metadata.len(), modified })
}

/// What is directly in `folder`, sorted by name. A folder that cannot be read has nothing.
pub fn list_folder(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = folder.read_dir() else { return Vec::new() };
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Has a file count as changed just now, if it can.
pub fn touch(path: &Path) {
    if let Ok(file) = File::options().append(true).open(path) {
        let _ = file.set_modified(SystemTime::now());
    }
}
