//! What a session needs of the part that it plays: host, guest or player of a replay.

use crate::peer::{Channel, Incoming, Outgoing, PeerId};
use crate::wire::encode;
use crate::{DebugError, Error, Notice, Observer, Request, Status, Timeline};
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::Program;

/// What a role can reach while it runs.
pub(crate) struct Context<'a> {
    pub now: Duration,
    pub observer: &'a mut dyn Observer,
    pub outgoing: &'a mut Vec<(PeerId, Outgoing)>,
}

impl Context<'_> {
    pub fn send(&mut self, peer: PeerId, channel: Channel, message: &impl serde::Serialize) {
        self.outgoing.push((peer, Outgoing::Message(channel, encode(message).into())));
    }

    pub fn send_datagram(&mut self, peer: PeerId, datagram: Vec<u8>) {
        self.outgoing.push((peer, Outgoing::Datagram(datagram)));
    }

    pub fn close(&mut self, peer: PeerId) {
        self.outgoing.push((peer, Outgoing::Close));
    }

    /// Tells the local player some news.
    pub fn inform(&mut self, text: impl Into<String>) {
        self.observer.notice(Notice::Info(text.into()));
    }

    /// Answers a command from the console.
    pub fn reply(&mut self, reply: Result<String, DebugError>) {
        self.observer.notice(Notice::Reply(reply));
    }

    /// Tells the local player of a fault that the session survives.
    pub fn warn(&mut self, text: impl Into<String>) {
        self.observer.notice(Notice::Warning(text.into()));
    }
}

/// A host, a guest or the player of a replay. An error from any method but
/// [`swap`](Self::swap) ends the session.
pub(crate) trait Role: Send {
    /// Takes in what the transport reports about a peer.
    fn handle(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        incoming: Incoming,
    ) -> Result<(), Error>;

    /// Takes in a request of the local player's.
    fn request(&mut self, context: &mut Context, request: Request) -> Result<(), Error>;

    /// Does whatever is due.
    fn update(&mut self, context: &mut Context) -> Result<(), Error>;

    /// When something is next due.
    fn wake(&self) -> Duration;

    fn status(&self) -> Status;

    /// The recent worlds, once there are any.
    fn timeline(&self) -> Option<&Timeline>;

    /// As much of the timeline as the local player may see.
    fn shown(&self) -> Option<&Timeline> {
        self.timeline()
    }

    /// Whether a datagram would let it go on sooner than [`wake`](Self::wake) says.
    fn awaits_input(&self) -> bool {
        true
    }

    /// Goes on with other code, on the same state. A failure leaves the old code running.
    fn swap(
        &mut self,
        _program: Arc<dyn Program>,
        _observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        Err(Error::NotSwappable)
    }

    /// Why the match has halted to wait for other code. Each fault is returned once.
    fn take_fault(&mut self) -> Option<tickwright_sim::Error> {
        None
    }
}
