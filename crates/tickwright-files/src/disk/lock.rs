//! Locks, which the system frees when their process dies.

use super::path::{folder_of, resolve};
use crate::error::{Cause, Error};
use same_file::Handle;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Long enough for another process to be done with a file that it only looks at, or has renamed.
const OTHER_WRITER_TIMEOUT: Duration = Duration::from_secs(1);
const RETRY_INTERVAL: Duration = Duration::from_millis(2);

/// The sole right, among processes and threads, to what a path names. It lasts until it is dropped.
///
/// The lock is on a hidden file beside it, since the file itself may be replaced.
#[derive(Debug)]
pub struct Lock {
    lock_path: PathBuf,
    _file: File,
}

impl Lock {
    /// Fails with [`Cause::InUse`] if another has it for longer than `timeout`. What `path` names
    /// need not exist, but its folder must.
    pub fn acquire(path: &Path, timeout: Duration) -> Result<Self, Error> {
        Self::wait_for(path, timeout).map_err(|cause| cause.at(path))
    }

    pub(crate) fn wait_for(path: &Path, timeout: Duration) -> Result<Self, Cause> {
        let lock_path = lock_path_for(&resolve(path)?);
        let deadline = Instant::now() + timeout;
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&lock_path)?;
            lock_before(&file, deadline)?;
            // Whoever had it before deletes it, and the next to come makes another.
            if is_still_at(&file, &lock_path)? {
                return Ok(Self { lock_path, _file: file });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Windows refuses to open a name whose deletion waits for another process.
        if cfg!(unix) {
            let _ = fs::remove_file(&self.lock_path);
        }
    }
}

/// `.NAME.lock`, beside `path`.
fn lock_path_for(path: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(".lock");
    folder_of(path).join(name)
}

fn is_still_at(file: &File, path: &Path) -> io::Result<bool> {
    match Handle::from_path(path) {
        Ok(handle) => Ok(handle == Handle::from_file(file.try_clone()?)?),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}

fn lock_before(file: &File, deadline: Instant) -> Result<(), Cause> {
    // Any other error is of a file system that has no locks, where a write is still worth making.
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        if Instant::now() >= deadline {
            return Err(Cause::InUse);
        }
        std::thread::sleep(RETRY_INTERVAL);
    }
    Ok(())
}

/// Keeps other writers off a file while it is open, and fails if one has it.
pub(crate) fn exclude_writers(file: &File) -> Result<(), Cause> {
    // A lock on Windows would keep readers off too, so there a stream denies others the right to
    // open it for writing.
    if cfg!(windows) {
        return Ok(());
    }
    lock_before(file, Instant::now() + OTHER_WRITER_TIMEOUT)
}
