//! Files under names that nothing has. The system decides who gets a name, so two never share one.

use super::path::{folder_of, resolve};
use super::temp_file::{Persisted, TempFile, Visibility};
use crate::error::Error;
use crate::failures::track_failure;
use crate::names::numbered_path;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Calls `create` with one numbered path after another, for as long as it finds the path taken.
/// Returns the path that was free, and what `create` made of it.
pub(crate) fn create_at_first_free_path<T>(
    folder: &Path,
    stem: &str,
    extension: &str,
    create: impl Fn(&Path) -> io::Result<T>,
) -> Result<(PathBuf, T), Error> {
    track_failure(&numbered_path(folder, stem, extension, 1), || {
        fs::create_dir_all(folder)?;
        let mut number = 1;
        loop {
            let path = numbered_path(folder, stem, extension, number);
            match create(&path) {
                Ok(created) => return Ok((path, created)),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(error.into()),
            }
        }
    })
}

/// Writes `STEM.EXTENSION` in `folder`, or `STEM (2).EXTENSION` if that is taken, and so on. It
/// makes the folder, and the file appears whole or not at all.
pub fn create_new(
    folder: &Path,
    stem: &str,
    extension: &str,
    bytes: &[u8],
) -> Result<PathBuf, Error> {
    track_failure(&numbered_path(folder, stem, extension, 1), || {
        fs::create_dir_all(folder)?;
        let mut temp_file = TempFile::write(folder, Visibility::Usual, bytes)?;
        let mut number = 1;
        loop {
            let path = numbered_path(folder, stem, extension, number);
            match temp_file.persist_if_free(&path)? {
                Persisted::Done => return Ok(path),
                Persisted::NameTaken(returned) => temp_file = returned,
            }
            number += 1;
        }
    })
}

/// Makes an empty folder, which is named as [`create_new`] names a file.
pub fn create_new_folder(folder: &Path, stem: &str, extension: &str) -> Result<PathBuf, Error> {
    let (path, ()) =
        create_at_first_free_path(folder, stem, extension, |path| fs::create_dir(path))?;
    Ok(path)
}

/// Makes a folder, and those above it, unless they are there.
pub fn create_folder(folder: &Path) -> Result<(), Error> {
    track_failure(folder, || Ok(fs::create_dir_all(folder)?))
}

/// Writes a file that only its owner can read, unless one is there: of two processes, the first
/// wins, so read it back. It makes the folder.
pub fn create_secret(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    track_failure(path, || {
        fs::create_dir_all(folder_of(path))?;
        let target = resolve(path)?;
        let temp_file = TempFile::write(folder_of(&target), Visibility::OwnerOnly, bytes)?;
        temp_file.persist_if_free(&target)?;
        Ok(())
    })
}
