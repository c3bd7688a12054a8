//! What can be wrong with a scoreboard.

use std::path::{Path, PathBuf};

pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// The scoreboard cannot be read or written. It is left as it is.
#[derive(Debug, thiserror::Error)]
#[error("the scoreboard {}: {cause}", path.display())]
pub struct Error {
    path: PathBuf,
    cause: Box<ScoreboardError>,
}

#[derive(Debug, thiserror::Error)]
#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "most are about the SQLite file"))]
pub enum ScoreboardError {
    #[error("another program is holding it")]
    Busy,
    #[error("it is read-only")]
    ReadOnly,
    #[error("it is damaged ({0}); restore it, or move it away to start a new one")]
    Damaged(String),
    #[error("it has schema version {version}, and this release reads up to {newest_known}")]
    NewerSchema { version: u32, newest_known: u32 },
    #[error("cannot read {}: {cause}", path.display())]
    UnreadableQueueFile { path: PathBuf, cause: BoxError },
    #[error("match {row_id} cannot be read: {cause}")]
    UnreadableRow { row_id: i64, cause: BoxError },
    /// The file has not taken a match, but the queue has.
    #[error("{cause}; the match waits in {}", queue.display())]
    MatchQueued { cause: Box<Self>, queue: PathBuf },
    /// Neither the file nor the queue has taken a match.
    #[error("{cause}; the match is lost: {queue_error}")]
    MatchLost { cause: Box<Self>, queue_error: tickwright_files::Error },
    #[cfg(not(target_family = "wasm"))]
    #[error(transparent)]
    Sqlite(rusqlite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Write(#[from] tickwright_files::Error),
}

impl ScoreboardError {
    /// The crate's error, for the scoreboard at `path`.
    pub fn at(self, path: &Path) -> Error {
        Error { path: path.into(), cause: Box::new(self) }
    }
}
