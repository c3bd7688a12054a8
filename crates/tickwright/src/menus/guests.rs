//! A host's say in who plays: its list of guests, and the question about a stranger.

use crate::session::{Guest, GuestId, Guests, Screen, Session, widgets};
use egui::{Align2, Area, Frame, Id, PointerButton, RichText, Ui};

const LIST_HEIGHT: f32 = 300.0;

#[derive(Default)]
pub struct GuestList {
    /// The guest whose page is open.
    selected: Option<GuestId>,
}

pub fn is_empty(guests: &Guests) -> bool {
    guests.present.is_empty() && guests.waiting.is_empty() && guests.absent.is_empty()
}

/// The button that leads to the list. Only a host has it.
pub fn show_button(ui: &mut Ui, session: &mut Session) {
    let Some(guests) = session.guests() else { return };
    let label = match guests.waiting.len() {
        0 => "Guests".into(),
        count => format!("Guests: {count} waiting"),
    };
    if widgets::button(ui, &label).clicked() {
        session.open(Screen::Guests);
    }
}

impl GuestList {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let guests = session.guests().unwrap_or_default();
        let is_selected = |guest: &&Guest| Some(guest.id) == self.selected;
        let stranger = guests.waiting.iter().find(is_selected);
        if let Some(guest) = stranger.or(guests.present.iter().find(is_selected)) {
            let is_waiting = stranger.is_some();
            if widgets::panel(ui, &guest.name, 400.0, |ui| {
                show_guest(ui, session, guest, is_waiting)
            }) {
                self.selected = None;
            }
            return;
        }

        widgets::panel(ui, "Guests", 480.0, |ui| {
            widgets::scroll_area(LIST_HEIGHT).show(ui, |ui| self.show_rows(ui, session, &guests));
            widgets::gap(ui);
            if widgets::default_back_button(ui, "Back") {
                session.back();
            }
        });
    }

    fn show_rows(&mut self, ui: &mut Ui, session: &mut Session, guests: &Guests) {
        if is_empty(guests) {
            ui.vertical_centered(|ui| ui.label("Nobody has joined."));
        }
        for stranger in &guests.waiting {
            if widgets::entry(ui, &stranger.name, "Asks to be let in").clicked() {
                self.selected = Some(stranger.id);
            }
        }
        for guest in &guests.present {
            if widgets::entry(ui, &guest.name, &describe(guest)).clicked() {
                self.selected = Some(guest.id);
            }
        }
        for absent in &guests.absent {
            let label = format!("{} is away", absent.name);
            let action = format!("Free seat {}", absent.seat.index() + 1);
            if widgets::entry(ui, &label, &action).clicked() {
                session.free_seat(absent.seat);
            }
        }
    }
}

/// Returns whether the player is done with the page.
fn show_guest(ui: &mut Ui, session: &mut Session, guest: &Guest, is_waiting: bool) -> bool {
    let admit = is_waiting && widgets::button(ui, "Let in").clicked();
    let kick = widgets::button(ui, "Send away").clicked();
    let ban = widgets::button(ui, "Ban from this match").clicked();
    let back = widgets::back_button(ui, "Back");
    if admit {
        session.admit(guest.id);
    } else if kick {
        session.kick(guest.id);
    } else if ban {
        session.ban(guest.id);
    }
    admit || kick || ban || back
}

fn describe(guest: &Guest) -> String {
    let numbers: Vec<String> = guest.seats.iter().map(|seat| (seat.0 + 1).to_string()).collect();
    let role = match numbers.len() {
        0 => "Watching".into(),
        1 => format!("Seat {}", numbers[0]),
        _ => format!("Seats {}", numbers.join(", ")),
    };
    match guest.route {
        Some(route) => format!("{role} · {route}"),
        None => role,
    }
}

/// Asks over the running match about the first stranger who waits, if any does.
pub fn ask_about_stranger(ui: &Ui, session: &mut Session) {
    let Some(guests) = session.guests() else { return };
    let Some(stranger) = guests.waiting.first() else { return };
    let area = Area::new(Id::unique("stranger")).anchor(Align2::RIGHT_CENTER, [-14.0, 0.0]);
    area.show(ui.ctx(), |ui| {
        let frame = Frame::window(ui.style()).inner_margin(14);
        frame.show(ui, |ui| show_question(ui, session, stranger));
    });
}

fn show_question(ui: &mut Ui, session: &mut Session, stranger: &Guest) {
    ui.set_width(250.0);
    let purpose = if stranger.seats.is_empty() { "watch" } else { "play" };
    let question = RichText::new(format!("{} asks to {purpose}", stranger.name));
    ui.label(question.color(widgets::accent(ui)));

    // It takes no key, since the player's are busy with the game.
    if widgets::button(ui, "Let in").clicked_by(PointerButton::Primary) {
        session.admit(stranger.id);
    }
    if widgets::button(ui, "Turn away").clicked_by(PointerButton::Primary) {
        session.kick(stranger.id);
    }
    ui.weak("Or see Guests in the menu");
}
