//! Matches that wait for the scoreboard's file, each in a JSON file of its own.

use super::Fault;
use crate::Finished;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use tickwright_files::Kind;

pub struct Queue(PathBuf);

pub struct Entry {
    pub finished: Finished,
    path: PathBuf,
    written: Option<SystemTime>,
}

impl Queue {
    pub fn beside(scoreboard: &Path) -> Self {
        let mut folder = scoreboard.as_os_str().to_owned();
        folder.push("-queue");
        Self(folder.into())
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.paths().next().is_none()
    }

    pub fn push(&self, finished: &Finished) -> Result<(), tickwright_files::Error> {
        let json = serde_json::to_vec(finished).expect("a match is plain data");
        let stem = finished.id.as_deref().unwrap_or("match");
        tickwright_files::create_new(&self.0, stem, "json", &json).map(drop)
    }

    /// Oldest first.
    pub fn list(&self) -> Result<Vec<Entry>, Fault> {
        let mut entries = Vec::new();
        for path in self.paths() {
            let unreadable = |why: String| Fault::Queue { path: path.clone(), why };
            let json = match std::fs::read(&path) {
                // Another process has moved it.
                Err(why) if why.kind() == ErrorKind::NotFound => continue,
                read => read.map_err(|why| unreadable(why.to_string()))?,
            };
            let finished =
                serde_json::from_slice(&json).map_err(|why| unreadable(why.to_string()))?;
            let written = path.metadata().and_then(|metadata| metadata.modified()).ok();
            entries.push(Entry { finished, path, written });
        }
        entries.sort_by_key(|entry| (entry.finished.finished_at.clone(), entry.written));
        Ok(entries)
    }

    fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let files = self.0.read_dir().into_iter().flatten().flatten();
        let visible = files.filter(|file| !file.file_name().as_encoded_bytes().starts_with(b"."));
        visible.map(|file| file.path()).filter(|path| path.extension() == Some("json".as_ref()))
    }
}

impl Entry {
    /// One that stays behind does no harm, since a match is added only once.
    pub fn remove(self) {
        let _ = tickwright_files::remove(&self.path, Kind::Scoreboard);
    }
}
