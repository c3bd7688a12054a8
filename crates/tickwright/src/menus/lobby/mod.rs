//! Where players meet before a match, and again after it.

mod seats;

use super::chat::{self, ChatLine};
use super::match_rows::{self, MatchKind};
use super::{couch, guests, invitation, outage};
use crate::session::text::clock;
use crate::session::{Lobby, Session, widgets};
use egui::{FontId, Frame, Id, Response, Sense, StrokeKind, Ui, vec2};

const WIDTH: f32 = 980.0;
/// That of both columns, whatever is in them, so that the buttons below do not move.
const BODY_HEIGHT: f32 = 510.0;
/// The preview has the shape of a wide screen, unless the rules need the room.
const PREVIEW_SHAPE: f32 = 9.0 / 16.0;
const SHORTEST_PREVIEW: f32 = 200.0;
const SHORTEST_LOG: f32 = 56.0;
/// The room that the line of chat takes, with the margins of the log above it.
const CHAT_LINE_HEIGHT: f32 = 58.0;

pub fn show(ui: &mut Ui, session: &mut Session, chat_line: &mut ChatLine) {
    let status = session.status();
    let title = if outage::is_noticeable(&status) {
        outage::RECONNECTING
    } else if status.is_online {
        "Waiting for players"
    } else {
        "The next match"
    };
    let lobby = session.lobby();

    widgets::named_panel(ui, "lobby", title, WIDTH, |ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        if widgets::is_phone(ui.ctx()) {
            show_on_phone(ui, session, &lobby, chat_line);
        } else {
            show_in_columns(ui, session, &lobby, chat_line);
        }
    });
}

fn show_in_columns(ui: &mut Ui, session: &mut Session, lobby: &Lobby, chat_line: &mut ChatLine) {
    let bottom = ui.cursor().top() + BODY_HEIGHT;
    let room_left = |ui: &Ui| bottom - ui.cursor().top();
    let is_online = session.status().is_online;
    let mut chat_field = None;
    widgets::columns(ui, |ui, column| {
        if column == 0 {
            return show_match(ui, session, lobby);
        }
        invitation::show(ui, session);
        let chat_height = if is_online { SHORTEST_LOG + CHAT_LINE_HEIGHT + 6.0 } else { 0.0 };
        let seat_list = widgets::scroll_area(room_left(ui) - chat_height).id_salt("seats");
        seat_list.show(ui, |ui| show_seats(ui, session));
        if is_online {
            let log_height = room_left(ui) - CHAT_LINE_HEIGHT;
            chat_field = Some(show_chat(ui, session, chat_line, log_height));
        }
    });

    widgets::gap(ui);
    widgets::columns(ui, |ui, column| match column {
        0 => show_ways_out(ui, session),
        _ => show_start_buttons(ui, session, lobby),
    });
    widgets::status_label(ui, session.message());
    if let Some(field) = &chat_field {
        widgets::focus_by_default(field);
    }
}

/// The preview, and under it the rules.
fn show_match(ui: &mut Ui, session: &mut Session, lobby: &Lobby) {
    let height_id = Id::unique("height of the rules");
    let room = BODY_HEIGHT - ui.spacing().item_spacing.y;
    let rules_height: f32 = ui.data(|data| data.get_temp(height_id)).unwrap_or_default();
    let widest = PREVIEW_SHAPE * ui.available_width();
    let preview_height = (room - rules_height).max(SHORTEST_PREVIEW).min(widest).floor();
    show_preview(ui, session, lobby, preview_height);

    let rules = widgets::scroll_area(room - preview_height).id_salt("rules").auto_shrink(false);
    let shown = rules.show(ui, |ui| ui.scope(|ui| show_rules(ui, session, lobby)));
    ui.data_mut(|data| data.insert_temp(height_id, shown.response.rect.height()));
}

/// What is needed to start comes first, since the rest has to be scrolled to.
fn show_on_phone(ui: &mut Ui, session: &mut Session, lobby: &Lobby, chat_line: &mut ChatLine) {
    invitation::show(ui, session);
    widgets::status_label(ui, session.message());
    ui.scope(|ui| show_seats(ui, session));
    ui.scope(|ui| show_start_buttons(ui, session, lobby));
    widgets::gap(ui);
    show_preview(ui, session, lobby, SHORTEST_PREVIEW.min(PREVIEW_SHAPE * ui.available_width()));
    ui.scope(|ui| show_rules(ui, session, lobby));
    if session.status().is_online {
        show_chat(ui, session, chat_line, SHORTEST_LOG);
    }
    show_ways_out(ui, session);
}

