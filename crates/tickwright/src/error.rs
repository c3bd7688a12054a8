use std::fmt::Display;
use std::path::Path;

/// Anything that stops a run. Its text names the file, field or peer at fault.
///
/// It is for showing: its variants are not part of the stable interface.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options do not go together.
    #[doc(hidden)]
    #[error("{0}")]
    Usage(String),
    /// Something is wrong with a file, an address or a device.
    #[doc(hidden)]
    #[error("{subject}: {why}")]
    About {
        /// Which.
        subject: String,
        /// What.
        why: String,
    },
    /// A file was not written.
    #[doc(hidden)]
    #[error(transparent)]
    Write(#[from] tickwright_files::Error),
    /// A signal ended work that had an end of its own.
    #[doc(hidden)]
    #[error("it was interrupted before its end")]
    Interrupted,
    /// Game data or a world is unusable.
    #[doc(hidden)]
    #[error(transparent)]
    Sim(#[from] tickwright_sim::Error),
    /// A match cannot go on.
    #[doc(hidden)]
    #[error(transparent)]
    Net(#[from] tickwright_net::Error),
    /// The scoreboard cannot be used.
    #[doc(hidden)]
    #[error(transparent)]
    Server(#[from] tickwright_server::Error),
    /// There is no picture.
    #[cfg(feature = "client")]
    #[doc(hidden)]
    #[error(transparent)]
    Media(#[from] tickwright_media::Error),
}

impl Error {
    pub(crate) fn about(subject: impl Display, why: impl Display) -> Self {
        Self::About { subject: subject.to_string(), why: why.to_string() }
    }

    pub(crate) fn reading(path: &Path, why: impl Display) -> Self {
        Self::about(format_args!("cannot read {}", path.display()), why)
    }

    pub(crate) fn writing(path: &Path, why: impl Display) -> Self {
        Self::about(format_args!("cannot write {}", path.display()), why)
    }
}
