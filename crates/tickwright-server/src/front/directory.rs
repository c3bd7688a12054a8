//! Which room a name leads to.

use super::Entry;
use crate::room::RoomId;
use crate::saves::SavedRoom;
use std::collections::BTreeMap;
use tickwright_net::{PlayerId, USUAL_ROOM};

/// The rooms that run, and the saved ones that wait for their players.
pub(super) struct Directory<'a> {
    pub rooms: &'a BTreeMap<RoomId, Entry>,
    pub saved: &'a BTreeMap<String, SavedRoom>,
    /// Whether the usual room is kept for the save that the server was started with.
    pub has_load: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Found<'a> {
    Running(RoomId, &'a Entry),
    Saved(&'a SavedRoom),
    Loaded,
}

impl<'a> Directory<'a> {
    pub fn running(&self, name: &str) -> Option<(RoomId, &'a Entry)> {
        let (id, entry) = self.rooms.iter().find(|(_, it)| it.room.name == name && it.is_open())?;
        Some((*id, entry))
    }

    /// A saved room keeps its name from everyone. But the usual room is for all, so there only its
    /// players find a saved one, and they find it even while others have a match of that name.
    pub fn find(&self, name: &str, player: PlayerId) -> Option<Found<'a>> {
        let open = self.rooms.iter().filter(|(_, it)| it.room.name == name && it.is_open());
        let mut running = open.map(|(id, entry)| Found::Running(*id, entry));
        let newest_first = self.saved.values().rev().filter(|it| it.name == name);
        let mut saved = newest_first.map(Found::Saved);
        let is_own = |found: &Found| found.has_seat_for(player);
        if name != USUAL_ROOM {
            return running.next().or_else(|| saved.clone().find(is_own)).or_else(|| saved.next());
        }
        if self.has_load {
            return running.next().or(Some(Found::Loaded));
        }
        running.clone().find(is_own).or_else(|| saved.find(is_own)).or_else(|| running.next())
    }
}

impl<'a> Found<'a> {
    pub fn room(self) -> Option<&'a SavedRoom> {
        match self {
            Self::Running(_, entry) => Some(&entry.room),
            Self::Saved(room) => Some(room),
            Self::Loaded => None,
        }
    }

    /// The players of a saved room may open a new one in its place.
    pub fn may_be_given_up_by(self, player: PlayerId) -> bool {
        matches!(self, Self::Saved(_)) && self.has_seat_for(player)
    }

    pub fn has_seat_for(self, player: PlayerId) -> bool {
        match self {
            Self::Running(_, entry) => entry.has_seat_for(player),
            Self::Saved(room) => room.players.contains(&player),
            Self::Loaded => false,
        }
    }
}
