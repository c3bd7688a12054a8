//! The menu within a match. Only a local match or a replay stands still under it.

use super::settings::{Origin, SettingsMenu};
use super::{Scene, guests, paths};
use crate::client::state::AppState;
use crate::client::widgets::{self, StatusMessage};
use egui::Ui;
use tickwright_runtime::saves::save_match;

pub fn show(ui: &mut Ui, state: &mut AppState) -> Option<Scene> {
    let is_paused = state.game.as_ref().is_some_and(|game| game.status().paused);
    let title = if is_paused { "Paused" } else { "The match goes on" };

    widgets::panel(ui, title, 320.0, |ui| {
        let mut next = None;
        if widgets::default_back_button(ui, "Resume") {
            next = Some(Scene::Play(None));
        }
        if widgets::button(ui, "Save the match").clicked() {
            save(state);
        }
        if let Some(game) = &state.game
            && let Some(guest_list) = guests::show_button(ui, game)
        {
            next = Some(guest_list);
        }
        if widgets::button(ui, "Settings").clicked() {
            next = Some(Scene::Settings(SettingsMenu::new(Origin::PauseMenu)));
        }
        if widgets::button(ui, "Leave the match").clicked() {
            next = Some(Scene::Menu);
        }
        widgets::status_label(ui, state.message.as_ref());
        next
    })
}

/// Saves under a new name in the home folder.
fn save(state: &mut AppState) {
    let Some(game) = &state.game else { return };
    let Some(world) = game.confirmed_world() else { return };
    let match_info = game.status().match_info.as_deref();

    let saved = save_match(game.program.clone(), &world, match_info, None, &state.launcher.home);
    let message = match saved {
        Ok(path) => StatusMessage::info(format!("Saved as {}", paths::stem(&path))),
        Err(error) => StatusMessage::error(error),
    };
    state.message = Some(message);
}
