//! The player's settings.

use super::Session;
use tickwright_runtime::Error;
use tickwright_runtime::settings::{Resolution, Volume};

/// The settings that a menu offers. Volumes are from 0 to 100.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// What other players see of the first at this machine.
    pub name: String,
    /// The width and the height of the window, in pixels.
    pub window_size: (u32, u32),
    /// Whether the window fills the screen.
    pub fullscreen: bool,
    /// The master volume, which scales the three below.
    pub volume: f32,
    /// The volume of sound effects.
    pub effects: f32,
    /// The volume of music.
    pub music: f32,
    /// The volume of background loops.
    pub ambience: f32,
    /// Silence, with the volumes kept.
    pub mute: bool,
    /// Whether matches are announced and searched for on the LAN. It is `None` in a page, and in a
    /// run that is kept off the LAN.
    pub lan: Option<bool>,
    /// Where a host listens.
    pub udp_port: u16,
    /// The address that was last joined.
    pub last_server: String,
}

/// The settings.
impl Session<'_> {
    /// The settings that are in force.
    pub fn settings(&self) -> Settings {
        let launcher = &self.state.launcher;
        let current = &launcher.settings.current;
        let may_use_lan = launcher.config.overrides.lan != Some(false);
        Settings {
            name: current.name.clone(),
            window_size: (current.resolution.width, current.resolution.height),
            fullscreen: current.fullscreen,
            volume: current.audio.volume.0,
            effects: current.audio.effects.0,
            music: current.audio.music.0,
            ambience: current.audio.ambience.0,
            mute: current.audio.mute,
            lan: may_use_lan.then_some(current.network.lan),
            udp_port: current.network.udp_port,
            last_server: current.network.last_server.clone(),
        }
    }

    /// Puts these in force at once. They are stored when the screen changes. If a value is out of
    /// its range, none is taken.
    pub fn set_settings(&mut self, settings: &Settings) {
        if let Err(error) = self.apply_settings(settings) {
            self.state.show_error(&error);
        }
    }

    /// Why the file of settings cannot be read, and so will not be written.
    pub fn settings_fault(&self) -> Option<&str> {
        self.state.launcher.settings.broken.as_deref()
    }

    fn apply_settings(&mut self, settings: &Settings) -> Result<(), Error> {
        let volume = |percent: f32| Volume::try_from(percent).map_err(Error::usage);
        let (width, height) = settings.window_size;
        let mut new = self.state.launcher.settings.current.clone();
        new.name.clone_from(&settings.name);
        new.resolution = format!("{width}x{height}").parse::<Resolution>().map_err(Error::usage)?;
        new.fullscreen = settings.fullscreen;
        new.audio.volume = volume(settings.volume)?;
        new.audio.effects = volume(settings.effects)?;
        new.audio.music = volume(settings.music)?;
        new.audio.ambience = volume(settings.ambience)?;
        new.audio.mute = settings.mute;
        if self.settings().lan.is_some()
            && let Some(lan) = settings.lan
        {
            new.network.lan = lan;
        }
        new.network.udp_port = settings.udp_port;
        new.network.last_server.clone_from(&settings.last_server);
        self.state.launcher.settings.current = new;
        Ok(())
    }
}
