//! What is shown over a match and its HUD.

use super::chat::{self, ChatLine};
use super::{couch, guests, outage, replay_bar, seat_view};
use crate::session::{Screen, Session, widgets};
use egui::{Align2, Area, Frame, Id, Key, Label, RichText, Ui};
use std::time::Duration;

/// How long a line of chat stays up while the player is not typing.
const CHAT_LIFETIME: Duration = Duration::from_secs(10);
const CHAT_WIDTH: f32 = 420.0;
const CHAT_MARGIN: f32 = 14.0;
/// What is left free at the bottom, for a HUD or a replay's bar.
const BOTTOM_MARGIN: f32 = 130.0;

/// `chat_line` is set while the player types one.
pub fn show(ui: &mut Ui, session: &mut Session, chat_line: Option<&mut ChatLine>) {
    let status = session.status();
    if let Some(playback) = status.playback {
        replay_bar::show(ui, session, playback);
    }
    // A phone has no room for it, and has it in the pause menu.
    if status.can_watch_seats && !widgets::is_phone(ui.ctx()) {
        seat_view::show_over_match(ui, session);
    }
    couch::show_notices(ui, session);
    guests::ask_about_stranger(ui, session);
    if outage::is_noticeable(&status) {
        show_hold_up(ui, outage::RECONNECTING);
    } else if let Some(name) = &status.waiting_for {
        show_hold_up(ui, &format!("Waiting for {name}"));
    }

    show_chat(ui, session, chat_line);
    if session.actions().pressed("chat") && status.playback.is_none() {
        session.open(Screen::Chat);
    }
}

/// Says why the match stands still.
fn show_hold_up(ui: &Ui, reason: &str) {
    let text = RichText::new(reason).heading().color(widgets::accent(ui));
    let area = Area::new(Id::unique("waiting"))
        .anchor(Align2::CENTER_TOP, [0.0, 130.0])
        .interactable(false);
    area.show(ui.ctx(), |ui| {
        Frame::window(ui.style()).show(ui, |ui| ui.add(Label::new(text).extend()));
    });
}

/// The recent log; or while the player types, all of it and their line. Enter, Escape and a
/// tap elsewhere end that.
fn show_chat(ui: &Ui, session: &mut Session, chat_line: Option<&mut ChatLine>) {
    let is_typing = chat_line.is_some();
    let is_touched = widgets::is_touched(ui.ctx());
    let enlargement = widgets::enlargement(ui.ctx());
    let screen = ui.ctx().content_rect();
    let width = (CHAT_WIDTH * enlargement).min(screen.width() - 2.0 * CHAT_MARGIN);

    // On a touch screen the bottom is for the thumbs, or for the keyboard.
    let area = Area::new(Id::unique("chat")).interactable(is_typing);
    let area = if !is_touched {
        area.anchor(Align2::LEFT_BOTTOM, [CHAT_MARGIN, -BOTTOM_MARGIN])
    } else if is_typing {
        area.anchor(Align2::LEFT_TOP, [CHAT_MARGIN, CHAT_MARGIN])
    } else {
        area.anchor(Align2::LEFT_TOP, [CHAT_MARGIN, 0.2 * screen.height()])
    };

    area.show(ui.ctx(), |ui| {
        ui.set_width(width);
        widgets::enlarge(ui, enlargement);
        ui.spacing_mut().item_spacing.y = 2.0;
        let lifetime = if is_typing { Duration::MAX } else { CHAT_LIFETIME };
        chat::show_log_over_match(ui, session, lifetime);

        let Some(line) = chat_line else { return };
        let row = line.show(ui, session);
        let is_ended_by_key =
            ui.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::Escape));
        if is_ended_by_key || (is_touched && row.is_tapped_elsewhere) {
            session.back();
        } else if !row.field.has_focus() {
            row.field.request_focus();
        }
    });
}
