//! Why a write has failed.

use crate::kind::Kind;
use std::io;
use std::path::{Path, PathBuf};

/// A write that was refused, or that failed.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct Error {
    /// The file, as the caller named it.
    pub path: PathBuf,
    /// What stood in the way.
    pub cause: Cause,
}

/// What stood in the way of a write.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    /// The file is protected as this kind.
    #[error("it is {0}")]
    Protected(Kind),
    /// A stream or an update, of this process or another, has the file.
    #[error("a running match or another process is writing it")]
    InUse,
    /// The path names a folder.
    #[error("it is a folder")]
    IsFolder,
    /// The folder that would hold the file does not exist.
    #[error("there is no folder {}", .0.display())]
    NoFolder(PathBuf),
    /// A file that has to be written in place is partly new.
    #[error("{error}; it is partly written, and all of the new file is in {}", complete_copy.display())]
    PartlyWritten {
        /// What the system said.
        error: io::Error,
        /// Where the new bytes are kept.
        complete_copy: PathBuf,
    },
    /// The system refused.
    #[error(transparent)]
    System(#[from] io::Error),
}

impl Cause {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error { path: path.into(), cause: self }
    }
}
