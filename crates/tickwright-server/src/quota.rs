//! What a server's files take on disk.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The usual file systems give a file its space in blocks of this many bytes.
const BLOCK_SIZE: u64 = 4096;

/// The space that a file of `length` bytes takes.
pub fn size_on_disk(length: u64) -> u64 {
    length.max(1).next_multiple_of(BLOCK_SIZE)
}

/// A file that counts towards a quota.
pub struct StoredFile {
    pub path: PathBuf,
    pub size_on_disk: u64,
}

/// The files in `folder` whose names end in `suffix`, oldest first.
pub fn list_files(folder: &Path, suffix: &str) -> Vec<StoredFile> {
    let Ok(entries) = folder.read_dir() else { return Vec::new() };

    let mut found: Vec<(Option<SystemTime>, PathBuf, u64)> = Vec::new();
    for entry in entries.flatten() {
        if entry.file_name().to_string_lossy().ends_with(suffix)
            && let Ok(metadata) = entry.metadata()
        {
            found.push((metadata.modified().ok(), entry.path(), metadata.len()));
        }
    }
    found.sort();

    let mut files = Vec::new();
    for (_modified, path, length) in found {
        files.push(StoredFile { path, size_on_disk: size_on_disk(length) });
    }
    files
}
