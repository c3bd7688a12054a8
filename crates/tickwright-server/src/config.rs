//! A server's configuration.

use crate::error::BoxError;
use crate::hosting::Resumed;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tickwright_net::parts::Limits;
use tickwright_net::{HostKey, Listing, MatchInfo};
use tickwright_sim::{Program, World};

/// How a server is set up.
pub struct Config {
    /// The game.
    pub program: Arc<dyn Program>,
    /// The hash of a built-in run. A guest's build must give the same.
    pub probe: u64,
    /// The UDP address that guests connect to.
    pub listen: SocketAddr,
    /// The TCP address of `/healthz` and `/metrics`.
    pub metrics: Option<SocketAddr>,
    /// The port on this machine of an Agones sidecar.
    pub agones: Option<u16>,
    /// The key by which guests recognise the server.
    pub key: HostKey,
    /// A password that guards every room, and the list of rooms.
    pub password: Option<String>,
    /// The maps, mods and options that guests can choose from. Its list of rooms is empty.
    pub offer: Listing,
    /// Limits on connections.
    pub limits: Limits,
    /// The most rooms at once.
    pub rooms: usize,
    /// How many threads run rooms.
    pub workers: usize,
    /// A room ends if one update takes this long, or if it falls this far behind its share of a worker.
    pub overrun: Duration,
    /// How long matches get to finish once the server drains.
    pub drain: Duration,
    /// How long the server waits for players.
    pub timeouts: Timeouts,
    /// A save that goes on in the default room, once.
    pub load: Option<Resumed>,
    /// The folder of the rooms' saves. The server touches no other file there.
    pub saves: PathBuf,
    /// The folder of the rooms' names, options and players, which it needs to resume them.
    pub saved_rooms: PathBuf,
    /// The most bytes that the rooms' saves take on disk.
    pub save_quota: u64,
    /// Turns a match into a save.
    pub encode: Encode,
    /// The scoreboard's file.
    pub scores: PathBuf,
    /// The file of banned addresses.
    pub bans: PathBuf,
}

/// Gives the bytes of a save, or the reason why they could not be loaded again.
pub type Encode = fn(Arc<dyn Program>, &World, &MatchInfo) -> Result<Vec<u8>, BoxError>;

/// How long a server waits for players.
#[derive(Clone, Copy)]
pub struct Timeouts {
    /// A match with nobody in it goes on for this long, and is then saved and stopped.
    pub empty_match: Duration,
    /// A saved room can be resumed for this long.
    pub saved_room: Duration,
    /// Once one of its players has resumed a room, it waits this long for the others.
    pub returning_players: Duration,
    /// The players of an Agones allocation are expected for this long.
    pub allocation: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self {
            empty_match: Duration::from_secs(30),
            saved_room: Duration::from_secs(60 * 60),
            returning_players: Duration::from_secs(60),
            allocation: Duration::from_secs(60),
        }
    }
}
