//! What passes between the match protocol and the transport that carries it.

use crate::disconnect::Disconnect;
use crate::identity::Fingerprint;
use bytes::Bytes;
use smallvec::SmallVec;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

/// Names a connection. One transport never uses a number twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PeerId(pub u64);

/// A reliable stream to a peer. The messages on one channel arrive in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// For small messages, which should not wait.
    Control,
    /// For worlds and mods. It gives way to the control channel.
    Bulk,
}

/// The bytes of a datagram that has arrived. Most of a guest's fit without an allocation, which on a
/// server would be made by one thread and freed by another.
pub type DatagramBytes = SmallVec<[u8; 64]>;

/// What a transport reports about one peer.
pub enum Incoming {
    /// The connection is established. This comes before any message or datagram.
    Connected(Credentials),
    /// A datagram. These can be lost, and can overtake each other.
    Datagram(DatagramBytes),
    /// A message from either channel.
    Message(Bytes),
    /// A new measurement of the connection, about ten times a second.
    Quality(Quality),
    /// The connection has ended.
    Lost(Disconnect),
}

/// What a transport is asked to do for one peer.
pub enum Outgoing {
    /// Sends a datagram, which may be lost.
    Datagram(Vec<u8>),
    /// Sends a message reliably.
    Message(Channel, Bytes),
    /// More will be sent within this time, so acknowledgements can wait to ride with it.
    DelayAcks(Duration),
    /// Lifts the limit on the size of a stranger's messages.
    Trust,
    /// Closes the connection.
    Close,
    /// Closes the connection, telling the host that this is no goodbye: we may come back.
    Abandon,
}

/// What the TLS handshake has established about a connection.
#[derive(Clone, Copy)]
pub struct Credentials {
    /// The peer's address.
    pub address: SocketAddr,
    /// On a guest, the fingerprint of the host's key.
    pub fingerprint: Fingerprint,
    /// The channel binding: bytes that only the two ends of this TLS session know.
    pub binding: [u8; 32],
}

impl Default for Credentials {
    fn default() -> Self {
        Self {
            address: SocketAddr::from((Ipv4Addr::UNSPECIFIED, 0)),
            fingerprint: Fingerprint::default(),
            binding: [0; 32],
        }
    }
}

/// How a connection is doing.
#[derive(Clone, Copy, Default)]
pub struct Quality {
    /// The smoothed round-trip time.
    pub round_trip: Duration,
    /// Whether a packet was lost lately.
    pub is_lossy: bool,
    /// Bytes of messages that have arrived only in part.
    pub partial_bytes: u64,
    /// Where the peer is by now.
    pub address: Option<SocketAddr>,
}
