//! Matches that wait for the scoreboard's file, each in a JSON file of its own.

#![cfg_attr(target_family = "wasm", expect(dead_code, reason = "no match leaves a page's queue"))]

use crate::error::{BoxError, ScoreboardError};
use crate::finished::Finished;
use std::io::{BufReader, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tickwright_files::{self as files, Kind};

pub struct Queue {
    folder: PathBuf,
}

pub struct QueuedMatch {
    pub finished: Finished,
    path: PathBuf,
    modified: Option<Duration>,
}

impl Queue {
    pub fn beside(scoreboard: &Path) -> Self {
        let mut folder = scoreboard.as_os_str().to_owned();
        folder.push("-queue");
        Self { folder: folder.into() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn is_empty(&self) -> bool {
        self.paths().is_empty()
    }

    pub fn push(&self, finished: &Finished) -> Result<(), files::Error> {
        let json = serde_json::to_vec(finished).expect("a match is plain data");
        let stem = finished.id.as_deref().unwrap_or("match");
        files::create_new(&self.folder, stem, "json", &json)?;
        Ok(())
    }

    /// Every match in the queue, oldest first.
    pub fn list(&self) -> Result<Vec<QueuedMatch>, ScoreboardError> {
        let mut matches = Vec::new();
        for path in self.paths() {
            let finished = match read_match(&path) {
                Ok(Some(finished)) => finished,
                Ok(None) => continue,
                Err(cause) => return Err(ScoreboardError::UnreadableQueueFile { path, cause }),
            };
            let modified = files::details(&path).and_then(|details| details.modified);
            matches.push(QueuedMatch { finished, path, modified });
        }

        matches.sort_by_key(|queued| (queued.finished.finished_at.clone(), queued.modified));
        Ok(matches)
    }

    fn paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for path in files::list_folder(&self.folder) {
            let name = path.file_name().unwrap_or_default();
            let is_hidden = name.as_encoded_bytes().starts_with(b".");
            if !is_hidden && path.extension().is_some_and(|extension| extension == "json") {
                paths.push(path);
            }
        }
        paths
    }
}

/// `None` if the file has gone, because another process has moved the match to the scoreboard.
fn read_match(path: &Path) -> Result<Option<Finished>, BoxError> {
    match files::open(path) {
        Ok(file) => Ok(Some(serde_json::from_reader(BufReader::new(file))?)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.into()),
    }
}

impl QueuedMatch {
    /// A file that stays behind does no harm, since a match is added only once.
    pub fn remove(self) {
        let _ = files::remove(&self.path, Kind::Scoreboard);
    }
}
