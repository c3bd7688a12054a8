//! A guest that has been let in, as its host sees it.

use super::admission::Applicant;
use super::leads::Leads;
use super::resync::DesyncReport;
use super::seat_state::SeatState;
use crate::peer::Quality;
use crate::players::clean_players;
use crate::rate_limit::RateLimit;
use crate::round::RoundTag;
use crate::sliding_window::{ReceiveWindow, SendWindow};
use crate::snapshot::{MAX_SILENT_TICKS, SnapshotEncoder, Visibility};
use crate::succession::{Candidate, KnownPeer, Standby};
use crate::wire::{COMMAND_LIMIT, check_input, decode_head};
use crate::{LobbyEdit, LocalPlayer, PlayerId, ProtocolError};
use std::net::SocketAddr;
use std::time::Duration;
use tickwright_sim::{Intent, Mode, Seat, Tick};

/// One guest may say this many lines at once, and then one in each interval.
const CHAT_BURST: u32 = 8;
const CHAT_INTERVAL: Duration = Duration::from_millis(500);
/// The most bytes of one guest's intents that wait for their ticks.
const INTENT_BUFFER_LIMIT: usize = 4 * COMMAND_LIMIT;

/// A guest that has been sent the match: a player or a spectator.
pub struct Member {
    /// Who plays at its machine, by their clean names. There is at least one.
    pub players: Vec<LocalPlayer>,
    pub player: PlayerId,
    /// Whether a bot plays in their names.
    pub is_bot: bool,
    pub standby: Standby,
    /// Where it joined from.
    pub address: SocketAddr,
    /// Those of its players, in their order. A spectator has none.
    pub seats: Vec<Seat>,
    /// The round whose world it was last sent.
    pub round: RoundTag,
    /// Whether it has loaded that world, which its first datagram about that shows.
    pub has_loaded: bool,
    /// Whether it has ever loaded one.
    pub has_joined: bool,
    /// Whether it stays for the next match.
    pub stays: bool,
    /// Whether it has reached the end of this one.
    pub has_finished: bool,
    /// What it has asked for, until its `chat_limit` allows that.
    pub wishes: Wishes,
    /// Whether it was in the match before this connection.
    pub is_returning: bool,
    /// When its last datagram arrived.
    pub heard_at: Duration,
    /// Whether it has been sent a migration plan.
    pub has_plan: bool,
    /// Whether its player is ready for the match to start.
    pub is_ready: bool,

    pub downlink: Downlink,
    /// The last tick that it has said it has.
    pub acked: Tick,
    pub intents: ReceiveWindow,
    /// Its intents are expected from this tick on. Until then it is catching up.
    pub expected_from: Tick,
    pub leads: Leads,
    pub quality: Quality,

    /// Limits its chat, and its other messages that everyone is told of.
    pub chat_limit: RateLimit<Duration>,
    /// A report that has yet to be answered with a resync.
    pub desync: Option<DesyncReport>,
    /// It is sent no resync before this time.
    pub next_resync: Duration,
    /// Whether it may send a report for the log, having been resynced.
    pub owes_report: bool,
    pub mod_requests: ModRequests,
}

/// A later wish replaces an earlier of its kind. They are granted in this order.
#[derive(Default, PartialEq)]
pub struct Wishes {
    pub players: Option<Vec<LocalPlayer>>,
    pub edit: Option<LobbyEdit>,
    pub is_ready: Option<bool>,
    pub starts: bool,
}

impl Wishes {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// How a member is told of the match's ticks.
pub enum Downlink {
    /// Under lockstep and rollback, the frames that it has not acknowledged.
    Frames(SendWindow),
    Snapshots {
        encoder: SnapshotEncoder,
        visibility: Visibility,
        /// Whether the client has the game data of the present level. Until then rows are of no use.
        has_level: bool,
    },
}

impl Downlink {
    /// For a guest that is sent the world of `tick`.
    pub fn new(mode: Mode, tick: Tick) -> Self {
        if mode == Mode::Snapshot { Self::snapshots() } else { Self::Frames(SendWindow::new(tick)) }
    }

    pub fn prefetch(&self) {
        if let Self::Snapshots { encoder, visibility, .. } = self {
            encoder.prefetch();
            visibility.prefetch();
        }
    }

