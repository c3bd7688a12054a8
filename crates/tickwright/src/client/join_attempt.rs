//! What a player has asked to join. It comes back to them if the match does not begin.

use std::net::SocketAddr;
use tickwright_net::Fingerprint;

/// A match to [`join`](crate::session::Session::join).
// It is kept in memory only, since it may hold a join code and a password.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct JoinAttempt {
    /// A code, a link, an address or an invite, as it was typed.
    pub destination: String,
    /// The host's. It is empty for none.
    pub password: String,
    /// Whether to watch without taking a seat.
    pub spectate: bool,
    /// The match that was chosen from the LAN's list, in place of `destination`.
    pub listed: Option<LanMatch>,
}

impl JoinAttempt {
    /// To a code, a link, an address or an invite.
    pub fn to(destination: impl Into<String>) -> Self {
        Self { destination: destination.into(), ..Self::default() }
    }

    /// To one of the [`lan_matches`](crate::session::Session::lan_matches).
    pub fn on_lan(listed: LanMatch) -> Self {
        Self { listed: Some(listed), ..Self::default() }
    }
}

/// A host or a server that has announced itself on the LAN.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LanMatch {
    /// The name of the host's player, or of the server.
    pub name: String,
    /// Where it is.
    pub address: SocketAddr,
    /// Its map, unless it is a server or left that to the game.
    pub map: Option<String>,
    /// What is going on there, such as "waiting · 1 of 2".
    pub activity: String,
    /// Whether guests need a password.
    pub has_password: bool,
    /// Its version of the game.
    pub version: String,
    /// Whether this build can play with it.
    pub is_compatible: bool,
    /// The key that it claims to have.
    pub(super) fingerprint: Fingerprint,
}
