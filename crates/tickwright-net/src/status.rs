//! What a session reports about itself.

use crate::tunnel::{Path, Rendezvous};
use crate::{
    CodeError, EditAnswer, Fingerprint, JoinCode, Listing, MatchId, MatchInfo, Moderation, Offer,
    Results, RoomOptions,
};
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::{Mode, Occupant, Program, Seat, Setup, Tick, World};

/// How far a session has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// There is no world yet.
    #[default]
    Connecting,
    /// Seats are still open.
    Lobby,
    /// Ticks are passing.
    Playing,
    /// The last tick is confirmed, and peers are disconnecting or [going on](Status::goes_on).
    Closing,
    /// Nothing is left to do.
    Done,
}

/// Totals over a session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Times that a guest's world differed from the host's.
    pub desyncs: u64,
    /// Times that this peer rewound, or that a snapshot corrected what it had predicted.
    pub rollbacks: u64,
    /// Seat-ticks that the host confirmed on a guess.
    pub late_inputs: u64,
    /// Ticks simulated, counting each time that one was simulated again.
    pub steps: u64,
    /// Bytes of snapshots that a snapshot client has taken in.
    pub snapshot_bytes: u64,
    /// Times that a tick took the local player's input.
    #[doc(hidden)]
    pub inputs_taken: u64,
}

/// Where the playing of a replay stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playhead {
    /// The replay's first tick.
    pub first: Tick,
    /// The replay's last tick.
    pub last: Tick,
    /// Game seconds for each real one.
    pub speed: f32,
}

/// A run of ticks, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TickSpan {
    /// The earliest tick.
    pub first: Tick,
    /// The latest tick.
    pub last: Tick,
}

/// How far a guest has come with fetching the host's mods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Download {
    /// Bytes that have arrived.
    pub received: u64,
    /// Bytes in all.
    pub total: u64,
}

/// A guest has lost its host, and is trying to rejoin or to agree on a successor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outage {
    /// How long the host has been silent.
    pub length: Duration,
    /// Whether it would take [`Request::PlayAlone`](crate::Request::PlayAlone).
    pub may_play_alone: bool,
}

/// Whether a match has a join code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum CodeState {
    /// Nobody has asked for one.
    #[default]
    None,
    /// The relay has yet to answer.
    Opening,
    /// Friends can join by it.
    Open(JoinCode),
    /// It was asked for in vain.
    Failed(CodeError),
}

