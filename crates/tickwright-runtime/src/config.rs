//! What a front asks of the runtime. A command line or a menu fills these in.

use crate::error::Error;
use crate::invite::Invite;
use crate::settings::{ControlCheck, Overrides};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use tickwright_files::Kind;
use tickwright_sim::{Mode, Skill};

const PASSWORD_VARIABLE: &str = "TICKWRIGHT_PASSWORD";
const DEFAULT_SEATS: u16 = 2;

/// What holds for every match of a process.
#[derive(Clone, Default)]
pub struct RunConfig {
    /// Where settings, saves and replays live. The default is the platform's folder.
    pub home: Option<PathBuf>,
    /// A settings file to use instead of the home folder's. It has to be faultless.
    pub settings_file: Option<PathBuf>,
    /// Settings for this run alone.
    pub overrides: Overrides,
    /// Checks the key names in the settings. Without it any name is taken.
    pub control_check: Option<ControlCheck>,
    /// Folders, zip files, or the names of installed mods.
    pub mods: Vec<PathBuf>,
    /// Whether a host's mods are downloaded without asking.
    pub accepts_mods: bool,
    /// Whether a chosen mod that a save lacks is an error, since nothing else would use it.
    pub refuses_unused_mods: bool,
    /// How many people play at this machine; `None` for one.
    pub local_players: Option<u8>,
    /// Whether the game's bot plays their seats.
    pub bot_plays: bool,
    /// A match stops once this tick is confirmed.
    pub last_tick: Option<u64>,
    /// The files to write.
    pub outputs: OutputPaths,
    /// Whether every tick is simulated again, from a copy and from bytes.
    pub sync_test: bool,
    /// How many threads a front lets a large world use; `None` leaves that to the front.
    pub threads: Option<NonZeroUsize>,
    /// Whether somebody is looking. Then matches are recorded, replays play in real time, and a
    /// host is asked before a stranger joins.
    pub has_window: bool,
    /// Whether local matches can take new code.
    pub swaps_code: bool,
}

impl RunConfig {
    /// Whether a lobby follows each match. A run that nobody looks at, or that is to stop at a tick or
    /// to write a named file, ends with its first.
    pub fn lasts(&self) -> bool {
        self.has_window && !self.is_for_one_match()
    }

    /// Whether its options speak of a single match.
    pub fn is_for_one_match(&self) -> bool {
        self.last_tick.is_some() || !self.outputs.given().is_empty()
    }
}

/// The files that a run is asked to write.
#[derive(Clone, Default)]
pub struct OutputPaths {
    /// The replay of the first match that begins.
    pub record: Option<PathBuf>,
    /// The final world.
    pub save: Option<PathBuf>,
    /// A line `TICK HASH` for each confirmed tick.
    pub hash_log: Option<PathBuf>,
    /// An image of the last tick. A front draws it; the runtime only keeps other files off it.
    pub screenshot: Option<PathBuf>,
}

impl OutputPaths {
    /// Each path that is given, with the kind of file that goes there.
    pub(crate) fn given(&self) -> Vec<(&Path, Kind)> {
        let mut given = Vec::new();
        for (path, kind) in [
            (&self.record, Kind::Replay),
            (&self.save, Kind::Save),
            (&self.hash_log, Kind::HashLog),
            (&self.screenshot, Kind::Screenshot),
        ] {
            if let Some(path) = path {
                given.push((path.as_path(), kind));
            }
        }
        given
    }
}

/// A match to host. What is left out is the save's choice, or else the game's.
#[derive(Clone, Default)]
pub struct MatchConfig {
    /// The name of one of the game's maps, or the path of a map file.
    pub map: Option<String>,
    /// One of the game's ways to play.
    pub variant: Option<String>,
    /// Choices of the game's own options, by name.
    pub options: BTreeMap<String, String>,
    /// The seed of the world and the bots.
    pub seed: Option<u64>,
    /// Seats in all.
    pub players: Option<u16>,
    /// How many seats the host's bots fill in an online match.
    pub bots: u16,
    /// How well the bots play.
    pub skill: Option<Skill>,
    /// How guests deal with latency.
    pub net: Option<Mode>,
    /// Ticks from an input to its effect.
    pub input_delay: Option<u8>,
    /// What guests have to know.
    pub password: Option<String>,
    /// A save or a replay to go on from.
    pub load: Option<PathBuf>,
}

impl MatchConfig {
    /// The number of seats of a new match.
    pub fn seats(&self) -> u16 {
        self.players.unwrap_or(DEFAULT_SEATS)
    }

    /// What guests have to know: the password that was given, or else that of the environment.
    pub fn required_password(&self) -> Result<Option<String>, Error> {
        // A menu's field is empty when nothing was typed in it.
        if let Some(given) = &self.password
            && !given.is_empty()
        {
            return Ok(Some(given.clone()));
        }
        let Some(value) = std::env::var_os(PASSWORD_VARIABLE) else { return Ok(None) };
        let Some(password) = value.to_str() else {
            return Err(Error::Usage(format!("{PASSWORD_VARIABLE}: it is not UTF-8")));
        };
        if let Err(error) = check_password(password) {
            return Err(Error::Usage(format!("{PASSWORD_VARIABLE}: {error}")));
        }
        Ok(Some(password.into()))
    }

    /// Says in the log whether guests need a password, and where that came from.
    pub fn log_password_source(&self) {
        match self.required_password() {
            Ok(None) => tracing::info!("not locked: guests need no password"),
            Ok(password) if password == self.password => {
                tracing::info!("locked: guests need the password");
            }
            _ => tracing::info!("locked: guests need the password in {PASSWORD_VARIABLE}"),
        }
    }
}

/// Refuses a password that was probably not meant. An empty one is more often a variable that was
/// not set than a wish for none.
pub fn check_password(password: &str) -> Result<(), Error> {
    if password.is_empty() {
        return Err(Error::usage("it is empty; for no password, leave it out"));
    }
    if password.contains(char::is_control) {
        return Err(Error::usage(
            "it holds a line break or another control character, which no guest could type",
        ));
    }
    Ok(())
}

/// Where a hosted match is played.
pub enum Venue {
    /// Against bots, in real time.
    Local,
    /// Between bots, as fast as possible.
    FlatOut,
    /// With guests.
    Online {
        /// The address to listen on. The default is every interface, on the settings' port.
        listen: Option<String>,
        /// Whether it needs a join code from the start.
        code: bool,
    },
}

/// A match to join.
#[derive(Clone, Default)]
pub struct JoinConfig {
    /// Where it is.
    pub invite: Invite,
    /// The host's or the room's.
    pub password: Option<String>,
    /// Whether to watch without taking a seat.
    pub spectate: bool,
    /// Whether the match waits for the player to say that they are ready.
    pub waits_for_ready: bool,
}
