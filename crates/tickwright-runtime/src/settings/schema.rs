//! The keys of the settings, and their defaults. docs/settings.md describes each.

use super::values::{self, Resolution, Volume};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// The keys that hold other keys.
pub const SECTIONS: [&str; 4] = ["audio", "network", "bindings", "players"];

/// Fails for a name that is not that of a key or a button. Only a front with devices knows them.
pub type ControlCheck = fn(&str) -> Result<(), Box<dyn std::error::Error>>;

/// All that a player can set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an object of settings")]
pub struct Settings {
    /// What other players see.
    pub name: String,
    /// The size of the window and of screenshots.
    pub resolution: Resolution,
    /// Whether the window fills the screen.
    pub fullscreen: bool,
    /// The volumes.
    pub audio: Audio,
    /// The ports, the last server, the relay and the LAN.
    pub network: Network,
    /// The names of the controls, for those actions that the player has changed.
    pub bindings: ChangedBindings,
    /// The people at this machine, by their numbers from 1. The first's name and bindings are the
    /// ones above.
    pub players: BTreeMap<String, PlayerSettings>,
}

/// The names of the controls, for those actions that a player has changed.
pub type ChangedBindings = BTreeMap<String, Vec<String>>;

/// One entry of the `players` section.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an object of a player's settings")]
pub struct PlayerSettings {
    /// If it is empty, the first player's name with a number after it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// What `--local-players` gives this player.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<DeviceKind>,
    /// For a gamepad, or the whole keyboard and the mouse.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub bindings: ChangedBindings,
    /// For the left half of the keyboard, and the mouse.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub left_keys: ChangedBindings,
    /// For the right half of the keyboard.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub right_keys: ChangedBindings,
}

/// The keys of a [`PlayerSettings`].
pub const PLAYER_KEYS: [&str; 5] = ["name", "device", "bindings", "left_keys", "right_keys"];

/// What one of several players would like to play with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeviceKind {
    /// The keyboard, or half of it if another player wants it too.
    Keyboard,
    /// A gamepad.
    Gamepad,
}

/// The `audio` section.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an object of audio settings")]
pub struct Audio {
    /// The master volume, which scales the three below.
    pub volume: Volume,
    /// Silence, with the volumes kept.
    pub mute: bool,
    /// The volume of sound effects.
    pub effects: Volume,
    /// The volume of music.
    pub music: Volume,
    /// The volume of background loops.
    pub ambience: Volume,
}

/// The `network` section.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an object of network settings")]
pub struct Network {
    /// Where a host listens, and the port of an address that names none.
    #[serde(deserialize_with = "values::port")]
    pub udp_port: u16,
    /// The port of a server's metrics, if their address names none.
    #[serde(deserialize_with = "values::port")]
    pub tcp_port: u16,
    /// The address that the menu offers to join.
    pub last_server: String,
    /// The URL of the only relay to use for join codes. If it is empty, the game's own are used.
    pub relay: String,
    /// Whether matches are announced and searched for on the LAN.
    pub lan: bool,
}

impl Settings {
    /// The name of the person at this machine who has this number, from 0.
    pub fn name_of(&self, number: usize) -> String {
        if number == 0 {
            return self.name.clone();
        }
        match self.player(number) {
            Some(player) if !player.name.trim().is_empty() => player.name.clone(),
            _ => format!("{} {}", self.name, number + 1),
        }
    }

    /// That name as it is stored, to change.
    pub fn name_mut(&mut self, number: usize) -> &mut String {
        if number == 0 { &mut self.name } else { &mut self.player_mut(number).name }
    }

    /// The entry of `players` for the person with this number, from 0.
    pub fn player(&self, number: usize) -> Option<&PlayerSettings> {
        self.players.get(&(number + 1).to_string())
    }

    /// The same, to change. It is made if there is none.
    pub fn player_mut(&mut self, number: usize) -> &mut PlayerSettings {
        self.players.entry((number + 1).to_string()).or_default()
    }

    pub(super) fn to_json(&self) -> Value {
        serde_json::to_value(self).expect("settings are plain data")
    }
}

/// The keys of a JSON object. Any other value has none.
pub fn keys(object: &Value) -> impl Iterator<Item = &str> {
    object.as_object().into_iter().flat_map(Map::keys).map(String::as_str)
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: "Player".into(),
            resolution: Resolution { width: 1280, height: 720 },
            fullscreen: false,
            audio: Audio::default(),
            network: Network::default(),
            bindings: BTreeMap::new(),
            players: BTreeMap::new(),
        }
    }
}

impl Default for Audio {
    fn default() -> Self {
        Self {
            volume: Volume(80.0),
            mute: false,
            effects: Volume(100.0),
            music: Volume(70.0),
            ambience: Volume(100.0),
        }
    }
}

impl Default for Network {
    fn default() -> Self {
        Self {
            udp_port: 7777,
            tcp_port: 7778,
            last_server: String::new(),
            relay: String::new(),
            lan: true,
        }
    }
}

/// Values that take the place of the file's for one run, and are not saved.
#[derive(Clone, Default)]
pub struct Overrides {
    /// For [`Settings::name`].
    pub name: Option<String>,
    /// For [`Settings::resolution`].
    pub resolution: Option<Resolution>,
    /// For [`Settings::fullscreen`].
    pub fullscreen: Option<bool>,
    /// For [`Audio::volume`].
    pub volume: Option<Volume>,
    /// For [`Audio::mute`].
    pub mute: Option<bool>,
    /// For [`Network::relay`].
    pub relay: Option<String>,
    /// For [`Network::lan`].
    pub lan: Option<bool>,
}

impl Overrides {
    pub(super) fn apply(&self, settings: &mut Settings) {
        if let Some(name) = &self.name {
            settings.name.clone_from(name);
        }
        settings.resolution = self.resolution.unwrap_or(settings.resolution);
        settings.fullscreen = self.fullscreen.unwrap_or(settings.fullscreen);
        settings.audio.volume = self.volume.unwrap_or(settings.audio.volume);
        settings.audio.mute = self.mute.unwrap_or(settings.audio.mute);
        if let Some(relay) = &self.relay {
            settings.network.relay.clone_from(relay);
        }
        settings.network.lan = self.lan.unwrap_or(settings.network.lan);
    }
}
