//! The player's settings, as a JSON file that people edit.

mod editing;
mod reading;
mod schema;
mod values;

use crate::error::Error;
use crate::home;
use reading::Reading;
pub use schema::{
    Audio, ChangedBindings, ControlCheck, DeviceKind, Network, Overrides, PlayerSettings, Settings,
};
use std::path::{Path, PathBuf};
use tickwright_files::{Kind, Update};
use tickwright_mods::{decode_text, warn_once};
pub use values::{Resolution, ValueError, Volume};

const SIZE_LIMIT_MIB: u64 = 1;

/// Settings, and the file that they came from.
pub struct SettingsFile {
    /// What is in force. Change it, and then [`save`](Self::save).
    pub current: Settings,
    /// Why the file could not be read. Such a file is never written.
    pub broken: Option<String>,
    /// The keys that could not be read, and have their defaults.
    faults: Vec<String>,
    path: PathBuf,
    control_check: Option<ControlCheck>,
    /// `current` when it was last in step with the file. An override is in both, so it is not saved.
    baseline: Settings,
}

impl SettingsFile {
    fn new(path: PathBuf, reading: Reading, control_check: Option<ControlCheck>) -> Self {
        let Reading { settings, faults } = reading;
        Self {
            baseline: settings.clone(),
            current: settings,
            broken: None,
            faults,
            path,
            control_check,
        }
    }

    /// A missing or broken file gives the defaults, and a bad key its own default.
    pub(crate) fn load(path: PathBuf, control_check: Option<ControlCheck>) -> Self {
        if !tickwright_files::exists(&path) {
            return Self::new(path, Reading::default(), control_check);
        }
        match read_file(&path, control_check) {
            Ok(reading) => {
                for fault in &reading.faults {
                    warn_once(&format!("{fault}; the other settings hold"));
                }
                Self::new(path, reading, control_check)
            }
            Err(error) => {
                tracing::warn!("{error}; no setting is read, and the file is left as it is");
                let defaults = Self::new(path, Reading::default(), control_check);
                Self { broken: Some(error.to_string()), ..defaults }
            }
        }
    }

    /// Fails if the file is missing or has any fault.
    pub(crate) fn load_strictly(
        path: PathBuf,
        control_check: Option<ControlCheck>,
    ) -> Result<Self, Error> {
        let reading = read_file(&path, control_check)?;
        if let Some(fault) = reading.faults.first() {
            return Err(tickwright_sim::Error::Data(fault.clone()).into());
        }
        Ok(Self::new(path, reading, control_check))
    }

    pub(crate) fn override_with(&mut self, overrides: &Overrides) {
        overrides.apply(&mut self.current);
        overrides.apply(&mut self.baseline);
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// What the player should know of how the file was read.
    pub fn notice(&self) -> Option<String> {
        if let Some(cause) = &self.broken {
            return Some(format!("Using the default settings. {cause}"));
        }
        match &self.faults[..] {
            [] => None,
            [fault] => Some(format!("A setting is not used. {fault}")),
            [first, ..] => {
                Some(format!("{} settings are not used. The first: {first}", self.faults.len()))
            }
        }
    }

    /// Writes what has changed, if anything has, into the file as it is now.
    pub fn save(&mut self) -> Result<(), Error> {
        if self.current == self.baseline {
            return Ok(());
        }
        let name = self.path.display().to_string();
        let update = Update::begin(&self.path, Kind::Settings)?;
        let old_bytes = update.old().unwrap_or_default();
        let old_text = decode(&self.path, old_bytes)?;
        // The player may have broken the file, or mended it, since it was read.
        reading::read(&name, &old_text, self.control_check)?;

        let new_text = editing::edit(&old_text, &self.baseline.to_json(), &self.current.to_json())
            .map_err(|error| Error::about(&name, error))?;
        let new_bytes = editing::encode_like(old_bytes, &new_text);
        if new_bytes.len() as u64 > SIZE_LIMIT_MIB << 20 {
            let cause = format_args!("it would be larger than {SIZE_LIMIT_MIB} MiB");
            return Err(Error::writing(&self.path, cause));
        }
        let read_back = decode(&self.path, &new_bytes)?;
        self.faults = reading::read(&name, &read_back, self.control_check)?.faults;

        update.commit(&new_bytes)?;
        self.baseline = self.current.clone();
        self.broken = None;
        Ok(())
    }
}

fn decode(path: &Path, bytes: &[u8]) -> Result<String, Error> {
    decode_text(bytes).map_err(|error| Error::about(path.display(), error))
}

fn read_file(path: &Path, control_check: Option<ControlCheck>) -> Result<Reading, Error> {
    let bytes = home::read_limited(path, SIZE_LIMIT_MIB)?;
    reading::read(&path.display().to_string(), &decode(path, &bytes)?, control_check)
}

#[cfg(test)]
mod tests;
