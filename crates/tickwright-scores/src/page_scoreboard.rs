//! The scoreboard in a page, which has no SQLite. Every match stays in the queue.

use crate::added::Added;
use crate::error::{Error, ScoreboardError};
use crate::finished::Finished;
use crate::queue::Queue;
use std::path::Path;

/// The finished matches in the browser's storage.
pub struct Scoreboard;

impl Scoreboard {
    /// Adds a match, unless it has finished before.
    pub fn add(path: &Path, finished: &Finished) -> Result<Added, Error> {
        if Self::read(path)?.iter().any(|earlier| earlier.id == finished.id) {
            return Ok(Added::Already);
        }
        Queue::beside(path)
            .push(finished)
            .map_err(|error| ScoreboardError::from(error).at(path))?;
        Ok(Added::Recorded)
    }

    /// Every match, oldest first.
    pub fn read(path: &Path) -> Result<Vec<Finished>, Error> {
        let queue = Queue::beside(path).list().map_err(|error| error.at(path))?;
        Ok(queue.into_iter().map(|queued| queued.finished).collect())
    }
}
