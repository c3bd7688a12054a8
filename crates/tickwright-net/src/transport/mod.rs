//! QUIC, without I/O: encrypted datagrams and two channels of reliable messages for each peer.

mod agenda;
mod config;
mod last_flight;
mod link;
mod pacer;
mod stats;
mod streams;
mod tls;

use crate::peer::{Incoming, Outgoing, PeerId};
use crate::succession::{Contact, is_loopback};
use crate::tunnel::TunnelKey;
use crate::{Disconnect, Error, Health, HostKey};
use agenda::Agenda;
use link::Link;
use quinn_proto::{Connection, ConnectionHandle, DatagramEvent, Endpoint, Transmit};
pub use stats::{ByDirection, Losses, Totals};
use std::collections::{BTreeMap, VecDeque};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::time::Duration;
pub use streams::Splitter;
use tickwright_sim::prefetch;
use web_time::Instant;

/// The most bytes that wait to be sent to all peers together.
const QUEUE_LIMIT: usize = 256 << 20;
/// With this many handshakes under way, a new one has to prove its address first.
const HANDSHAKES_BEFORE_RETRY: usize = 16;
/// The most packets outside any connection that wait to be sent.
const MAX_RESPONSES: usize = 64;
/// How many of the peers that never got a connection are remembered.
const MAX_TURNED_AWAY: usize = 64;

/// The most that a host holds at once.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Open connections, those still in their handshake included.
    pub connections: usize,
    /// Open connections from one [`address_block`].
    pub per_address: usize,
    /// Connections that are still in QUIC's handshake.
    pub handshakes: usize,
    /// Whether every guest proves its address first, at the cost of a round trip. Then a forged
    /// packet is never answered with more than its own size.
    pub always_retry: bool,
}

impl Limits {
    /// The limits of a player who hosts a match.
    pub(crate) const FOR_A_PLAYER: Self =
        Self { connections: 1024, per_address: 1024, handshakes: 512, always_retry: false };
}

/// Whose attempts to connect are answered.
#[derive(Clone, Copy)]
pub(crate) enum Accepting {
    Nobody,
    Loopback,
    Anybody,
}

/// What one subscriber is likely to have: an IPv4 address, or an IPv6 /64. Limits and bans go by it.
pub fn address_block(address: IpAddr) -> IpAddr {
    const PREFIX_MASK: u128 = u128::MAX << 64;
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from(address.to_bits() & PREFIX_MASK).into(),
        v4 => v4,
    }
}

/// The two ends of a packet's way.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    /// The peer's address.
    pub remote: SocketAddr,
    /// Which of our addresses the peer uses. With `None` the system chooses.
    pub local: Option<IpAddr>,
}

impl Route {
    fn of(transmit: &Transmit) -> Self {
        Self { remote: transmit.destination, local: transmit.src_ip }
    }
}

impl From<SocketAddr> for Route {
    fn from(remote: SocketAddr) -> Self {
        Self { remote, local: None }
    }
}

/// A packet that belongs to no connection, such as a retry or a refusal.
struct Response {
    route: Route,
    packet: Vec<u8>,
}

/// All the connections of one UDP socket. It is given packets and the time, and is asked for packets.
pub struct Transport {
    limits: Limits,
    pub(crate) accepting: Accepting,
    /// The keys that it has dialled since they were last taken, for whoever has the tunnel.
    pub(crate) introductions: Vec<TunnelKey>,
    /// What it has carried so far.
    pub totals: Totals,
    /// The latest of the peers that never got a connection, and why. Whoever logs them takes them.
    pub turned_away: VecDeque<(SocketAddr, Disconnect)>,
    endpoint: Endpoint,
    /// quinn wants an `Instant`. Only differences from this one are ever used.
    epoch: Instant,
    links: BTreeMap<PeerId, Box<Link>>,
    agenda: Agenda,
    /// Whether the links together may be over [`QUEUE_LIMIT`].
    may_be_over_queue_limit: bool,
    peers: BTreeMap<ConnectionHandle, PeerId>,
    last_peer: PeerId,
    /// What the last poll of the links has found, and `receive` has yet to return.
    incoming: VecDeque<(PeerId, Incoming)>,
    /// Whether `receive` is in the middle of returning that.
    is_receiving: bool,
    responses: VecDeque<Response>,
}

