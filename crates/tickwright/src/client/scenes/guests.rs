//! A host's say in who plays: its list of guests, and the question about a stranger.

use super::Scene;
use crate::client::live_match::LiveMatch;
use crate::client::state::AppState;
use crate::client::style::accent;
use crate::client::widgets;
use crate::devtools::console::path_of;
use egui::{Align2, Area, Frame, Id, PointerButton, RichText, Ui};
use tickwright_net::tunnel::{Path, is_tunnelled};
use tickwright_net::{GuestInfo, Moderate, Moderation, Phase, Request, Status};

const LIST_HEIGHT: f32 = 300.0;

#[derive(Default)]
pub struct GuestList {
    /// The number of the guest whose page is open.
    selected: Option<u64>,
}

/// The button that leads to the list. Only a host has it.
pub fn show_button(ui: &mut Ui, game: &LiveMatch) -> Option<Scene> {
    let moderation = game.status().moderation.as_ref()?;
    let label = match moderation.waiting.len() {
        0 => "Guests".into(),
        count => format!("Guests: {count} waiting"),
    };
    let is_pressed = widgets::button(ui, &label).clicked();
    is_pressed.then_some(Scene::Guests(GuestList::default()))
}

impl GuestList {
    pub fn show(&mut self, ui: &mut Ui, state: &AppState) -> Option<Scene> {
        let Some(game) = &state.game else { return Some(Scene::Menu) };
        let moderation = game.status().moderation.clone().unwrap_or_default();

        let mut everyone = moderation.waiting.iter().chain(&moderation.guests);
        if let Some(guest) = everyone.find(|guest| Some(guest.number) == self.selected) {
            widgets::panel(ui, &guest.name, 400.0, |ui| {
                self.show_guest(ui, game, guest, &moderation);
            });
            return None;
        }

        let back = widgets::panel(ui, "Guests", 480.0, |ui| {
            widgets::scroll_area(LIST_HEIGHT).show(ui, |ui| self.show_rows(ui, game, &moderation));
            widgets::gap(ui);
            widgets::default_back_button(ui, "Back")
        });
        if !back {
            None
        } else if game.status().phase == Phase::Lobby {
            Some(Scene::lobby())
        } else {
            Some(Scene::Pause)
        }
    }

    fn show_rows(&mut self, ui: &mut Ui, game: &LiveMatch, moderation: &Moderation) {
        if *moderation == Moderation::default() {
            ui.vertical_centered(|ui| ui.label("Nobody has joined."));
        }
        for stranger in &moderation.waiting {
            if widgets::entry(ui, &stranger.name, "Asks to be let in").clicked() {
                self.selected = Some(stranger.number);
            }
        }
        for guest in &moderation.guests {
            if widgets::entry(ui, &guest.name, &describe(game.status(), guest)).clicked() {
                self.selected = Some(guest.number);
            }
        }
        for held in &moderation.held {
            let label = format!("{} is away", held.name);
            let action = format!("Free seat {}", held.seat.index() + 1);
            if widgets::entry(ui, &label, &action).clicked() {
                game.request(Request::Moderate(Moderate::Free(held.seat)));
            }
        }
    }

    fn show_guest(
        &mut self,
        ui: &mut Ui,
        game: &LiveMatch,
        guest: &GuestInfo,
        moderation: &Moderation,
    ) {
        let mut decision = None;
        if moderation.waiting.contains(guest) && widgets::button(ui, "Let in").clicked() {
            decision = Some(Moderate::Admit(guest.number));
        }
        if widgets::button(ui, "Send away").clicked() {
            decision = Some(Moderate::Kick(guest.number));
        }
        if widgets::button(ui, "Ban from this match").clicked() {
            decision = Some(Moderate::Ban(guest.number));
        }

        if let Some(decision) = decision {
            game.request(Request::Moderate(decision));
            self.selected = None;
        }
        if widgets::back_button(ui, "Back") {
            self.selected = None;
        }
    }
}

fn describe(status: &Status, guest: &GuestInfo) -> String {
    let role = match guest.seat {
        Some(seat) => format!("Seat {}", seat.index() + 1),
        None => "Watching".into(),
    };
    match path_of(status, guest) {
        Some(path) => format!("{role} · {path}"),
        None => role,
    }
}

/// How a guest reaches its host, while it does.
pub fn own_path(status: &Status) -> Option<Path> {
    if status.is_host || status.outage.is_some() {
        return None;
    }
    if is_tunnelled(status.host_address?) { status.host_path } else { Some(Path::Direct) }
}

/// Asks over the running match about the first stranger who waits, if any does.
pub fn ask_about_stranger(ui: &Ui, game: &LiveMatch) {
    let Some(moderation) = &game.status().moderation else { return };
    let Some(stranger) = moderation.waiting.first() else { return };
    let area = Area::new(Id::unique("stranger")).anchor(Align2::RIGHT_CENTER, [-14.0, 0.0]);
    area.show(ui.ctx(), |ui| {
        Frame::window(ui.style()).inner_margin(14).show(ui, |ui| show_question(ui, game, stranger));
    });
}

fn show_question(ui: &mut Ui, game: &LiveMatch, stranger: &GuestInfo) {
    ui.set_width(250.0);
    let purpose = if stranger.seat.is_some() { "play" } else { "watch" };
    ui.label(RichText::new(format!("{} asks to {purpose}", stranger.name)).color(accent(ui)));

    // It takes no key, since the player's are busy with the game.
    if widgets::button(ui, "Let in").clicked_by(PointerButton::Primary) {
        game.request(Request::Moderate(Moderate::Admit(stranger.number)));
    }
    if widgets::button(ui, "Turn away").clicked_by(PointerButton::Primary) {
        game.request(Request::Moderate(Moderate::Kick(stranger.number)));
    }
    ui.weak("Or see Guests in the menu");
}