fn show_seats(ui: &mut Ui, session: &mut Session) {
    seats::show(ui, session);
    couch::show_players(ui, session);
}

fn show_preview(ui: &mut Ui, session: &mut Session, lobby: &Lobby, height: f32) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    ui.painter().rect_filled(rect, 4.0, ui.visuals().extreme_bg_color);
    match &lobby.refusal {
        None => session.show_preview(ui, rect.shrink(1.0)),
        Some(refusal) => {
            // Only painted: a widget that came and went would take the focus from the rules.
            let color = ui.visuals().error_fg_color;
            let font = FontId::proportional(17.0);
            let text = ui.painter().layout(refusal.clone(), font, color, rect.width() - 48.0);
            ui.painter().galley(rect.center() - text.size() / 2.0, text, color);
        }
    }
    ui.painter().rect_stroke(rect, 4.0, ui.visuals().window_stroke, StrokeKind::Inside);
}

fn show_rules(ui: &mut Ui, session: &mut Session, lobby: &Lobby) {
    if let Some(setup) = &lobby.setup {
        if let Some(limits) = &lobby.limits {
            let kind =
                if session.status().is_online { MatchKind::Online } else { MatchKind::Local };
            ui.spacing_mut().item_spacing.y = 4.0;
            let mut edited = setup.clone();
            if match_rows::edit(ui, session, &mut edited, limits, kind) {
                session.configure(&edited);
            }
        } else {
            widgets::gap(ui);
            ui.spacing_mut().item_spacing.y = 10.0;
            match_rows::describe(ui, session, setup);
        }
    }
    if let Some(tick) = lobby.resumes_at {
        match_rows::show_detail(ui, "Saved at", &clock(tick));
    }
    if !lobby.mods.is_empty() {
        match_rows::show_detail(ui, "Mods", &lobby.mods.join(", "));
    }
}

/// Returns the field.
fn show_chat(ui: &mut Ui, session: &mut Session, line: &mut ChatLine, log_height: f32) -> Response {
    let well = Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(8);
    well.inner_margin(vec2(10.0, 6.0)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let log = widgets::scroll_area(log_height).id_salt("chat").auto_shrink(false);
        log.stick_to_bottom(true).show(ui, |ui| {
            for line in session.log() {
                chat::show_line(ui, &line);
            }
        });
    });

    let field = line.show(ui, session).field;
    if widgets::submitted(&field) {
        field.request_focus();
    }
    field
}

/// Leaving is not on Escape, which would be a slip that sends everyone home.
fn show_ways_out(ui: &mut Ui, session: &mut Session) {
    let has_guests = session.guests().is_some_and(|list| !guests::is_empty(&list));
    ui.columns(1 + usize::from(has_guests), |columns| {
        if widgets::button(&mut columns[0], "Leave").clicked() {
            session.leave();
        }
        if let Some(column) = columns.get_mut(1) {
            guests::show_button(column, session);
        }
    });
}

/// A seated player's say in when the match starts.
fn show_start_buttons(ui: &mut Ui, session: &mut Session, lobby: &Lobby) {
    let status = session.status();
    if !status.has_seat {
        return;
    }
    if lobby.refusal.is_some() {
        ui.disable();
    }
    let label = match (status.is_online, lobby.is_ready) {
        (false, _) => "Start",
        (true, false) => "Ready",
        (true, true) => "Not ready after all",
    };
    ui.columns(1 + usize::from(lobby.may_fill_with_bots), |columns| {
        let ready = widgets::button(&mut columns[0], label);
        if !lobby.is_ready {
            widgets::focus_by_default(&ready);
        }
        if ready.clicked() {
            session.set_ready(!lobby.is_ready);
        }
        if let Some(column) = columns.get_mut(1)
            && widgets::button(column, "Start with bots").clicked()
        {
            session.fill_with_bots();
        }
    });
}
