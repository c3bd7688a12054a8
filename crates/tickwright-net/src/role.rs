//! The seam between the match protocol and whatever carries it.

#![expect(missing_docs, reason = "only the server shares these")]

use crate::{Error, Fingerprint, Observer, Request, Status, Timeline};
use bytes::Bytes;
use std::{net::SocketAddr, time::Duration};

/// Names a connection. Never used twice by one transport.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PeerId(pub u64);

/// Messages on one lane arrive in order. Bulk gives way to control.
#[derive(Clone, Copy)]
pub enum Lane {
    Control,
    Bulk,
}

pub enum Incoming {
    Connected(Credentials),
    Datagram(Bytes),
    Message(Bytes),
    Quality(Quality),
    /// The connection is gone, for this reason.
    Lost(String),
}

#[derive(Clone, Copy)]
pub struct Credentials {
    pub address: SocketAddr,
    /// On a guest, the host's.
    pub fingerprint: Fingerprint,
    /// Known to the two ends of this TLS session alone.
    pub binding: [u8; 32],
}

impl Default for Credentials {
    fn default() -> Self {
        Self { address: ([0; 4], 0).into(), fingerprint: Fingerprint::default(), binding: [0; 32] }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Quality {
    pub round_trip: Duration,
    /// Whether a packet was lost lately.
    pub lossy: bool,
    /// Bytes of messages that have arrived only in part.
    pub arriving: u64,
}

pub enum Outgoing {
    Datagram(Vec<u8>),
    Message(Lane, Bytes),
    /// More will be sent within this time, and acknowledgements can wait to ride with it.
    Hush(Duration),
    Close,
}

/// What a role can reach while it runs.
pub(crate) struct Context<'a> {
    pub now: Duration,
    pub observer: &'a mut dyn Observer,
    pub outgoing: &'a mut Vec<(PeerId, Outgoing)>,
}

impl Context<'_> {
    pub fn send(&mut self, peer: PeerId, lane: Lane, message: &impl serde::Serialize) {
        self.outgoing.push((peer, Outgoing::Message(lane, crate::wire::encode(message).into())));
    }
}

/// A host, a guest or the player of a replay.
pub(crate) trait Role: Send {
    fn handle(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        incoming: Incoming,
    ) -> Result<(), Error>;
    fn request(&mut self, context: &mut Context, request: Request) -> Result<(), Error>;
    /// Does whatever is due.
    fn update(&mut self, context: &mut Context) -> Result<(), Error>;
    /// When something is next due.
    fn wake(&self) -> Duration;
    fn status(&self) -> Status;
    fn timeline(&self) -> Option<&Timeline>;
    /// What the local player is shown of that.
    fn shown(&self) -> Option<&Timeline> {
        self.timeline()
    }
    /// Whether a datagram would let it go on sooner than [`wake`](Self::wake) says.
    fn awaits_input(&self) -> bool {
        true
    }
    /// Itself, if it hosts a match that can take new code.
    fn swappable(&mut self) -> Option<&mut crate::host::Host> {
        None
    }
}
