use crate::role::{Context, Incoming, Outgoing, PeerId, Role};
use crate::transport::{Limits, Route, Transport};
use crate::{
    Error, HostOptions, JoinOptions, Mode, Observer, Phase, Replay, Request, Status, Timeline,
};
use crate::{guest::Guest, host::Host, replay::Playback};
use std::{net::SocketAddr, sync::Arc, time::Duration};
use tickwright_sim::{Program, Tick, World};

/// One peer's part in one match.
///
/// `now` is the time since any fixed moment and must not go back. After [`handle`](Self::handle)
/// or [`request`](Self::request), and at [`wake`](Self::wake), call [`update`](Self::update) and
/// then [`transmit`](Self::transmit) until it has nothing more.
pub struct Session {
    role: Box<dyn Role>,
    transport: Option<Transport>,
    requests: Vec<Request>,
    /// In a room, with when each arrived.
    incoming: Vec<(Duration, PeerId, Incoming)>,
    outgoing: Vec<(PeerId, Outgoing)>,
    failure: Option<Error>,
}

impl Session {
    fn new(role: impl Role + 'static, transport: Option<Transport>) -> Self {
        Self {
            role: Box::new(role),
            transport,
            requests: Vec::new(),
            incoming: Vec::new(),
            outgoing: Vec::new(),
            failure: None,
        }
    }

    /// Hosts a match that goes on from `world`.
    pub fn host(
        program: Arc<dyn Program>,
        world: World,
        mut options: HostOptions,
    ) -> Result<Self, Error> {
        let key = options.online.then(|| *options.key.get_or_insert_with(crate::HostKey::random));
        let transport = key
            .map(|key| Transport::listen(&key, Limits::OF_A_PLAYER, options.entropy))
            .transpose()?;
        Ok(Self { transport, ..Self::room(program, world, options)? })
    }

    /// The same with no transport, for a server that has [its own](crate::parts).
    pub fn room(
        program: Arc<dyn Program>,
        world: World,
        options: HostOptions,
    ) -> Result<Self, Error> {
        Self::check_mode(&*program, options.mode, options.online)?;
        Ok(Self::new(Host::new(program, world, options), None))
    }

    /// Refuses a mode that the game cannot run in, or that would give its secrets to guests.
    pub fn check_mode(program: &dyn Program, mode: Mode, online: bool) -> Result<(), Error> {
        let replication = program.replication();
        if mode == Mode::Snapshot && replication.is_empty() {
            return Err(Error::NoSnapshots(program.info().name));
        }
        if mode != Mode::Snapshot && online && replication.keeps_secrets() {
            return Err(Error::KeepsSecrets(program.info().name));
        }
        Ok(())
    }

    /// Gives a room what arrived from a peer at that time.
    pub fn deliver(&mut self, arrival: Duration, peer: PeerId, incoming: Incoming) {
        self.incoming.push((arrival, peer, incoming));
    }

    /// What a room has to send.
    pub fn take_outgoing(&mut self) -> Vec<(PeerId, Outgoing)> {
        std::mem::take(&mut self.outgoing)
    }

    /// Whether a room should be updated for a datagram, and not just when it [wakes](Self::wake).
    pub fn awaits_input(&self) -> bool {
        self.role.awaits_input()
    }

    /// Joins the match at `address`.
    pub fn join(
        program: Arc<dyn Program>,
        now: Duration,
        address: SocketAddr,
        options: JoinOptions,
    ) -> Result<Self, Error> {
        let transport = Transport::connect(now, address, options.entropy)?;
        Ok(Self::new(Guest::new(program, options), Some(transport)))
    }

    /// Plays a replay in real time, up to `last` or else until asked to leave.
    pub fn watch(replay: Replay, last: Option<Tick>) -> Result<Self, Error> {
        Ok(Self::new(Playback::new(replay, last, false)?, None))
    }

    /// Plays a replay flat out up to `last`, and fails if it departs from its recorded hashes.
    pub fn verify(replay: Replay, last: Option<Tick>) -> Result<Self, Error> {
        Ok(Self::new(Playback::new(replay, last.or(Some(Tick(u64::MAX))), true)?, None))
    }

    /// Takes in a UDP packet.
    pub fn handle(&mut self, now: Duration, from: impl Into<Route>, packet: &[u8]) {
        if let Some(transport) = &mut self.transport {
            transport.handle(now, from.into(), packet);
        }
    }

    /// Takes in a wish of the local player.
    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    /// Goes on with other code, on the same state. A failure leaves the old code running.
    pub fn swap(
        &mut self,
        program: Arc<dyn Program>,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        self.role.swappable().ok_or(Error::NotSwappable)?.swap(program, observer)
    }

    /// Why a [swappable](HostOptions::swappable) match has stopped to wait for other code, once.
    pub fn take_fault(&mut self) -> Option<tickwright_sim::Error> {
        self.role.swappable()?.take_fault()
    }

    /// `None` in a match that has no network.
    pub fn health(&self) -> Option<crate::Health> {
        self.transport.as_ref().map(Transport::health)
    }

    /// Does whatever is due, and tells `observer` what came of it.
    pub fn update(&mut self, now: Duration, observer: &mut dyn Observer) {
        if self.failure.is_none() {
            self.failure = self.run_role(now, observer).err();
        }
        if let Some(transport) = &mut self.transport {
            for (peer, outgoing) in self.outgoing.drain(..) {
                transport.send(now, peer, outgoing);
            }
            if self.failure.is_some() {
                transport.close_all(now);
                while transport.receive(now).is_some() {}
            }
        }
    }

    fn run_role(&mut self, now: Duration, observer: &mut dyn Observer) -> Result<(), Error> {
        let context = &mut Context { now, observer, outgoing: &mut self.outgoing };
        for (arrival, peer, incoming) in self.incoming.drain(..) {
            context.now = arrival;
            self.role.handle(context, peer, incoming)?;
        }
        context.now = now;
        while let Some((peer, incoming)) =
            self.transport.as_mut().and_then(|transport| transport.receive(now))
        {
            self.role.handle(context, peer, incoming)?;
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

    /// The same, and from which of our addresses.
    #[doc(hidden)]
    pub fn transmit_routed(&mut self, now: Duration, packet: &mut Vec<u8>) -> Option<Route> {
        self.transport.as_mut()?.transmit(now, packet)
    }

    /// When to update next, if nothing arrives before.
    pub fn wake(&self) -> Duration {
        let role = if self.failure.is_some() { Duration::MAX } else { self.role.wake() };
        let role =
            if self.requests.is_empty() || self.failure.is_some() { role } else { Duration::ZERO };
        self.transport.as_ref().map_or(role, |transport| transport.wake().min(role))
    }

    /// How things stand.
    pub fn status(&self) -> Status {
        let mut status = self.role.status();
        if self.failure.is_some() || status.phase == Phase::Done {
            let lingering = self.transport.as_ref().is_some_and(Transport::is_saying_goodbye);
            status.phase = if lingering { Phase::Closing } else { Phase::Done };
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

    /// The same, less what the game hides from the local player. Whatever presents a match reads this.
    pub fn shown(&self) -> Option<&Timeline> {
        self.role.shown()
    }

    /// The world at the last confirmed tick.
    pub fn confirmed_world(&self) -> Option<&World> {
        self.timeline()?.at(self.role.status().confirmed)
    }
}
