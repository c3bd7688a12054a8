//! A server's replays, under a quota.

use crate::lock;
use crate::quota::{Stored, on_disk};
use std::collections::VecDeque;
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use tickwright_files::{self as files, Kind, Stream};

/// Makes room for what is being recorded by deleting the oldest finished replays. Cheap to clone.
#[derive(Clone)]
pub struct Archive {
    folder: PathBuf,
    usage: Arc<Mutex<Usage>>,
}

/// In bytes on disk.
struct Usage {
    quota: u64,
    used: u64,
    /// Oldest first.
    finished: VecDeque<Stored>,
}

/// The file is closed before its share is given up, or it would be taken for another server's.
struct Recording {
    file: Stream,
    length: u64,
    share: Share,
}

/// What a file has of the quota. Once this is dropped, the file can be deleted.
struct Share {
    usage: Arc<Mutex<Usage>>,
    path: PathBuf,
    size: u64,
}

impl Archive {
    /// How the name of each of its files ends. It never touches another.
    pub const SUFFIX: &str = "served.replay";

    /// Takes stock of `folder`, and fails if that cannot be written. `quota` is in bytes.
    pub fn open(folder: &Path, quota: u64) -> Result<Self, files::Error> {
        files::check_folder(folder)?;
        let finished = Stored::list(folder, Self::SUFFIX);
        let used = finished.iter().map(|it| it.size).sum();
        let usage = Usage { quota, used, finished: finished.into() };
        Ok(Self { folder: folder.into(), usage: Arc::new(Mutex::new(usage)) })
    }

    /// A file that nobody else has, for a match that begins at `time` in `room`. Its writes fail if
    /// running matches alone have filled the quota.
    pub fn start(
        &self,
        time: &str,
        room: &str,
    ) -> Result<(PathBuf, impl Write + Send + use<>), files::Error> {
        let file = Stream::create_new(&self.folder, time, &format!("{room}.{}", Self::SUFFIX))?;
        let path = file.path().to_owned();
        let share = Share { usage: self.usage.clone(), path: path.clone(), size: 0 };
        Ok((path, Recording { file, length: 0, share }))
    }
}

impl Usage {
    fn take(&mut self, size: u64) -> io::Result<()> {
        while self.used + size > self.quota {
            let Some(oldest) = self.finished.pop_front() else {
                return Err(io::Error::other("the replays of running matches fill the quota"));
            };
            // One that another server is recording is under that server's quota.
            if is_being_written(&oldest.path) || files::remove(&oldest.path, Kind::Replay).is_ok() {
                self.used -= oldest.size;
            }
        }
        self.used += size;
        Ok(())
    }
}

fn is_being_written(path: &Path) -> bool {
    match File::options().write(true).open(path) {
        Ok(file) => matches!(file.try_lock(), Err(TryLockError::WouldBlock)),
        Err(_) => cfg!(windows),
    }
}

impl Write for Recording {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = self.length + bytes.len() as u64;
        if on_disk(length) > self.share.size {
            lock(&self.share.usage).take(on_disk(length) - self.share.size)?;
            self.share.size = on_disk(length);
        }
        self.length = length;
        self.file.write_all(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let path = std::mem::take(&mut self.path);
        if self.size == 0 {
            // Empty files would pile up under any quota.
            let _ = files::remove(&path, Kind::Replay);
        } else {
            lock(&self.usage).finished.push_back(Stored { path, size: self.size });
        }
    }
}
