//! The messages by which a match outlives its host. docs/protocol.md describes them.
//!
//! As in `wire.rs`, the order of all fields and variants is part of the protocol.

use crate::round::RoundTag;
use crate::tunnel::{TunnelKey, is_tunnelled};
use crate::{Fingerprint, MatchId, MatchInfo, PlayerId};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::net::{IpAddr, SocketAddr};
use tickwright_sim::{Seat, Tick};

/// The most guests that stand ready to succeed the host.
pub const MAX_CANDIDATES: usize = 8;

/// Tells one session from every other, also from another of the same player's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SessionId(pub [u8; 8]);

/// How far a peer has come, and by which frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub tick: Tick,
    /// A hash of every record through that tick. Peers that have gone separate ways differ in it.
    pub digest: u64,
}

/// One peer's time as the host of a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Term {
    pub match_id: Option<MatchId>,
    /// How many hosts came before.
    pub number: u32,
    pub host: SessionId,
    /// How many worlds the lobby has had before this match's.
    pub round: u32,
}

impl Term {
    /// What marks the messages about this world.
    pub fn tag(&self) -> RoundTag {
        RoundTag(self.round as u8)
    }
}

/// What others need to reach a peer, should it become the host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standby {
    pub session: SessionId,
    pub fingerprint: Fingerprint,
    pub tunnel: Option<TunnelKey>,
    /// Whether it joined through loopback, and so takes no connection from anywhere else.
    pub stays_on_loopback: bool,
}

/// What the hello of a guest that has been in the match adds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Resume {
    pub match_id: Option<MatchId>,
    /// `None` if it has no world to go on from.
    pub position: Option<Position>,
}

/// A peer that might be the next host.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub standby: Standby,
    /// Where its host sees it.
    pub address: SocketAddr,
}

/// A peer that needs no password and no approval to go on under a successor.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct KnownPeer {
    pub player: PlayerId,
    /// That of its first player.
    pub seat: Option<Seat>,
    pub candidate: Candidate,
}

impl KnownPeer {
    pub fn session(&self) -> SessionId {
        self.candidate.standby.session
    }
}

/// Whether some `guests` may have a host of their own, without the `others`. Guests elect by this
/// rule and a host yields by it, so that two hosts do not stay side by side.
///
/// One guest is never enough, since it cannot tell the host's silence from its own deafness. Nor do
/// spectators outvote those who play.
pub fn is_quorum(guests: &[KnownPeer], others: &[KnownPeer]) -> bool {
    let players = |peers: &[KnownPeer]| peers.iter().filter(|peer| peer.seat.is_some()).count();
    guests.len() >= 2 && guests.len() > others.len() && players(guests) >= players(others)
}

/// What a guest does if its host goes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MigrationPlan {
    /// The best first.
    pub candidates: Vec<Candidate>,
    /// How many guests have a vote.
    pub voter_count: u16,
    /// Whether some of them can be reached only through a tunnel.
    pub needs_tunnel: bool,
    /// Only the candidates are told this.
    pub state: Option<HostState>,
}

impl MigrationPlan {
    /// A peer's place among the candidates, if it has one.
    pub fn rank_of(&self, session: SessionId) -> Option<usize> {
        self.candidates.iter().position(|candidate| candidate.standby.session == session)
    }
}

/// All that a host knows besides the world, as far as it outlasts that host.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct HostState {
    pub voters: Vec<KnownPeer>,
    /// Those that may come back, the host among them.
    pub absent: Vec<KnownPeer>,
    pub info: MatchInfo,
    pub access: AccessList,
    /// Whether a stranger who comes to the running match has to be approved.
    pub asks_first: bool,
    pub input_delay: Option<u8>,
    pub last_tick: Option<Tick>,
}

/// What the host's player has decided about guests.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AccessList {
    /// Players who have been in the match, and so need no approval again.
    pub trusted: BTreeSet<PlayerId>,
    pub banned_players: BTreeSet<PlayerId>,
    pub banned_addresses: BTreeSet<IpAddr>,
    /// Whether guests' consoles and overlays may show the world.
    pub allows_inspection: bool,
}

/// A host's goodbye.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Handover {
    /// The last tick that it has confirmed.
    pub last: Tick,
    pub successor: Candidate,
}

/// What a guest tells each candidate while its host is silent, twenty times a second.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Ballot {
    /// Counts the ballots on this connection.
    pub number: u32,
    pub term: Term,
    /// While this is set, the guest confirms no tick and backs nobody else.
    pub backs: bool,
    pub position: Option<Position>,
}

/// The answer to a [`Ballot`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Standing {
    /// The number of that ballot.
    pub answers: u32,
    pub term: Term,
    pub stance: Stance,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Stance {
    /// It hears its host, backs another, or cannot host.
    Following,
    Campaigning(Campaign),
    Hosting {
        guests: u16,
    },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Campaign {
    /// How often it has had its turn, and found no majority.
    pub failures: u32,
    /// Its place among the candidates.
    pub rank: u8,
    /// Set once it has enough backers. They send it the frames that they have past this.
    pub position: Option<Position>,
}

/// Where to dial a peer.
#[derive(Clone, Copy, PartialEq)]
pub enum Contact {
    Address(SocketAddr),
    Tunnel(TunnelKey),
}

impl Contact {
    pub fn address(self) -> SocketAddr {
        match self {
            Self::Address(address) => address,
            Self::Tunnel(key) => key.address(),
        }
    }
}

pub fn is_loopback(address: SocketAddr) -> bool {
    address.ip().to_canonical().is_loopback()
}

impl Candidate {
    /// How to reach it, for a peer that reaches the same host at `host`; or for that host itself,
    /// with `None`. An address that the host sees is good only on the network that it is on.
    pub fn contact(&self, host: Option<SocketAddr>) -> Option<Contact> {
        let is_on_our_network = !is_tunnelled(self.address)
            && host.is_none_or(|host| {
                !is_tunnelled(host) && (is_loopback(host) || !is_loopback(self.address))
            });
        if is_on_our_network {
            let mut address = self.address;
            address.set_ip(address.ip().to_canonical());
            return Some(Contact::Address(address));
        }
        self.standby.tunnel.map(Contact::Tunnel)
    }
}
