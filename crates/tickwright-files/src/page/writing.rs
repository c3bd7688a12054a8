//! Writing files. Each call means what it does on a disk.

use super::reading::exists;
use super::script::{self, name};
use crate::error::{Cause, Error};
use crate::failures::note_written;
use crate::kind::Kind;
use crate::names::numbered_path;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Writes a whole file.
pub fn replace(path: &Path, _: Kind, bytes: &[u8]) -> Result<(), Error> {
    script::replace(&name(path), bytes);
    note_written(path);
    Ok(())
}

/// Writes `STEM.EXTENSION` in `folder`, or `STEM (2).EXTENSION` if that is taken, and so on.
pub fn create_new(
    folder: &Path,
    stem: &str,
    extension: &str,
    bytes: &[u8],
) -> Result<PathBuf, Error> {
    let path = first_free_path(folder, stem, extension);
    script::create(&name(&path), bytes);
    Ok(path)
}

/// Names a folder as [`create_new`] names a file. It is there once a file is in it.
pub fn create_new_folder(folder: &Path, stem: &str, extension: &str) -> Result<PathBuf, Error> {
    Ok(first_free_path(folder, stem, extension))
}

fn first_free_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut number = 1;
    while exists(&numbered_path(folder, stem, extension, number)) {
        number += 1;
    }
    numbered_path(folder, stem, extension, number)
}

/// Writes a file, unless one is there.
pub fn create_secret(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if exists(path) { Ok(()) } else { replace(path, Kind::Identity, bytes) }
}

/// Deletes a file, if it is there.
pub fn remove(path: &Path, _: Kind) -> Result<(), Error> {
    script::remove(&name(path));
    Ok(())
}

/// A file that grows as a match runs.
#[derive(Debug)]
pub struct Stream {
    path: PathBuf,
}

impl Stream {
    /// Starts the file at `path`.
    pub fn create(path: &Path, kind: Kind) -> Result<Self, Error> {
        replace(path, kind, &[])?;
        Ok(Self { path: path.into() })
    }

    /// Starts a file that is named as [`create_new`] names one.
    pub fn create_new(folder: &Path, stem: &str, extension: &str) -> Result<Self, Error> {
        Ok(Self { path: create_new(folder, stem, extension, &[])? })
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Ends it.
    pub fn finish(self) -> Result<(), Error> {
        Ok(())
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        script::append(&name(&self.path), bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A page has one thread, so no other update can begin during one.
#[derive(Debug)]
pub(crate) struct Lock;

pub(crate) fn lock_for_update(_: &Path) -> Result<Lock, Cause> {
    Ok(Lock)
}

/// A folder needs no making.
pub fn create_folder(_: &Path) -> Result<(), Error> {
    Ok(())
}

/// Any file can be written.
pub fn check(_: &Path, _: Kind) -> Result<(), Error> {
    Ok(())
}

/// Any folder can be written in.
pub fn check_folder(_: &Path) -> Result<(), Error> {
    Ok(())
}

/// No output has to be kept free.
pub fn reserve(_: &Path, _: Kind) -> Result<(), Error> {
    Ok(())
}

/// No write goes where the engine has not put it.
pub fn protect(_: &Path, _: Kind) {}

/// Nothing is protected.
pub fn protected_as(_: &Path, _: Kind) -> Option<Kind> {
    None
}

/// No write leaves a temporary file.
pub fn remove_stale_temp_files(_: &Path) {}
