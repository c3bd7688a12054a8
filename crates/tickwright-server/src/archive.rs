//! A server's replays, under a quota.

use crate::quota::{StoredFile, list_files, size_on_disk};
use crate::threads::lock;
use std::collections::VecDeque;
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use tickwright_files::{self as files, Kind, Stream};

/// A folder of replays. It makes space for those being recorded by deleting the oldest finished
/// ones. Clones share one quota.
#[derive(Clone)]
pub struct Archive {
    folder: PathBuf,
    usage: Arc<Mutex<Usage>>,
}

/// Sizes are in bytes on disk.
struct Usage {
    quota: u64,
    used: u64,
    /// Oldest first.
    finished: VecDeque<StoredFile>,
}

/// A replay that is being written.
struct Recording {
    /// Declared first so that it is closed first. A finished file that is still open would be taken
    /// for one that another server is recording.
    file: Stream,
    length: u64,
    reservation: Reservation,
}

/// A file's part of the quota. Once this is dropped, the file can be deleted.
struct Reservation {
    usage: Arc<Mutex<Usage>>,
    path: PathBuf,
    size: u64,
}

impl Archive {
    /// How the name of each of its files ends. It never touches any other file.
    pub const SUFFIX: &str = "served.replay";

    /// Counts the replays in `folder`, and fails if that cannot be written. `quota` is in bytes.
    pub fn open(folder: &Path, quota: u64) -> Result<Self, files::Error> {
        files::check_folder(folder)?;
        let finished = list_files(folder, Self::SUFFIX);
        let used = finished.iter().map(|file| file.size_on_disk).sum();
        let usage = Usage { quota, used, finished: finished.into() };
        Ok(Self { folder: folder.into(), usage: Arc::new(Mutex::new(usage)) })
    }

    /// Creates a new file for a match that begins at `time` in `room`, and returns its path and its
    /// writer. Writes fail if running matches alone have filled the quota.
    pub fn start(
        &self,
        time: &str,
        room: &str,
    ) -> Result<(PathBuf, impl Write + Send + use<>), files::Error> {
        let file = Stream::create_new(&self.folder, time, &format!("{room}.{}", Self::SUFFIX))?;
        let path = file.path().to_owned();
        let reservation = Reservation { usage: self.usage.clone(), path: path.clone(), size: 0 };
        Ok((path, Recording { file, length: 0, reservation }))
    }
}

impl Usage {
    /// Deletes finished replays until `size` more bytes fit, and counts those as used.
    fn reserve(&mut self, size: u64) -> io::Result<()> {
        while self.used + size > self.quota {
            let Some(oldest) = self.finished.pop_front() else {
                return Err(io::Error::other("the replays of running matches fill the quota"));
            };
            // One that another server is recording is under that server's quota.
            if is_being_written(&oldest.path) || files::remove(&oldest.path, Kind::Replay).is_ok() {
                self.used -= oldest.size_on_disk;
            }
        }
        self.used += size;
        Ok(())
    }
}

fn is_being_written(path: &Path) -> bool {
    match File::options().write(true).open(path) {
        Ok(file) => matches!(file.try_lock(), Err(TryLockError::WouldBlock)),
        // On Windows a stream takes no lock, but denies others the right to open it for writing.
        Err(_) => cfg!(windows),
    }
}

impl Write for Recording {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let new_length = self.length + bytes.len() as u64;
        self.reservation.grow_to(size_on_disk(new_length))?;
        self.length = new_length;
        self.file.write_all(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Reservation {
    fn grow_to(&mut self, size: u64) -> io::Result<()> {
        if size > self.size {
            lock(&self.usage).reserve(size - self.size)?;
            self.size = size;
        }
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let path = std::mem::take(&mut self.path);
        if self.size == 0 {
            // Empty files would pile up under any quota.
            let _ = files::remove(&path, Kind::Replay);
        } else {
            lock(&self.usage).finished.push_back(StoredFile { path, size_on_disk: self.size });
        }
    }
}
