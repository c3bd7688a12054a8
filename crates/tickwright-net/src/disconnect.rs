//! The ways in which a connection ends.

use std::time::Duration;

/// A peer that is silent for this long is gone.
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(10);

/// Why a connection has ended, or was never made.
///
/// Its text says what the peer did, and follows the peer's name: "Ann left".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Disconnect {
    /// The peer closed the connection in good order.
    #[error("left")]
    ClosedByPeer,
    /// The peer has given up on this connection, and not on the match.
    #[error("has lost touch with this host")]
    Abandoned,
    /// We closed the connection in good order.
    #[error("was disconnected")]
    ClosedLocally,
    /// We have sent the peer a refusal.
    #[error("was sent away")]
    SentAway,
    /// Nothing arrived for the length of the idle timeout.
    #[error("was silent for {} seconds", IDLE_TIMEOUT.as_secs())]
    TimedOut,
    /// The host never answered.
    #[error("does not answer; check the address, the port and any firewall")]
    NoAnswer,
    /// The host no longer knows of the connection.
    #[error("has dropped this connection")]
    Reset,
    /// The host is at one of its limits on connections.
    #[error("has as many connections as it takes, in all or from your address")]
    HostIsFull,
    /// The connection would have been over one of our own limits.
    #[error("is over a limit on connections")]
    OverConnectionLimit,
    /// The peer began QUIC's handshake, and did not finish it within the idle timeout.
    #[error("never finished its handshake")]
    HandshakeTimedOut,
    /// The peer's key cannot be found in its certificate.
    #[error("has a certificate that cannot be read")]
    BadCertificate,
    /// Too much waits to be sent to the peer, or has waited too long.
    #[error("does not read what it is sent")]
    NotReading,
    /// The peer opened more streams than there are channels.
    #[error("opened too many streams")]
    TooManyStreams,
    /// The peer sent messages faster than the rate limit allows.
    #[error("sent more than 1,000 messages a second")]
    TooManyMessages,
    /// The peer announced a message that is over the size limit.
    #[error("sent a message of {length} bytes; the limit is {limit}")]
    MessageTooLong {
        /// The length that it announced, in bytes.
        length: usize,
        /// The longest that it may send.
        limit: usize,
    },
    /// QUIC ended the connection for any other reason.
    #[error("lost the connection: {detail}")]
    Quic {
        /// QUIC's own description, made safe to print.
        detail: String,
    },
}
