//! What a server's files take on disk.

use std::path::{Path, PathBuf};

/// What the usual file systems give a file at a time.
const BLOCK: u64 = 4096;

/// The room that a file of this length takes.
pub fn on_disk(length: u64) -> u64 {
    length.max(1).next_multiple_of(BLOCK)
}

/// A file that counts towards a quota.
pub struct Stored {
    pub path: PathBuf,
    /// On disk.
    pub size: u64,
}

impl Stored {
    /// The files in `folder` whose names end in `suffix`, oldest first.
    pub fn list(folder: &Path, suffix: &str) -> Vec<Self> {
        let mut all = Vec::new();
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().ends_with(suffix)
                && let Ok(metadata) = entry.metadata()
            {
                all.push((metadata.modified().ok(), entry.path(), metadata.len()));
            }
        }
        all.sort();
        all.into_iter().map(|(_, path, length)| Self { path, size: on_disk(length) }).collect()
    }
}