impl Transport {
    #[allow(clippy::disallowed_methods, reason = "the only way to get an `Instant`")]
    fn new(endpoint: Endpoint, limits: Limits) -> Self {
        Self {
            limits,
            accepting: Accepting::Anybody,
            introductions: Vec::new(),
            totals: Totals::default(),
            turned_away: VecDeque::new(),
            endpoint,
            epoch: Instant::now(),
            links: BTreeMap::new(),
            agenda: Agenda::default(),
            may_be_over_queue_limit: false,
            peers: BTreeMap::new(),
            last_peer: PeerId(0),
            incoming: VecDeque::new(),
            is_receiving: false,
            responses: VecDeque::new(),
        }
    }

    /// A host's transport. `seed` makes QUIC's random choices repeatable, for tests.
    pub fn listen(key: &HostKey, limits: Limits, seed: Option<u64>) -> Result<Self, Error> {
        let endpoint = config::endpoint(Some(config::server(key)?), seed);
        Ok(Self::new(endpoint, limits))
    }

    /// A guest's transport, whose one connection is `PeerId(1)`. `seed` is as for
    /// [`listen`](Self::listen).
    pub fn connect(now: Duration, address: SocketAddr, seed: Option<u64>) -> Result<Self, Error> {
        let mut transport = Self::new(config::endpoint(None, seed), Limits::FOR_A_PLAYER);
        transport.dial(now, Contact::Address(address))?;
        Ok(transport)
    }

    /// Starts a connection.
    pub(crate) fn dial(&mut self, now: Duration, contact: Contact) -> Result<PeerId, Error> {
        let now = self.epoch + now;
        let (handle, connection) = self
            .endpoint
            .connect(now, config::client()?, contact.address(), tls::SERVER_NAME)
            .map_err(|error| Error::CannotConnect { detail: error.to_string() })?;
        if let Contact::Tunnel(key) = contact
            && !self.introductions.contains(&key)
        {
            self.introductions.push(key);
        }
        Ok(self.add_link(now, handle, connection))
    }

    fn add_link(
        &mut self,
        now: Instant,
        handle: ConnectionHandle,
        connection: Connection,
    ) -> PeerId {
        let peer = PeerId(self.last_peer.0 + 1);
        self.last_peer = peer;
        self.peers.insert(handle, peer);
        self.links.insert(peer, Box::new(Link::new(now, handle, connection)));
        self.agenda.should_poll(peer);
        self.agenda.should_transmit(peer);
        peer
    }

    /// Takes in a UDP packet.
    pub fn handle(&mut self, now: Duration, from: Route, packet: &[u8]) {
        let now = self.epoch + now;
        self.totals.packets.received += 1;
        self.totals.bytes.received += packet.len() as u64;

        let mut buffer = Vec::new();
        let ecn = None;
        let event =
            self.endpoint.handle(now, from.remote, from.local, ecn, packet.into(), &mut buffer);
        let response = match event {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                if let Some(peer) = self.peers.get(&handle)
                    && let Some(link) = self.links.get_mut(peer)
                {
                    prefetch::<Link>(link);
                    link.stats.count_packet(packet, &mut self.totals);
                    link.handle_event(event);
                    self.agenda.should_poll(*peer);
                    self.agenda.should_transmit(*peer);
                }
                None
            }
            Some(DatagramEvent::NewConnection(attempt)) => self.answer(now, attempt, &mut buffer),
            Some(DatagramEvent::Response(response)) => {
                self.totals.strays += 1;
                Some(response)
            }
            None => {
                self.totals.strays += 1;
                None
            }
        };

