//! What a host says of itself, and that as the keys of a TXT record.

#[cfg(not(target_family = "wasm"))]
use mdns_sd::TxtProperties;

use tickwright_net::Fingerprint;
use tickwright_net::parts::{PROTOCOL, clean_line, clean_name};

/// The most characters of a game's name, its version or a map's name. At four bytes each, they fit
/// in the 255 of a TXT string.
const TEXT_LIMIT: usize = 48;

/// What two programs need to have in common to play together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Build {
    /// The game's name.
    pub game: String,
    /// The game's version.
    pub version: String,
    /// The version of the engine's protocol.
    pub protocol: u32,
}

impl Build {
    /// That of a game on this engine.
    pub fn of(game: &str, version: &str) -> Self {
        Self { game: clean_text(game), version: clean_text(version), protocol: PROTOCOL }
    }
}

/// What a host tells everyone on its LAN. It has no secret: neither a password nor a join code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Announcement {
    /// What the host runs.
    pub build: Build,
    /// The name of the host's player, or of the server.
    pub name: String,
    /// Whether guests need a password.
    pub is_locked: bool,
    /// The key that the host claims to have.
    pub fingerprint: Fingerprint,
    /// What is going on there.
    pub activity: Activity,
}

/// What is going on at a host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Activity {
    /// A player hosts one match.
    Match {
        /// The name of the map; `None` if that was left to the game.
        map: Option<String>,
        /// How many seats people have.
        players: u16,
        /// How many seats there are, those of bots included.
        seats: u16,
        /// False while it is in its lobby.
        is_playing: bool,
    },
    /// A dedicated server, which lists its rooms to whoever joins.
    Server {
        /// How many rooms are open.
        rooms: u32,
    },
}

impl Announcement {
    /// The keys and values of its TXT record.
    pub(crate) fn to_properties(&self) -> Vec<(&'static str, String)> {
        let mut properties = vec![
            ("game", clean_text(&self.build.game)),
            ("version", clean_text(&self.build.version)),
            ("protocol", self.build.protocol.to_string()),
            ("name", clean_name(&self.name)),
            ("locked", self.is_locked.to_string()),
            ("key", self.fingerprint.to_string()),
        ];
        match &self.activity {
            Activity::Match { map, players, seats, is_playing } => {
                let state = if *is_playing { "playing" } else { "lobby" };
                properties.push(("state", state.into()));
                properties.push(("players", players.to_string()));
                properties.push(("seats", seats.to_string()));
                if let Some(map) = map {
                    properties.push(("map", clean_text(map)));
                }
            }
            Activity::Server { rooms } => {
                properties.push(("state", "server".into()));
                properties.push(("rooms", rooms.to_string()));
            }
        }
        properties
    }

    /// Reads what anyone may have sent. It is `None` if a key is missing or makes no sense.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn from_properties(properties: &TxtProperties) -> Option<Self> {
        let build = Build {
            game: text(properties, "game")?,
            version: text(properties, "version").unwrap_or_default(),
            protocol: parsed(properties, "protocol")?,
        };
        Some(Self {
            build,
            name: clean_name(properties.get_property_val_str("name")?),
            is_locked: parsed(properties, "locked")?,
            fingerprint: parsed(properties, "key")?,
            activity: read_activity(properties)?,
        })
    }
}

#[cfg(not(target_family = "wasm"))]
fn read_activity(properties: &TxtProperties) -> Option<Activity> {
    let is_playing = match properties.get_property_val_str("state")? {
        "server" => return Some(Activity::Server { rooms: parsed(properties, "rooms")? }),
        "lobby" => false,
        "playing" => true,
        _ => return None,
    };
    let seats: u16 = parsed(properties, "seats")?;
    let players: u16 = parsed(properties, "players")?;
    let map = text(properties, "map");
    Some(Activity::Match { map, players: players.min(seats), seats, is_playing })
}

#[cfg(not(target_family = "wasm"))]
fn parsed<T: std::str::FromStr>(properties: &TxtProperties, key: &str) -> Option<T> {
    properties.get_property_val_str(key)?.parse().ok()
}

/// `None` if it is missing or empty.
#[cfg(not(target_family = "wasm"))]
fn text(properties: &TxtProperties, key: &str) -> Option<String> {
    let text = clean_text(properties.get_property_val_str(key)?);
    if text.is_empty() { None } else { Some(text) }
}

fn clean_text(text: &str) -> String {
    let short: String = clean_line(text).chars().take(TEXT_LIMIT).collect();
    short.trim().into()
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use mdns_sd::IntoTxtProperties;

    pub fn sample() -> Announcement {
        let map = Some("ridge".into());
        Announcement {
            build: Build::of("arena", "1.0"),
            name: "Zoë".into(),
            is_locked: true,
            fingerprint: "0123456789abcdef0123456789abcdef".parse().unwrap(),
            activity: Activity::Match { map, players: 1, seats: 4, is_playing: false },
        }
    }

    fn read(properties: &[(&str, String)]) -> Option<Announcement> {
        Announcement::from_properties(&properties.into_txt_properties())
    }

    /// The sample, as it is heard with another value for one key.
    fn heard_with(key: &'static str, value: &str) -> Option<Announcement> {
        let mut properties = sample().to_properties();
        properties.retain(|(other, _)| *other != key);
        properties.push((key, value.into()));
        read(&properties)
    }

    #[test]
    fn what_is_announced_is_heard() {
        let server = Announcement { activity: Activity::Server { rooms: 3 }, ..sample() };
        for announcement in [sample(), server] {
            assert_eq!(read(&announcement.to_properties()), Some(announcement));
        }
        assert_eq!(heard_with("a key of a later release", "1"), Some(sample()));
    }

    #[test]
    fn the_longest_texts_fit_in_a_record() {
        let long = "🙂".repeat(500);
        let map = Some(long.clone());
        let activity = Activity::Match { map, players: 1, seats: 2, is_playing: true };
        let build = Build::of(&long, &long);
        let announcement = Announcement { build, name: long, activity, ..sample() };
        for (key, value) in announcement.to_properties() {
            assert!(key.len() + 1 + value.len() <= 255, "{key}");
        }
    }

    #[test]
    fn nothing_that_is_heard_can_steer_a_terminal_or_fill_a_screen() {
        let hostile = format!("a\x1b[2J\n\u{202e}{}", "w".repeat(200));
        for key in ["game", "version", "name", "map"] {
            let heard = heard_with(key, &hostile).unwrap();
            let Activity::Match { map: Some(map), .. } = heard.activity else { panic!("{key}") };
            for text in [heard.build.game, heard.build.version, heard.name, map] {
                assert!(!text.contains(['\x1b', '\n', '\u{202e}']), "{text:?}");
                assert!(text.chars().count() <= TEXT_LIMIT, "{text:?}");
            }
        }
    }

    #[test]
    fn a_record_that_makes_no_sense_is_left_out() {
        for (key, value) in [
            ("game", ""),
            ("protocol", "new"),
            ("locked", "perhaps"),
            ("key", "1234"),
            ("state", "server"),
            ("state", "asleep"),
            ("players", "-1"),
            ("seats", "70000"),
        ] {
            assert_eq!(heard_with(key, value), None, "{key}={value}");
        }
        assert_eq!(read(&[]), None);
    }
}
