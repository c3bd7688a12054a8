//! The command line that every game has.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use std::path::PathBuf;
use tickwright_net::MAX_LOCAL_PLAYERS;
use tickwright_runtime::settings::{Resolution, Volume};
use tickwright_runtime::{Error, check_password};
use tickwright_sim::{Mode, Skill};

#[derive(Parser)]
#[command(about = "With no command, opens the main menu.", long_about = None)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: RunOptions,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a local match: you in the first seat, bots in the rest
    Play(MatchOptions),
    /// Host a match and play in it; it starts when every seat is filled
    Host {
        /// Where to listen [default: every interface, on the settings' port]
        #[arg(long, value_name = "ADDR:PORT")]
        listen: Option<String>,
        /// Also take guests from the internet, by a code that is logged
        #[arg(long)]
        code: bool,
        #[command(flatten)]
        options: MatchOptions,
    },
    /// Join a match, also one that is under way
    Join(JoinArguments),
    /// List the matches on the LAN
    Find,
    /// Run a dedicated server, with a match in each room
    Serve {
        #[command(flatten)]
        server: ServerOptions,
        #[command(flatten)]
        options: MatchOptions,
    },
    /// Run a match between bots as fast as possible, with no window
    Sim(MatchOptions),
    /// Play a replay; with --headless, check it flat out
    Replay {
        file: PathBuf,
        /// Start at this tick
        #[arg(long, value_name = "TICK")]
        seek: Option<u64>,
    },
    /// Compare two saves or replays; exits with 1 if they differ
    Diff { a: PathBuf, b: PathBuf },
    /// Print the game data that a match would use, as JSON
    Data(MatchOptions),
    /// Print the scoreboard of finished matches
    Scores,
    /// Print what another program has to say to join this build's matches, as JSON
    Hello,
    /// Make or check a mod
    #[command(subcommand)]
    Mod(ModCommand),
}

impl Command {
    /// Whether it opens a window, unless it is told not to.
    pub fn can_show_window(&self) -> bool {
        matches!(self, Self::Play(_) | Self::Host { .. } | Self::Join(_) | Self::Replay { .. })
    }

    pub fn listens_on_settings_port(&self) -> bool {
        match self {
            Self::Host { listen, .. } => listen.is_none(),
            Self::Serve { server, .. } => server.listen.is_none(),
            _ => false,
        }
    }
}

#[derive(Args)]
pub struct JoinArguments {
    /// A join code, an address, or an invite: ADDR:PORT[/ROOM][#FINGERPRINT]
    #[arg(value_name = "CODE|ADDR:PORT")]
    pub address: String,
    /// Watch without taking a seat
    #[arg(long)]
    pub spectate: bool,
    /// A dedicated server's room, which is opened if it is not there [default: main]
    #[arg(long, value_name = "NAME")]
    pub room: Option<String>,
    /// Open the room with --password if it is not there; the server's key must be known
    #[arg(long)]
    pub open: bool,
    /// The host's or the room's
    #[arg(long, value_parser = password)]
    pub password: Option<String>,
}

#[derive(Subcommand)]
pub enum ModCommand {
    /// Write a small mod to start from, with definitions for an editor
    New {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Load a mod, have bots play a minute with it, and report errors and unsupported names
    Check {
        #[arg(value_name = "DIR")]
        path: PathBuf,
        #[command(flatten)]
        options: MatchOptions,
    },
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Match options")]
pub struct MatchOptions {
    /// One of the game's maps, or a map file [default: one that fits the seats]
    #[arg(long, value_name = "NAME|FILE")]
    pub map: Option<String>,
    /// One of the game's ways to play [default: its first]
    #[arg(long, value_name = "NAME", conflicts_with = "load")]
    pub variant: Option<String>,
    /// A choice of one of the game's own options; give it once for each [default: their first]
    #[arg(long = "option", value_name = "NAME=CHOICE", conflicts_with = "load", value_parser = option)]
    pub options: Vec<(String, String)>,
    /// The seed of the world and the bots [default: 0 for sim, otherwise random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Seats in all [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub players: Option<u16>,
    /// How many of the seats the host's bots fill
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub bots: u16,
    /// How well the bots play [default: normal, or as saved]
    #[arg(long, value_parser = skill_parser())]
    pub skill: Option<Skill>,
    /// How guests deal with latency [default: the game's choice, or as saved]
    #[arg(long, value_parser = net_parser())]
    pub net: Option<Mode>,
    /// Ticks from an input to its effect [default: 2 online, growing with latency in lockstep; 0 with snapshots]
    #[arg(long, value_name = "TICKS", value_parser = clap::value_parser!(u8).range(..=120))]
    pub input_delay: Option<u8>,
    /// What guests have to know [default: TICKWRIGHT_PASSWORD, if that is set]
    #[arg(long, value_parser = password)]
    pub password: Option<String>,
    /// Go on from a save, or from the end of a replay
    #[arg(long, value_name = "SAVE", conflicts_with = "map")]
    pub load: Option<PathBuf>,
}

fn option(text: &str) -> Result<(String, String), Error> {
    match text.split_once('=') {
        Some((name, choice)) => Ok((name.trim().to_lowercase(), choice.into())),
        None => Err(Error::usage("write it as NAME=CHOICE")),
    }
}

fn password(text: &str) -> Result<String, Error> {
    check_password(text)?;
    Ok(text.into())
}

#[derive(Args)]
pub struct ServerOptions {
    /// Where to listen [default: every interface, on the settings' port]
    #[arg(long, value_name = "ADDR:PORT")]
    pub listen: Option<String>,
    /// Also take guests from the internet, by a code that is logged
    #[arg(long)]
    pub code: bool,
    /// Serve /healthz and /metrics over HTTP there
    #[arg(long, value_name = "ADDR:PORT")]
    pub metrics: Option<String>,
    /// Threads that run rooms [default: one for each core, up to 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub workers: Option<u16>,
    /// The most rooms at once
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = at_least_one())]
    pub max_rooms: u32,
    /// The most connections at once
    #[arg(long, value_name = "N", default_value_t = 1024, value_parser = at_least_one())]
    pub max_connections: u32,
    /// The most from one IPv4 address or IPv6 /64
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = at_least_one())]
    pub max_per_address: u32,
    /// The most handshakes under way at once
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = at_least_one())]
    pub max_handshakes: u32,
    /// Stop each room's match at this tick; the default is four hours
    #[arg(long, value_name = "N", default_value_t = 864_000)]
    pub match_ticks: u64,
    /// The most that its replays take on disk; 0 records none
    #[arg(long, value_name = "MIB", default_value_t = 1024)]
    pub replay_quota: u32,
    /// The most that the saves of its rooms take on disk
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = at_least_one())]
    pub save_quota: u32,
    /// The file of banned addresses [default: bans.txt in the home folder]
    #[arg(long, value_name = "FILE")]
    pub bans: Option<PathBuf>,
    /// How long matches get to finish after SIGTERM; the rest go on after a restart
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    pub drain: u32,
}

