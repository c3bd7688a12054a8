//! Files under names that nothing has. The system decides who gets a name, so two never share one.

use crate::Error;
use crate::draft::{Draft, Readers};
use crate::error::attempt;
use crate::target::{folder_of, resolve};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// `STEM.EXTENSION`, and from the second on `STEM (2).EXTENSION`.
fn numbered(folder: &Path, stem: &str, extension: &str, number: u64) -> PathBuf {
    match number {
        1 => folder.join(format!("{stem}.{extension}")),
        _ => folder.join(format!("{stem} ({number}).{extension}")),
    }
}

/// Calls `create` with one name after another, until it is not told that the name is taken.
pub(crate) fn first_free<T>(
    folder: &Path,
    stem: &str,
    extension: &str,
    create: impl Fn(&Path) -> io::Result<T>,
) -> Result<(PathBuf, T), Error> {
    attempt(&numbered(folder, stem, extension, 1), || {
        fs::create_dir_all(folder)?;
        let mut number = 1;
        loop {
            let path = numbered(folder, stem, extension, number);
            match create(&path) {
                Err(why) if why.kind() == ErrorKind::AlreadyExists => number += 1,
                created => return Ok((path, created?)),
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
    attempt(&numbered(folder, stem, extension, 1), || {
        fs::create_dir_all(folder)?;
        let mut draft = Draft::write(folder, Readers::Usual, bytes)?;
        let mut number = 1;
        loop {
            let path = numbered(folder, stem, extension, number);
            match draft.take_free_name(&path)? {
                Some(unplaced) => draft = unplaced,
                None => return Ok(path),
            }
            number += 1;
        }
    })
}

/// Makes an empty folder, which is named as [`create_new`] names a file.
pub fn create_new_folder(folder: &Path, stem: &str, extension: &str) -> Result<PathBuf, Error> {
    let (path, ()) = first_free(folder, stem, extension, |path| fs::create_dir(path))?;
    Ok(path)
}

/// Makes a folder, and those above it, unless they are there.
pub fn create_folder(folder: &Path) -> Result<(), Error> {
    attempt(folder, || Ok(fs::create_dir_all(folder)?))
}

/// Writes a file that only its owner can read, unless one is there: of two processes, the first
/// wins, so read it back. It makes the folder.
pub fn create_secret(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    attempt(path, || {
        fs::create_dir_all(folder_of(path))?;
        let target = resolve(path)?;
        Draft::write(folder_of(&target), Readers::Owner, bytes)?.take_free_name(&target)?;
        Ok(())
    })
}
