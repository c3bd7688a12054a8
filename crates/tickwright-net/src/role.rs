//! What a session needs of the part that it plays: host, guest or player of a replay.

use crate::peer::{Channel, Incoming, Outgoing, PeerId};
use crate::succession::Contact;
use crate::transport::{Accepting, Transport};
use crate::tunnel::Rendezvous;
use crate::wire::encode;
use crate::{DebugError, Error, Fingerprint, Notice, Observer, Request, Status, Timeline};
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::Program;

/// What a role can reach while it runs.
pub(crate) struct Context<'a> {
    pub now: Duration,
    pub observer: &'a mut dyn Observer,
    pub outgoing: &'a mut Vec<(PeerId, Outgoing)>,
    /// `None` where the session has no connections of its own.
    pub transport: Option<&'a mut Transport>,
}

impl Context<'_> {
    pub fn send(&mut self, peer: PeerId, channel: Channel, message: &impl serde::Serialize) {
        self.outgoing.push((peer, Outgoing::Message(channel, encode(message).into())));
    }

    pub fn send_datagram(&mut self, peer: PeerId, datagram: Vec<u8>) {
        self.outgoing.push((peer, Outgoing::Datagram(datagram)));
    }

    pub fn trust(&mut self, peer: PeerId) {
        self.outgoing.push((peer, Outgoing::Trust));
    }

    pub fn close(&mut self, peer: PeerId) {
        self.outgoing.push((peer, Outgoing::Close));
    }

    /// Closes every connection, and takes no new ones.
    pub fn close_all(&mut self) {
        if let Some(transport) = &mut self.transport {
            transport.close_all(self.now);
        }
    }

    /// Starts a connection; `None` if that address cannot have one.
    pub fn dial(&mut self, contact: Contact) -> Option<PeerId> {
        self.transport.as_mut()?.dial(self.now, contact).ok()
    }

    pub fn accept(&mut self, accepting: Accepting) {
        if let Some(transport) = &mut self.transport {
            transport.accepting = accepting;
        }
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

    /// Tells a host whether it may put its ticks off until the next snapshot is due.
    fn group_ticks(&mut self, _may_group: bool) {}

    /// Starts to bring into the cache what the next update will need.
    fn prefetch(&self) {}

    /// On a guest, its connection to the host.
    fn host_connection(&self) -> Option<PeerId> {
        None
    }

    /// Tells a guest of the first attempt to reach its host, and of any key that this has to have.
    fn set_host(&mut self, _contact: Contact, _attempt: PeerId, _pin: Option<Fingerprint>) {}

    /// Tells a host that its match has a code.
    fn set_rendezvous(&mut self, _context: &mut Context, _rendezvous: Rendezvous) {}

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
