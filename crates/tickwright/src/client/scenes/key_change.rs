//! Asking about a match on the LAN whose address is known by another key.

use super::Scene;
use super::join::{self, JoinForm};
use crate::client::join_attempt::JoinAttempt;
use crate::client::state::AppState;
use crate::client::widgets;
use egui::Ui;

const EXPLANATION: &str = "That is common where a router hands addresses out anew. It could also \
                           be somebody posing as that host. To be certain, ask for an invite.";

pub fn show(ui: &mut Ui, state: &mut AppState, attempt: &JoinAttempt) -> Option<Scene> {
    let Some(found) = &attempt.listed else { return Some(Scene::Menu) };
    let name = &found.announcement.name;

    widgets::panel(ui, "Another machine has this address", 520.0, |ui| {
        let address = found.address;
        ui.label(format!("{name} is not on the machine that you last joined at {address}."));
        ui.weak(EXPLANATION);
        widgets::gap(ui);
        let trust = widgets::button(ui, "Trust this machine, and join").clicked();
        let back = widgets::default_back_button(ui, "Back");
        widgets::status_label(ui, state.message.as_ref());

        if trust {
            return join::launch(state, attempt, Some(found.announcement.fingerprint));
        }
        back.then(|| Scene::Join(JoinForm::filled_in(attempt.clone(), None).into()))
    })
}
