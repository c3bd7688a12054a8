//! The player's settings, as a JSON file that people edit. docs/settings.md lists the keys.

#[cfg(feature = "client")]
mod editing;
mod reading;
mod values;

use crate::{Error, home};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tickwright_mods::{decode_text, warn_once};
pub use values::{ControlName, Resolution, Volume};

const SIZE_LIMIT_MIB: u64 = 1;
/// The keys that hold other keys.
const SECTIONS: [&str; 3] = ["audio", "network", "bindings"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an object of settings")]
pub struct Settings {
    pub name: String,
    pub resolution: Resolution,
    pub fullscreen: bool,
    pub audio: Audio,
    pub network: Network,
    /// Only the actions that the player has changed.
    pub bindings: BTreeMap<String, Vec<ControlName>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an object of audio settings")]
pub struct Audio {
    pub volume: Volume,
    pub mute: bool,
    pub effects: Volume,
    pub music: Volume,
    pub ambience: Volume,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an object of network settings")]
pub struct Network {
    #[serde(deserialize_with = "values::port")]
    pub udp_port: u16,
    #[serde(deserialize_with = "values::port")]
    pub tcp_port: u16,
    pub last_server: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: "Player".into(),
            resolution: Resolution(1280, 720),
            fullscreen: false,
            audio: Audio::default(),
            network: Network::default(),
            bindings: BTreeMap::new(),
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
        Self { udp_port: 7777, tcp_port: 7778, last_server: String::new() }
    }
}

/// Settings, and the file that they came from.
#[cfg_attr(not(feature = "client"), expect(dead_code, reason = "only the menus change settings"))]
pub struct SettingsFile {
    pub current: Settings,
    /// Why the file could not be read. Such a file is never written.
    pub broken: Option<String>,
    /// The keys that could not be read, and have their defaults.
    faults: Vec<String>,
    path: PathBuf,
    /// `current` when it was last in step with the file. A flag's value is in both, so it is not
    /// saved.
    baseline: Settings,
}

impl SettingsFile {
    /// Reads the file at `path`, and lets `flags` override it. Unless the file is `required`, a
    /// missing or broken one gives the defaults, and a bad key its own default.
    pub fn load(
        path: PathBuf,
        required: bool,
        flags: impl FnOnce(&mut Settings),
    ) -> Result<Self, Error> {
        let mut reading = reading::Reading::default();
        let mut broken = None;
        if required || path.exists() {
            match read(&path) {
                Ok(read) => reading = read,
                Err(error) if required => return Err(error),
                Err(error) => {
                    tracing::warn!("{error}; no setting is read, and the file is left as it is");
                    broken = Some(error.to_string());
                }
            }
        }
        let reading::Reading { settings: mut current, faults } = reading;
        if required && let Some(fault) = faults.first() {
            return Err(tickwright_sim::Error::Data(fault.clone()).into());
        }
        for fault in &faults {
            warn_once(&format!("{fault}; the other settings hold"));
        }
        flags(&mut current);
        Ok(Self { baseline: current.clone(), current, broken, faults, path })
    }

    /// What the player should know of how the file was read.
    #[cfg(feature = "client")]
    pub fn notice(&self) -> Option<String> {
        match (&self.broken, &self.faults[..]) {
            (Some(why), _) => Some(format!("Using the default settings. {why}")),
            (None, []) => None,
            (None, [fault]) => Some(format!("A setting is not used. {fault}")),
            (None, [fault, ..]) => {
                Some(format!("{} settings are not used. The first: {fault}", self.faults.len()))
            }
        }
    }

    /// Writes what has changed, if anything has, into the file as it is now.
    #[cfg(feature = "client")]
    pub fn save(&mut self) -> Result<(), Error> {
        if self.current == self.baseline {
            return Ok(());
        }
        let name = self.path.display().to_string();
        let update = tickwright_files::Update::begin(&self.path, tickwright_files::Kind::Settings)?;
        let old = tickwright_files::editable(update.old().unwrap_or_default());
        let text = decode_text(&old);
        // The player may have broken the file, or mended it, since it was read.
        reading::read(&name, &text)?;
        let edited = editing::edit(&text, &to_value(&self.baseline), &to_value(&self.current));
        let new = editing::encode_like(&old, &edited.map_err(|why| Error::about(&name, why))?);
        if new.len() as u64 > SIZE_LIMIT_MIB << 20 {
            let why = format_args!("it would be larger than {SIZE_LIMIT_MIB} MiB");
            return Err(Error::writing(&self.path, why));
        }
        self.faults = reading::read(&name, &decode_text(&new))?.faults;
        update.commit(&new)?;
        self.baseline = self.current.clone();
        self.broken = None;
        Ok(())
    }
}

fn to_value(settings: &Settings) -> Value {
    serde_json::to_value(settings).expect("settings are plain data")
}

fn read(path: &Path) -> Result<reading::Reading, Error> {
    let bytes = home::read_limited(path, SIZE_LIMIT_MIB)?;
    reading::read(&path.display().to_string(), &decode_text(&bytes))
}

#[cfg(all(test, feature = "client"))]
mod tests;
