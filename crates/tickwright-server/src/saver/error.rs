//! Why a room could not be saved, or read back.

use crate::error::BoxError;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// The match cannot be turned into a save.
    #[error(transparent)]
    Encode(BoxError),
    #[error(transparent)]
    Write(#[from] tickwright_files::Error),
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: BoxError },
    /// The game's code has panicked, with this message.
    #[error("{0}")]
    Panicked(String),
}

/// Runs `step`, which calls the game's code, and turns a panic into an error.
pub fn catch_panic<T>(step: impl FnOnce() -> Result<T, SaveError>) -> Result<T, SaveError> {
    tickwright_sim::catch_panic(step).map_err(SaveError::Panicked)?
}
