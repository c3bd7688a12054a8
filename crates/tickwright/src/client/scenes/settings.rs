//! The settings menu. Changes hold at once, and are saved when the player leaves it.

use super::Scene;
use super::controls::ControlsPage;
use crate::client::state::AppState;
use crate::client::{IS_PAGE, widgets};
use egui::Ui;
use tickwright_runtime::settings::{Resolution, Settings, Volume};

const RESOLUTIONS: [Resolution; 6] = [
    Resolution { width: 960, height: 540 },
    Resolution { width: 1280, height: 720 },
    Resolution { width: 1600, height: 900 },
    Resolution { width: 1920, height: 1080 },
    Resolution { width: 2560, height: 1440 },
    Resolution { width: 3840, height: 2160 },
];
/// Of 100.
const VOLUME_STEP: f32 = 5.0;

/// Where the player came from, and goes back to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    MainMenu,
    PauseMenu,
}

pub struct SettingsMenu {
    pub origin: Origin,
    /// Set while that page is open.
    controls_page: Option<ControlsPage>,
}

impl SettingsMenu {
    pub fn new(origin: Origin) -> Self {
        Self { origin, controls_page: None }
    }

    /// Whether the next press is to become an action's control.
    pub fn awaits_control(&self) -> bool {
        self.controls_page.as_ref().is_some_and(ControlsPage::awaits_control)
    }

    pub fn show(&mut self, ui: &mut Ui, state: &mut AppState) -> Option<Scene> {
        if let Some(page) = &mut self.controls_page {
            let back = widgets::panel(ui, "Controls", 560.0, |ui| page.show(ui, state));
            if back {
                self.controls_page = None;
            }
            return None;
        }

        let back = widgets::panel(ui, "Settings", 440.0, |ui| {
            // A match reads it when it starts. A run that is kept off the LAN stays off it.
            let offers_lan = self.origin == Origin::MainMenu
                && state.launcher.config.overrides.lan != Some(false);
            show_values(ui, &mut state.launcher.settings.current, offers_lan);
            widgets::gap(ui);
            if widgets::default_button(ui, "Controls") {
                self.controls_page = Some(ControlsPage::default());
            }
            let back = widgets::back_button(ui, "Back");
            if let Some(cause) = &state.launcher.settings.broken {
                widgets::error_label(ui, format!("Changes will not be saved. {cause}"));
            }
            back
        });
        if !back {
            return None;
        }
        match self.origin {
            Origin::MainMenu => Some(Scene::Menu),
            Origin::PauseMenu => Some(Scene::Pause),
        }
    }
}

fn show_values(ui: &mut Ui, settings: &mut Settings, offers_lan: bool) {
    widgets::text_field(ui, "Your name", &mut settings.name, "");
    if offers_lan {
        widgets::toggle(ui, "Matches on the LAN", &mut settings.network.lan);
    }
    if !IS_PAGE {
        widgets::choice(
            ui,
            "Window size",
            &mut settings.resolution,
            &RESOLUTIONS,
            Resolution::to_string,
        );
    }
    widgets::toggle(ui, "Full screen", &mut settings.fullscreen);

    let audio = &mut settings.audio;
    show_volume(ui, "Volume", &mut audio.volume);
    show_volume(ui, "Effects", &mut audio.effects);
    show_volume(ui, "Music", &mut audio.music);
    show_volume(ui, "Ambience", &mut audio.ambience);
    widgets::toggle(ui, "Mute", &mut audio.mute);
}

fn show_volume(ui: &mut Ui, label: &str, volume: &mut Volume) {
    let Volume(percent) = *volume;
    let steps = widgets::stepper(ui, label, &format!("{percent:.0}"));
    *volume = Volume((percent + VOLUME_STEP * steps as f32).clamp(0.0, 100.0));
}