/// What a player may want to know about a session.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Status {
    /// How far it has come.
    pub phase: Phase,
    /// The net mode.
    pub mode: Mode,
    /// The first local player's seat.
    pub seat: Option<Seat>,
    /// The seats of this machine's players, in their order.
    pub seats: Vec<Seat>,
    /// How many worlds the session has had before this one. Each new match has another, and so has
    /// each edit in the lobby.
    pub round: u32,
    /// The same however often the match is saved and loaded, and on every peer.
    #[doc(hidden)]
    pub match_id: Option<MatchId>,
    /// Whether the match is over, and the next one's lobby is coming.
    pub goes_on: bool,
    /// The match as the lobby shows it.
    #[doc(hidden)]
    pub choices: Option<Arc<RoomOptions>>,
    /// The newest answer to a [`Request::Configure`](crate::Request::Configure) of this peer's.
    #[doc(hidden)]
    pub edit_answer: Option<EditAnswer>,
    /// What the match can be changed to, if it is up to this peer.
    #[doc(hidden)]
    pub offer: Option<Arc<Offer>>,
    /// On a host, what the present game data was loaded with, unless it came from a save.
    #[doc(hidden)]
    pub setup: Option<Arc<Setup>>,
    /// In the lobby, the round-trip time to the host of each seat that a person has.
    pub pings: Vec<Option<Duration>>,
    /// Who has, or is about to have, each seat.
    pub roster: Vec<Occupant>,
    /// In the lobby, the seats whose players have yet to say that they are ready.
    pub unready: Vec<Seat>,
    /// In the lobby, who may give the open seats to bots.
    pub leader: Option<Seat>,
    /// On a guest, the host's key, once that has answered and proved any password.
    #[doc(hidden)]
    pub host: Option<Fingerprint>,
    /// A server's answer to [`RoomRequest::Browse`](crate::RoomRequest::Browse), which ends the
    /// session.
    #[doc(hidden)]
    pub listing: Option<Arc<Listing>>,
    /// Who is holding the match up.
    pub waiting_for: Option<String>,
    /// The last tick that is certain.
    pub confirmed: Tick,
    /// On a snapshot client, where the rest of the world is shown at `confirmed`: the tick that
    /// its own entities are shown at.
    pub predicted: Option<Tick>,
    /// On a snapshot client, the tick of the newest snapshot that has arrived.
    pub snapshot: Option<Tick>,
    /// When the newest tick was due, for interpolation.
    #[doc(hidden)]
    pub ticked_at: Duration,
    /// Ticks from an input to its effect.
    pub input_delay: u8,
    /// Whether time stands still.
    pub paused: bool,
    /// Set while playing a replay.
    #[doc(hidden)]
    pub playhead: Option<Playhead>,
    /// In a local match, the ticks that it can seek to. While the last of them lies ahead,
    /// recorded input is playing.
    #[doc(hidden)]
    pub history: Option<TickSpan>,
    /// What a save of the match keeps beside its world. A snapshot client is not told.
    #[doc(hidden)]
    pub match_info: Option<Arc<MatchInfo>>,
    /// The guests and the held seats, on a host that guests can join.
    #[doc(hidden)]
    pub moderation: Option<Arc<Moderation>>,
    /// Whether the host's player has yet to let this guest in.
    #[doc(hidden)]
    pub awaits_admission: bool,
    /// True on a guest, until the host lets its console and overlay show the world.
    #[doc(hidden)]
    pub is_inspection_refused: bool,
    /// The scripts' banners, where the world that is shown is partial.
    #[doc(hidden)]
    pub banners: Vec<String>,
    /// Set while a guest is fetching mods.
    #[doc(hidden)]
    pub download: Option<Download>,
    /// On a snapshot client whose match has ended, the results that the host has sent.
    pub(crate) results_from_host: Option<Arc<Results>>,
    /// Whether this peer hosts the match, which can change.
    pub is_host: bool,
    /// How many hosts the match has had before the present one.
    pub migrations: u32,
    /// Whether this is a host that would leave the match to a guest.
    pub can_hand_over: bool,
    /// Set while a guest is cut off from the match.
    pub outage: Option<Outage>,
    /// The match's code. Whoever has the tunnel fills this in, and the next two.
    #[doc(hidden)]
    pub code: CodeState,
    /// How a host reaches those of its guests that came by a code.
    #[doc(hidden)]
    pub paths: BTreeMap<SocketAddr, Path>,
    /// How such a guest reaches its host.
    #[doc(hidden)]
    pub host_path: Option<Path>,
    /// On a guest, where its host is.
    #[doc(hidden)]
    pub host_address: Option<SocketAddr>,
    /// What the peers of a match with a code share.
    #[doc(hidden)]
    pub rendezvous: Option<Arc<Rendezvous>>,
    /// On a guest, how many have a vote on the next host.
    pub(crate) voter_count: u16,
    /// Whether this guest has to be reachable there, in case the host goes.
    #[doc(hidden)]
    pub needs_tunnel: bool,
    /// Whether this peer joined through loopback, and so takes guests from nowhere else.
    #[doc(hidden)]
    pub stays_on_loopback: bool,
    /// Totals so far.
    pub counters: Counters,
}

impl Status {
    /// Whether this is a host that guests can join now.
    pub fn takes_guests(&self) -> bool {
        self.moderation.is_some() && (self.phase <= Phase::Playing || self.goes_on)
    }

    /// Whether this is a host that could take guests by a code.
    #[doc(hidden)]
    pub fn may_open_code(&self) -> bool {
        self.takes_guests() && !self.stays_on_loopback
    }

    /// The results of the session's last confirmed `world`.
    #[doc(hidden)]
    pub fn results(&self, program: &dyn Program, world: &World) -> Results {
        match &self.results_from_host {
            Some(results) => Results::clone(results),
            None => Results::compute(program, world),
        }
    }
}

/// How the connections of a session are doing.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Health {
    /// The round-trip time of the slowest connection.
    pub round_trip: Duration,
    /// Packets sent so far, on all connections.
    pub sent: u64,
    /// How many of those were lost.
    pub lost: u64,
}
