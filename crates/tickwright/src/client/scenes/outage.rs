//! A guest that has lost its host: a banner at first, and then a choice.

use super::Scene;
use crate::client::state::AppState;
use crate::client::widgets;
use egui::Ui;
use std::time::Duration;
use tickwright_net::{Request, Status};

pub const RECONNECTING: &str = "Reconnecting…";
/// A shorter outage, as when a host hands over, is no cause for a banner.
const NOTICEABLE: Duration = Duration::from_millis(400);

/// Whether the player is to be told of an outage.
pub fn is_noticeable(status: &Status) -> bool {
    status.outage.as_ref().is_some_and(|outage| outage.length >= NOTICEABLE)
}

pub fn offers_choice(status: &Status) -> bool {
    status.outage.as_ref().is_some_and(|outage| outage.may_play_alone)
}

pub fn show(ui: &mut Ui, state: &AppState) -> Option<Scene> {
    let Some(game) = &state.game else { return Some(Scene::Menu) };
    let seconds = game.status().outage.as_ref().map_or(0, |outage| outage.length.as_secs());

    widgets::panel(ui, "The host does not answer", 440.0, |ui| {
        ui.vertical_centered(|ui| {
            ui.label(format!("Still trying, after {seconds} seconds."));
            ui.weak("If you play on alone, the match becomes yours, apart from the others.");
        });
        widgets::gap(ui);
        let play_alone = widgets::default_button(ui, "Play on alone");
        let leave = widgets::button(ui, "Leave").clicked();

        if !widgets::has_settled(ui, "outage") {
            return None;
        }
        if play_alone {
            game.request(Request::PlayAlone);
        }
        leave.then_some(Scene::Menu)
    })
}
