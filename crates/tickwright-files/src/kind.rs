//! The kinds of files that Tickwright writes.

use std::fmt;

/// What a file is for. A protected file is only ever replaced by one of its own kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Something that is read, and that no write may replace.
    Input,
    /// The player's settings.
    Settings,
    /// The secret by which others know this player or host.
    Identity,
    /// What a game keeps about a player.
    Profile,
    /// The database of finished matches, or its journal.
    Scoreboard,
    /// The keys of the hosts that were joined.
    KnownHosts,
    /// The addresses that a server refuses.
    Bans,
    /// What a server needs to resume a room.
    Room,
    /// A mod, installed or downloaded, or a file of one.
    Mod,
    /// A map, or its backup.
    Map,
    /// A program, a native library, or a game's source.
    Code,
    /// A saved match.
    Save,
    /// A recorded match.
    Replay,
    /// A hash for each tick.
    HashLog,
    /// An image of a match.
    Screenshot,
    /// A report on a desync or a build.
    Report,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Input => "being read",
            Self::Settings => "the settings file",
            Self::Identity => "the home folder's identity",
            Self::Profile => "a player's profile",
            Self::Scoreboard => "the scoreboard",
            Self::KnownHosts => "the list of known hosts",
            Self::Bans => "the list of bans",
            Self::Room => "a server's room",
            Self::Mod => "a mod, or part of one",
            Self::Map => "a map",
            Self::Code => "the game's code",
            Self::Save => "this run's save",
            Self::Replay => "this run's replay",
            Self::HashLog => "this run's hash log",
            Self::Screenshot => "this run's screenshot",
            Self::Report => "a report",
        })
    }
}
