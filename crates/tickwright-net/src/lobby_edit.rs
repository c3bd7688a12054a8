//! A change to the match in a lobby, and the host's answer to it.

use crate::RoomOptions;
use serde::{Deserialize, Serialize};

/// What the host's player or a server's leader wants the match to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LobbyEdit {
    /// Chosen by whoever asks, who may have asked again by the time that the answer comes.
    pub number: u32,
    /// The whole match, with the change. Its mods stay.
    pub choices: RoomOptions,
}

/// What came of a [`LobbyEdit`]. One that a later edit overtakes may get no answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EditAnswer {
    /// That of the edit.
    pub number: u32,
    /// The host's [round](crate::Status::round) after it.
    pub round: u32,
    /// Why the match stays as it was. `None` if it is now as was asked.
    pub refusal: Option<String>,
}
