//! The crate's error type.

use std::io;
use std::net::{AddrParseError, SocketAddr};
use std::path::PathBuf;

/// An error of any type, which the server only shows. Callbacks into the engine return these.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Why a server cannot start, or a host's records could not be kept.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The UDP port cannot be opened.
    #[error("cannot listen on {address}: {cause}")]
    Listen {
        /// The address that was asked for.
        address: SocketAddr,
        /// What the system said.
        cause: io::Error,
    },
    /// The TCP port of `/metrics` cannot be opened.
    #[error("cannot serve metrics on {address}: {cause}")]
    ServeMetrics {
        /// The address that was asked for.
        address: SocketAddr,
        /// What the system said.
        cause: io::Error,
    },
    /// QUIC cannot be set up with the server's key.
    #[error(transparent)]
    Transport(tickwright_net::Error),
    /// The system has refused to start a thread.
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
    /// The save to go on from would lose its lock.
    #[error("--load: that save is of a room that had a password; give one with --password")]
    LoadNeedsPassword,
    /// The file of bans cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    ReadBans {
        /// The file of bans.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A line in the file of bans is neither an address nor a comment.
    #[error("cannot read {}: line {line}: {cause}", path.display())]
    ParseBans {
        /// The file of bans.
        path: PathBuf,
        /// The line's number, from 1.
        line: usize,
        /// Why it is not an address.
        cause: AddrParseError,
    },
    /// A ban has been made or lifted, but its file could not be changed.
    #[error("{0}; it holds until this process ends")]
    WriteBans(tickwright_files::Error),
    /// The scoreboard cannot be read or written. It is left as it is.
    #[error(transparent)]
    Scoreboard(#[from] tickwright_scores::Error),
    /// A file or a folder cannot be written.
    #[error(transparent)]
    Write(#[from] tickwright_files::Error),
}
