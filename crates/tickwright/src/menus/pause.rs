//! The menu within a match. Only a local match or a replay stands still under it.

use super::{couch, guests, invitation, outage, seat_view};
use crate::session::{MatchStatus, Screen, Session, widgets};
use egui::Ui;

const LOCAL_WIDTH: f32 = 380.0;
/// It has room for a code and an address.
const ONLINE_WIDTH: f32 = 480.0;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let status = session.status();
    let width = if status.is_online { ONLINE_WIDTH } else { LOCAL_WIDTH };
    widgets::named_panel(ui, "pause", title(&status), width, |ui| {
        invitation::show(ui, session);
        if widgets::default_back_button(ui, "Resume") {
            session.back();
        }
        if widgets::button(ui, "Save the match").clicked() {
            session.save_match();
        }
        guests::show_button(ui, session);
        if widgets::button(ui, "Settings").clicked() {
            session.open(Screen::Settings);
        }
        show_ways_out(ui, session, &status);
        if status.can_watch_seats {
            seat_view::show_row(ui, session);
        }
        couch::show_players(ui, session);
        if let Some(route) = status.route {
            ui.vertical_centered(|ui| ui.weak(format!("Your connection to the host is {route}")));
        }
        widgets::status_label(ui, session.message());
    });
}

fn show_ways_out(ui: &mut Ui, session: &mut Session, status: &MatchStatus) {
    let restart = if status.is_online { "Take everyone to the lobby" } else { "Restart" };
    if status.can_restart && widgets::button(ui, restart).clicked() {
        session.restart();
    }
    let leave = if status.can_hand_over { "Leave; the others play on" } else { "Leave the match" };
    if widgets::button(ui, leave).clicked() {
        session.leave();
    }
    if status.can_hand_over && widgets::button(ui, "End the match for everyone").clicked() {
        session.end_match();
    }
}

fn title(status: &MatchStatus) -> &'static str {
    if outage::is_noticeable(status) {
        outage::RECONNECTING
    } else if status.is_paused {
        "Paused"
    } else {
        "The match goes on"
    }
}
