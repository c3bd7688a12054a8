//! How a host controls who plays.

use std::net::SocketAddr;
use tickwright_sim::Seat;

/// A host's guests, and the seats that it is keeping.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Moderation {
    /// The guests that are in the match.
    pub guests: Vec<GuestInfo>,
    /// The guests that wait to be [admitted](Moderate::Admit), in order of arrival.
    pub waiting: Vec<GuestInfo>,
    /// Seats whose players are away.
    pub held: Vec<HeldSeat>,
}

/// One guest, as its host knows it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GuestInfo {
    /// Names its connection, and no other in this match.
    pub number: u64,
    /// That of its first player.
    pub name: String,
    /// Its players' seats, or those that they would get. A spectator has none.
    pub seats: Vec<Seat>,
    /// Where it joined from. That of a guest that came by a code is made up.
    pub address: SocketAddr,
}

/// A seat that nobody but its player can take.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeldSeat {
    /// Its number.
    pub seat: Seat,
    /// Its player's name.
    pub name: String,
}

/// What a host decides about its guests, each by its [number](GuestInfo::number).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moderate {
    /// Lets in a guest that is waiting.
    Admit(u64),
    /// Sends a guest away, also one that is waiting, and frees its seat. It can ask to come back.
    Kick(u64),
    /// Kicks a guest, and keeps that player and their address out for the rest of the match.
    Ban(u64),
    /// Lets anyone take a seat whose player is away.
    Free(Seat),
    /// Says whether guests' consoles and overlays may show the world.
    AllowInspection(bool),
}
