//! What outlasts a screen.

use super::debug::DebugUi;
use super::input::Input;
use super::live_match::LiveMatch;
use super::text::as_sentence;
use super::view_list::Views;
use super::widgets::StatusMessage;
use crate::devtools::DevTools;
use tickwright_media::{Sprites, Volumes};
use tickwright_net::Notice;
use tickwright_runtime::settings::Volume;
use tickwright_runtime::{Error, Launcher, Summary};
use tickwright_sim::Vec2;

pub struct AppState {
    /// The match that the player is in.
    pub game: Option<LiveMatch>,
    pub launcher: Launcher,
    pub devtools: DevTools,
    pub debug_ui: DebugUi,
    pub input: Input,
    pub views: Views,
    pub sprites: Sprites,
    /// What is left of the last match that the player has left.
    pub last_summary: Option<Summary>,
    /// What the present screen shows under its menu.
    pub message: Option<StatusMessage>,
    /// The size of the window in pixels, which is never zero.
    pub viewport: Vec2,
    /// Whether the window is to paste the clipboard into the field that has the focus.
    pub wants_to_paste: bool,
    pub wants_to_quit: bool,
}

impl AppState {
    /// Loads the sprites and the bindings.
    pub fn new(launcher: Launcher, devtools: DevTools) -> Result<Self, Error> {
        let sprites = Sprites::load(&launcher.mods.files()).map_err(Error::front)?;
        let input = Input::new(&launcher)?;
        sprites.prepare();

        Ok(Self {
            game: None,
            launcher,
            devtools,
            debug_ui: DebugUi::default(),
            input,
            views: Views::default(),
            sprites,
            last_summary: None,
            message: None,
            viewport: Vec2::ONE,
            wants_to_paste: false,
            wants_to_quit: false,
        })
    }

    /// Waits for the match's files and goodbyes, and keeps its summary.
    pub fn leave_match(&mut self) {
        let Some(game) = self.game.take() else { return };
        let Some(summary) = game.finish() else { return };

        // A match that never began does not displace the one that `--save` is to write.
        let has_begun = summary.world.is_some();
        let last_had_begun = self.last_summary.as_ref().is_some_and(|last| last.world.is_some());
        if has_begun || !last_had_begun {
            self.last_summary = Some(summary);
        }
    }

    /// Shows a failure under the present menu.
    pub fn show_error(&mut self, error: &Error) {
        self.message = Some(StatusMessage::error(as_sentence(&error.to_string())));
    }

    /// Logs and shows a failure that may come in the middle of a match, where there is no menu.
    pub fn warn(&mut self, error: &Error) {
        tracing::warn!("{error}");
        if let Some(game) = &mut self.game {
            game.add_to_log(Notice::Warning(error.to_string()));
        } else {
            self.show_error(error);
        }
    }

    pub fn save_settings(&mut self) {
        if let Err(error) = self.launcher.settings.save() {
            tracing::warn!("the settings were not saved: {error}");
            self.show_error(&error);
        }
    }

    /// The settings' volumes, as the mixer takes them.
    pub fn volumes(&self) -> Volumes {
        let audio = &self.launcher.settings.current.audio;
        Volumes {
            master: if audio.mute { 0.0 } else { gain(audio.volume) },
            effects: gain(audio.effects),
            music: gain(audio.music),
            ambience: gain(audio.ambience),
        }
    }
}

/// Squared, so that half way sounds about half as loud.
fn gain(Volume(percent): Volume) -> f32 {
    (percent / 100.0).powi(2)
}
