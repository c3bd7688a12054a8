//! What a host has yet to tell a guest about when its datagrams arrived.

use crate::tunnel::is_tunnelled;
use crate::wire::Timestamp;
use smallvec::SmallVec;
use std::net::SocketAddr;

/// About as many datagrams as TCP holds up while it sends one again, on a slow link.
const RELAYED_LIMIT: usize = 16;

/// Each datagram to the guest takes one, oldest first.
///
/// On UDP the newest says it all. A relay's TCP holds datagrams up and then delivers them together,
/// the newest on time, so there the guest has to hear of each to know how late they can be.
pub struct Leads {
    waiting: SmallVec<[Timestamp; RELAYED_LIMIT]>,
    limit: usize,
}

impl Leads {
    pub fn new(guest: SocketAddr) -> Self {
        let limit = if is_tunnelled(guest) { RELAYED_LIMIT } else { 1 };
        Self { waiting: SmallVec::new(), limit }
    }

    /// Notes a datagram's lead. It has none while the match's clock stands still.
    pub fn note(&mut self, lead: Option<Timestamp>) {
        let Some(lead) = lead else {
            self.waiting.clear();
            return;
        };
        if self.waiting.len() == self.limit {
            self.waiting.remove(0);
        }
        self.waiting.push(lead);
    }

    pub fn take(&mut self) -> Option<Timestamp> {
        if self.waiting.is_empty() { None } else { Some(self.waiting.remove(0)) }
    }
}

#[test]
fn a_burst_is_told_in_full_only_through_a_tunnel() {
    let told = |guest| {
        let mut leads = Leads::new(guest);
        for stamps in [48, 32, 16] {
            leads.note(Some(Timestamp::new(stamps)));
        }
        std::iter::from_fn(|| leads.take()).map(Timestamp::stamps).collect::<Vec<_>>()
    };
    assert_eq!(told(crate::tunnel::TunnelKey([7; 32]).address()), [48, 32, 16]);
    assert_eq!(told(([127, 0, 0, 1], 7777).into()), [16]);
}
