//! QUIC, without I/O: encrypted datagrams and two lanes of reliable messages for each peer.
#![expect(missing_docs, reason = "only the server shares it")]

mod config;
mod lanes;
mod link;
mod pacer;
mod tally;
mod tls;

use crate::Error;
use crate::role::{Incoming, Outgoing, PeerId};
pub(crate) use config::SILENCE;
pub use lanes::Splitter;
use link::Link;
use quinn_proto::{Connection, ConnectionHandle, DatagramEvent, Endpoint};
use std::collections::{BTreeMap, VecDeque};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};
pub use tally::Totals;

/// The most bytes that wait to be sent to all peers together.
const QUEUE_LIMIT: usize = 256 << 20;
/// With this many handshakes under way, a new one has to prove its address first.
const CALM: usize = 16;
/// The most refusals that wait to be sent.
const MAX_REPLIES: usize = 64;

/// The most that a host holds at once.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub connections: usize,
    pub per_address: usize,
    pub handshakes: usize,
    /// Whether every guest proves its address first, at the cost of a round trip. Then a forged
    /// packet is never answered with more than its own size.
    pub wary: bool,
}

impl Limits {
    pub(crate) const OF_A_PLAYER: Self =
        Self { connections: 1024, per_address: 1024, handshakes: 512, wary: false };
}

/// What one subscriber is likely to have: an IPv4 address, or an IPv6 /64.
pub fn household(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from(address.to_bits() >> 64 << 64).into(),
        other => other,
    }
}

/// The two ends of a packet's way.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    pub remote: SocketAddr,
    /// Which of our addresses the peer uses. With `None` the system chooses.
    pub local: Option<IpAddr>,
}

impl Route {
    fn of(transmit: &quinn_proto::Transmit) -> Self {
        Self { remote: transmit.destination, local: transmit.src_ip }
    }
}

impl From<SocketAddr> for Route {
    fn from(remote: SocketAddr) -> Self {
        Self { remote, local: None }
    }
}

pub struct Transport {
    limits: Limits,
    pub totals: Totals,
    /// The latest of those who never got a connection, and why.
    pub turned_away: VecDeque<(SocketAddr, String)>,
    endpoint: Endpoint,
    /// quinn wants an `Instant`. Only differences from this one are ever used.
    epoch: Instant,
    links: BTreeMap<PeerId, Link>,
    handles: BTreeMap<ConnectionHandle, PeerId>,
    opened: u64,
    incoming: VecDeque<(PeerId, Incoming)>,
    /// Packets that belong to no connection.
    replies: VecDeque<(Route, Vec<u8>)>,
    /// Where `transmit` left off.
    cursor: PeerId,
    polled: bool,
}

impl Transport {
    #[expect(clippy::disallowed_methods, reason = "the only way to get an `Instant`")]
    fn new(endpoint: Endpoint) -> Self {
        Self {
            limits: Limits::OF_A_PLAYER,
            totals: Totals::default(),
            turned_away: VecDeque::new(),
            endpoint,
            epoch: Instant::now(),
            links: BTreeMap::new(),
            handles: BTreeMap::new(),
            opened: 0,
            incoming: VecDeque::new(),
            replies: VecDeque::new(),
            cursor: PeerId(0),
            polled: false,
        }
    }

    pub(crate) fn health(&self) -> crate::Health {
        self.links.values().map(Link::health).fold(crate::Health::default(), |all, one| {
            crate::Health {
                round_trip: all.round_trip.max(one.round_trip),
                sent: all.sent + one.sent,
                lost: all.lost + one.lost,
            }
        })
    }

    pub fn listen(
        key: &crate::HostKey,
        limits: Limits,
        entropy: Option<u64>,
    ) -> Result<Self, Error> {
        Ok(Self { limits, ..Self::new(config::endpoint(Some(config::server(key)?), entropy)) })
    }

    pub fn connect(
        now: Duration,
        address: SocketAddr,
        entropy: Option<u64>,
    ) -> Result<Self, Error> {
        let mut transport = Self::new(config::endpoint(None, entropy));
        let connected = transport.endpoint.connect(
            transport.epoch + now,
            config::client()?,
            address,
            tls::SERVER_NAME,
        );
        let (handle, connection) =
            connected.map_err(|why| Error::Connection(format!("cannot connect: {why}")))?;
        transport.adopt(now, handle, connection);
        Ok(transport)
    }

    fn adopt(&mut self, now: Duration, handle: ConnectionHandle, connection: Connection) {
        self.opened += 1;
        self.handles.insert(handle, PeerId(self.opened));
        self.links.insert(PeerId(self.opened), Link::new(self.epoch + now, handle, connection));
    }

