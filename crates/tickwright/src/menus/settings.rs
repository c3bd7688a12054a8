//! The settings menu. Changes hold at once, and are saved when the player leaves it.

use super::controls::ControlsPage;
use crate::session::{IS_PAGE, Session, Settings, widgets};
use egui::Ui;

const WINDOW_SIZES: [(u32, u32); 6] =
    [(960, 540), (1280, 720), (1600, 900), (1920, 1080), (2560, 1440), (3840, 2160)];
/// Of 100.
const VOLUME_STEP: f32 = 5.0;

#[derive(Default)]
pub struct SettingsMenu {
    /// Set while that page is open.
    controls_page: Option<ControlsPage>,
}

impl SettingsMenu {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        if let Some(page) = &mut self.controls_page {
            if widgets::panel(ui, "Controls", 560.0, |ui| page.show(ui, session)) {
                self.controls_page = None;
            }
            return;
        }

        widgets::panel(ui, "Settings", 440.0, |ui| {
            let mut settings = session.settings();
            show_values(ui, &mut settings, session.is_in_match());
            session.set_settings(&settings);
            widgets::gap(ui);
            if widgets::default_button(ui, "Controls") {
                self.controls_page = Some(ControlsPage::default());
            }
            if widgets::back_button(ui, "Back") {
                session.back();
            }
            if let Some(cause) = session.settings_fault() {
                widgets::error_label(ui, format!("Changes will not be saved. {cause}"));
            }
        });
    }
}

fn show_values(ui: &mut Ui, settings: &mut Settings, is_in_match: bool) {
    widgets::text_field(ui, "Your name", &mut settings.name, "");
    // A match reads it when it starts.
    if !is_in_match && let Some(lan) = &mut settings.lan {
        widgets::toggle(ui, "Matches on the LAN", lan);
    }
    if !IS_PAGE {
        let name = |&(width, height): &(u32, u32)| format!("{width}x{height}");
        widgets::choice(ui, "Window size", &mut settings.window_size, &WINDOW_SIZES, name);
    }
    widgets::toggle(ui, "Full screen", &mut settings.fullscreen);

    show_volume(ui, "Volume", &mut settings.volume);
    show_volume(ui, "Effects", &mut settings.effects);
    show_volume(ui, "Music", &mut settings.music);
    show_volume(ui, "Ambience", &mut settings.ambience);
    widgets::toggle(ui, "Mute", &mut settings.mute);
}

fn show_volume(ui: &mut Ui, label: &str, percent: &mut f32) {
    let steps = widgets::stepper(ui, label, &format!("{percent:.0}"));
    *percent = (*percent + VOLUME_STEP * steps as f32).clamp(0.0, 100.0);
}
