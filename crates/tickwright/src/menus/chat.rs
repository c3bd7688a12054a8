//! The log of chat and news, and the line to add to it.

use crate::session::{Audience, LogKind, LogLine, Session, widgets};
use egui::{Color32, EventFilter, Frame, Key, Response, RichText, Ui, vec2};
use std::time::Duration;

const TEAM_COLOR: Color32 = Color32::from_rgb(150, 235, 160);

/// A line that the player is typing.
#[derive(Default)]
pub struct ChatLine {
    text: String,
    audience: Audience,
}

impl ChatLine {
    /// Shows the line, and sends it when Enter is pressed. Returns its field, together with the
    /// button that changes who is to read it, as Tab does too.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) -> ChatRow {
        let (hint, label, other) = match self.audience {
            Audience::Team => ("Say something to your team", "Team", Audience::Everyone),
            _ => ("Say something", "All", Audience::Team),
        };
        let has_team = session.status().has_seat && !session.about().is_cooperative;
        let row = if has_team {
            let (field, button) = widgets::field_with_button(ui, &mut self.text, hint, label);
            if button.clicked() || takes_tab(ui, &field) {
                self.audience = other;
                field.request_focus();
            }
            let is_tapped_elsewhere = field.clicked_elsewhere() && button.clicked_elsewhere();
            ChatRow { field, is_tapped_elsewhere }
        } else {
            self.audience = Audience::Everyone;
            let field = widgets::text_field(ui, "", &mut self.text, hint);
            ChatRow { is_tapped_elsewhere: field.clicked_elsewhere(), field }
        };

        if widgets::submitted(&row.field) {
            session.say(self.audience, &std::mem::take(&mut self.text));
        }
        row
    }
}

pub struct ChatRow {
    pub field: Response,
    pub is_tapped_elsewhere: bool,
}

/// Whether Tab was pressed in the field. It does not move the focus.
fn takes_tab(ui: &Ui, field: &Response) -> bool {
    if !field.has_focus() {
        return false;
    }
    let filter =
        EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: false };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(field.id, filter));
    !field.gained_focus() && ui.input(|input| input.key_pressed(Key::Tab))
}

/// Shows the lines that are younger than `lifetime`, each on a strip of its own, to be read over
/// the match.
pub fn show_log_over_match(ui: &mut Ui, session: &Session, lifetime: Duration) {
    let strip = Frame::new()
        .fill(Color32::from_black_alpha(190))
        .corner_radius(5)
        .inner_margin(vec2(8.0, 2.0));
    for line in session.log() {
        if line.age < lifetime {
            strip.show(ui, |ui| show_line(ui, &line));
        }
    }
}

pub fn show_line(ui: &mut Ui, line: &LogLine) {
    let color = match line.kind {
        LogKind::Chat(Audience::Team) => TEAM_COLOR,
        LogKind::Chat(_) => ui.visuals().text_color(),
        LogKind::News => widgets::accent(ui),
        _ => ui.visuals().error_fg_color,
    };
    ui.label(RichText::new(&line.text).color(color));
}
