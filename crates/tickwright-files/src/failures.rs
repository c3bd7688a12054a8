//! The list of files that this process has failed to write.

use crate::error::{Cause, Error};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The list needs a limit, since a server with a full disk fails for as long as it runs.
const MAX_LISTED: usize = 100;

static UNWRITTEN: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn lock_list() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNWRITTEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The files whose last write in this process failed, up to a hundred.
pub fn unwritten() -> Vec<PathBuf> {
    lock_list().iter().cloned().collect()
}

/// Adds to [`unwritten`] a file that another library writes, or whose bytes could not be made.
pub fn note_unwritten(path: &Path) {
    let mut list = lock_list();
    if list.len() < MAX_LISTED {
        list.insert(path.into());
    }
}

/// Takes a file off the list, since it has been written whole after all.
pub(crate) fn note_written(path: &Path) {
    lock_list().remove(path);
}

/// Runs a step of the write to `path`, and lists the file if that fails.
pub(crate) fn track_failure<T>(
    path: &Path,
    step: impl FnOnce() -> Result<T, Cause>,
) -> Result<T, Error> {
    step().map_err(|cause| {
        note_unwritten(path);
        cause.at(path)
    })
}
