use std::{net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};
use tickwright_net::parts::Limits;
use tickwright_net::{HostKey, HostOptions, Listing, MatchInfo, Observer, Status, Wishes};
use tickwright_sim::{Program, World};

/// How a [`Server`](crate::Server) is set up.
pub struct Config {
    /// The game.
    pub program: Arc<dyn Program>,
    /// A guest must give the same hash of a built-in run.
    pub probe: u64,
    /// Its UDP address.
    pub listen: SocketAddr,
    /// The TCP address of `/healthz` and `/metrics`.
    pub metrics: Option<SocketAddr>,
    /// The port on this machine of an Agones sidecar.
    pub agones: Option<u16>,
    /// What guests know it by.
    pub key: HostKey,
    /// That of every room.
    pub password: Option<String>,
    /// What it offers, with no rooms.
    pub offer: Listing,
    /// On connections.
    pub limits: Limits,
    /// The most rooms at once.
    pub rooms: usize,
    /// How many threads run them.
    pub workers: usize,
    /// A room ends if one update takes this long, or if it falls this far behind its share of a worker.
    pub overrun: Duration,
    /// How long matches get to finish once the server [drains](crate::Server::drain).
    pub drain: Duration,
    /// How long it waits for people.
    pub patience: Patience,
    /// A save that goes on in the usual room, once.
    pub load: Option<Resumed>,
    /// The folder of its rooms' saves. It touches no other file there.
    pub saves: PathBuf,
    /// The folder of what else it needs to resume them.
    pub saved_rooms: PathBuf,
    /// The most bytes that those saves take on disk.
    pub save_quota: u64,
    /// Makes a save.
    pub encode: Encode,
    /// The scoreboard's file.
    pub scores: PathBuf,
    /// The file of banned addresses.
    pub bans: PathBuf,
}

/// Gives the bytes of a save, or the reason why they could not be loaded again.
pub type Encode = fn(Arc<dyn Program>, &World, &MatchInfo) -> Result<Vec<u8>, String>;

/// How long a server waits for people.
#[derive(Clone, Copy)]
pub struct Patience {
    /// A match with nobody in it goes on for this long, and is then saved and stopped.
    pub empty: Duration,
    /// A saved room can be resumed for this long.
    pub saved: Duration,
    /// Once one of its players has resumed it, it waits this long for the others.
    pub returning: Duration,
    /// The players of an Agones allocation are expected for this long.
    pub allocation: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self {
            empty: Duration::from_secs(30),
            saved: Duration::from_secs(60 * 60),
            returning: Duration::from_secs(60),
            allocation: Duration::from_secs(60),
        }
    }
}

/// A match that goes on from a save.
#[derive(Clone)]
pub struct Resumed {
    /// Where it left off.
    pub world: World,
    /// `None` if the save does not have it.
    pub info: Option<MatchInfo>,
    /// The options of its room.
    pub wishes: Wishes,
}

/// Makes the matches of rooms. It has a thread to itself, and may take its time.
pub trait Hosting: Send {
    /// `wishes` are within the [offer](Config::offer), and are `None` for the server's own options.
    /// An error is for the guest.
    fn open(&mut self, room: &str, wishes: Option<&Wishes>) -> Result<Opened, String>;

    /// The same for a match that goes on.
    fn resume(&mut self, room: &str, save: Resumed) -> Result<Opened, String>;
}

/// A match for a room.
pub struct Opened {
    /// What it starts from.
    pub world: World,
    /// How it is hosted.
    pub options: HostOptions,
    /// Its files.
    pub records: Box<dyn Records>,
}

/// What a match leaves behind. It hears of ticks, but not of notices.
pub trait Records: Observer + Send {
    /// `world` is the last, unless the match never began or has failed. Returns lines for the log.
    fn close(
        self: Box<Self>,
        world: Option<&World>,
        status: &Status,
    ) -> Vec<Result<String, String>>;
}
