//! A recent copy of a room's match, from which it is saved.

use std::sync::{Arc, Mutex};
use tickwright_net::MatchInfo;
use tickwright_sim::World;

/// How far a room has come. Its worker keeps this fresh, so it is at hand even if that hangs.
#[derive(Default)]
pub struct Checkpoint {
    /// `None` once it has been saved.
    pub world: Option<World>,
    pub info: Option<Arc<MatchInfo>>,
    /// Whether the room has left its lobby since it was opened or resumed.
    pub has_played: bool,
}

/// Written by the room's worker, and read by the main thread and the saver.
pub type SharedCheckpoint = Arc<Mutex<Checkpoint>>;
