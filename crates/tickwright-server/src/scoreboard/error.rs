//! What can be wrong with a scoreboard.

use crate::error::{BoxError, Error};
use rusqlite::ErrorCode;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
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
    #[error(transparent)]
    Sqlite(rusqlite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl ScoreboardError {
    /// The crate's error, for the scoreboard at `path`.
    pub fn at(self, path: &Path) -> Error {
        Error::Scoreboard { path: path.into(), cause: Box::new(self) }
    }
}

impl From<rusqlite::Error> for ScoreboardError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            Some(ErrorCode::DatabaseCorrupt) => Self::Damaged(error.to_string()),
            _ => Self::Sqlite(error),
        }
    }
}
