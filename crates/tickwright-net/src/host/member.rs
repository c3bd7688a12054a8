//! A guest that has been let in, as its host sees it.

use super::admission::Applicant;
use super::leads::Leads;
use super::resync::DesyncReport;
use super::seat_state::SeatState;
use crate::peer::Quality;
use crate::rate_limit::RateLimit;
use crate::sliding_window::{ReceiveWindow, SendWindow};
use crate::snapshot::{SnapshotEncoder, Visibility};
use crate::succession::{Candidate, KnownPeer, Standby};
use crate::text::clean_name;
use crate::wire::{COMMAND_LIMIT, check_input, decode};
use crate::{PlayerId, ProtocolError};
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
    pub name: String,
    pub player: PlayerId,
    pub standby: Standby,
    /// Where it joined from.
    pub address: SocketAddr,
    pub seat: Option<Seat>,
    /// Whether it has loaded the world, which its first datagram shows.
    pub has_loaded: bool,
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

/// How a member is told of the match's ticks.
pub enum Downlink {
    /// Under lockstep and rollback, the frames that it has not acknowledged.
    Frames(SendWindow),
    Snapshots {
        encoder: SnapshotEncoder,
        visibility: Visibility,
    },
}

/// How many mods a member has asked for since the game data last changed.
#[derive(Default)]
pub struct ModRequests {
    pub content_hash: u64,
    pub count: usize,
}

impl Member {
    /// `tick` is that of the world that it is sent.
    pub fn new(applicant: &Applicant, mode: Mode, tick: Tick) -> Self {
        let downlink = if mode == Mode::Snapshot {
            Downlink::Snapshots {
                encoder: SnapshotEncoder::new(),
                visibility: Visibility::default(),
            }
        } else {
            Downlink::Frames(SendWindow::new(tick))
        };
        Self {
            name: clean_name(&applicant.hello.name),
            player: applicant.hello.player,
            address: applicant.address,
            seat: applicant.seat,
            standby: applicant.hello.standby,
            has_loaded: false,
            heard_at: Duration::ZERO,
            has_plan: false,
            is_returning: applicant.hello.resume.is_some(),
            is_ready: applicant.hello.ready,
            downlink,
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

    pub fn as_known_peer(&self) -> KnownPeer {
        let address = self.quality.address.unwrap_or(self.address);
        let candidate = Candidate { standby: self.standby, address };
        KnownPeer { player: self.player, seat: self.seat, candidate }
    }

    /// Whether its intent for `tick` should be here and is not.
    pub fn is_late(&self, tick: Tick) -> bool {
        self.seat.is_some() && tick >= self.expected_from && self.intents.through() < tick
    }

    /// Passes its intents up to `tick` on to its seat.
    pub fn move_intents(&mut self, tick: Tick, seat: &mut SeatState) -> Result<(), ProtocolError> {
        while let Some(received) = self.intents.take(tick) {
            let Some(record) = received.record else { continue };
            let intent: Intent = decode(&record)?;
            check_input(intent.input.as_ref())?;
            seat.queue(intent);
            if seat.has_too_many_commands() {
                return Err(ProtocolError::TooManyCommands);
            }
        }
        Ok(())
    }
}
