//! Locks, which the system frees when their process dies.

use crate::target::{folder_of, resolve};
use crate::{Cause, Error};
use same_file::Handle;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Long enough for another process to be done with a file that it only looks at, or has renamed.
const MOMENT: Duration = Duration::from_secs(1);
const RETRY: Duration = Duration::from_millis(2);

/// The sole right, among processes and threads, to what a path names. It lasts until it is dropped.
///
/// The lock is on a hidden file beside it, since the file itself may be replaced.
#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// Fails with [`Cause::InUse`] if another has it for longer than `patience`. What `path` names
    /// need not exist, but its folder must.
    pub fn take(path: &Path, patience: Duration) -> Result<Self, Error> {
        Self::wait_for(path, patience).map_err(|cause| cause.at(path))
    }

    pub(crate) fn wait_for(subject: &Path, patience: Duration) -> Result<Self, Cause> {
        let subject = resolve(subject)?;
        let mut name = OsString::from(".");
        name.push(subject.file_name().unwrap_or_default());
        name.push(".lock");
        let path = folder_of(&subject).join(name);
        let deadline = Instant::now() + patience;
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            lock_by(&file, deadline)?;
            // Whoever had it before deletes it, and the next to come makes another.
            if is_at(&file, &path)? {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Windows refuses to open a name whose deletion waits for another process.
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn is_at(file: &File, path: &Path) -> std::io::Result<bool> {
    match Handle::from_path(path) {
        Ok(there) => Ok(there == Handle::from_file(file.try_clone()?)?),
        Err(why) if why.kind() == std::io::ErrorKind::NotFound => Ok(false),
        Err(why) => Err(why),
    }
}

fn lock_by(file: &File, deadline: Instant) -> Result<(), Cause> {
    // Any other error is of a file system that has no locks, where a write is still worth making.
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        if Instant::now() >= deadline {
            return Err(Cause::InUse);
        }
        std::thread::sleep(RETRY);
    }
    Ok(())
}

/// Keeps other writers off a file while it is open, and fails if one has it. A lock on Windows
/// would keep readers off too, so there a stream denies others the right to open it for writing.
pub(crate) fn claim(file: &File) -> Result<(), Cause> {
    if cfg!(windows) { Ok(()) } else { lock_by(file, Instant::now() + MOMENT) }
}
