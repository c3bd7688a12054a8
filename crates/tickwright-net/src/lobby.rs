//! What a guest and a dedicated server say of rooms. docs/protocol.md describes it.

use crate::text::{is_invisible, is_mark};
use serde::{Deserialize, Serialize};
use tickwright_sim::{Mode, Skill};
use unicode_normalization::UnicodeNormalization;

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

/// A room's name as it is kept: composed, in lower case, and safe in a file's name, of which it takes
/// at most 128 bytes. Spellings that look the same but for their case give one name.
pub fn room_name(text: &str) -> Result<String, String> {
    const RULE: &str = "a room's name has 1 to 32 letters, digits, spaces, - and _";
    const DOT_ABOVE: char = '\u{307}';
    let visible: String = text.chars().filter(|c| !is_invisible(*c)).nfd().collect();
    let mut lower = String::new();
    for c in visible.trim().to_lowercase().chars() {
        match c {
            // Unicode lowers İ to an i with a second dot, where those who use it type a plain i.
            DOT_ABOVE if lower.ends_with('i') => {}
            _ if c.is_whitespace() && !c.is_control() => lower.push(' '),
            _ if c.is_alphanumeric() || is_mark(c) || "-_".contains(c) => lower.push(c),
            _ => return Err(format!("{RULE}, and no {c:?}")),
        }
    }
    let name: String = lower.nfc().collect();
    if name.starts_with(is_mark) || !(1..=32).contains(&name.chars().count()) {
        return Err(RULE.into());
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
        let long = ["x".repeat(33), format!("x{}", "\u{301}".repeat(32))];
        let others =
            ["", "..", "a/b", "a\\b", "c:", "a\nb", "a\0", "\u{3164}", "\u{200b}", "\u{301}"];
        for text in others.into_iter().chain(long.iter().map(String::as_str)) {
            assert!(room_name(text).is_err(), "{text:?}");
        }
    }

    /// A guest, its server and a restarted server each apply it.
    #[test]
    fn a_name_that_is_kept_stays_as_it_is() {
        let alphabet: Vec<char> =
            "aIİıiΣςßǅÅ ー\u{958}\u{1112}\u{1161}\u{200d}\u{301}\u{307}\u{323}\u{345}\u{34f}𐐀"
                .chars()
                .collect();
        let mut rng = tickwright_sim::Rng::new(1);
        let mut accepted = 0;
        for _ in 0..5000 {
            let length = 1 + rng.below(6);
            let text: String =
                (0..length).map(|_| alphabet[rng.below(alphabet.len() as u32) as usize]).collect();
            if let Ok(name) = room_name(&text) {
                assert_eq!(room_name(&name), Ok(name), "{text:?}");
                accepted += 1;
            }
        }
        assert!(accepted > 2500);
    }
}
