//! What a guest and a dedicated server say of rooms. docs/protocol.md describes it.

use serde::{Deserialize, Serialize};
use tickwright_sim::{Mode, Skill};

/// The room of a guest that names none.
pub const USUAL_ROOM: &str = "main";

/// What a guest has come for. A player who hosts lets it into the one match, whatever it says.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Errand {
    /// To enter this room. If it is not there, it is opened with the server's options, unless the
    /// guest has a password for it.
    Join(String),
    /// To open this room.
    Create(String, Wishes),
    /// For the [`Listing`].
    Browse,
    /// To open this room with the server's options, or to enter it if it is there.
    Open(String),
}

impl Default for Errand {
    fn default() -> Self {
        Self::Join(USUAL_ROOM.into())
    }
}

impl Errand {
    /// The room that it names.
    pub fn room(&self) -> Option<&str> {
        match self {
            Self::Join(room) | Self::Create(room, _) | Self::Open(room) => Some(room),
            Self::Browse => None,
        }
    }

    /// Whether the guest has asked for a new room, which then gets its password.
    pub fn opens_room(&self) -> bool {
        matches!(self, Self::Create(..) | Self::Open(_))
    }
}

/// The options of a room's match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Wishes {
    /// `None` for the server's own choice.
    pub map: Option<String>,
    /// `None` for the game's first.
    pub variant: Option<String>,
    /// In all.
    pub seats: u16,
    /// How many of them bots fill.
    pub bots: u16,
    /// How well those play.
    pub skill: Skill,
    /// The net mode.
    pub mode: Mode,
    /// By name.
    pub mods: Vec<String>,
}

/// What a server has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listing {
    /// Its rooms, those that have yet to start first.
    pub rooms: Vec<ListedRoom>,
    /// The options of a room that is opened by joining it. No room has other mods than these.
    pub usual: Wishes,
    /// The maps that a room can have.
    pub maps: Vec<String>,
    /// The most seats that a room can have.
    pub most_seats: u16,
    /// Whether the server has a password, which is then that of every room.
    pub locked: bool,
}

/// One room of a [`Listing`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ListedRoom {
    /// It is a [`room_name`].
    pub name: String,
    /// Its options.
    pub wishes: Wishes,
    /// How many seats people have.
    pub players: u16,
    /// Whether its match has begun.
    pub playing: bool,
    /// Whether it has a password.
    pub locked: bool,
}

/// A room's name as it is kept: in lower case, and safe in a file's name.
pub fn room_name(text: &str) -> Result<String, String> {
    let name = text.trim().to_lowercase();
    let is_plain = name.chars().all(|it| it.is_alphanumeric() || " -_".contains(it));
    (is_plain && (1..=32).contains(&name.chars().count()))
        .then_some(name)
        .ok_or("a room's name has 1 to 32 letters, digits, spaces, - and _".into())
}
