//! The overlay's Data page: the game's own editor, and a way to keep its edits as a mod.

use super::DebugContext;
use crate::client::widgets::{self, StatusMessage};
use crate::devtools::tuning::export;
use egui::{TextEdit, Ui};
use tickwright_runtime::home::Home;
use tickwright_sim::Tuning;

#[derive(Default)]
pub struct DataEditor {
    mod_name: String,
    /// What came of the last export.
    export_result: Option<StatusMessage>,
}

impl DataEditor {
    pub fn show(&mut self, ui: &mut Ui, context: &mut DebugContext) {
        let Some(mut tuning) = context.devtools.tuning().cloned() else {
            ui.label("Only the host of a new match can edit its data.");
            return;
        };

        let has_edits = !tuning.is_empty();
        ui.add_enabled_ui(has_edits, |ui| {
            ui.horizontal(|ui| self.show_toolbar(ui, &mut tuning, context.home));
        });
        // In a scope, so that the game's widgets keep their ids when a message appears.
        ui.scope(|ui| widgets::status_label(ui, self.export_result.as_ref()));

        if let Some((view, presenter)) = context.game.view(context.viewport, &[]) {
            presenter.tune(&view, ui, &mut tuning);
        }
        context.devtools.set_tuning(tuning);
    }

    fn show_toolbar(&mut self, ui: &mut Ui, tuning: &mut Tuning, home: &Home) {
        let name_field = TextEdit::singleline(&mut self.mod_name).hint_text("Name of the mod");
        ui.add(name_field.desired_width(170.0));
        if ui.button("Export").clicked() {
            let result = match export(home, &self.mod_name, tuning) {
                Ok(folder) => StatusMessage::info(format!("Wrote {}", folder.display())),
                Err(error) => StatusMessage::error(error),
            };
            self.export_result = Some(result);
        }
        if ui.button("Undo all").clicked() {
            tuning.clear();
        }
    }
}
