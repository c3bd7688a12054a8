//! How a spectator or a replay picks whose view to take.

use crate::session::{Session, widgets};
use crate::{Occupant, Seat};
use egui::{Align2, Area, Frame, Id, Ui};

const WIDTH: f32 = 270.0;

pub fn show_row(ui: &mut Ui, session: &mut Session) {
    let seats = session.seats();
    let mut views = vec![None];
    views.extend(seats.iter().map(|status| Some(status.seat)));
    let name = |view: &Option<Seat>| match view.and_then(|seat| seats.get(seat.index())) {
        None => "Spectator".into(),
        Some(status) => match &status.occupant {
            Occupant::Player(name) => name.to_string(),
            Occupant::Empty => format!("Seat {}", status.seat.0 + 1),
            bot => format!("{bot} {}", status.seat.0 + 1),
        },
    };

    let before = session.status().watched_seat;
    let mut view = before;
    widgets::choice(ui, "View", &mut view, &views, name);
    if view != before {
        session.watch_seat(view);
    }
}

/// The row by itself, at the left and below where HUDs keep their counters.
pub fn show_over_match(ui: &Ui, session: &mut Session) {
    let area = Area::new(Id::unique("seat view")).anchor(Align2::LEFT_TOP, [14.0, 84.0]);
    area.show(ui.ctx(), |ui| {
        Frame::window(ui.style()).inner_margin(4).show(ui, |ui| {
            ui.set_width(WIDTH);
            show_row(ui, session);
        });
    });
}
