//! What a peer keeps when it gets another connection, or another role.

use crate::controls::Controls;
use crate::frame_log::FrameLog;
use crate::{Counters, Timeline};

/// What keeps the player from noticing the change.
pub struct Carryover<'a> {
    /// What was being shown, for its cues.
    pub timeline: &'a Timeline,
    /// For the input that each player holds.
    pub controls: Vec<&'a Controls>,
    pub counters: Counters,
}

/// A world, with the frames that led to it.
pub struct ConfirmedState {
    pub world: tickwright_sim::World,
    pub log: FrameLog,
}
