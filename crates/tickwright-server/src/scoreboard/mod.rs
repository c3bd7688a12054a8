//! The finished matches of a home folder.

mod database;
mod queue;

use crate::{Error, Finished};
use database::Fault;
use queue::Queue;
use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant};

/// Enough for other processes to add their matches. One that takes longer is holding the file.
const WRITING_PATIENCE: Duration = Duration::from_millis(500);
/// Only recovering from a crash, or changing a file of the first schema, keeps a reader out.
const READING_PATIENCE: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_millis(3);

/// A file of finished matches. A match is in it whole or not at all, whenever its writer is killed.
/// One that the file cannot take for now waits in a queue beside it.
pub struct Scoreboard;

/// What became of a match that was given to the scoreboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Added {
    /// It is in the file.
    Recorded,
    /// It had finished before, and that result stands.
    Already,
    /// Another program is holding the file, so it waits in the queue.
    Queued,
}

impl fmt::Display for Added {
    /// Words to put before a [line-up](Finished::line_up).
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Recorded => "recorded",
            Self::Already => "the scoreboard keeps this match's first result, and not",
            Self::Queued => "another program is holding the scoreboard, so queued",
        })
    }
}

impl Scoreboard {
    /// Adds a match, making the file and its folder if need be. If the file is damaged or
    /// read-only that is an error, and the match is queued all the same.
    pub fn add(path: &Path, finished: &Finished) -> Result<Added, Error> {
        let queue = Queue::beside(path);
        let patience = if queue.is_empty() { WRITING_PATIENCE } else { Duration::ZERO };
        let fault = match patiently(patience, || store(path, Some(finished))) {
            Ok(added) => return Ok(added),
            Err(fault) => fault,
        };
        let why = match (queue.push(finished), &fault) {
            (Ok(()), Fault::Busy) => return Ok(Added::Queued),
            (Ok(()), _) => format!("{fault}; the match waits in {}", queue.folder().display()),
            (Err(error), _) => format!("{fault}; the match is lost: {error}"),
        };
        tickwright_files::note_unwritten(path);
        Err(blame(path, why))
    }

    /// Moves any matches that are queued into the file, without waiting for it.
    pub fn catch_up(path: &Path) -> Result<(), Error> {
        if Queue::beside(path).is_empty() {
            return Ok(());
        }
        unless_busy(path, store(path, None).map(drop))
    }

    /// Makes the file if need be, and fails if any of it is damaged or if it cannot be written.
    /// That another program is holding it is no failure.
    pub fn check(path: &Path) -> Result<(), Error> {
        let verify = || database::verify(&database::open_to_write(path)?);
        unless_busy(path, patiently(WRITING_PATIENCE, verify))?;
        unless_busy(path, store(path, None).map(drop))
    }

    /// Every match, oldest first, those in the queue included. It needs no right to write.
    pub fn read(path: &Path) -> Result<Vec<Finished>, Error> {
        // What cannot be moved is read where it is.
        let _ = Self::catch_up(path);
        let read = || {
            // In this order, a match that is being moved is found at least once.
            let queued = Queue::beside(path).list()?;
            let mut all = database::read(path)?;
            let mut ids: BTreeSet<_> = all.iter().map(|finished| finished.id.clone()).collect();
            for entry in queued {
                if ids.insert(entry.finished.id.clone()) {
                    all.push(entry.finished);
                }
            }
            Ok(all)
        };
        patiently(READING_PATIENCE, read).map_err(|fault| blame(path, fault))
    }
}

/// Brings the file up to date, and adds what is queued and then `new`, all or nothing.
fn store(path: &Path, new: Option<&Finished>) -> Result<Added, Fault> {
    let mut connection = database::open_to_write(path)?;
    let transaction = database::begin(&mut connection)?;
    let queued = Queue::beside(path).list()?;
    for entry in &queued {
        database::insert(&transaction, &entry.finished)?;
    }
    let mut added = Added::Recorded;
    if let Some(finished) = new
        && !database::insert(&transaction, finished)?
    {
        added = Added::Already;
    }
    transaction.commit()?;
    for entry in queued {
        entry.remove();
    }
    Ok(added)
}

/// SQLite's own waiting will not do: it gives up at once where it would have to change a lock.
fn patiently<T>(patience: Duration, attempt: impl Fn() -> Result<T, Fault>) -> Result<T, Fault> {
    let deadline = Instant::now() + patience;
    loop {
        match attempt() {
            Err(Fault::Busy) if Instant::now() < deadline => std::thread::sleep(RETRY),
            result => return result,
        }
    }
}

fn unless_busy(path: &Path, result: Result<(), Fault>) -> Result<(), Error> {
    match result {
        Ok(()) | Err(Fault::Busy) => Ok(()),
        Err(fault) => Err(blame(path, fault)),
    }
}

fn blame(path: &Path, why: impl fmt::Display) -> Error {
    Error::Scoreboard { path: path.into(), why: why.to_string() }
}
