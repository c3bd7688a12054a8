//! The match protocol with a meddler between host and guest.
//!
//! QUIC would drop an altered packet unread, so here the two are joined without it. That is what
//! a hostile peer, who holds the keys, can do.

use crate::role::{Context, Incoming, Outgoing, PeerId, Role};
use crate::{
    Error, HostOptions, JoinOptions, Mode, Pilot, Request, TICK, guest::Guest, host::Host,
};
use std::sync::Arc;
use tickwright_sim::{Program, Tick, World};

const TICKS: u32 = 90;

/// Plays a second and a half between two bots. `meddle` may change each message and datagram.
///
/// Returns the host's last tick, and what ended the guest's session if something did. Panics if
/// anything ends the host's.
pub fn tamper(
    program: &Arc<dyn Program>,
    world: World,
    mode: Mode,
    mut meddle: impl FnMut(&mut Vec<u8>),
) -> (Tick, Option<Error>) {
    let options = HostOptions {
        mode,
        online: true,
        bots: world.seats().len() as u16,
        ..HostOptions::default()
    };
    let guest =
        Guest::new(program.clone(), JoinOptions { pilot: Pilot::Bot(0), ..JoinOptions::default() });
    let mut roles: [Box<dyn Role>; 2] =
        [Box::new(Host::new(program.clone(), world, options)), Box::new(guest)];
    let mut inboxes = [(); 2].map(|()| vec![Incoming::Connected(Default::default())]);
    let mut failures = [None, None];
    for round in 0..TICKS {
        for (side, role) in roles.iter_mut().enumerate() {
            let inbox = std::mem::take(&mut inboxes[side]);
            let mut outgoing = Vec::new();
            let context =
                &mut Context { now: TICK * round, observer: &mut (), outgoing: &mut outgoing };
            let run = || {
                inbox
                    .into_iter()
                    .try_for_each(|incoming| role.handle(context, PeerId(1), incoming))?;
                if round % 30 == 10 {
                    role.request(context, Request::Chat("hello".into()))?;
                }
                role.update(context)
            };
            failures[side] = failures[side].take().or_else(|| run().err());
            // Showing a status must not panic either.
            role.status();
            inboxes[1 - side].extend(outgoing.into_iter().filter_map(|(_, outgoing)| {
                let (mut bytes, arrive): (Vec<u8>, fn(_) -> _) = match outgoing {
                    Outgoing::Datagram(bytes) => (bytes, Incoming::Datagram),
                    Outgoing::Message(_, bytes) => (bytes.into(), Incoming::Message),
                    Outgoing::Hush(_) => return None,
                    Outgoing::Close => return Some(Incoming::Lost("left".into())),
                };
                meddle(&mut bytes);
                Some(arrive(bytes.into()))
            }));
        }
    }
    let [host, guest] = failures;
    assert!(host.is_none(), "a guest ended the host's session: {host:?}");
    (roles[0].status().confirmed, guest)
}
