//! Saying which host or server to join.

use super::{Scene, enter_lobby};
use crate::client::state::AppState;
use crate::client::widgets;
use crate::driver::Driver;
use egui::Ui;
use tickwright_net::RoomRequest;
use tickwright_runtime::{Error, Invite, JoinConfig};

/// The address and the player's name are kept in the settings.
#[derive(Default)]
pub struct JoinForm {
    password: String,
    spectate: bool,
}

impl JoinForm {
    pub fn show(&mut self, ui: &mut Ui, state: &mut AppState) -> Option<Scene> {
        widgets::panel(ui, "Join a match", 440.0, |ui| {
            let settings = &mut state.launcher.settings.current;
            let address = &mut settings.network.last_server;
            let address_field =
                widgets::text_field(ui, "Address", address, "host:port, or an invite");
            let is_submitted = widgets::submitted(&address_field);
            widgets::focus_by_default(&address_field);
            widgets::text_field(ui, "Your name", &mut settings.name, "");
            widgets::password_field(ui, &mut self.password);
            widgets::toggle(ui, "Only watch", &mut self.spectate);

            widgets::gap(ui);
            let join = widgets::button(ui, "Join").clicked() || is_submitted;
            let back = widgets::back_button(ui, "Back");
            widgets::status_label(ui, state.message.as_ref());

            if join {
                let launched = self.launch(state);
                return enter_lobby(state, launched);
            }
            back.then_some(Scene::Menu)
        })
    }

    fn launch(&self, state: &mut AppState) -> Result<Driver, Error> {
        let address = &state.launcher.settings.current.network.last_server;
        let mut invite = Invite::parse(address)?;
        let names_room = address.contains('/');
        if !names_room {
            // A server answers with its list of rooms, and a player's host with its match.
            invite.room = RoomRequest::Browse;
        }

        let config = JoinConfig {
            invite,
            password: Some(self.password.clone()),
            spectate: self.spectate,
            waits_for_ready: names_room,
        };
        Driver::join(&mut state.launcher, &mut state.devtools, config)
    }
}
