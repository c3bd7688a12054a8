//! Why the LAN cannot be used.

/// Why a match cannot be announced, or the LAN cannot be searched.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The host listens where no other machine can reach it.
    #[error("it listens on loopback")]
    Loopback,
    /// A socket or a thread cannot be had, or that thread has stopped.
    #[error(transparent)]
    Mdns(#[from] mdns_sd::Error),
}
