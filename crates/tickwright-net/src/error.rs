//! What can go wrong in a session or a replay.

use crate::code::CodeError;
use crate::disconnect::Disconnect;
use crate::identity::Fingerprint;
use crate::mods::DOWNLOAD_LIMIT;
use crate::refusal::Refusal;
use crate::text::clean_line;
use std::fmt::Display;
use tickwright_sim::{Difference, Tick};

/// Why a session or a replay cannot go on.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A world or game data is unusable.
    #[error(transparent)]
    Sim(#[from] tickwright_sim::Error),
    /// The host would not let us in, or has sent us away.
    #[error("the host refused: {}", clean_line(&.0.to_string()))]
    Refused(Refusal),
    /// The host has other mods, and the player has not agreed to take them.
    #[error("the host has other mods: {differences}; --accept-mods takes the host's")]
    #[non_exhaustive]
    OtherMods {
        /// What differs.
        differences: String,
        /// How much would be downloaded.
        bytes: u64,
    },
    /// The host has other mods, which are too large to download.
    #[error(
        "the host refused: {differences}, and over {} MiB of mods are not downloaded; install them yourself",
        DOWNLOAD_LIMIT >> 20
    )]
    #[non_exhaustive]
    ModsTooLarge {
        /// What differs.
        differences: String,
    },
    /// The host's key is not the one that the guest expected.
    #[error(
        "the host's key has changed: it was {expected} and is {found}. Somebody may be posing as it. If you know why it changed, add #{found} to the address"
    )]
    #[non_exhaustive]
    HostChanged {
        /// The key of the invite, or of the last visit.
        expected: Fingerprint,
        /// The key that the host showed.
        found: Fingerprint,
    },
    /// A room was to be given a password at a server whose key the guest does not know.
    #[error(
        "a room's password goes only to a server whose key is known; give its invite, ADDR:PORT#FINGERPRINT, as the address"
    )]
    UnknownHost,
    /// The guest has a password, and the host has not proved that it has the same.
    #[error("the host has not shown that it knows the password")]
    PasswordNotProved,
    /// TLS could not be configured.
    #[error("cannot set up encryption: {detail}")]
    #[non_exhaustive]
    Encryption {
        /// The TLS library's description.
        detail: String,
    },
    /// QUIC would not start a connection, as to an address that no host can have.
    #[error("cannot connect: {detail}")]
    #[non_exhaustive]
    CannotConnect {
        /// The QUIC library's description.
        detail: String,
    },
    /// The connection to the host has ended, or was never made.
    #[error("the host {0}")]
    Disconnected(Disconnect),
    /// The host has stayed away for as long as a guest tries to rejoin, and has no successor.
    #[error("the host has been silent for {seconds} seconds{cause}")]
    #[non_exhaustive]
    HostLost {
        /// How long that is.
        seconds: u64,
        /// Why the match does not go on without it.
        cause: NoSuccessor,
    },
    /// A code gives no match, or a match gets no code.
    #[error(transparent)]
    Code(#[from] CodeError),
    /// A peer sent something that the protocol does not allow.
    #[error("bad message: {0}")]
    Protocol(ProtocolError),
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
    /// The level that the rules have asked for cannot be loaded.
    #[error("cannot go on to the level `{}`: {cause}", clean_line(.map))]
    #[non_exhaustive]
    Level {
        /// The map's name.
        map: String,
        /// What is wrong with it.
        cause: tickwright_sim::Error,
    },
    /// New code was offered to a match that cannot take it.
    #[error("code is swapped only in a local match that is running")]
    NotSwappable,
    /// A replay or a save cannot be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// A replay does not reproduce the hashes that it recorded.
    #[error("the replay does not reproduce its recorded hash at tick {0}")]
    ReplayDiverged(Tick),
    /// The sync test found state that a copy of the world does not carry.
    #[error("sync test: tick {tick} came out differently {how}{}", list_differences(.differences))]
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
        /// The tick at which it was found.
        tick: Tick,
        /// The path to the field that holds it.
        field: String,
    },
}

/// Why a match ends with its host. Its text ends the sentence of [`Error::HostLost`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoSuccessor {
    /// It is a server's, or had not begun.
    #[error("")]
    NoPlan,
    /// It is in snapshot mode.
    #[error(", and in snapshot mode nobody else has the world")]
    NoWorld,
    /// One guest cannot tell the host's failure from that of its own link.
    #[error(", and there is no other guest to agree on a successor with")]
    OnlyGuest,
    /// No majority of the guests has come together.
    #[error(", and too few of the other guests can be reached to agree on a successor")]
    NoMajority,
    /// The host has named one, which does not answer.
    #[error(", and the guest that it handed over to cannot be reached")]
    Unreachable,
}

