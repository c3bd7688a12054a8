//! A guest's connection to its host, and how long that host has been silent.

use super::dialler::{Dialler, EAGERLY};
use crate::Error;
use crate::peer::{Credentials, PeerId};
use crate::role::Context;
use crate::succession::Handover;
use std::net::SocketAddr;
use std::time::Duration;

/// After this much silence a guest gets in touch with the candidates.
const UNEASY_AFTER: Duration = Duration::from_secs(1);
/// After this much it looks for a successor.
pub const ORPHANED_AFTER: Duration = Duration::from_secs(3);
/// A longer gap between two updates means that this process was suspended.
const SUSPENSION: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct HostLink {
    /// `None` before we know where the host is, and after we have stepped down as the host.
    pub dialler: Option<Dialler>,
    /// A new connection, on which we have yet to say hello.
    pub unannounced: Option<Credentials>,
    pub goodbye: Option<Goodbye>,
    /// Set once this host will not have us back.
    pub rejection: Option<Rejection>,
    heard_at: Duration,
    /// How much had then arrived of a large message.
    partial_bytes: u64,
    /// The time of the last update.
    pub now: Duration,
}

#[derive(Clone, Copy)]
pub struct Goodbye {
    pub handover: Handover,
    pub at: Duration,
}

pub struct Rejection {
    pub error: Error,
    pub at: Duration,
}

impl HostLink {
    pub fn new(now: Duration, dialler: Option<Dialler>) -> Self {
        Self { dialler, heard_at: now, now, ..Self::default() }
    }

    pub fn connection(&self) -> Option<PeerId> {
        self.dialler.as_ref()?.connection()
    }

    pub fn address(&self) -> Option<SocketAddr> {
        Some(self.dialler.as_ref()?.contact.address())
    }

    pub fn owns(&self, peer: PeerId) -> bool {
        self.dialler.as_ref().is_some_and(|dialler| dialler.owns(peer))
    }

    pub fn note_heard(&mut self, now: Duration) {
        self.heard_at = now;
    }

    pub fn note_partial_bytes(&mut self, now: Duration, partial_bytes: u64) {
        if self.partial_bytes != partial_bytes {
            self.partial_bytes = partial_bytes;
            self.heard_at = now;
        }
    }

    /// Call it at each update. Returns the time since the last, unless we were suspended for that:
    /// then it is not the host's silence either.
    pub fn advance(&mut self, now: Duration) -> Duration {
        let gap = now.saturating_sub(self.now);
        self.now = now;
        if gap <= SUSPENSION {
            return gap;
        }
        self.heard_at = now.min(self.heard_at + gap);
        Duration::ZERO
    }

    pub fn redial(&mut self, context: &mut Context) {
        if self.rejection.is_none()
            && self.goodbye.is_none()
            && let Some(dialler) = &mut self.dialler
        {
            dialler.redial(context, EAGERLY);
        }
    }

    pub fn close(&mut self, context: &mut Context) {
        self.unannounced = None;
        if let Some(dialler) = &mut self.dialler {
            dialler.close(context);
        }
    }

    /// Since when there has been no sign of life.
    pub fn silence(&self) -> Duration {
        self.now.saturating_sub(self.heard_at)
    }

    /// Whether the host is going, has gone, or may have.
    pub fn is_uneasy(&self) -> bool {
        self.goodbye.is_some() || self.rejection.is_some() || self.silence() >= UNEASY_AFTER
    }

    /// For how long it has been right to look for a successor by majority, if it is.
    pub fn orphaned_for(&self) -> Option<Duration> {
        match (&self.goodbye, &self.rejection) {
            (Some(goodbye), _) => self.now.checked_sub(goodbye.at + ORPHANED_AFTER),
            (None, Some(rejection)) => self.now.checked_sub(rejection.at),
            (None, None) => self.silence().checked_sub(ORPHANED_AFTER),
        }
    }
}
