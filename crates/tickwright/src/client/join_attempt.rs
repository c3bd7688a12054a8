//! What a player has asked of the join screen. It comes back to them if the match does not begin.

use tickwright_discovery::FoundMatch;

/// It is kept in memory only, since it may hold a join code and a password.
#[derive(Clone, Default)]
pub struct JoinAttempt {
    /// A code, an address or an invite, as it was typed.
    pub destination: String,
    pub password: String,
    pub spectate: bool,
    /// The match that was chosen from the LAN's list, in place of `destination`.
    pub listed: Option<FoundMatch>,
}