        // The packet's sender may be forged, to have us flood somebody else.
        if let Some(response) = response
            && response.size <= packet.len()
            && self.responses.len() < MAX_RESPONSES
        {
            buffer.truncate(response.size);
            self.responses.push_back(Response { route: Route::of(&response), packet: buffer });
        }
    }

    /// Accepts an attempt to connect, or else writes a retry or a refusal into `buffer`.
    fn answer(
        &mut self,
        now: Instant,
        attempt: quinn_proto::Incoming,
        buffer: &mut Vec<u8>,
    ) -> Option<Transmit> {
        let is_answered = match self.accepting {
            Accepting::Nobody => false,
            Accepting::Loopback => is_loopback(attempt.remote_address()),
            Accepting::Anybody => true,
        };
        if !is_answered {
            self.endpoint.ignore(attempt);
            return None;
        }
        let must_prove_address = !attempt.remote_address_validated()
            && (self.limits.always_retry || self.handshakes() >= HANDSHAKES_BEFORE_RETRY);
        if must_prove_address {
            return match self.endpoint.retry(attempt, buffer) {
                Ok(retry) => Some(retry),
                Err(error) => {
                    self.endpoint.ignore(error.into_incoming());
                    None
                }
            };
        }

        let address = attempt.remote_address();
        if self.is_full_for(address) {
            self.totals.refused += 1;
            self.turned_away.push_back((address, Disconnect::OverConnectionLimit));
            return Some(self.endpoint.refuse(attempt, buffer));
        }

        match self.endpoint.accept(attempt, now, buffer, None) {
            Ok((handle, connection)) => {
                self.add_link(now, handle, connection);
                None
            }
            Err(error) => error.response,
        }
    }

    /// Whether one more connection from `address` would be over a limit.
    fn is_full_for(&self, address: SocketAddr) -> bool {
        let block = address_block(address.ip());
        let neighbours = self.open_links().filter(|link| address_block(link.address.ip()) == block);
        // Those that are closed stay for three round trips or so.
        let max_links = self.limits.connections.saturating_mul(2);

        self.handshakes() >= self.limits.handshakes
            || neighbours.count() >= self.limits.per_address
            || self.connections() >= self.limits.connections
            || self.links.len() >= max_links
    }

    fn open_links(&self) -> impl Iterator<Item = &Link> {
        self.links.values().map(Box::as_ref).filter(|link| link.is_open())
    }

    fn handshakes(&self) -> usize {
        self.open_links().filter(|link| !link.is_connected).count()
    }

    /// How many connections are open, those still in their handshake included.
    pub fn connections(&self) -> usize {
        self.open_links().count()
    }

    /// For each peer, what has become of its datagrams since the last call.
    pub fn take_losses(&mut self) -> impl Iterator<Item = (SocketAddr, Losses)> {
        self.links.values_mut().map(|link| (link.address, std::mem::take(&mut link.stats.losses)))
    }

    /// That of one connection, or else of all that have been made.
    pub(crate) fn health(&self, only: Option<PeerId>) -> Health {
        let mut total = Health::default();
        for (&peer, link) in &self.links {
            if !link.is_connected || only.is_some_and(|only| only != peer) {
                continue;
            }
            let health = link.health();
            total.round_trip = total.round_trip.max(health.round_trip);
            total.sent += health.sent;
            total.lost += health.lost;
        }
        total
    }

    /// The next thing that has arrived. Call until it returns `None`.
    pub fn receive(&mut self, now: Duration) -> Option<(PeerId, Incoming)> {
        if !self.is_receiving {
            self.poll_links(self.epoch + now);
        }
        let next = self.incoming.pop_front();
        self.is_receiving = next.is_some();
        next
    }

    fn poll_links(&mut self, now: Instant) {
        for peer in self.agenda.take_to_poll(now) {
            self.poll_link(now, peer);
        }
        let excess = self.turned_away.len().saturating_sub(MAX_TURNED_AWAY);
        self.turned_away.drain(..excess);
        if self.may_be_over_queue_limit {
            self.enforce_queue_limit();
        }
    }

    /// Collects what has arrived on a link, and drops the link if it is done with.
    fn poll_link(&mut self, now: Instant, peer: PeerId) {
        let Some(link) = self.links.get_mut(&peer) else { return };
        let address = link.address;
        let mut has_connected = link.is_connected;
        link.poll(now, &mut self.endpoint, &mut self.totals, |incoming| {
            match &incoming {
                Incoming::Connected(_) => has_connected = true,
                Incoming::Lost(disconnect) if !has_connected => {
                    self.turned_away.push_back((address, disconnect.clone()));
                }
                _ => {}
            }
            self.incoming.push_back((peer, incoming));
        });
        self.agenda.should_transmit(peer);

        if link.is_drained() {
            // A newer connection may have its handle by now.
            if self.peers.get(&link.handle) == Some(&peer) {
                self.peers.remove(&link.handle);
            }
            self.agenda.move_timeout(peer, link.wake(), None);
            self.links.remove(&peer);
        }
    }

    /// Has the link with the longest queue closed, if all queues together are too long.
    fn enforce_queue_limit(&mut self) {
        let queued: usize = self.links.values().map(|link| link.queued()).sum();
        self.may_be_over_queue_limit = queued > QUEUE_LIMIT;
        if self.may_be_over_queue_limit
            && let Some((&peer, link)) = self.links.iter_mut().max_by_key(|(_, link)| link.queued())
        {
            link.must_close = Some(Disconnect::NotReading);
            self.agenda.should_poll(peer);
        }
    }

    /// Does what `outgoing` asks, unless that peer's connection is closed.
    pub fn send(&mut self, now: Duration, peer: PeerId, outgoing: Outgoing) {
        if let Some(link) = self.links.get_mut(&peer) {
            if matches!(outgoing, Outgoing::Datagram(_)) {
                prefetch::<Link>(link);
            }
            self.may_be_over_queue_limit |= matches!(outgoing, Outgoing::Message(..));
            link.send(self.epoch + now, outgoing);
            self.agenda.should_transmit(peer);
        }
    }

    /// Takes no new connections.
    pub fn stop_listening(&mut self) {
        self.endpoint.set_server_config(None);
    }

    /// Closes every connection, and takes no new ones.
    pub(crate) fn close_all(&mut self, now: Duration) {
        self.stop_listening();
        for (&peer, link) in &mut self.links {
            link.send(self.epoch + now, Outgoing::Close);
            self.agenda.should_transmit(peer);
        }
    }

    /// Whether a peer may not yet have heard that we closed its connection.
    pub fn is_lingering(&self) -> bool {
        self.links.values().any(|link| link.is_lingering())
    }

    /// Puts the next packet to send into `packet`, and says where to. Call until it returns `None`.
    pub fn transmit(&mut self, now: Duration, packet: &mut Vec<u8>) -> Option<Route> {
        let route = self.next_packet(self.epoch + now, packet)?;
        self.totals.packets.sent += 1;
        self.totals.bytes.sent += packet.len() as u64;
        Some(route)
    }

    fn next_packet(&mut self, now: Instant, packet: &mut Vec<u8>) -> Option<Route> {
        if let Some(response) = self.responses.pop_front() {
            *packet = response.packet;
            return Some(response.route);
        }
        while let Some(peer) = self.agenda.next_to_transmit() {
            if let Some(link) = self.links.get_mut(&peer) {
                let old_timeout = link.wake();
                let route = link.transmit(now, packet);
                self.agenda.move_timeout(peer, old_timeout, link.wake());
                if route.is_some() {
                    return route;
                }
            }
            self.agenda.has_transmitted(peer);
        }
        None
    }

    /// When to [`receive`](Self::receive) and [`transmit`](Self::transmit) next, if nothing arrives
    /// before.
    pub fn wake(&self) -> Duration {
        match self.agenda.earliest_timeout() {
            Some(earliest) => earliest.saturating_duration_since(self.epoch),
            None => Duration::MAX,
        }
    }
}
