//! The log of chat and news, and the line to add to it.

use crate::client::live_match::LiveMatch;
use crate::client::style::accent;
use crate::client::widgets;
use egui::{Color32, Frame, Response, RichText, Ui, vec2};
use std::time::Duration;
use tickwright_net::{Notice, Request};

/// A line that the player is typing.
#[derive(Default)]
pub struct ChatLine {
    text: String,
}

impl ChatLine {
    /// Shows the line, and sends it when Enter is pressed.
    pub fn show(&mut self, ui: &mut Ui, game: &LiveMatch) -> Response {
        let field = widgets::text_field(ui, "", &mut self.text, "Say something");
        if widgets::submitted(&field) {
            game.request(Request::Chat(std::mem::take(&mut self.text)));
        }
        field
    }
}

/// Shows the entries that are younger than `lifetime`.
pub fn show_log(ui: &mut Ui, game: &LiveMatch, lifetime: Duration) {
    let background = Frame::new()
        .fill(Color32::from_black_alpha(190))
        .corner_radius(5)
        .inner_margin(vec2(8.0, 2.0));
    for entry in &game.log {
        if entry.arrived_at.elapsed() < lifetime {
            let text = styled(ui, &entry.notice);
            background.show(ui, |ui| ui.label(text));
        }
    }
}

fn styled(ui: &Ui, notice: &Notice) -> RichText {
    let error_color = ui.visuals().error_fg_color;
    match notice {
        Notice::Chat { .. } => RichText::new(notice.to_string()).color(ui.visuals().text_color()),
        Notice::Info(text) => RichText::new(text).color(accent(ui)),
        Notice::Desync(desync) => {
            let text = format!("Out of sync at tick {}; repaired from the host", desync.tick);
            RichText::new(text).color(error_color)
        }
        _ => RichText::new(notice.to_string()).color(error_color),
    }
}