    pub fn snapshots() -> Self {
        Self::Snapshots {
            encoder: SnapshotEncoder::new(),
            visibility: Visibility::default(),
            has_level: false,
        }
    }
}

/// How many mods a member has asked for since the game data last changed.
#[derive(Default)]
pub struct ModRequests {
    pub content_hash: u64,
    pub count: usize,
}

impl Member {
    /// `tick` is that of the world that it is sent.
    pub fn new(applicant: &Applicant, mode: Mode, round: RoundTag, tick: Tick) -> Self {
        Self {
            players: clean_players(applicant.hello.players()),
            is_bot: applicant.hello.is_bot,
            player: applicant.hello.player,
            address: applicant.address,
            seats: applicant.seats.clone(),
            standby: applicant.hello.standby,
            round,
            has_loaded: false,
            has_joined: false,
            stays: applicant.hello.stays,
            has_finished: false,
            wishes: Wishes::default(),
            heard_at: Duration::ZERO,
            has_plan: false,
            is_returning: applicant.hello.resume.is_some(),
            is_ready: applicant.hello.ready,
            downlink: Downlink::new(mode, tick),
            acked: tick,
            intents: ReceiveWindow::new(tick, INTENT_BUFFER_LIMIT),
            expected_from: Tick(u64::MAX),
            leads: Leads::new(applicant.address),
            quality: Quality::default(),
            chat_limit: RateLimit::new(Duration::ZERO, CHAT_BURST, CHAT_INTERVAL),
            desync: None,
            next_resync: Duration::ZERO,
            owes_report: false,
            mod_requests: ModRequests::default(),
        }
    }

    /// For the world of another round, at `tick`.
    pub fn begin_round(&mut self, mode: Mode, round: RoundTag, tick: Tick) {
        self.round = round;
        self.has_loaded = false;
        self.has_finished = false;
        self.has_plan = false;
        self.downlink = Downlink::new(mode, tick);
        self.acked = tick;
        self.intents = ReceiveWindow::new(tick, INTENT_BUFFER_LIMIT);
        self.expected_from = Tick(u64::MAX);
        self.leads = Leads::new(self.address);
        self.desync = None;
    }

    /// That of its first player.
    pub fn name(&self) -> &str {
        &self.players[0].name
    }

    /// The names of all its players who have seats, for the news.
    pub fn names(&self) -> String {
        let seated = self.players.iter().take(self.seats.len().max(1));
        seated.map(|player| player.name.as_str()).collect::<Vec<_>>().join(" and ")
    }

    pub fn is_spectator(&self) -> bool {
        self.seats.is_empty()
    }

    pub fn as_known_peer(&self) -> KnownPeer {
        let address = self.quality.address.unwrap_or(self.address);
        let candidate = Candidate { standby: self.standby, address };
        KnownPeer { player: self.player, seat: self.seats.first().copied(), candidate }
    }

    /// Whether its intent for `tick` should be here and is not.
    pub fn is_late(&self, tick: Tick) -> bool {
        !self.is_spectator() && tick >= self.expected_from && self.intents.through() < tick
    }

    /// Whether `tick` counts as one for which its input was late. A snapshot client does not send in
    /// every tick, so it has to be silent for longer, or to have changed something too late.
    pub fn has_missed(&self, tick: Tick) -> bool {
        match self.downlink {
            Downlink::Frames(_) => self.is_late(tick),
            Downlink::Snapshots { .. } => {
                let is_overdue = |due: Tick| (self.expected_from..tick).contains(&due);
                self.is_late(tick - MAX_SILENT_TICKS)
                    || self.intents.next_record().is_some_and(is_overdue)
            }
        }
    }

    /// Passes its intents up to `tick` on to its seats, which are among `all_seats`.
    pub fn move_intents(
        &mut self,
        tick: Tick,
        all_seats: &mut [SeatState],
    ) -> Result<(), ProtocolError> {
        while let Some(received) = self.intents.take(tick) {
            let Some(record) = received.record else { continue };
            let mut rest = &record[..];
            for seat in &self.seats {
                if rest.is_empty() {
                    break;
                }
                let (intent, later) = decode_head::<Intent>(rest)?;
                rest = later;
                check_input(intent.input.as_ref())?;
                let state = &mut all_seats[seat.index()];
                state.queue(intent);
                if state.has_too_many_commands() {
                    return Err(ProtocolError::TooManyCommands);
                }
            }
        }
        Ok(())
    }
}
