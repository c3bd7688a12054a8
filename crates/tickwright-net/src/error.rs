use tickwright_sim::{Difference, Tick};

/// Why a session or a replay cannot go on.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A world or game data is unusable.
    #[error(transparent)]
    Sim(#[from] tickwright_sim::Error),
    /// The host would not have us, or sent us away.
    #[error("the host refused: {0}")]
    Refused(String),
    /// The host has other mods, and the player has not agreed to take them.
    #[error("the host has other mods: {differences}; --accept-mods takes the host's")]
    #[non_exhaustive]
    OtherMods {
        /// What differs.
        differences: String,
        /// How much would be downloaded.
        bytes: u64,
    },
    /// The host is not the one that the guest was to find.
    #[error(
        "the host's key has changed: it was {expected} and is {found}. Somebody may be posing as it. If you know why it changed, add #{found} to the address"
    )]
    #[non_exhaustive]
    HostChanged {
        /// From the invite, or from the last time.
        expected: crate::Fingerprint,
        /// What it showed.
        found: crate::Fingerprint,
    },
    /// A room was to be locked at a host that the guest has never met.
    #[error(
        "a room's password goes only to a server whose key is known; give its invite, ADDR:PORT#FINGERPRINT, as the address"
    )]
    UnknownHost,
    /// The connection could not be made or was lost.
    #[error("{0}")]
    Connection(String),
    /// A peer sent something that the protocol does not allow.
    #[error("bad message: {0}")]
    Protocol(String),
    /// The game replicates nothing.
    #[error(
        "{0} cannot run in snapshot mode, since it replicates nothing; use lockstep or rollback"
    )]
    NoSnapshots(&'static str),
    /// The game hides things, and the mode would send every peer the whole world.
    #[error(
        "{0} keeps secrets from its players, so online it runs only in snapshot mode; under lockstep and rollback every peer has the whole world"
    )]
    KeepsSecrets(&'static str),
    /// New code was offered to a match that cannot take it.
    #[error("code is swapped only in a local match that is running")]
    NotSwappable,
    /// A replay or a save cannot be read.
    #[error("{0}")]
    File(String),
    /// A replay does not reproduce the hashes that it recorded.
    #[error("the replay does not reproduce its recorded hash at tick {0}")]
    ReplayDiverged(Tick),
    /// The sync test found state that a copy of the world does not carry.
    #[error("sync test: tick {tick} came out differently {how}{}", list(.differences))]
    #[non_exhaustive]
    NotRepeatable {
        /// The first tick that differs.
        tick: Tick,
        /// What was done to the world.
        how: &'static str,
        /// The first run's values against the second's.
        differences: Vec<Difference>,
    },
    /// The sync test found a NaN, whose bits differ between CPUs.
    #[error("sync test: at tick {tick}, {field} is not a number")]
    #[non_exhaustive]
    NotANumber {
        /// When.
        tick: Tick,
        /// Where.
        field: String,
    },
}

/// The first few differences, a line each.
pub(crate) fn list(differences: &[Difference]) -> String {
    const SHOWN: usize = 40;
    let lines: String =
        differences.iter().take(SHOWN).map(|difference| format!("\n  {difference}")).collect();
    match differences.len().saturating_sub(SHOWN) {
        0 => lines,
        more => format!("{lines}\n  and {more} more"),
    }
}
