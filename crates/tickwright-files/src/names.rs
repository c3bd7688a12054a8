//! Names for new files.

use std::path::{Path, PathBuf};

/// `STEM.EXTENSION`, and from the second on `STEM (2).EXTENSION`.
pub fn numbered_path(folder: &Path, stem: &str, extension: &str, number: u64) -> PathBuf {
    if number == 1 {
        folder.join(format!("{stem}.{extension}"))
    } else {
        folder.join(format!("{stem} ({number}).{extension}"))
    }
}
