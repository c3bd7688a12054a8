//! What the other threads tell the main thread.

use crate::hosting::Resumed;
use crate::metadata::RoomMetadata;
use crate::room::{Room, RoomEvent, RoomFailure, RoomId};

pub enum Event {
    /// Something has happened in a room that runs.
    Room { id: RoomId, event: RoomEvent },
    /// A room has left the pool. `room` is `None` if it never opened, or hangs.
    RoomEnded { id: RoomId, room: Option<Box<Room>>, failure: Option<RoomFailure> },
    /// The save of a room that is being resumed has been read.
    SaveLoaded { id: RoomId, save: Box<Resumed> },
    /// A saved room can be resumed.
    SavedRoomAvailable(Box<RoomMetadata>),
    /// A saved room cannot be resumed any more.
    SavedRoomGone { stem: String },
}
