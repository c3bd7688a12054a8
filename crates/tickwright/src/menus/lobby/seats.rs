//! The lobby's list of who sits where.

use crate::session::{About, SeatStatus, Session, widgets};
use crate::{Color, Occupant};
use egui::{Align2, Color32, FontId, Id, Rect, Ui, vec2};

const READY_COLOR: Color32 = Color32::from_rgb(150, 235, 160);
const LABEL_WIDTH: f32 = 92.0;
const READINESS_WIDTH: f32 = 76.0;

/// Choosing an open seat or a bot's moves a player there, which is how they change teams. Of several
/// at this machine, that is the one whose own seat was chosen last.
pub fn show(ui: &mut Ui, session: &mut Session) {
    ui.spacing_mut().item_spacing.y = 4.0;
    let mover_id = Id::unique("lobby mover");
    let seats = session.seats();
    let seated = seats.iter().filter(|seat| seat.local_player.is_some()).count();
    let mover = ui.data(|data| data.get_temp::<usize>(mover_id)).filter(|&player| player < seated);
    let is_online = session.status().is_online;
    let about = session.about();

    for seat in &seats {
        let row = widgets::blank_row(ui, "seat");
        paint_seat(ui, row.rect, seat, &about, is_online);
        if seated > 1 && seat.local_player == Some(mover.unwrap_or(0)) {
            let bar =
                Rect::from_center_size(row.rect.left_center() + vec2(4.0, 0.0), vec2(3.0, 20.0));
            ui.painter().rect_filled(bar, 1.5, widgets::accent(ui));
        }
        if !row.clicked() {
            continue;
        }
        if let Some(player) = seat.local_player {
            ui.data_mut(|data| data.insert_temp(mover_id, player));
        } else if !matches!(seat.occupant, Occupant::Player(_)) {
            session.move_player(mover.unwrap_or(0), seat.seat);
        }
    }
}

fn paint_seat(ui: &Ui, row: Rect, seat: &SeatStatus, about: &About, is_online: bool) {
    let has_teams = !about.is_cooperative;
    let weak = ui.visuals().weak_text_color();
    let inside = row.shrink2(vec2(14.0, 0.0));
    let number = if has_teams { seat.team } else { seat.seat.0 + 1 };
    let Color([red, green, blue, _]) = about.theme.side(number.saturating_sub(1));
    let dot = inside.left_center() + vec2(5.0, 0.0);
    ui.painter().circle_filled(dot, 5.0, Color32::from_rgb(red, green, blue));
    let label = format!("{} {number}", if has_teams { "Team" } else { "Seat" });
    let (label_area, rest) = inside.split_left_right_at_x(inside.left() + LABEL_WIDTH);
    let label_area = label_area.with_min_x(label_area.left() + 18.0);
    widgets::paint_line(
        ui,
        label_area,
        Align2::LEFT_CENTER,
        &label,
        FontId::proportional(16.0),
        weak,
    );

    let Occupant::Player(name) = &seat.occupant else {
        let (text, color) = match (&seat.occupant, &seat.kept_for) {
            (_, Some(name)) => (format!("Kept for {name}"), weak),
            (Occupant::Empty, None) => ("Open".into(), weak),
            (bot, None) => (bot.to_string(), ui.visuals().text_color()),
        };
        widgets::paint_line(ui, rest, Align2::LEFT_CENTER, &text, widgets::bold(17.0), color);
        return;
    };

    let name_end = if is_online { paint_state(ui, rest, seat) } else { rest.right() };
    let (name, color) = match seat.local_player {
        Some(_) => (format!("{name} (you)"), widgets::accent(ui)),
        None => (name.to_string(), ui.visuals().text_color()),
    };
    let area = rest.with_max_x(name_end - 6.0);
    widgets::paint_line(ui, area, Align2::LEFT_CENTER, &name, widgets::bold(17.0), color);
}

/// Writes a person's connection and readiness at the right of `area`. Returns where that begins.
fn paint_state(ui: &Ui, area: Rect, seat: &SeatStatus) -> f32 {
    let weak = ui.visuals().weak_text_color();
    let (left, right) = area.split_left_right_at_x(area.right() - READINESS_WIDTH);
    let (text, color) = if seat.is_ready { ("ready", READY_COLOR) } else { ("not ready", weak) };
    widgets::paint_line(ui, right, Align2::RIGHT_CENTER, text, widgets::bold(15.0), color);
    let font = FontId::proportional(14.0);
    widgets::paint_line(ui, left, Align2::RIGHT_CENTER, &connection(seat), font, weak).left()
}

/// Such as "direct · 24 ms".
fn connection(seat: &SeatStatus) -> String {
    let mut words = Vec::new();
    if let Some(route) = seat.route {
        words.push(route.to_string());
    }
    if let Some(ping) = seat.ping
        && !ping.is_zero()
    {
        words.push(format!("{} ms", ping.as_millis()));
    }
    words.join(" · ")
}
