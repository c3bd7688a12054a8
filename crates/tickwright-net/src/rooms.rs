//! What a guest and a dedicated server tell each other about rooms. docs/protocol.md describes it.

use crate::text::{clean_line, is_invisible, is_mark};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tickwright_sim::{Mode, Skill};
use unicode_normalization::UnicodeNormalization;

/// The room of a guest that names none.
pub const DEFAULT_ROOM: &str = "main";

const MAX_NAME_CHARS: usize = 32;
const NAME_RULE: &str = "a room's name has 1 to 32 letters, digits, spaces, - and _";

/// What a guest asks of a server. A player who hosts ignores it, since there is only one match.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RoomRequest {
    /// To enter this room. If it is not there, it is opened with the server's options, unless the
    /// guest has a password for it.
    Join(String),
    /// To open this room, with these options.
    Create(String, RoomOptions),
    /// For the [`Listing`].
    Browse,
    /// To open this room with the server's options, or to enter it if it is there.
    Open(String),
}

impl Default for RoomRequest {
    fn default() -> Self {
        Self::Join(DEFAULT_ROOM.into())
    }
}

impl RoomRequest {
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

/// The options of the match in a room or a lobby. A server stores them with a saved room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoomOptions {
    /// The name of the map; `None` leaves it to the server.
    pub map: Option<String>,
    /// The name of the variant; `None` for the game's first.
    pub variant: Option<String>,
    /// How many seats the match has, those of bots included.
    pub seats: u16,
    /// How many of the seats go to bots.
    pub bots: u16,
    /// How well those bots play.
    pub skill: Skill,
    /// The net mode.
    pub mode: Mode,
    /// The names of the mods.
    pub mods: Vec<String>,
    /// The choices of the game's own options, by name.
    #[serde(default)]
    pub options: BTreeMap<String, String>,
}

impl RoomOptions {
    /// Makes what a host says safe to show.
    pub fn cleaned(self) -> Self {
        Self {
            map: self.map.as_deref().map(clean_line),
            variant: self.variant.as_deref().map(clean_line),
            mods: self.mods.iter().map(|name| clean_line(name)).collect(),
            options: clean_options(&self.options),
            ..self
        }
    }
}

pub(crate) fn clean_options(options: &BTreeMap<String, String>) -> BTreeMap<String, String> {
    options.iter().map(|(name, choice)| (clean_line(name), clean_line(choice))).collect()
}

/// A server's rooms, and what a new one can have.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listing {
    /// Its rooms, those that have yet to start first.
    pub rooms: Vec<ListedRoom>,
    /// The options of a room that is opened by joining it. No room has other mods than these.
    pub defaults: RoomOptions,
    /// The maps that a room can have.
    pub maps: Vec<String>,
    /// The most seats that a room can have.
    pub max_seats: u16,
    /// Whether the server has a password, which is then that of every room.
    pub locked: bool,
}

/// One room of a [`Listing`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ListedRoom {
    /// Its name, as [`room_name`] gives it.
    pub name: String,
    /// The options of its match.
    pub options: RoomOptions,
    /// How many seats people have.
    pub players: u16,
    /// Whether its match has begun.
    pub playing: bool,
    /// Whether it has a password.
    pub locked: bool,
}

/// Why a text cannot name a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum RoomNameError {
    /// It is empty or too long.
    #[error("{NAME_RULE}")]
    Length,
    /// It starts with a combining mark, which has no letter to belong to.
    #[error("{NAME_RULE}")]
    LeadingMark,
    /// It holds this character.
    #[error("{NAME_RULE}, and no {0:?}")]
    Character(char),
}

/// A room's name in its normal form: composed, in lower case, and safe in a file's name, of which
/// it takes at most 128 bytes. Spellings that look the same but for their case give one name.
pub fn room_name(text: &str) -> Result<String, RoomNameError> {
    const DOT_ABOVE: char = '\u{307}';

    let visible: String =
        text.chars().filter(|&character| !is_invisible(character)).nfd().collect();
    let mut lower = String::new();
    for character in visible.trim().to_lowercase().chars() {
        if character == DOT_ABOVE && lower.ends_with('i') {
            // Unicode lowers İ to an i with a second dot, where those who use it type a plain i.
            continue;
        }
        if character.is_whitespace() && !character.is_control() {
            lower.push(' ');
        } else if character.is_alphanumeric() || is_mark(character) || "-_".contains(character) {
            lower.push(character);
        } else {
            return Err(RoomNameError::Character(character));
        }
    }

    let name: String = lower.nfc().collect();
    if name.starts_with(is_mark) {
        return Err(RoomNameError::LeadingMark);
    }
    if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
        return Err(RoomNameError::Length);
    }
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_room_gives_one_name() {
        for (spellings, name) in [
            (&["İstanbul", "I\u{307}stanbul", "İSTANBUL", "istanbul"][..], "istanbul"),
            (&["हिन्दी", "हिन्\u{200d}दी"], "हिन्दी"),
            (&["Café", "CAFE\u{301}", "\u{feff} café\u{200b} "], "café"),
            (&["한글", "\u{1112}\u{1161}\u{11ab}\u{1100}\u{1173}\u{11af}"], "한글"),
            (&["ห้อง\u{a0}1", "ห้อง\u{3000}1"], "ห้อง 1"),
        ] {
            for spelling in spellings {
                assert_eq!(room_name(spelling).as_deref(), Ok(name));
            }
        }
        assert_eq!(room_name(&"e\u{301}".repeat(32)), Ok("é".repeat(32)));
    }

    #[test]
    fn a_room_is_no_path_and_is_neither_invisible_nor_long() {
        let too_many_letters = "x".repeat(33);
        let too_many_marks = format!("x{}", "\u{301}".repeat(32));
        let paths = ["..", "a/b", "a\\b", "c:", "a\nb", "a\0"];
        let invisible = ["", "\u{3164}", "\u{200b}", "\u{301}"];
        let long = [too_many_letters.as_str(), too_many_marks.as_str()];
        for text in paths.into_iter().chain(invisible).chain(long) {
            assert!(room_name(text).is_err(), "{text:?}");
        }
    }

    /// A guest, its server and a restarted server each normalise the same name.
    #[test]
    fn a_name_in_normal_form_stays_as_it_is() {
        let alphabet: Vec<char> =
            "aIİıiΣςßǅÅ ー\u{958}\u{1112}\u{1161}\u{200d}\u{301}\u{307}\u{323}\u{345}\u{34f}𐐀"
                .chars()
                .collect();
        let mut rng = tickwright_sim::Rng::new(1);
        let mut accepted = 0;
        for _ in 0..5000 {
            let length = 1 + rng.below(6);
            let mut text = String::new();
            for _ in 0..length {
                text.push(alphabet[rng.below(alphabet.len() as u32) as usize]);
            }
            if let Ok(name) = room_name(&text) {
                assert_eq!(room_name(&name), Ok(name), "{text:?}");
                accepted += 1;
            }
        }
        assert!(accepted > 2500);
    }
}
