//! Why a write failed, and which writes have.

use crate::Kind;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A server with a full disk fails for as long as it runs.
const LISTED: usize = 100;

static UNWRITTEN: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// A write that was refused, or that failed.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct Error {
    /// The file, as the caller named it.
    pub path: PathBuf,
    /// What stood in the way.
    pub cause: Cause,
}

/// What stood in the way of a write.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    /// The file is protected as this kind.
    #[error("it is {0}")]
    Protected(Kind),
    /// A stream or an update, of this process or another, has the file.
    #[error("a running match or another process is writing it")]
    InUse,
    /// The path names a folder.
    #[error("it is a folder")]
    IsFolder,
    /// The folder that would hold the file does not exist.
    #[error("there is no folder {}", .0.display())]
    NoFolder(PathBuf),
    /// A file that has to be written in place is partly new.
    #[error("{why}; it is partly written, and all of the new file is in {}", whole.display())]
    Torn {
        /// What the system said.
        why: io::Error,
        /// Where the new bytes are kept.
        whole: PathBuf,
    },
    /// The system refused.
    #[error(transparent)]
    System(#[from] io::Error),
}

impl Cause {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error { path: path.into(), cause: self }
    }
}

fn list() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNWRITTEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The files whose last write in this process failed, up to a hundred.
pub fn unwritten() -> Vec<PathBuf> {
    list().iter().cloned().collect()
}

/// Adds to [`unwritten`] a file that another library writes, or whose bytes could not be made.
pub fn note_unwritten(path: &Path) {
    let mut list = list();
    if list.len() < LISTED {
        list.insert(path.into());
    }
}

/// Runs a step of a write, and lists the file if that fails.
pub(crate) fn attempt<T>(path: &Path, step: impl FnOnce() -> Result<T, Cause>) -> Result<T, Error> {
    step().map_err(|cause| {
        note_unwritten(path);
        cause.at(path)
    })
}

/// Takes a file off the list, since it has been written whole after all.
pub(crate) fn note_written(path: &Path) {
    list().remove(path);
}
