//! A server's replays, under a quota.

use crate::lock;
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// Makes room for what is being recorded by deleting the oldest finished replays. Cheap to clone.
#[derive(Clone)]
pub struct Archive(Arc<Mutex<Shelf>>);

struct Shelf {
    quota: u64,
    used: u64,
    /// With their sizes, oldest first.
    finished: VecDeque<(PathBuf, u64)>,
}

struct Recording {
    archive: Archive,
    file: File,
    path: PathBuf,
    size: u64,
}

impl Archive {
    /// How the name of each of its files ends. It never touches another.
    pub const SUFFIX: &str = "served.replay";

    /// Takes stock of `folder`. `quota` is in bytes.
    pub fn open(folder: &Path, quota: u64) -> Self {
        let is_ours =
            |entry: &fs::DirEntry| entry.file_name().to_string_lossy().ends_with(Self::SUFFIX);
        let sized = |entry: fs::DirEntry| {
            entry.metadata().ok().map(|it| (it.modified().ok(), entry.path(), it.len()))
        };
        let mut all: Vec<_> = folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .filter(is_ours)
            .filter_map(sized)
            .collect();
        all.sort();
        let finished: VecDeque<_> = all.into_iter().map(|(_, path, size)| (path, size)).collect();
        Self(Arc::new(Mutex::new(Shelf {
            quota,
            used: finished.iter().map(|(_, size)| size).sum(),
            finished,
        })))
    }

    /// A new file, whose writes fail if running matches alone have filled the quota.
    pub fn create(&self, path: &Path) -> io::Result<impl Write + Send + use<>> {
        Ok(Recording {
            file: File::create(path)?,
            archive: self.clone(),
            path: path.into(),
            size: 0,
        })
    }
}

impl Write for Recording {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (mut shelf, size) = (lock(&self.archive.0), bytes.len() as u64);
        while shelf.used + size > shelf.quota {
            let full = || io::Error::other("the replays of running matches fill the quota");
            let (oldest, freed) = shelf.finished.pop_front().ok_or_else(full)?;
            if fs::remove_file(&oldest).is_ok() || !oldest.exists() {
                shelf.used -= freed;
            }
        }
        (shelf.used, self.size) = (shelf.used + size, self.size + size);
        drop(shelf);
        self.file.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        lock(&self.archive.0).finished.push_back((std::mem::take(&mut self.path), self.size));
    }
}
