//! Why a command failed.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} is neither a checkout of the engine nor a URL")]
    UnknownEngine(String),
    #[error("{} is not empty", .0.display())]
    FolderNotEmpty(PathBuf),

    /// `cargo metadata` failed with this message.
    #[error("{0}")]
    Metadata(String),
    #[error("choose the game with --package; the programs here are: {}", .programs.join(", "))]
    AmbiguousPackage { programs: Vec<String> },
    #[error(
        "{package} has no library to swap; move the game to src/lib.rs, with `tickwright::export_game!`"
    )]
    NoLibrary { package: String },
    #[error("{package} does not build")]
    Build {
        package: String,
        /// A short form of the compiler's errors, which have been printed in full.
        summary: String,
    },

    #[error("cannot run cargo: {0}")]
    RunCargo(io::Error),
    #[error("cannot run {}: {source}", path.display())]
    RunGame { path: PathBuf, source: io::Error },
    #[error(transparent)]
    WaitForGame(io::Error),
    #[error("cannot watch for edits: {0}")]
    Watch(#[from] notify::Error),

    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write to {}: {source}", path.display())]
    WriteFolder { path: PathBuf, source: io::Error },
    #[error(transparent)]
    WriteFile(#[from] tickwright_files::Error),

    #[cfg(feature = "relay")]
    #[error(transparent)]
    Relay(#[from] tickwright_relay::RelayError),
    #[cfg(feature = "relay")]
    #[error("cannot handle signals: {0}")]
    Signals(ctrlc::Error),
}
