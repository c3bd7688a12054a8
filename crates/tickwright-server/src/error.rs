use std::path::PathBuf;

/// Why a server cannot start, or a host's records could not be kept.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scoreboard cannot be read or written. It is left as it is.
    #[error("the scoreboard {}: {why}", path.display())]
    #[non_exhaustive]
    Scoreboard {
        /// Its file.
        path: PathBuf,
        /// What is wrong.
        why: String,
    },
    /// A file or a folder cannot be written.
    #[error(transparent)]
    Write(#[from] tickwright_files::Error),
    /// The system has refused something. The text says what.
    #[error("{0}")]
    System(String),
}

impl Error {
    pub(crate) fn system(what: impl std::fmt::Display, why: impl std::fmt::Display) -> Self {
        Self::System(format!("{what}: {why}"))
    }
}
