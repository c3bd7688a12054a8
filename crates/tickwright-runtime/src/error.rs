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
    #[error("{subject}: {cause}")]
    About {
        /// The file, address or device, or what could not be done.
        subject: String,
        /// What is wrong with it.
        cause: String,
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
    Scoreboard(#[from] tickwright_scores::Error),
    /// A failure in a layer above the runtime, such as the renderer.
    #[doc(hidden)]
    #[error(transparent)]
    Front(Box<dyn std::error::Error + Send + Sync>),
}

#[doc(hidden)]
impl Error {
    pub fn about(subject: impl Display, cause: impl Display) -> Self {
        Self::About { subject: subject.to_string(), cause: cause.to_string() }
    }

    pub fn reading(path: &Path, cause: impl Display) -> Self {
        Self::about(format_args!("cannot read {}", path.display()), cause)
    }

    pub fn writing(path: &Path, cause: impl Display) -> Self {
        Self::about(format_args!("cannot write {}", path.display()), cause)
    }

    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    pub fn front(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Front(Box::new(error))
    }
}
