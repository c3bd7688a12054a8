//! What goes into a room, and what comes out of it.

use crate::checkpoint::SharedCheckpoint;
use crate::error::BoxError;
use std::sync::Arc;
use std::time::Duration;
use tickwright_net::parts::{Incoming, Outgoing, PeerId};
use tickwright_net::{Phase, PlayerId, Request, RoomOptions};
use tickwright_scores::Finished;
use tickwright_sim::Tick;

/// What the main thread sends to a room.
pub enum RoomMessage {
    /// Something has come on a guest's connection.
    FromPeer { arrived_at: Duration, peer: PeerId, incoming: Incoming },
    /// The server asks for something, as the room's host.
    Request(Request),
    /// Lets anyone take this player's seat.
    FreeSeatOf(PlayerId),
    /// Lets anyone take the seats of players who are away.
    FreeAbsentSeats,
}

/// What a room tells the main thread.
pub enum RoomEvent {
    /// These are to go out on the guests' connections.
    Send(Vec<(PeerId, Outgoing)>),
    StatusChanged(RoomStatus),
    /// The match has a result.
    Finished(Box<Finished>),
    /// The match is over, and the next one is kept in this checkpoint.
    NextMatch(SharedCheckpoint),
    /// The match in its lobby is now this one.
    Configured(Arc<RoomOptions>),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct RoomStatus {
    /// Between two matches it counts as a lobby.
    pub phase: Phase,
    /// How many seats people have.
    pub players: u16,
    /// The last confirmed tick, rounded down so that it changes only once a second.
    pub tick: Tick,
}

/// Why a room has failed, or has never opened. Its guests are told.
#[derive(Debug, thiserror::Error)]
pub enum RoomFailure {
    #[error(transparent)]
    CannotOpen(BoxError),
    #[error("its match is over")]
    AlreadyFinished,
    #[error("another server has resumed it")]
    ResumedElsewhere,
    /// The cause names the server's files, which a guest has no business to know.
    #[error("its save cannot be read; the server's log says why")]
    UnreadableSave,
    /// The session has failed, with this message.
    #[error("{0}")]
    Session(String),
    #[error("it panicked: {0}")]
    Panicked(String),
    #[error("its ticks take too long")]
    TooSlow,
    #[error("one of its ticks does not end")]
    Hung,
}
