//! Getting a connection to one peer, however often that fails.

use crate::peer::{Outgoing, PeerId};
use crate::role::Context;
use crate::succession::Contact;
use std::time::Duration;

/// QUIC waits twice as long after each lost packet. So while it matters, a new attempt starts this
/// often, beside those that may yet succeed.
pub const EAGERLY: Duration = Duration::from_secs(2);
pub const IDLY: Duration = Duration::from_secs(20);

pub struct Dialler {
    pub contact: Contact,
    attempts: Vec<PeerId>,
    connection: Option<PeerId>,
    last_attempt: Option<Duration>,
}

impl Dialler {
    pub fn new(contact: Contact) -> Self {
        Self { contact, attempts: Vec::new(), connection: None, last_attempt: None }
    }

    pub fn with_attempt(contact: Contact, attempt: PeerId) -> Self {
        Self { attempts: vec![attempt], ..Self::new(contact) }
    }

    pub fn connection(&self) -> Option<PeerId> {
        self.connection
    }

    pub fn owns(&self, peer: PeerId) -> bool {
        self.connection == Some(peer) || self.attempts.contains(&peer)
    }

    /// Starts another attempt, if there is no connection and the last is `interval` old.
    pub fn redial(&mut self, context: &mut Context, interval: Duration) {
        let is_due = self.last_attempt.is_none_or(|last| context.now >= last + interval);
        if self.connection.is_none() && is_due {
            self.last_attempt = Some(context.now);
            self.attempts.extend(context.dial(self.contact));
        }
    }

    /// Keeps the attempt that has succeeded, and drops the others.
    pub fn note_connected(&mut self, context: &mut Context, peer: PeerId) {
        for attempt in self.attempts.drain(..) {
            if attempt != peer {
                context.close(attempt);
            }
        }
        self.connection = Some(peer);
    }

    /// Returns whether it was the connection that has ended, and not just an attempt.
    pub fn note_lost(&mut self, peer: PeerId) -> bool {
        self.attempts.retain(|&attempt| attempt != peer);
        self.connection.take_if(|connection| *connection == peer).is_some()
    }

    /// We stay in the match, so the peer is to remember us.
    pub fn close(&mut self, context: &mut Context) {
        for peer in self.attempts.drain(..).chain(self.connection.take()) {
            context.outgoing.push((peer, Outgoing::Abandon));
        }
    }
}
