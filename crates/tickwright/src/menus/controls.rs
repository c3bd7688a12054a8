//! The page of the settings on which each player's actions get other keys and buttons.

use crate::session::text::title_case;
use crate::session::{Device, Player, Session, widgets};
use egui::Ui;

/// What the list of actions may take, and what it gives up to the rows about a player.
const LIST_HEIGHT: f32 = 440.0;
const PLAYER_ROWS_HEIGHT: f32 = 140.0;

#[derive(Default)]
pub struct ControlsPage {
    /// Whose controls are shown.
    player: usize,
    /// Their name as it is being typed. An empty one stands for their default.
    typed_name: Option<String>,
}

impl ControlsPage {
    /// Returns whether the player has chosen to go back.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) -> bool {
        let players = session.players();
        self.player = self.player.min(players.len() - 1);
        let mut list_height = LIST_HEIGHT;
        if players.len() > 1 {
            self.show_player(ui, session, &players);
            list_height -= PLAYER_ROWS_HEIGHT;
        }

        widgets::scroll_area(list_height).show(ui, |ui| self.show_actions(ui, session));
        widgets::gap(ui);
        widgets::status_label(ui, session.message());
        if widgets::button(ui, "Reset to defaults").clicked() {
            session.reset_bindings(self.player);
        }
        widgets::back_button(ui, "Back")
    }

    fn show_player(&mut self, ui: &mut Ui, session: &mut Session, players: &[Player]) {
        let place = format!("{} of {}", self.player + 1, players.len());
        let steps = widgets::stepper(ui, "Whose controls", &place);
        self.player = (self.player as isize + steps).rem_euclid(players.len() as isize) as usize;
        let player = &players[self.player];

        let name = self.typed_name.get_or_insert_with(|| player.name.clone());
        let field = widgets::text_field(ui, "Name", name, "");
        if field.changed() && !name.trim().is_empty() {
            session.rename_player(self.player, name);
        }
        if !field.has_focus() {
            self.typed_name = None;
        }

        let device = super::couch::device_text(player);
        if widgets::stepper(ui, "Plays with", &device) != 0 {
            let has_pad = player.device == Device::Gamepad;
            let other = if has_pad { Device::Keyboard } else { Device::Gamepad };
            session.change_device(self.player, other);
        }
        widgets::gap(ui);
    }

    fn show_actions(&self, ui: &mut Ui, session: &mut Session) {
        for binding in session.bindings(self.player) {
            let value = if binding.awaits_control {
                "Press a key or button; Escape cancels".into()
            } else {
                binding.controls.join("  /  ")
            };
            let row = widgets::entry(ui, &title_case(binding.action), &value);
            widgets::focus_by_default(&row);
            if row.clicked() {
                session.rebind(self.player, binding.action);
            }
        }
    }
}
