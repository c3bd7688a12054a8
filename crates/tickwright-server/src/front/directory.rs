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
    /// players find a saved one.
    pub fn find(&self, name: &str, player: PlayerId) -> Option<Found<'a>> {
        if let Some((id, entry)) = self.running(name) {
            return Some(Found::Running(id, entry));
        }
        if name == USUAL_ROOM && self.has_load {
            return Some(Found::Loaded);
        }
        let mut newest_first = self.saved.values().rev().filter(|it| it.name == name);
        let own = newest_first.clone().find(|it| it.players.contains(&player));
        if own.is_some() || name == USUAL_ROOM {
            return own.map(Found::Saved);
        }
        newest_first.next().map(Found::Saved)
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
