//! One peer's part in a match: a role, and the transport that connects it to the others.

use crate::host::Host;
use crate::identity::random_bytes;
use crate::migration::Participant;
use crate::peer::{Incoming, Outgoing, PeerId};
use crate::replay::{Playback, Purpose};
use crate::role::{Context, Role};
use crate::succession::{Contact, SessionId, Standby};
use crate::transport::{Accepting, Limits, Route, Transport};
use crate::tunnel::{Invitation, Rendezvous, TunnelKey};
use crate::{
    Error, Fingerprint, Health, HostKey, HostOptions, JoinOptions, Observer, Phase, Replay,
    Request, Status, Timeline, check_mode,
};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::{Program, Tick, World, prefetch};

/// One peer's part in one match.
///
/// `now` is the time since any fixed moment and must not go back. After [`handle`](Self::handle)
/// or [`request`](Self::request), and at [`wake`](Self::wake), call [`update`](Self::update) and
/// then [`transmit`](Self::transmit) until it has nothing more.
pub struct Session {
    role: Box<dyn Role>,
    /// `None` in a local match, a replay and a server's room.
    transport: Option<Transport>,
    requests: Vec<Request>,
    /// What a server has delivered to this room since the last update.
    deliveries: Vec<Delivery>,
    outgoing: Vec<(PeerId, Outgoing)>,
    /// For the role, at the next update.
    rendezvous: Option<Rendezvous>,
    failure: Option<Error>,
}

struct Delivery {
    arrival: Duration,
    peer: PeerId,
    incoming: Incoming,
}

impl Session {
    fn new(role: impl Role + 'static, transport: Option<Transport>) -> Self {
        Self {
            role: Box::new(role),
            transport,
            requests: Vec::new(),
            deliveries: Vec::new(),
            outgoing: Vec::new(),
            rendezvous: None,
            failure: None,
        }
    }

    /// Hosts a match that goes on from `world`.
    pub fn host(
        program: Arc<dyn Program>,
        world: World,
        mut options: HostOptions,
    ) -> Result<Self, Error> {
        if !options.online {
            return Self::room(program, world, options);
        }
        check_mode(&*program, options.mode, true)?;
        let key = *options.key.get_or_insert_with(HostKey::random);
        let transport = Transport::listen(&key, Limits::FOR_A_PLAYER, options.quic_seed)?;
        options.migrates = options.player.is_some();
        if let Some(as_guest) = &mut options.as_guest {
            as_guest.standby = standby(&key, as_guest.tunnel_key, options.quic_seed);
        }
        let as_guest = options.as_guest.clone();
        let probe = options.probe;
        let host = Host::new(program.clone(), world, options);
        Ok(Self::new(Participant::host(program, key, host, as_guest, probe), Some(transport)))
    }

    /// Hosts a match with no transport, for a server that shares one among its rooms.
    pub fn room(
        program: Arc<dyn Program>,
        world: World,
        options: HostOptions,
    ) -> Result<Self, Error> {
        check_mode(&*program, options.mode, options.online)?;
        Ok(Self::new(Host::new(program, world, options), None))
    }

    /// Joins the match at `address`.
    pub fn join(
        program: Arc<dyn Program>,
        now: Duration,
        address: SocketAddr,
        options: JoinOptions,
    ) -> Result<Self, Error> {
        let mut session = Self::join_later(program, options)?;
        session.dial_host(now, Contact::Address(address), None)?;
        Ok(session)
    }

    /// A guest that waits for its code to be looked up, and then for [`connect`](Self::connect).
    #[doc(hidden)]
    pub fn join_later(program: Arc<dyn Program>, mut options: JoinOptions) -> Result<Self, Error> {
        let key = HostKey::of(&options.secret);
        let mut transport = Transport::listen(&key, Limits::FOR_A_PLAYER, options.quic_seed)?;
        transport.accepting = Accepting::Nobody;
        options.standby = standby(&key, options.tunnel_key, options.quic_seed);
        Ok(Self::new(Participant::guest(program, key, options), Some(transport)))
    }

