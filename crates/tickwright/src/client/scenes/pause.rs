//! The menu within a match. Only a local match or a replay stands still under it.

use super::settings::{Origin, SettingsMenu};
use super::{Scene, guests, invitation, outage, paths};
use crate::client::live_match::LiveMatch;
use crate::client::state::AppState;
use crate::client::widgets::{self, StatusMessage};
use egui::Ui;
use tickwright_net::{Request, Status};
use tickwright_runtime::home::Home;
use tickwright_runtime::saves::save_match;

const LOCAL_WIDTH: f32 = 320.0;
/// It has room for a code and an address.
const ONLINE_WIDTH: f32 = 480.0;

pub fn show(ui: &mut Ui, state: &mut AppState) -> Option<Scene> {
    let Some(game) = &state.game else { return Some(Scene::Menu) };
    let status = game.status();
    let is_online = status.moderation.is_some() || status.host.is_some();
    let width = if is_online { ONLINE_WIDTH } else { LOCAL_WIDTH };

    widgets::named_panel(ui, "pause", title(status), width, |ui| {
        if is_online && let Some(message) = invitation::show(ui, game, &state.launcher) {
            state.message = Some(message);
        }
        let mut next = None;
        if widgets::default_back_button(ui, "Resume") {
            next = Some(Scene::Play(None));
        }
        if widgets::button(ui, "Save the match").clicked() {
            state.message = save(game, &state.launcher.home);
        }
        if let Some(guest_list) = guests::show_button(ui, game) {
            next = Some(guest_list);
        }
        if widgets::button(ui, "Settings").clicked() {
            next = Some(Scene::Settings(SettingsMenu::new(Origin::PauseMenu)));
        }
        let leave_label =
            if status.can_hand_over { "Leave; the others play on" } else { "Leave the match" };
        if widgets::button(ui, leave_label).clicked() {
            next = Some(Scene::Menu);
        }
        if status.can_hand_over && widgets::button(ui, "End the match for everyone").clicked() {
            game.request(Request::EndMatch);
        }
        if let Some(path) = guests::own_path(status) {
            ui.vertical_centered(|ui| ui.weak(format!("Your connection to the host is {path}")));
        }
        widgets::status_label(ui, state.message.as_ref());
        next
    })
}

fn title(status: &Status) -> &'static str {
    if outage::is_noticeable(status) {
        outage::RECONNECTING
    } else if status.paused {
        "Paused"
    } else {
        "The match goes on"
    }
}

/// Saves under a new name in the home folder.
fn save(game: &LiveMatch, home: &Home) -> Option<StatusMessage> {
    let world = game.confirmed_world()?;
    let match_info = game.status().match_info.as_deref();
    Some(match save_match(game.program.clone(), &world, match_info, None, home) {
        Ok(path) => StatusMessage::info(format!("Saved as {}", paths::stem(&path))),
        Err(error) => StatusMessage::error(error),
    })
}
