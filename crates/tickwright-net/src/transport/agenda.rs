//! Which links have something to do. A server has thousands, and most are idle in any one turn.

use crate::peer::PeerId;
use std::collections::BTreeSet;
use web_time::Instant;

#[derive(Default)]
pub struct Agenda {
    /// The links that may have something to deliver.
    to_poll: BTreeSet<PeerId>,
    /// Those that may have something to send.
    to_transmit: BTreeSet<PeerId>,
    /// When each link's earliest timer runs out.
    timeouts: BTreeSet<(Instant, PeerId)>,
}

impl Agenda {
    pub fn should_poll(&mut self, peer: PeerId) {
        self.to_poll.insert(peer);
    }

    pub fn should_transmit(&mut self, peer: PeerId) {
        self.to_transmit.insert(peer);
    }

    /// Takes the links that are to be polled, those included whose timers have run out.
    pub fn take_to_poll(&mut self, now: Instant) -> BTreeSet<PeerId> {
        let mut peers = std::mem::take(&mut self.to_poll);
        for &(timeout, peer) in &self.timeouts {
            if timeout > now {
                break;
            }
            peers.insert(peer);
        }
        peers
    }

    /// It stays the next until it [`has_transmitted`](Self::has_transmitted).
    pub fn next_to_transmit(&self) -> Option<PeerId> {
        self.to_transmit.first().copied()
    }

    pub fn has_transmitted(&mut self, peer: PeerId) {
        self.to_transmit.remove(&peer);
    }

    pub fn move_timeout(&mut self, peer: PeerId, old: Option<Instant>, new: Option<Instant>) {
        if old == new {
            return;
        }
        if let Some(old) = old {
            self.timeouts.remove(&(old, peer));
        }
        if let Some(new) = new {
            self.timeouts.insert((new, peer));
        }
    }

    pub fn earliest_timeout(&self) -> Option<Instant> {
        self.timeouts.first().map(|&(timeout, _)| timeout)
    }
}