    /// Joins the host that a code stands for.
    #[doc(hidden)]
    pub fn connect(&mut self, now: Duration, invitation: &Invitation) {
        let contact = Contact::Tunnel(invitation.host);
        if let Err(error) = self.dial_host(now, contact, Some(invitation.fingerprint)) {
            self.fail(error);
        }
    }

    fn dial_host(
        &mut self,
        now: Duration,
        contact: Contact,
        pin: Option<Fingerprint>,
    ) -> Result<(), Error> {
        if let Some(transport) = &mut self.transport {
            self.role.set_host(contact, transport.dial(now, contact)?, pin);
        }
        Ok(())
    }

    /// Ends the session, for a cause that only its driver can know of.
    #[doc(hidden)]
    pub fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }

    /// Tells a host that its match has a code, which it passes on to its guests.
    #[doc(hidden)]
    pub fn set_rendezvous(&mut self, rendezvous: Rendezvous) {
        self.rendezvous = Some(rendezvous);
    }

    /// The peers that it has begun to dial through a tunnel since the last call.
    #[doc(hidden)]
    pub fn take_introductions(&mut self) -> Vec<TunnelKey> {
        match &mut self.transport {
            Some(transport) => std::mem::take(&mut transport.introductions),
            None => Vec::new(),
        }
    }

    /// Plays a replay in real time, up to `last` or else until asked to leave.
    pub fn watch(replay: Replay, last: Option<Tick>) -> Result<Self, Error> {
        Ok(Self::new(Playback::new(replay, last, Purpose::Watch)?, None))
    }

    /// Plays a replay as fast as it can, up to `last` or else to its end, and fails if it departs
    /// from its recorded hashes.
    pub fn verify(replay: Replay, last: Option<Tick>) -> Result<Self, Error> {
        let last = last.unwrap_or(Tick(u64::MAX));
        Ok(Self::new(Playback::new(replay, Some(last), Purpose::Verify)?, None))
    }

    /// Gives a room what arrived from a peer at that time.
    pub fn deliver(&mut self, arrival: Duration, peer: PeerId, incoming: Incoming) {
        self.deliveries.push(Delivery { arrival, peer, incoming });
    }

    /// What a room has to send.
    pub fn take_outgoing(&mut self) -> Vec<(PeerId, Outgoing)> {
        let next_time = Vec::with_capacity(self.outgoing.len());
        std::mem::replace(&mut self.outgoing, next_time)
    }

    /// Whether a room should be updated for a datagram, and not just when it [wakes](Self::wake).
    pub fn awaits_input(&self) -> bool {
        self.role.awaits_input()
    }

    /// Lets a room in snapshot mode put its ticks off until the next snapshot is due, and run them
    /// in a row. Guests see no other ticks, and the room is then fetched into the cache only once.
    #[doc(hidden)]
    pub fn group_ticks(&mut self, may_group: bool) {
        self.role.group_ticks(may_group);
    }

    /// Starts to bring into the cache what the next update will need, for a room that has not run for
    /// a while.
    #[doc(hidden)]
    pub fn prefetch(&self) {
        prefetch(&*self.role);
        self.role.prefetch();
    }

    /// Takes in a UDP packet.
    pub fn handle(&mut self, now: Duration, from: impl Into<Route>, packet: &[u8]) {
        if let Some(transport) = &mut self.transport {
            transport.handle(now, from.into(), packet);
        }
    }

    /// Queues a request of the local player's for the next update.
    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    /// Goes on with other code, on the same state. A failure leaves the old code running.
    pub fn swap(
        &mut self,
        program: Arc<dyn Program>,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        self.role.swap(program, observer)
    }

    /// Why a [swappable](HostOptions::swappable) match has halted to wait for other code. Each
    /// fault is returned once.
    pub fn take_fault(&mut self) -> Option<tickwright_sim::Error> {
        self.role.take_fault()
    }

    /// How the connections are doing; `None` in a match that has no network.
    pub fn health(&self) -> Option<Health> {
        Some(self.transport.as_ref()?.health(self.role.host_connection()))
    }

    /// Does whatever is due, and tells `observer` what came of it.
    pub fn update(&mut self, now: Duration, observer: &mut dyn Observer) {
        if self.failure.is_none() {
            self.failure = self.run_role(now, observer).err();
        }

        let Some(transport) = &mut self.transport else { return };
        for (peer, outgoing) in self.outgoing.drain(..) {
            transport.send(now, peer, outgoing);
        }
        if self.failure.is_some() {
            transport.close_all(now);
            // The role no longer listens, but the connections still need polling to close.
            while transport.receive(now).is_some() {}
        }
    }

    fn run_role(&mut self, now: Duration, observer: &mut dyn Observer) -> Result<(), Error> {
        let transport = self.transport.as_mut();
        let context = &mut Context { now, observer, outgoing: &mut self.outgoing, transport };
        for delivery in self.deliveries.drain(..) {
            context.now = delivery.arrival;
            self.role.handle(context, delivery.peer, delivery.incoming)?;
        }

        context.now = now;
        while let Some(transport) = &mut context.transport
            && let Some((peer, incoming)) = transport.receive(now)
        {
            self.role.handle(context, peer, incoming)?;
        }
        if let Some(rendezvous) = self.rendezvous.take() {
            self.role.set_rendezvous(context, rendezvous);
        }
        for request in self.requests.drain(..) {
            self.role.request(context, request)?;
        }
        self.role.update(context)
    }

    /// Puts the next packet to send into `packet`, and says where to.
    pub fn transmit(&mut self, now: Duration, packet: &mut Vec<u8>) -> Option<SocketAddr> {
        self.transmit_routed(now, packet).map(|route| route.remote)
    }

    /// Like [`transmit`](Self::transmit), but also says from which of our addresses.
    #[doc(hidden)]
    pub fn transmit_routed(&mut self, now: Duration, packet: &mut Vec<u8>) -> Option<Route> {
        self.transport.as_mut()?.transmit(now, packet)
    }

    /// When to update next, if nothing arrives before.
    pub fn wake(&self) -> Duration {
        let for_role = if self.failure.is_some() {
            Duration::MAX
        } else if self.requests.is_empty() {
            self.role.wake()
        } else {
            Duration::ZERO
        };
        match &self.transport {
            Some(transport) => for_role.min(transport.wake()),
            None => for_role,
        }
    }

    /// How things stand.
    pub fn status(&self) -> Status {
        let mut status = self.role.status();
        if self.failure.is_some() || status.phase == Phase::Done {
            let is_lingering = self.transport.as_ref().is_some_and(Transport::is_lingering);
            status.outage = None;
            status.goes_on = false;
            status.phase = if is_lingering { Phase::Closing } else { Phase::Done };
        }
        status
    }

    /// What ended the session, if it did not end in good order.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// The recent worlds and cues, once there are any.
    pub fn timeline(&self) -> Option<&Timeline> {
        self.role.timeline()
    }

    /// The timeline, less what the game hides from the local player. Whatever presents a match
    /// reads this.
    pub fn shown(&self) -> Option<&Timeline> {
        self.role.shown()
    }

    /// The world at the last confirmed tick.
    pub fn confirmed_world(&self) -> Option<&World> {
        self.timeline()?.at(self.role.status().confirmed)
    }
}

/// `seed` makes the session's id repeatable, for tests.
fn standby(key: &HostKey, tunnel: Option<TunnelKey>, seed: Option<u64>) -> Standby {
    let session = SessionId(seed.map_or_else(random_bytes, u64::to_le_bytes));
    Standby { session, fingerprint: key.fingerprint(), tunnel, stays_on_loopback: false }
}
