//! The match protocol, with its bytes altered on their way between host and guest.
//!
//! QUIC would drop an altered packet unread, so here the two are joined without it. That is what
//! a hostile peer, who holds the keys, can do.

use crate::guest::Guest;
use crate::host::Host;
use crate::peer::{Credentials, Incoming, Outgoing, PeerId};
use crate::role::{Context, Role};
use crate::succession::{SessionId, Standby};
use crate::{Disconnect, Error, HostOptions, JoinOptions, Pilot, Request, TICK};
use std::sync::Arc;
use tickwright_sim::{Mode, Program, Tick, World};

/// Each round is one tick long.
const ROUNDS: u32 = 90;
/// The rounds in which both sides chat.
const CHAT_ROUNDS: [u32; 3] = [10, 40, 70];

/// What came of a match that was tampered with.
#[derive(Debug)]
pub struct TamperedMatch {
    /// The last tick that the host confirmed.
    pub host_tick: Tick,
    /// What ended the guest's session, if anything did.
    pub guest_failure: Option<Error>,
}

/// Plays a second and a half between two bots. `alter` may change each message and datagram.
///
/// Panics if anything ends the host's session.
pub fn tamper(
    program: &Arc<dyn Program>,
    world: World,
    mode: Mode,
    mut alter: impl FnMut(&mut Vec<u8>),
) -> TamperedMatch {
    let bots = world.seats().len() as u16;
    let host_options =
        HostOptions { mode, online: true, migrates: true, bots, ..HostOptions::default() };
    let standby = Standby { session: SessionId([1; 8]), ..Standby::default() };
    let guest_options = JoinOptions { pilot: Pilot::Bot(0), standby, ..JoinOptions::default() };
    let mut host = Peer::new(Host::new(program.clone(), world, host_options));
    let mut guest = Peer::new(Guest::new(program.clone(), guest_options));

    for round in 0..ROUNDS {
        guest.inbox.extend(host.play_round(round, &mut alter));
        host.inbox.extend(guest.play_round(round, &mut alter));
    }

    assert!(host.failure.is_none(), "a guest ended the host's session: {:?}", host.failure);
    TamperedMatch { host_tick: host.role.status().confirmed, guest_failure: guest.failure }
}

struct Peer<R> {
    role: R,
    inbox: Vec<Incoming>,
    failure: Option<Error>,
}

impl<R: Role> Peer<R> {
    fn new(role: R) -> Self {
        Self { role, inbox: vec![Incoming::Connected(Credentials::default())], failure: None }
    }

    /// Returns what reaches the other side.
    fn play_round(&mut self, round: u32, alter: &mut impl FnMut(&mut Vec<u8>)) -> Vec<Incoming> {
        let inbox = std::mem::take(&mut self.inbox);
        let mut outgoing = Vec::new();
        if self.failure.is_none() {
            let mut context = Context {
                now: TICK * round,
                observer: &mut (),
                outgoing: &mut outgoing,
                transport: None,
            };
            self.failure = self.run(&mut context, round, inbox).err();
        }
        // Showing a status must not panic either.
        self.role.status();

        let mut arrivals = Vec::new();
        for (_, sent) in outgoing {
            match sent {
                Outgoing::Datagram(mut bytes) => {
                    alter(&mut bytes);
                    arrivals.push(Incoming::Datagram(bytes.into()));
                }
                Outgoing::Message(_, bytes) => {
                    let mut bytes = Vec::from(bytes);
                    alter(&mut bytes);
                    arrivals.push(Incoming::Message(bytes.into()));
                }
                Outgoing::DelayAcks(_) | Outgoing::Trust => {}
                Outgoing::Close | Outgoing::Abandon => {
                    arrivals.push(Incoming::Lost(Disconnect::ClosedByPeer));
                }
            }
        }
        arrivals
    }

    fn run(
        &mut self,
        context: &mut Context,
        round: u32,
        inbox: Vec<Incoming>,
    ) -> Result<(), Error> {
        for incoming in inbox {
            self.role.handle(context, PeerId(1), incoming)?;
        }
        if CHAT_ROUNDS.contains(&round) {
            self.role.request(context, Request::Chat("hello".into()))?;
        }
        self.role.update(context)
    }
}
