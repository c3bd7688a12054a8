use std::path::PathBuf;

/// Why a host's records could not be kept.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scoreboard cannot be read or written. It is left as it is.
    #[error("the scoreboard {}: {why}", path.display())]
    Scoreboard {
        /// Its file.
        path: PathBuf,
        /// What is wrong.
        why: String,
    },
}
