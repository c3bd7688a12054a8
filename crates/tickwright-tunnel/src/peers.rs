//! The peers of a tunnel and the connections to them, which both threads use.

use crate::transport::DATAGRAM_BUFFER;
use bytes::Bytes;
use iroh::PublicKey;
use iroh::endpoint::{Connection, VarInt};
use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tickwright_net::parts::Secret;
use tickwright_net::tunnel::{Path, TunnelKey};
use tokio::sync::Notify;
use web_time::Instant;

const MAX_PEERS: usize = 256;
/// Packets that wait for a connection to one peer. The oldest gives way.
const MAX_WAITING: usize = 16;
/// How long a peer is dialled after the last packet for it. The QUIC inside leaves gaps.
const DIALLING_TIME: Duration = Duration::from_secs(5);
/// How long unsent packets cast doubt on our own link. After this, iroh has checked it.
const DOUBTING_TIME: Duration = Duration::from_secs(20);
/// An empty buffer reports a little less space than its size.
const BUFFER_OVERHEAD: usize = 48;

#[derive(Default)]
pub struct Peers {
    table: Mutex<Table>,
    /// Notified when a packet has to wait for a connection.
    pub dial_needed: Notify,
}

#[derive(Default)]
struct Table {
    /// That of our rendezvous.
    pass: Option<Secret>,
    peers: BTreeMap<SocketAddr, Peer>,
}

struct Peer {
    key: PublicKey,
    is_introduced: bool,
    /// Oldest first. When both ends dial at once there are two, and packets may arrive on either.
    connections: Vec<Connection>,
    waiting: VecDeque<Bytes>,
    /// When it was last introduced, connected, or given a packet that had to wait.
    needed_at: Instant,
}

pub fn address_of(key: PublicKey) -> SocketAddr {
    TunnelKey(*key.as_bytes()).address()
}

fn close(connection: &Connection) {
    connection.close(VarInt::from_u32(0), b"");
}

impl Peer {
    /// The newest is the likeliest to work.
    fn connection(&self) -> Option<&Connection> {
        self.connections.iter().rfind(|connection| connection.close_reason().is_none())
    }

    fn has_been_missed_within(&self, time: Duration) -> bool {
        !self.waiting.is_empty() && self.needed_at.elapsed() < time
    }
}

impl Table {
    /// The entry of a peer, which is made if there is room.
    fn admit(&mut self, key: PublicKey) -> Option<&mut Peer> {
        let address = address_of(key);
        if self.peers.len() >= MAX_PEERS && !self.peers.contains_key(&address) {
            let unconnected = self.peers.values().filter(|peer| peer.connection().is_none());
            let stalest = unconnected.min_by_key(|peer| (peer.is_introduced, peer.needed_at))?;
            self.peers.remove(&address_of(stalest.key));
        }
        let now = Instant::now();
        let peer = self.peers.entry(address).or_insert(Peer {
            key,
            is_introduced: false,
            connections: Vec::new(),
            waiting: VecDeque::new(),
            needed_at: now,
        });
        peer.needed_at = now;
        Some(peer)
    }

    fn disconnect_all(&mut self) {
        for peer in self.peers.values_mut() {
            for connection in peer.connections.drain(..) {
                close(&connection);
            }
        }
    }
}

impl Peers {
    fn table(&self) -> MutexGuard<'_, Table> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn pass(&self) -> Option<Secret> {
        self.table().pass
    }

    /// Connections that were made under another pass end.
    pub fn set_pass(&self, pass: Option<Secret>) {
        let mut table = self.table();
        if table.pass != pass {
            table.pass = pass;
            table.disconnect_all();
        }
        self.dial_needed.notify_one();
    }

    pub fn introduce(&self, key: PublicKey) {
        if let Some(peer) = self.table().admit(key) {
            peer.is_introduced = true;
        }
    }

    /// Sends a peer's packets on this connection from now on. False if there is no room for it.
    pub fn attach(&self, connection: &Connection) -> bool {
        let mut table = self.table();
        let Some(peer) = table.admit(connection.remote_id()) else {
            return false;
        };
        let same_side = |older: &mut Connection| older.side() == connection.side();
        for older in peer.connections.extract_if(.., same_side) {
            close(&older);
        }
        for packet in peer.waiting.drain(..) {
            let _ = connection.send_datagram(packet);
        }
        peer.connections.push(connection.clone());
        true
    }

    /// Frees a connection that has ended.
    pub fn detach(&self, connection: &Connection) {
        if let Some(peer) = self.table().peers.get_mut(&address_of(connection.remote_id())) {
            peer.connections.retain(|other| other.stable_id() != connection.stable_id());
        }
    }

    pub fn disconnect_all(&self) {
        self.table().disconnect_all();
    }

    pub fn send(&self, to: SocketAddr, packet: &[u8]) {
        let mut table = self.table();
        let Some(peer) = table.peers.get_mut(&to) else {
            return;
        };
        let packet = Bytes::copy_from_slice(packet);
        if let Some(connection) = peer.connection() {
            // Any packet may be lost.
            let _ = connection.send_datagram(packet);
            return;
        }
        if peer.waiting.len() == MAX_WAITING {
            peer.waiting.pop_front();
        }
        peer.waiting.push_back(packet);
        peer.needed_at = Instant::now();
        self.dial_needed.notify_one();
    }

    pub fn path(&self, address: SocketAddr) -> Option<Path> {
        let table = self.table();
        let paths = table.peers.get(&address)?.connection()?.paths();
        let is_direct = paths.iter().any(|path| path.is_selected() && path.is_ip());
        Some(if is_direct { Path::Direct } else { Path::Relayed })
    }

    /// The peers for which packets are waiting.
    pub fn to_dial(&self) -> Vec<PublicKey> {
        let mut keys = Vec::new();
        for peer in self.table().peers.values() {
            if peer.has_been_missed_within(DIALLING_TIME) {
                keys.push(peer.key);
            }
        }
        keys
    }

    pub fn has_connection(&self) -> bool {
        self.table().peers.values().any(|peer| peer.connection().is_some())
    }

    /// Whether we have lately had packets to send, and reach nobody.
    pub fn is_cut_off(&self) -> bool {
        let is_missed = |peer: &Peer| peer.has_been_missed_within(DOUBTING_TIME);
        let is_any_missed = self.table().peers.values().any(is_missed);
        is_any_missed && !self.has_connection()
    }

    /// Whether every connection has sent the packets that it was given.
    pub fn is_flushed(&self) -> bool {
        for peer in self.table().peers.values() {
            if let Some(connection) = peer.connection()
                && connection.datagram_send_buffer_space() + BUFFER_OVERHEAD < DATAGRAM_BUFFER
            {
                return false;
            }
        }
        true
    }
}
