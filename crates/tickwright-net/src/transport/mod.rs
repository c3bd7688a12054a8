//! QUIC, without I/O: encrypted datagrams and two lanes of reliable messages for each peer.

mod config;
mod lanes;
mod link;
mod pacer;
mod tls;

use crate::Error;
use crate::role::{Incoming, Outgoing, PeerId};
pub use lanes::Splitter;
use link::Link;
use quinn_proto::{Connection, ConnectionHandle, DatagramEvent, Endpoint};
use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

/// The most connections that a host holds at once.
const MAX_CONNECTIONS: usize = 1024;
/// The most refusals that wait to be sent.
const MAX_REPLIES: usize = 64;

pub(crate) struct Transport {
    endpoint: Endpoint,
    /// quinn wants an `Instant`. Only differences from this one are ever used.
    epoch: Instant,
    links: BTreeMap<PeerId, Link>,
    handles: BTreeMap<ConnectionHandle, PeerId>,
    opened: u64,
    incoming: VecDeque<(PeerId, Incoming)>,
    /// Packets that belong to no connection.
    replies: VecDeque<(SocketAddr, Vec<u8>)>,
    /// Where `transmit` left off.
    cursor: PeerId,
    polled: bool,
}

impl Transport {
    #[expect(clippy::disallowed_methods, reason = "the only way to get an `Instant`")]
    fn new(endpoint: Endpoint) -> Self {
        Self {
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

    pub fn health(&self) -> crate::Health {
        self.links.values().map(Link::health).fold(crate::Health::default(), |all, one| {
            crate::Health {
                round_trip: all.round_trip.max(one.round_trip),
                sent: all.sent + one.sent,
                lost: all.lost + one.lost,
            }
        })
    }

    pub fn listen(entropy: Option<u64>) -> Result<Self, Error> {
        Ok(Self::new(config::endpoint(Some(config::server()?), entropy)))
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

    pub fn handle(&mut self, now: Duration, from: SocketAddr, packet: &[u8]) {
        let (instant, mut reply) = (self.epoch + now, Vec::new());
        let answer =
            match self.endpoint.handle(instant, from, None, None, packet.into(), &mut reply) {
                Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                    if let Some(link) =
                        self.handles.get(&handle).and_then(|peer| self.links.get_mut(peer))
                    {
                        link.handle(event);
                    }
                    None
                }
                Some(DatagramEvent::NewConnection(incoming))
                    if self.links.len() >= MAX_CONNECTIONS =>
                {
                    Some(self.endpoint.refuse(incoming, &mut reply))
                }
                Some(DatagramEvent::NewConnection(incoming)) => {
                    match self.endpoint.accept(incoming, instant, &mut reply, None) {
                        Ok((handle, connection)) => {
                            self.adopt(now, handle, connection);
                            None
                        }
                        Err(refusal) => refusal.response,
                    }
                }
                Some(DatagramEvent::Response(answer)) => Some(answer),
                None => None,
            };
        if let Some(answer) = answer.filter(|_| self.replies.len() < MAX_REPLIES) {
            reply.truncate(answer.size);
            self.replies.push_back((answer.destination, reply));
        }
    }

    /// The next thing that has arrived. Call until it returns `None`.
    pub fn receive(&mut self, now: Duration) -> Option<(PeerId, Incoming)> {
        if !std::mem::replace(&mut self.polled, true) {
            self.links.retain(|&peer, link| {
                link.poll(self.epoch + now, &mut self.endpoint, |incoming| {
                    self.incoming.push_back((peer, incoming))
                });
                if link.is_drained() && self.handles.get(&link.handle) == Some(&peer) {
                    self.handles.remove(&link.handle);
                }
                !link.is_drained()
            });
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

    pub fn close_all(&mut self, now: Duration) {
        self.endpoint.set_server_config(None);
        self.links.values_mut().for_each(|link| link.send(self.epoch + now, Outgoing::Close));
    }

    /// Whether a peer may not yet have heard that we closed.
    pub fn is_saying_goodbye(&self) -> bool {
        self.links.values().any(Link::is_saying_goodbye)
    }

    pub fn transmit(&mut self, now: Duration, packet: &mut Vec<u8>) -> Option<SocketAddr> {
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

    pub fn wake(&mut self) -> Duration {
        let soonest = self.links.values_mut().filter_map(Link::wake).min();
        soonest.map_or(Duration::MAX, |instant| instant.saturating_duration_since(self.epoch))
    }
}
