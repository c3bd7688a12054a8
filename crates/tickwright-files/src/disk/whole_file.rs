//! Whole files, under a name that the caller gives.

use super::path::{folder_of, resolve};
use super::protection::{check_protection, protect};
use super::target::Target;
use super::temp_file::{TEMP_PREFIX, TempFile, Visibility};
use crate::error::{Cause, Error};
use crate::failures::{note_written, track_failure};
use crate::kind::Kind;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

/// A trial write takes a whole block, since a full disk still has space for an empty file.
const TRIAL_BYTES: usize = 4096;

/// Writes a file, so that a crash or a full disk leaves the old one. Its folder must exist.
pub fn replace(path: &Path, kind: Kind, bytes: &[u8]) -> Result<(), Error> {
    track_failure(path, || match Target::find(path, kind)? {
        Target::Device => Ok(fs::write(path, bytes)?),
        Target::Vacant { path: target } => {
            let temp_file = TempFile::write(folder_of(&target), Visibility::Usual, bytes)?;
            temp_file.replace(&target, None)
        }
        Target::Existing { path: target, metadata } => {
            // It is private until it has the old file's mode.
            let temp_file = TempFile::write(folder_of(&target), Visibility::OwnerOnly, bytes)?;
            temp_file.replace(&target, Some(&metadata))
        }
    })?;
    note_written(path);
    Ok(())
}

/// Tries now what writing a file would do later, and leaves all as it was.
pub fn check(path: &Path, kind: Kind) -> Result<(), Error> {
    try_file(path, kind).map_err(|cause| cause.at(path))
}

/// Makes a folder if it is not there, and tries writing a file in it.
pub fn check_folder(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder).map_err(|error| Cause::System(error).at(folder))?;
    try_folder(folder).map_err(|cause| cause.at(folder))
}

/// For an output that is written later: [`check`]s it, and then [`protect`]s it.
pub fn reserve(path: &Path, kind: Kind) -> Result<(), Error> {
    check(path, kind)?;
    protect(path, kind);
    Ok(())
}

fn try_file(path: &Path, kind: Kind) -> Result<(), Cause> {
    match Target::find(path, kind)? {
        Target::Device => Ok(()),
        Target::Existing { path, .. } => try_folder(folder_of(&path)),
        Target::Vacant { path } => {
            try_folder(folder_of(&path))?;
            try_name(&path)
        }
    }
}

fn try_folder(folder: &Path) -> Result<(), Cause> {
    TempFile::write(folder, Visibility::OwnerOnly, &[0; TRIAL_BYTES])?;
    Ok(())
}

/// Only the file system knows which names it takes. The name is tried in a folder apart, since
/// another process may be about to write the real file.
fn try_name(path: &Path) -> Result<(), Cause> {
    let trial_folder = tempfile::Builder::new().prefix(TEMP_PREFIX).tempdir_in(folder_of(path))?;
    File::create_new(trial_folder.path().join(path.file_name().unwrap_or_default()))?;
    Ok(())
}

/// Deletes a file, unless it is protected as another kind. One that is not there is no failure,
/// and no failure here counts as a file left unwritten.
pub fn remove(path: &Path, kind: Kind) -> Result<(), Error> {
    match remove_unless_protected(path, kind) {
        Ok(()) | Err(Cause::NoFolder(_)) => Ok(()),
        Err(Cause::System(error)) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(cause) => Err(cause.at(path)),
    }
}

fn remove_unless_protected(path: &Path, kind: Kind) -> Result<(), Cause> {
    check_protection(&resolve(path)?, kind)?;
    fs::remove_file(path)?;
    Ok(())
}
