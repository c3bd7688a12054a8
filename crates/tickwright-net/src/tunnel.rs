//! The way to peers behind NAT, as sessions and servers see it.
//!
//! A tunnel carries QUIC packets, as a UDP socket does. Its peers are known by their keys, and have
//! made-up addresses.

use crate::code::{CodeError, JoinCode};
use crate::identity::{Fingerprint, Secret};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

/// The first byte of a made-up address. The IETF keeps `0100::/8` off the internet.
const ADDRESS_PREFIX: u8 = 0x01;

/// The public key of one end of a tunnel. Each match of each process has a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TunnelKey(pub [u8; 32]);

impl TunnelKey {
    /// The address that stands for this peer. Limits and bans on an address so go by the key.
    pub fn address(self) -> SocketAddr {
        let mut octets = [ADDRESS_PREFIX; 16];
        octets[1..].copy_from_slice(&self.0[..15]);
        (Ipv6Addr::from(octets), 1).into()
    }
}

/// Whether an address is made up, for a peer that a tunnel reaches.
pub fn is_tunnelled(address: SocketAddr) -> bool {
    matches!(address.ip(), IpAddr::V6(ip) if ip.octets()[0] == ADDRESS_PREFIX)
}

/// What all the peers of a match with a code know, so that any of them can go on hosting it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rendezvous {
    /// The URL of the relay at which they find each other.
    pub relay: String,
    /// The match's code.
    pub code: JoinCode,
    /// What a peer shows before its packets are carried. The code is exchanged for it.
    pub pass: Secret,
}

/// What a code stands for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invitation {
    /// Where the host is.
    pub host: TunnelKey,
    /// The key that it shows in the match's own handshake.
    pub fingerprint: Fingerprint,
}

/// How a tunnel reaches a peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    /// Through a hole in the NATs between.
    Direct,
    /// Through the relay.
    Relayed,
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Direct => "direct",
            Self::Relayed => "relayed",
        })
    }
}

/// What has come of something that a tunnel was asked to do.
#[derive(Debug)]
pub enum TunnelEvent {
    /// The code is open at the relay.
    CodeOpened(Rendezvous),
    /// A code has been looked up, and packets can go to its host.
    Found(Invitation),
    /// Opening a code, looking one up or entering a rendezvous has failed. It can be asked again.
    Failed(CodeError),
}

/// Carries packets to peers by their keys. It never blocks, and contacts nothing before the first
/// call that is about a code or a rendezvous.
pub trait Tunnel: Send {
    /// What other peers know this end by.
    fn key(&self) -> TunnelKey;

    /// Answers to a code, as the host with this fingerprint: to that of the rendezvous that it is
    /// in, or else to a new one at the nearest relay. A newer host of the same code displaces it.
    fn open_code(&mut self, fingerprint: Fingerprint);

    /// Enters a rendezvous, and answers to its code. It fails if the relay is not one of ours.
    fn take_over_code(&mut self, rendezvous: &Rendezvous, fingerprint: Fingerprint);

    /// Stops answering to the code. The peers stay.
    fn close_code(&mut self);

    /// Finds the host of a code, and enters its rendezvous. On a fair link, a code that is not right
    /// fails within five seconds.
    fn look_up(&mut self, code: JoinCode);

    /// Becomes reachable by the peers of a rendezvous, unless it already is. It fails if the relay
    /// is not one of ours.
    fn enter(&mut self, rendezvous: &Rendezvous);

    /// Lets packets be sent to this key's address. The first one makes the connection.
    fn introduce(&mut self, peer: TunnelKey);

    /// The next event, if there is one.
    fn next_event(&mut self) -> Option<TunnelEvent>;

    /// Passes on the packets that have arrived, stopping at `limit`. True if there may be more.
    fn receive(&mut self, limit: usize, deliver: &mut dyn FnMut(SocketAddr, &[u8])) -> bool;

    /// Sends a packet, which may be lost. A connection that has ended is made again.
    fn send(&mut self, to: SocketAddr, packet: &[u8]);

    /// How a peer is reached; `None` while it is not.
    fn path(&self, peer: SocketAddr) -> Option<Path>;
}
