//! The player's settings, as a JSON file that people edit. docs/settings.md lists the keys.

mod values;

use crate::{Error, home};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::path::PathBuf;
use tickwright_mods::{decode_text, from_value, read_json, suggestion, warn_once};
pub use values::{ControlName, Resolution, Volume};

const SIZE_LIMIT_MIB: u64 = 1;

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
    path: PathBuf,
    /// The file as it is, with any keys that mean nothing to us.
    stored: Value,
    /// `current` when it was last in step with the file. A flag's value is in both, so it is not
    /// saved.
    baseline: Settings,
}

impl SettingsFile {
    /// Reads the file at `path`, and lets `flags` override it. Unless the file is `required`, a
    /// missing or broken one gives the defaults.
    pub fn load(
        path: PathBuf,
        required: bool,
        flags: impl FnOnce(&mut Settings),
    ) -> Result<Self, Error> {
        let defaults = || (Settings::default(), Value::Object(Map::new()));
        let ((mut current, stored), broken) = match (required || path.exists()).then(|| read(&path))
        {
            None => (defaults(), None),
            Some(Ok(read)) => (read, None),
            Some(Err(error)) if required => return Err(error),
            Some(Err(error)) => {
                tracing::warn!(
                    "{error}; using the default settings, and leaving the file as it is"
                );
                (defaults(), Some(error.to_string()))
            }
        };
        flags(&mut current);
        Ok(Self { baseline: current.clone(), current, broken, path, stored })
    }

    /// Writes what has changed, if anything has.
    #[cfg(feature = "client")]
    pub fn save(&mut self) -> Result<(), Error> {
        if self.current == self.baseline || self.broken.is_some() {
            return Ok(());
        }
        // The player may have edited the file, or broken it, since it was read.
        if self.path.exists() {
            self.stored = read(&self.path)?.1;
            let old = home::read_limited(&self.path, SIZE_LIMIT_MIB)?;
            // Comments do not survive being read, so a file that has any is kept beside the new one.
            if serde_json::from_slice::<Value>(&old).is_err() {
                home::write_whole(&self.path.with_added_extension("bak"), &old)?;
            }
        } else if let Some(folder) = self.path.parent() {
            std::fs::create_dir_all(folder).map_err(|why| Error::writing(folder, why))?;
        }
        apply_changes(&mut self.stored, &to_value(&self.baseline), &to_value(&self.current));
        home::write_whole(&self.path, format!("{:#}\n", self.stored).as_bytes())?;
        self.baseline = self.current.clone();
        Ok(())
    }
}

fn to_value(settings: &Settings) -> Value {
    serde_json::to_value(settings).expect("settings are plain data")
}

fn read(path: &std::path::Path) -> Result<(Settings, Value), Error> {
    let (bytes, name) = (home::read_limited(path, SIZE_LIMIT_MIB)?, path.display().to_string());
    // Once for a message with a line in it, and once to see every key.
    read_json::<Settings>(&name, &bytes)?;
    let written: Map<String, Value> = read_json(&name, &bytes)?;
    let (dotted, mut stored): (Map<_, _>, Map<_, _>) =
        written.into_iter().partition(|(key, _)| split_dotted(key).is_some());
    for (key, value) in dotted {
        let Some((section, field)) = split_dotted(&key) else { continue };
        let alone = serde_json::json!({section: {field: value}});
        // Finding its line takes a pass over the file, so that waits until there is a fault.
        from_value::<Settings>(&name, &alone)
            .or_else(|_| from_value(&format!("{name}:{}", line_of(&key, &bytes)), &alone))?;
        if let Value::Object(inner) = stored.entry(section).or_insert_with(|| Map::new().into()) {
            inner.insert(field.into(), value);
        }
    }
    let stored = Value::Object(stored);
    let settings = from_value(&name, &stored)?;
    warn_of_unknown_keys(&name, "", &stored, &to_value(&settings));
    Ok((settings, stored))
}

/// The section and the field of a key such as `audio.volume`.
fn split_dotted(key: &str) -> Option<(&str, &str)> {
    key.split_once('.').filter(|(section, _)| ["audio", "network", "bindings"].contains(section))
}

fn line_of(key: &str, file: &[u8]) -> usize {
    let quoted = format!("\"{key}\"");
    1 + decode_text(file).lines().position(|line| line.contains(&quoted)).unwrap_or(0)
}

fn warn_of_unknown_keys(file: &str, prefix: &str, stored: &Value, known: &Value) {
    let (Value::Object(stored), Value::Object(known)) = (stored, known) else { return };
    for (key, value) in stored {
        if let Some(inner) = known.get(key) {
            warn_of_unknown_keys(file, &format!("{prefix}{key}."), value, inner);
        } else {
            let hint = suggestion(key, prefix, known.keys().map(String::as_str));
            warn_once(&format!("{file}: unknown key `{prefix}{}`{hint}", key.escape_debug()));
        }
    }
}

/// Does to `stored` what turned `before` into `after`.
#[cfg(feature = "client")]
fn apply_changes(stored: &mut Value, before: &Value, after: &Value) {
    let (Value::Object(stored), Value::Object(before), Value::Object(after)) =
        (&mut *stored, before, after)
    else {
        return stored.clone_from(after);
    };
    stored.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
    for (key, value) in after.iter().filter(|(key, value)| before.get(*key) != Some(value)) {
        apply_changes(
            stored.entry(key).or_insert_with(|| Map::new().into()),
            before.get(key).unwrap_or(&Value::Null),
            value,
        );
    }
}

#[cfg(all(test, feature = "client"))]
mod tests;
