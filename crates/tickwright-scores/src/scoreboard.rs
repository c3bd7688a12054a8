//! The scoreboard on a disk: an SQLite file, with a queue beside it.

use crate::added::Added;
use crate::database;
use crate::error::{Error, ScoreboardError};
use crate::finished::Finished;
use crate::queue::Queue;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

/// Enough for other processes to add their matches. One that takes longer is holding the file.
const WRITE_TIMEOUT: Duration = Duration::from_millis(500);
/// Only recovering from a crash, or changing a file of the first schema, keeps a reader out.
const READ_TIMEOUT: Duration = Duration::from_secs(10);
const RETRY_INTERVAL: Duration = Duration::from_millis(3);

/// A file of finished matches. A match is in it whole or not at all, whenever its writer is killed.
/// One that the file cannot take for now waits in a queue beside it.
pub struct Scoreboard;

impl Scoreboard {
    /// Adds a match, making the file and its folder if need be. If the file is damaged or
    /// read-only that is an error, and the match is queued all the same.
    pub fn add(path: &Path, finished: &Finished) -> Result<Added, Error> {
        // If matches are queued, the file is known to be held, and is not waited for again.
        let queue = Queue::beside(path);
        let timeout = if queue.is_empty() { WRITE_TIMEOUT } else { Duration::ZERO };
        let cause = match retry_while_busy(timeout, || store(path, Some(finished))) {
            Ok(added) => return Ok(added),
            Err(cause) => Box::new(cause),
        };

        let error = match queue.push(finished) {
            Ok(()) if matches!(*cause, ScoreboardError::Busy) => return Ok(Added::Queued),
            Ok(()) => ScoreboardError::MatchQueued { cause, queue: queue.folder().into() },
            Err(queue_error) => ScoreboardError::MatchLost { cause, queue_error },
        };
        tickwright_files::note_unwritten(path);
        Err(error.at(path))
    }

    /// Moves any matches that are queued into the file, without waiting for it.
    pub fn catch_up(path: &Path) -> Result<(), Error> {
        if Queue::beside(path).is_empty() {
            return Ok(());
        }
        ignore_busy(path, store(path, None))
    }

    /// Makes the file if need be, and fails if any of it is damaged or if it cannot be written.
    /// That another program is holding it is no failure.
    pub fn check(path: &Path) -> Result<(), Error> {
        let verify = || database::verify(&database::open_to_write(path)?);
        ignore_busy(path, retry_while_busy(WRITE_TIMEOUT, verify))?;
        ignore_busy(path, store(path, None))
    }

    /// Every match, oldest first, those in the queue included. It needs no right to write.
    pub fn read(path: &Path) -> Result<Vec<Finished>, Error> {
        // What cannot be moved is read where it is.
        let _ = Self::catch_up(path);
        retry_while_busy(READ_TIMEOUT, || read_with_queue(path)).map_err(|error| error.at(path))
    }
}

fn read_with_queue(path: &Path) -> Result<Vec<Finished>, ScoreboardError> {
    // In this order, a match that is being moved is found at least once.
    let queue = Queue::beside(path).list()?;
    let mut matches = database::read(path)?;

    let mut ids: BTreeSet<_> = matches.iter().map(|finished| finished.id.clone()).collect();
    for queued in queue {
        let is_new = ids.insert(queued.finished.id.clone());
        if is_new {
            matches.push(queued.finished);
        }
    }
    Ok(matches)
}

/// Brings the file up to date, and adds what is queued and then `new_match`, all or nothing.
fn store(path: &Path, new_match: Option<&Finished>) -> Result<Added, ScoreboardError> {
    let mut connection = database::open_to_write(path)?;
    let transaction = database::begin(&mut connection)?;

    let queue = Queue::beside(path).list()?;
    for queued in &queue {
        database::insert(&transaction, &queued.finished)?;
    }
    let mut added = Added::Recorded;
    if let Some(finished) = new_match {
        let is_new = database::insert(&transaction, finished)?;
        if !is_new {
            added = Added::Already;
        }
    }
    transaction.commit()?;

    for queued in queue {
        queued.remove();
    }
    Ok(added)
}

/// SQLite's own waiting will not do: it gives up at once where it would have to change a lock.
fn retry_while_busy<T>(
    timeout: Duration,
    attempt: impl Fn() -> Result<T, ScoreboardError>,
) -> Result<T, ScoreboardError> {
    let deadline = Instant::now() + timeout;
    loop {
        let result = attempt();
        let is_busy = matches!(result, Err(ScoreboardError::Busy));
        if !is_busy || Instant::now() >= deadline {
            return result;
        }
        std::thread::sleep(RETRY_INTERVAL);
    }
}

fn ignore_busy<T>(path: &Path, result: Result<T, ScoreboardError>) -> Result<(), Error> {
    match result {
        Ok(_) | Err(ScoreboardError::Busy) => Ok(()),
        Err(error) => Err(error.at(path)),
    }
}
