//! What the main thread knows of a room that runs.

use crate::checkpoint::SharedCheckpoint;
use crate::metadata::RoomMetadata;
use crate::metrics::Ending;
use crate::room::{RoomId, RoomStatus};
use crate::saver::Retention;
use crate::threads::lock;
use std::collections::BTreeSet;
use std::time::Duration;
use tickwright_net::parts::PeerId;
use tickwright_net::{Phase, PlayerId};

pub struct RoomEntry {
    /// As it was when its match was set up. See [`current_metadata`](Self::current_metadata).
    pub metadata: RoomMetadata,
    pub source: MatchSource,
    pub checkpoint: SharedCheckpoint,
    pub guests: BTreeSet<PeerId>,
    pub status: RoomStatus,
    /// When it was opened, last became empty, or went back to its lobby.
    pub idle_since: Duration,
    /// When it was opened, or last saved.
    pub saved_at: Duration,
    /// When a resumed match goes on without the players who have not come back.
    pub starts_at: Option<Duration>,
    /// Once it has been told to end, its name and its place are free.
    pub stop_reason: Option<StopReason>,
    /// Whether its lobby has been set up anew since it was opened or resumed.
    pub has_new_choices: bool,
    /// Whether it has been decided what becomes of its files.
    pub is_finalised: bool,
    /// The room that resumes this one, as soon as this one is saved.
    pub successor: Option<RoomId>,
}

/// Where a room's match has come from.
#[derive(Clone, Copy, PartialEq)]
pub enum MatchSource {
    New,
    /// The save that the server was started with.
    Loaded,
    /// A saved room.
    Resumed,
    /// The room's last match, after which its players have stayed.
    Rematch,
}

/// Why a room is told to end.
#[derive(Clone, Copy, PartialEq)]
pub enum StopReason {
    /// Nobody is in it, or its lobby has had its time.
    Idle,
    /// The server is stopping.
    Drained,
    /// The operator wants it gone.
    Closed,
}

impl RoomEntry {
    /// Whether guests can find it.
    pub fn is_open(&self) -> bool {
        self.stop_reason.is_none() && self.status.phase < Phase::Closing
    }

    /// The metadata with the players that the room has by now.
    pub fn current_metadata(&self) -> RoomMetadata {
        let mut metadata = self.metadata.clone();
        metadata.update_from(&lock(&self.checkpoint));
        metadata
    }

    pub fn has_seat_for(&self, player: PlayerId) -> bool {
        self.current_metadata().players.contains(&player)
    }

    /// Whether it has anything that is not on disk, and could not be made again.
    pub fn is_worth_saving(&self) -> bool {
        let is_new =
            matches!(self.source, MatchSource::New | MatchSource::Rematch) || self.has_new_choices;
        let is_drained_lobby = is_new && self.stop_reason == Some(StopReason::Drained);
        lock(&self.checkpoint).has_played || is_drained_lobby
    }

    /// What becomes of its files if it ends with no result.
    pub fn retention(&self, ending: Ending) -> Retention {
        let has_failed = ending == Ending::Failed;
        if !self.is_worth_saving() {
            if self.source != MatchSource::Resumed {
                return Retention::Delete;
            }
            if has_failed {
                return Retention::Untouched;
            }
        }

        match self.stop_reason {
            Some(StopReason::Idle | StopReason::Drained) if !has_failed => Retention::Resumable,
            // It was closed, or else if it were resumed it would fail again or be past its last tick.
            _ => Retention::SaveOnly,
        }
    }
}