/// How a peer has broken the protocol.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProtocolError {
    /// The bytes are not a message.
    #[error("{detail}")]
    Malformed {
        /// The decoder's description.
        detail: String,
    },
    /// A batch reaches too far into the future.
    #[error("tick {tick} is too far ahead of {taken}")]
    TooFarAhead {
        /// The batch's last tick.
        tick: Tick,
        /// The last tick that the receiver has used.
        taken: Tick,
    },
    /// A batch holds a record of a tick that it does not cover.
    #[error("a record lies outside its batch")]
    RecordOutsideBatch,
    /// The records that have arrived and are not yet due take too much memory.
    #[error("more than {} MiB is waiting", .limit >> 20)]
    TooMuchBuffered {
        /// The limit, in bytes.
        limit: usize,
    },
    /// A seat's held input is over the size limit.
    #[error("a held input of {size} bytes; the limit is {limit}")]
    InputTooLarge {
        /// Its size, in bytes.
        size: usize,
        /// The limit, in bytes.
        limit: usize,
    },
    /// A seat's queue of commands is over its limit.
    #[error("too many commands are waiting")]
    TooManyCommands,
    /// A guest with no seat sent intents.
    #[error("a spectator sent input")]
    InputFromSpectator,
    /// A snapshot client reported a desync, which would get it the whole world.
    #[error("a snapshot client asked for the world")]
    DesyncFromSnapshotClient,
    /// A report of a desync has more hashes than there are ticks between two checks.
    #[error("a desync report of {count} hashes")]
    TooManyHashes {
        /// How many it has.
        count: usize,
    },
    /// A guest asked for more mods than the match has.
    #[error("it asked for the same mod again")]
    ModRequestedAgain,
    /// The host sent a message that does not fit how far the guest has come.
    #[error("the host's messages are out of order")]
    UnexpectedMessage,
    /// The host sent a mod that the guest is not waiting for.
    #[error("the host sent a mod that was not asked for")]
    UnexpectedMod,
    /// The host sent a resync that the guest is not waiting for.
    #[error("the host sent a world that was not asked for")]
    UnexpectedWorld,
    /// The host named a seat that the world does not have.
    #[error("the host gave us a seat that does not exist")]
    NoSuchSeat,
    /// A snapshot's bits cannot be decoded.
    #[error("a snapshot makes no sense")]
    BadSnapshot,
    /// The state that the snapshots describe takes too much memory.
    #[error("the host's snapshots hold too much")]
    SnapshotsTooLarge,
}

impl ProtocolError {
    pub(crate) fn malformed(detail: impl Display) -> Self {
        Self::Malformed { detail: detail.to_string() }
    }
}

impl From<ProtocolError> for Error {
    fn from(error: ProtocolError) -> Self {
        Self::Protocol(error)
    }
}

impl From<ProtocolError> for Refusal {
    fn from(error: ProtocolError) -> Self {
        Self::BadMessage { detail: error.to_string() }
    }
}

/// Why a replay or a save cannot be read. Its text calls the file "it".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// It does not start with the signature.
    #[error("it is not a replay or a save")]
    NotAReplay,
    /// It has another version of the container format.
    #[error("it has format version {found}, and this release reads version {supported}")]
    OtherFormat {
        /// The file's version.
        found: u32,
        /// This release's version.
        supported: u32,
    },
    /// It was made by another game.
    #[error("it is from {found}, not {expected}")]
    OtherGame {
        /// The game that made it.
        found: String,
        /// This game.
        expected: &'static str,
    },
    /// It ends before its first keyframe.
    #[error("it is cut off before its first world")]
    NoWorld,
    /// A chunk does not match its checksum.
    #[error("it is damaged in the chunk at byte {offset}")]
    BadChecksum {
        /// Where that chunk starts.
        offset: usize,
    },
    /// A chunk cannot be decoded, or does not fit those before it.
    #[error("it is damaged: {detail}")]
    Damaged {
        /// What is wrong.
        detail: String,
    },
    /// It holds orders that this version of the game cannot decode.
    #[error(
        "this version cannot read {commands} of its commands and {inputs} of its inputs, so it would play another match; the first: {first}"
    )]
    UnreadableOrders {
        /// How many commands.
        commands: u64,
        /// How many inputs.
        inputs: u64,
        /// What is wrong with the first of them.
        first: String,
    },
}

impl FileError {
    pub(crate) fn damaged(detail: impl Display) -> Self {
        Self::Damaged { detail: detail.to_string() }
    }
}

/// Why a command from the console was not carried out. The session goes on.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum DebugError {
    /// The session is a guest's.
    #[error("only the host may do that")]
    NotHost,
    /// The match is in its lobby, or is over.
    #[error("the match is not running")]
    NotRunning,
    /// The match keeps no history to seek in.
    #[error("only a local match can be rewound")]
    NotLocal,
    /// The session plays a replay.
    #[error("a replay cannot be changed")]
    ReplayIsReadOnly,
    /// The game's code has failed, and the match has halted.
    #[error("the match waits for new code, or a rewind: {0}")]
    Halted(tickwright_sim::Error),
    /// The line is over the size limit.
    #[error("the line is longer than 16 KiB")]
    LineTooLong,
    /// The game's own command answered with an error.
    #[error("{answer}")]
    Rejected {
        /// That answer.
        answer: String,
    },
    /// The world did not survive the new game data.
    #[error("{}", clean_line(&format!("not reloaded: {}", .0)))]
    NotReloaded(tickwright_sim::Error),
    /// A tick that the command needed has failed.
    #[error(transparent)]
    Sim(#[from] tickwright_sim::Error),
}

/// The first few differences, each on a new line.
pub(crate) fn list_differences(differences: &[Difference]) -> String {
    const MAX_SHOWN: usize = 40;

    let mut text = String::new();
    for difference in differences.iter().take(MAX_SHOWN) {
        text += &format!("\n  {difference}");
    }
    if differences.len() > MAX_SHOWN {
        text += &format!("\n  and {} more", differences.len() - MAX_SHOWN);
    }
    text
}
