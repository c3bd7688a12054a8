//! What the server asks of the engine above it: a match for each room, and that match's files.

use crate::error::BoxError;
use tickwright_net::{HostOptions, MatchInfo, Notice, Observer, RoomOptions, Status};
use tickwright_sim::World;

/// Makes the matches of rooms. It is called on the `tasks` thread, so it may block.
pub trait Hosting: Send {
    /// Makes a new match. `room_options` are within what the server offers, and are `None` for the
    /// server's own options. The text of an error is sent to the room's guests.
    fn open(&mut self, room: &str, room_options: Option<&RoomOptions>) -> Result<Opened, BoxError>;

    /// Makes a match that goes on from a save.
    fn resume(&mut self, room: &str, save: Resumed) -> Result<Opened, BoxError>;
}

/// A match that goes on from a save.
#[derive(Clone)]
pub struct Resumed {
    /// The world as it was saved.
    pub world: World,
    /// The match's id, seats and options, or `None` if the save does not have them.
    pub info: Option<MatchInfo>,
    /// The options of its room.
    pub room_options: RoomOptions,
}

/// A match that is ready to be run in a room.
pub struct Opened {
    /// The world that it starts from.
    pub world: World,
    /// How it is hosted.
    pub options: HostOptions,
    /// What writes its replay and its other files.
    pub records: Box<dyn Records>,
}

/// Writes the files that a match leaves behind. It is told of ticks, but not of notices.
pub trait Records: Observer + Send {
    /// Finishes the files, and returns lines for the server's log. `world` is the last one, or
    /// `None` if the match never began or has failed.
    fn close(self: Box<Self>, world: Option<&World>, status: &Status) -> Vec<Notice>;
}
