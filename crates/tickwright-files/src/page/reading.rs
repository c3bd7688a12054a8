//! Finding and reading files.

use super::script::{self, name};
use crate::details::Details;
use std::collections::BTreeSet;
use std::io::{self, Cursor, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

fn not_found() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "the browser has stored no such file")
}

/// Opens a file to read it.
pub fn open(path: &Path) -> io::Result<impl Read + Seek + use<>> {
    script::read(&name(path)).map(Cursor::new).ok_or_else(not_found)
}

/// Whether anything has this name.
pub fn exists(path: &Path) -> bool {
    is_file(path) || is_folder(path)
}

/// Whether it is a file.
pub fn is_file(path: &Path) -> bool {
    script::size(&name(path)).is_some()
}

/// Whether any file is in it.
pub fn is_folder(path: &Path) -> bool {
    !list_folder(path).is_empty()
}

/// The path itself. It fails if nothing is there.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    if exists(path) { Ok(path.into()) } else { Err(not_found()) }
}

/// `None` if no file is there.
pub fn details(path: &Path) -> Option<Details> {
    let size = script::size(&name(path))?;
    let milliseconds = script::modified(&name(path));
    Some(Details { size: size.into(), modified: Some(Duration::from_millis(milliseconds as u64)) })
}

/// What is directly in `folder`, sorted by name.
pub fn list_folder(folder: &Path) -> Vec<PathBuf> {
    let mut entries = BTreeSet::new();
    for path in script::paths() {
        if let Ok(within) = Path::new(&path).strip_prefix(folder)
            && let Some(entry) = within.iter().next()
        {
            entries.insert(folder.join(entry));
        }
    }
    entries.into_iter().collect()
}

/// Has a file count as changed just now.
pub fn touch(path: &Path) {
    script::touch(&name(path));
}
