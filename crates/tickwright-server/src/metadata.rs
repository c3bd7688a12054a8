//! What a room is besides its match.

use crate::checkpoint::Checkpoint;
use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, RandomState};
use tickwright_net::parts::Secret;
use tickwright_net::{MatchId, PlayerId, RoomOptions};

/// All that is needed to list a room and to let a guest in, whether it runs or is saved. It is
/// stored as `rooms/STEM.json`.
#[derive(Clone, Serialize, Deserialize)]
pub struct RoomMetadata {
    /// The name of the room's files, less their extensions. Stems sort by when their rooms were opened.
    #[serde(skip)]
    pub stem: String,
    pub name: String,
    #[serde(rename = "wishes")]
    pub room_options: RoomOptions,
    /// The hash of its password, if it has one.
    pub secret: Option<Secret>,
    pub id: Option<MatchId>,
    /// The hash of the world that it was loaded from, which stands in for an id in an old save.
    pub origin: Option<u64>,
    /// Those who have a seat.
    pub players: Vec<PlayerId>,
    /// False for a lobby.
    pub has_begun: bool,
}

impl RoomMetadata {
    pub fn new(name: String, room_options: RoomOptions, secret: Option<Secret>) -> Self {
        let time = jiff::Zoned::now().strftime("%Y-%m-%d %H.%M.%S");
        let unique = RandomState::new().hash_one(()) as u32;
        Self {
            stem: format!("{time} ({unique:08x}).{name}"),
            name,
            room_options,
            secret,
            id: None,
            origin: None,
            players: Vec::new(),
            has_begun: false,
        }
    }

    /// Takes the match's id and players from a checkpoint, and whether it has begun.
    pub fn update_from(&mut self, checkpoint: &Checkpoint) {
        self.has_begun |= checkpoint.has_played;
        if let Some(info) = &checkpoint.info {
            self.id = info.id;
            let owners = info.seats.iter().filter_map(|seat| seat.owner.as_ref());
            self.players = owners.map(|owner| owner.id).collect();
        }
    }
}
