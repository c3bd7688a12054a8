use std::{net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};
use tickwright_net::{HostKey, HostOptions, Listing, Observer, Status, Wishes, parts::Limits};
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
    /// The scoreboard's file.
    pub scores: PathBuf,
    /// The file of banned addresses.
    pub bans: PathBuf,
}

/// Makes the matches of rooms. It has a thread to itself, and may take its time.
pub trait Hosting: Send {
    /// `wishes` are within the [offer](Config::offer), and are `None` for the server's own options.
    /// An error is for the guest.
    fn open(&mut self, room: &str, wishes: Option<&Wishes>) -> Result<Opened, String>;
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
    /// `world` is the last, unless the match never began or has failed. `is_cut_short` says that the
    /// server is stopping, so that it should be saved. Returns lines for the log.
    fn close(
        self: Box<Self>,
        world: Option<&World>,
        status: &Status,
        is_cut_short: bool,
    ) -> Vec<Result<String, String>>;
}
