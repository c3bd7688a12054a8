//! Why a relay does not start.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

/// Why a relay does not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RelayError {
    /// Its TCP port is taken, or is not ours to take.
    #[error("cannot listen on {address} (TCP): {source}")]
    ListenTcp {
        /// Where it tried.
        address: SocketAddr,
        /// The system's error.
        source: io::Error,
    },
    /// The same, for the port of address discovery.
    #[error("cannot listen on {address} (UDP): {detail}")]
    ListenUdp {
        /// Where it tried.
        address: SocketAddr,
        /// The system's description.
        detail: String,
    },
    /// The same, for the port of the metrics.
    #[error("cannot serve metrics on {address}: {source}")]
    ListenMetrics {
        /// Where it tried.
        address: SocketAddr,
        /// The system's error.
        source: io::Error,
    },
    /// The file of the certificate or of the key cannot be read.
    #[error("cannot read {}: {source}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },
    /// The certificate's file holds something else.
    #[error("{} holds no usable certificate in PEM", .0.display())]
    BadCertificate(PathBuf),
    /// The key's file holds something else.
    #[error("{} holds no usable, unencrypted private key in PEM", .0.display())]
    BadKey(PathBuf),
    /// The key is another certificate's.
    #[error("the key in {} does not match the certificate in {}", key.display(), certificate.display())]
    KeyMismatch {
        /// The certificate's file.
        certificate: PathBuf,
        /// The key's file.
        key: PathBuf,
    },
    /// This machine cannot start its threads.
    #[error("cannot start the relay's threads: {0}")]
    Threads(io::Error),
}
