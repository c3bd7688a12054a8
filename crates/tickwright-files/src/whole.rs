//! Whole files, under a name that the caller gives.

use crate::draft::{Draft, PREFIX, Readers};
use crate::error::{attempt, note_written};
use crate::protection::permit;
use crate::target::{Target, folder_of, resolve};
use crate::{Cause, Error, Kind, protect};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

/// Writes a file, so that a crash or a full disk leaves the old one. Its folder must exist.
pub fn replace(path: &Path, kind: Kind, bytes: &[u8]) -> Result<(), Error> {
    attempt(path, || match Target::find(path, kind)? {
        Target::Device => Ok(fs::write(path, bytes)?),
        Target::Vacant(target) => {
            Draft::write(folder_of(&target), Readers::Usual, bytes)?.replace(&target, None)
        }
        Target::Taken(target, old) => {
            Draft::write(folder_of(&target), Readers::Owner, bytes)?.replace(&target, Some(&old))
        }
    })?;
    note_written(path);
    Ok(())
}

/// Tries now what writing a file would do later, and leaves all as it was.
pub fn check(path: &Path, kind: Kind) -> Result<(), Error> {
    try_out(path, kind).map_err(|cause| cause.at(path))
}

fn try_out(path: &Path, kind: Kind) -> Result<(), Cause> {
    match Target::find(path, kind)? {
        Target::Device => Ok(()),
        Target::Taken(target, _) => try_folder(folder_of(&target)),
        Target::Vacant(target) => {
            try_folder(folder_of(&target))?;
            // Only the file system knows which names it takes.
            // It is tried apart, since another process may be about to write the real one.
            let trial = tempfile::Builder::new().prefix(PREFIX).tempdir_in(folder_of(&target))?;
            File::create_new(trial.path().join(target.file_name().unwrap_or_default()))?;
            Ok(())
        }
    }
}

fn try_folder(folder: &Path) -> Result<(), Cause> {
    // A full disk still has room for an empty file.
    Draft::write(folder, Readers::Owner, &[0; 4096])?;
    Ok(())
}

/// Makes a folder if it is not there, and tries writing a file in it.
pub fn check_folder(folder: &Path) -> Result<(), Error> {
    let made = fs::create_dir_all(folder).map_err(Cause::from);
    made.and_then(|()| try_folder(folder)).map_err(|cause| cause.at(folder))
}

/// For an output that is written later: [`check`]s it, and then [`protect`]s it.
pub fn reserve(path: &Path, kind: Kind) -> Result<(), Error> {
    check(path, kind)?;
    protect(path, kind);
    Ok(())
}

/// Deletes a file, unless it is protected as another kind. One that is not there is no failure,
/// and no failure here counts as a file left unwritten.
pub fn remove(path: &Path, kind: Kind) -> Result<(), Error> {
    let remove = || {
        permit(&resolve(path)?, kind)?;
        Ok(fs::remove_file(path)?)
    };
    match remove() {
        Ok(()) | Err(Cause::NoFolder(_)) => Ok(()),
        Err(Cause::System(why)) if why.kind() == ErrorKind::NotFound => Ok(()),
        Err(cause) => Err(cause.at(path)),
    }
}