    pub fn handle(&mut self, now: Duration, from: Route, packet: &[u8]) {
        self.totals.packets[0] += 1;
        self.totals.bytes[0] += packet.len() as u64;
        let mut reply = Vec::new();
        let answer = match self.endpoint.handle(
            self.epoch + now,
            from.remote,
            from.local,
            None,
            packet.into(),
            &mut reply,
        ) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                if let Some(link) =
                    self.handles.get(&handle).and_then(|peer| self.links.get_mut(peer))
                {
                    link.tally.count_packet(packet, &mut self.totals);
                    link.handle(event);
                }
                None
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.answer(now, incoming, &mut reply),
            other => {
                self.totals.strays += 1;
                if let Some(DatagramEvent::Response(answer)) = other { Some(answer) } else { None }
            }
        };
        // Its sender's address may be forged, to have us flood somebody else.
        if let Some(answer) =
            answer.filter(|it| it.size <= packet.len() && self.replies.len() < MAX_REPLIES)
        {
            reply.truncate(answer.size);
            self.replies.push_back((Route::of(&answer), reply));
        }
    }

    fn answer(
        &mut self,
        now: Duration,
        incoming: quinn_proto::Incoming,
        reply: &mut Vec<u8>,
    ) -> Option<quinn_proto::Transmit> {
        let open = self.links.values().filter(|link| link.is_open());
        let limits = self.limits;
        let handshakes = || open.clone().filter(|link| !link.connected).count();
        if !incoming.remote_address_validated() && (limits.wary || handshakes() >= CALM) {
            return self
                .endpoint
                .retry(incoming, reply)
                .map_err(|it| self.endpoint.ignore(it.into_incoming()))
                .ok();
        }
        let home = household(incoming.remote_address().ip());
        let is_full = handshakes() >= limits.handshakes
            || open.clone().filter(|link| household(link.address.ip()) == home).count() >= limits.per_address
            || open.count() >= limits.connections
            // Those that are closed linger for three round trips or so.
            || self.links.len() >= limits.connections.saturating_mul(2);
        if is_full {
            self.totals.refused += 1;
            self.turned_away
                .push_back((incoming.remote_address(), "is over a limit on connections".into()));
            return Some(self.endpoint.refuse(incoming, reply));
        }
        match self.endpoint.accept(incoming, self.epoch + now, reply, None) {
            Ok((handle, connection)) => {
                self.adopt(now, handle, connection);
                None
            }
            Err(refusal) => refusal.response,
        }
    }

    /// How many are open, those still in their handshake included.
    pub fn connections(&self) -> usize {
        self.links.values().filter(|link| link.is_open()).count()
    }

    /// For each peer, how many of its datagrams were dropped since the last call, and of how many.
    pub fn take_losses(&mut self) -> impl Iterator<Item = (SocketAddr, [u32; 2])> {
        self.links.values_mut().map(|link| (link.address, std::mem::take(&mut link.tally.recent)))
    }

    /// The next thing that has arrived. Call until it returns `None`.
    pub fn receive(&mut self, now: Duration) -> Option<(PeerId, Incoming)> {
        if !std::mem::replace(&mut self.polled, true) {
            let mut queued = 0;
            self.links.retain(|&peer, link| {
                queued += link.queued();
                let address = link.address;
                let mut is_known = link.connected;
                link.poll(self.epoch + now, &mut self.endpoint, &mut self.totals, |incoming| {
                    match &incoming {
                        Incoming::Lost(why) if !is_known => {
                            self.turned_away.push_back((address, why.clone()))
                        }
                        _ => is_known = true,
                    }
                    self.incoming.push_back((peer, incoming))
                });
                if link.is_drained() && self.handles.get(&link.handle) == Some(&peer) {
                    self.handles.remove(&link.handle);
                }
                !link.is_drained()
            });
            self.turned_away.drain(..self.turned_away.len().saturating_sub(MAX_REPLIES));
            if queued > QUEUE_LIMIT {
                self.links
                    .values_mut()
                    .max_by_key(|link| link.queued())
                    .into_iter()
                    .for_each(|link| link.doom = Some(link::NOT_READING));
            }
        }
        let next = self.incoming.pop_front();
        self.polled = next.is_some();
        next
    }

    pub fn send(&mut self, now: Duration, peer: PeerId, outgoing: Outgoing) {
        if let Some(link) = self.links.get_mut(&peer) {
            link.send(self.epoch + now, outgoing);
        }
    }

    pub fn stop_listening(&mut self) {
        self.endpoint.set_server_config(None);
    }

    pub fn close_all(&mut self, now: Duration) {
        self.stop_listening();
        self.links.values_mut().for_each(|link| link.send(self.epoch + now, Outgoing::Close));
    }

    /// Whether a peer may not yet have heard that we closed.
    pub fn is_saying_goodbye(&self) -> bool {
        self.links.values().any(Link::is_saying_goodbye)
    }

    pub fn transmit(&mut self, now: Duration, packet: &mut Vec<u8>) -> Option<Route> {
        let to = self.next_packet(now, packet)?;
        self.totals.packets[1] += 1;
        self.totals.bytes[1] += packet.len() as u64;
        Some(to)
    }

    fn next_packet(&mut self, now: Duration, packet: &mut Vec<u8>) -> Option<Route> {
        if let Some((to, reply)) = self.replies.pop_front() {
            *packet = reply;
            return Some(to);
        }
        for (&peer, link) in self.links.range_mut(self.cursor..) {
            if let Some(to) = link.transmit(self.epoch + now, packet) {
                self.cursor = peer;
                return Some(to);
            }
        }
        self.cursor = PeerId(0);
        None
    }

    pub fn wake(&self) -> Duration {
        let soonest = self.links.values().filter_map(Link::wake).min();
        soonest.map_or(Duration::MAX, |instant| instant.saturating_duration_since(self.epoch))
    }
}
