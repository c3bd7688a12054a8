//! The page of the settings on which actions get other keys and buttons.

use crate::session::text::title_case;
use crate::session::{Session, widgets};
use egui::Ui;

#[derive(Default)]
pub struct ControlsPage {
    /// The action whose new control is awaited.
    rebinding: Option<&'static str>,
}

impl ControlsPage {
    /// Returns whether the player has chosen to go back.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) -> bool {
        widgets::scroll_area(440.0).show(ui, |ui| self.show_actions(ui, session));
        if self.rebinding.is_some_and(|action| session.rebind(action)) {
            self.rebinding = None;
        }
        widgets::gap(ui);
        widgets::status_label(ui, session.message());
        if widgets::button(ui, "Reset to defaults").clicked() {
            session.reset_bindings();
        }
        widgets::back_button(ui, "Back")
    }

    fn show_actions(&mut self, ui: &mut Ui, session: &Session) {
        for binding in session.bindings() {
            let value = if self.rebinding == Some(binding.action) {
                "Press a key or button; Escape cancels".into()
            } else {
                binding.controls.join("  /  ")
            };
            let row = widgets::entry(ui, &title_case(binding.action), &value);
            widgets::focus_by_default(&row);
            if row.clicked() {
                self.rebinding = Some(binding.action);
            }
        }
    }
}