/// An empty one is more often a variable that was not set than a wish for the public relays.
fn relay(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() {
        return Err("it is empty; for the game's own relays, leave it out");
    }
    Ok(text.into())
}

fn at_least_one() -> impl TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(1..)
}

fn skill_parser() -> impl TypedValueParser<Value = Skill> {
    PossibleValuesParser::new(["easy", "normal", "hard"]).map(|name| match &*name {
        "easy" => Skill::Easy,
        "hard" => Skill::Hard,
        _ => Skill::Normal,
    })
}

fn net_parser() -> impl TypedValueParser<Value = Mode> {
    let modes = [
        PossibleValue::new("lockstep").help("Everyone waits for every input"),
        PossibleValue::new("rollback").help("Guests run ahead and rewind; nobody waits"),
        PossibleValue::new("snapshot").help("The host alone simulates; guests predict their own"),
    ];
    PossibleValuesParser::new(modes).map(|name| match &*name {
        "rollback" => Mode::Rollback,
        "snapshot" => Mode::Snapshot,
        _ => Mode::Lockstep,
    })
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Options for any run")]
pub struct RunOptions {
    /// Where settings, saves and replays live [default: the platform's folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub home: Option<PathBuf>,
    /// A settings file to use instead of the one in the home folder
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Use a mod: a folder, a zip file, or the name of one in the home folder; repeatable
    #[arg(long = "mod", global = true, value_name = "DIR")]
    pub mods: Vec<PathBuf>,
    /// Load the native libraries in this folder, and swap new builds into a local match
    #[arg(long, global = true, value_name = "DIR")]
    pub modules: Option<PathBuf>,
    /// Read console commands from standard input, and answer on standard output
    #[arg(long, global = true)]
    pub console: bool,
    /// When joining, download and use the host's mods
    #[arg(long, global = true)]
    pub accept_mods: bool,
    /// The only relay to use for join codes; nothing else is contacted, not even the LAN
    #[arg(long, global = true, value_name = "URL", value_parser = relay)]
    pub relay: Option<String>,
    /// The name that other players see
    #[arg(long, global = true)]
    pub name: Option<String>,
    /// No window and no sound
    #[arg(long, global = true)]
    pub headless: bool,
    /// Let the game's bot play your seats
    #[arg(long, global = true)]
    pub bot: bool,
    /// How many people play at this machine, each in a seat of their own [default: 1]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_LOCAL_PLAYERS as i64))]
    pub local_players: Option<u8>,
    /// Stop once this tick is confirmed
    #[arg(long, global = true, value_name = "N")]
    pub ticks: Option<u64>,
    /// Write a replay
    #[arg(long, global = true, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Write the final world as a save
    #[arg(long, global = true, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Write a line `TICK HASH` for each confirmed tick
    #[arg(long, global = true, value_name = "FILE")]
    pub hash_log: Option<PathBuf>,
    /// Draw the last tick as a player would see it; needs no display
    #[arg(long, global = true, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// Simulate every tick again from a copy and from bytes, and fail on a difference
    #[arg(long, global = true)]
    pub sync_test: bool,
    /// Threads that simulate a large world; every number gives the same match [default: 2, or 1 on one core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    pub threads: Option<u8>,
    /// End standard output with a line of JSON about the match
    #[arg(long, global = true)]
    pub json: bool,
    /// The size of the window and of screenshots
    #[arg(long, global = true, value_name = "WxH")]
    pub resolution: Option<Resolution>,
    /// Fill the screen
    #[arg(long, global = true, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub fullscreen: Option<bool>,
    /// The volume, from 0 to 100
    #[arg(long, global = true, value_name = "N")]
    pub volume: Option<Volume>,
    /// Play no sound
    #[arg(long, global = true, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub mute: Option<bool>,
}
