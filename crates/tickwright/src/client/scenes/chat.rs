use crate::client::stage::Stage;
use crate::client::widgets::{accent, field, submitted};
use egui::{Color32, Response, RichText, Ui};
use std::time::Duration;
use tickwright_net::{Notice, Request};

/// A line that the player is typing.
#[derive(Default)]
pub struct Draft(String);

impl Draft {
    /// Shows the line, and sends it when Enter is pressed.
    pub fn show(&mut self, ui: &mut Ui, stage: &Stage) -> Response {
        let response = field(ui, "", &mut self.0, "Say something");
        if submitted(&response) {
            stage.request(Request::Chat(std::mem::take(&mut self.0)));
        }
        response
    }
}

/// The chat and news that are younger than `age`.
pub fn show_log(ui: &mut Ui, stage: &Stage, age: Duration) {
    for (_, notice) in stage.log.iter().filter(|(when, _)| when.elapsed() < age) {
        let (text, color) = match notice {
            Notice::Chat { .. } => (notice.to_string(), ui.visuals().text_color()),
            Notice::Info(text) => (text.clone(), accent(ui)),
            Notice::Desync(desync) => (
                format!("Out of sync at tick {}; repaired from the host", desync.tick),
                ui.visuals().error_fg_color,
            ),
            other => (other.to_string(), ui.visuals().error_fg_color),
        };
        let backing = egui::Frame::new()
            .fill(Color32::from_black_alpha(190))
            .corner_radius(5)
            .inner_margin(egui::vec2(8.0, 2.0));
        backing.show(ui, |ui| ui.label(RichText::new(text).color(color)));
    }
}
