//! Which room a name leads to.

use super::entry::RoomEntry;
use crate::config::Config;
use crate::metadata::RoomMetadata;
use crate::room::RoomId;
use std::collections::BTreeMap;
use tickwright_net::{DEFAULT_ROOM, PlayerId};

/// The rooms that run, and the saved ones that wait for their players.
pub struct Directory<'a> {
    rooms: &'a BTreeMap<RoomId, RoomEntry>,
    saved_rooms: &'a BTreeMap<String, RoomMetadata>,
    /// Whether the default room is kept for the save that the server was started with.
    has_save_to_load: bool,
}

#[derive(Clone, Copy)]
pub enum FoundRoom<'a> {
    Running(RoomId, &'a RoomEntry),
    Saved(&'a RoomMetadata),
    /// The save that the server was started with, which has no room yet.
    SaveToLoad,
}

impl<'a> Directory<'a> {
    pub fn new(
        rooms: &'a BTreeMap<RoomId, RoomEntry>,
        saved_rooms: &'a BTreeMap<String, RoomMetadata>,
        config: &Config,
    ) -> Self {
        Self { rooms, saved_rooms, has_save_to_load: config.load.is_some() }
    }

    /// The oldest open room of that name.
    pub fn find_running(&self, name: &str) -> Option<RoomId> {
        let (id, _) = self.open_rooms(name).next()?;
        Some(*id)
    }

    /// The room that `player` gets by asking for `name`.
    ///
    /// A saved room keeps its name from everyone. But the default room is for all, so there only its
    /// players find a saved one, and they find it even while others have a match of that name.
    pub fn find(&self, name: &str, player: PlayerId) -> Option<FoundRoom<'a>> {
        let running = || self.open_rooms(name).map(|(id, entry)| FoundRoom::Running(*id, entry));
        let saved = || self.saved_rooms_newest_first(name).map(FoundRoom::Saved);
        let own_running = || running().find(|room| room.has_seat_for(player));
        let own_saved = || saved().find(|room| room.has_seat_for(player));
        let any_running = || running().next();
        let any_saved = || saved().next();

        if name != DEFAULT_ROOM {
            any_running().or_else(own_saved).or_else(any_saved)
        } else if self.has_save_to_load {
            any_running().or(Some(FoundRoom::SaveToLoad))
        } else {
            own_running().or_else(own_saved).or_else(any_running)
        }
    }

    fn open_rooms(&self, name: &str) -> impl Iterator<Item = (&'a RoomId, &'a RoomEntry)> {
        self.rooms.iter().filter(move |(_, entry)| entry.metadata.name == name && entry.is_open())
    }

    fn saved_rooms_newest_first(&self, name: &str) -> impl Iterator<Item = &'a RoomMetadata> {
        self.saved_rooms.values().rev().filter(move |room| room.name == name)
    }
}

impl<'a> FoundRoom<'a> {
    pub fn metadata(self) -> Option<&'a RoomMetadata> {
        match self {
            Self::Running(_, entry) => Some(&entry.metadata),
            Self::Saved(metadata) => Some(metadata),
            Self::SaveToLoad => None,
        }
    }

    /// The players of a saved room may open a new one in its place.
    pub fn may_be_replaced_by(self, player: PlayerId) -> bool {
        matches!(self, Self::Saved(_)) && self.has_seat_for(player)
    }

    pub fn has_seat_for(self, player: PlayerId) -> bool {
        match self {
            Self::Running(_, entry) => entry.has_seat_for(player),
            Self::Saved(metadata) => metadata.players.contains(&player),
            Self::SaveToLoad => false,
        }
    }
}
