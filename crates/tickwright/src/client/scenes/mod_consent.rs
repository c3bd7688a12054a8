//! Asking whether to take the mods of a host that has others.

use super::{Scene, enter_lobby};
use crate::client::state::AppState;
use crate::client::text::capitalise;
use crate::client::widgets;
use crate::driver::Driver;
use egui::Ui;
use tickwright_runtime::OtherMods;

const REASSURANCE: &str = "Mods are images, sounds, data and scripts that can reach nothing outside \
                           the match. Your own stay as they are.";

pub fn show(ui: &mut Ui, state: &mut AppState, other_mods: &OtherMods) -> Option<Scene> {
    let accept_label = match other_mods.bytes {
        0 => "Join with the host's mods".into(),
        bytes => format!("Download {} kB and join", bytes.div_ceil(1000)),
    };

    widgets::panel(ui, "This match has other mods", 480.0, |ui| {
        ui.label(format!("{}.", capitalise(&other_mods.differences)));
        ui.weak(REASSURANCE);
        widgets::gap(ui);
        let accept = widgets::default_button(ui, &accept_label);
        let cancel = widgets::back_button(ui, "Cancel");
        widgets::status_label(ui, state.message.as_ref());

        if accept {
            let launched = Driver::rejoin_accepting_mods(&state.launcher, &mut state.devtools);
            return enter_lobby(state, launched).or(Some(Scene::Menu));
        }
        cancel.then_some(Scene::Menu)
    })
}
