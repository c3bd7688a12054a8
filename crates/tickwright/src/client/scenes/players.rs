//! A host's say in who plays: its list of guests, and the question about a stranger.

use super::{Scene, Shell};
use crate::client::stage::Stage;
use crate::client::widgets::{
    accent, back_button, button, default_button, entry, panel, scrolling,
};
use egui::{Align2, RichText, Ui};
use tickwright_net::{GuestInfo, Moderate, Moderation, Phase, Request};
use tickwright_sim::Seat;

const LIST_HEIGHT: f32 = 300.0;

#[derive(Default)]
pub struct List {
    /// The guest whose page is open, by its number.
    chosen: Option<u64>,
}

fn seat_name(seat: Option<Seat>) -> String {
    seat.map_or("Watching".into(), |seat| format!("Seat {}", seat.index() + 1))
}

/// The button that leads here, for a host.
pub fn offer(ui: &mut Ui, stage: &Stage) -> Option<Scene> {
    let moderation = stage.status().moderation.as_ref()?;
    let label = match moderation.waiting.len() {
        0 => "Guests".into(),
        count => format!("Guests: {count} waiting"),
    };
    button(ui, &label).clicked().then(|| Scene::Players(List::default()))
}

impl List {
    pub fn show(&mut self, ui: &mut Ui, shell: &mut Shell) -> Option<Scene> {
        let Some(stage) = &shell.stage else { return Some(Scene::Menu) };
        let moderation = stage.status().moderation.clone().unwrap_or_default();
        let mut everyone = moderation.waiting.iter().chain(&moderation.guests);
        if let Some(guest) = everyone.find(|guest| Some(guest.number) == self.chosen) {
            self.show_guest(ui, stage, guest, moderation.waiting.contains(guest));
            return None;
        }
        let is_done = panel(ui, "Guests", 480.0, |ui| {
            scrolling(LIST_HEIGHT).show(ui, |ui| self.show_list(ui, stage, &moderation));
            ui.add_space(8.0);
            default_button(ui, "Back") || crate::client::widgets::escaped(ui)
        });
        let origin =
            if stage.status().phase == Phase::Lobby { Scene::lobby() } else { Scene::Pause };
        is_done.then_some(origin)
    }

    fn show_list(&mut self, ui: &mut Ui, stage: &Stage, moderation: &Moderation) {
        if *moderation == Moderation::default() {
            ui.vertical_centered(|ui| ui.label("Nobody has joined."));
        }
        for stranger in &moderation.waiting {
            if entry(ui, &stranger.name, "Asks to be let in").clicked() {
                self.chosen = Some(stranger.number);
            }
        }
        for guest in &moderation.guests {
            if entry(ui, &guest.name, &seat_name(guest.seat)).clicked() {
                self.chosen = Some(guest.number);
            }
        }
        for held in &moderation.held {
            let action = format!("Free seat {}", held.seat.index() + 1);
            if entry(ui, &format!("{} is away", held.name), &action).clicked() {
                stage.request(Request::Moderate(Moderate::Free(held.seat)));
            }
        }
    }

    fn show_guest(&mut self, ui: &mut Ui, stage: &Stage, guest: &GuestInfo, is_waiting: bool) {
        panel(ui, &guest.name, 400.0, |ui| {
            let mut decision = None;
            if is_waiting && button(ui, "Let in").clicked() {
                decision = Some(Moderate::Admit(guest.number));
            }
            if button(ui, "Send away").clicked() {
                decision = Some(Moderate::Kick(guest.number));
            }
            if button(ui, "Ban from this match").clicked() {
                decision = Some(Moderate::Ban(guest.number));
            }
            if let Some(decision) = decision {
                stage.request(Request::Moderate(decision));
            }
            if back_button(ui, "Back") || decision.is_some() {
                self.chosen = None;
            }
        });
    }
}

/// Asks over the running match. It takes no key, since the player's are busy with the game.
pub fn ask_about_stranger(ui: &Ui, stage: &Stage) {
    let moderation = stage.status().moderation.as_ref();
    let Some(stranger) = moderation.and_then(|it| it.waiting.first()) else { return };
    let wish = if stranger.seat.is_some() { "play" } else { "watch" };
    let question = |ui: &mut Ui| {
        ui.set_width(250.0);
        ui.label(RichText::new(format!("{} asks to {wish}", stranger.name)).color(accent(ui)));
        let answers = [
            ("Let in", Moderate::Admit(stranger.number)),
            ("Turn away", Moderate::Kick(stranger.number)),
        ];
        for (label, decision) in answers {
            if button(ui, label).clicked_by(egui::PointerButton::Primary) {
                stage.request(Request::Moderate(decision));
            }
        }
        ui.weak("Or see Guests in the menu");
    };
    let area =
        egui::Area::new(egui::Id::unique("stranger")).anchor(Align2::RIGHT_CENTER, [-14.0, 0.0]);
    area.show(ui.ctx(), |ui| egui::Frame::window(ui.style()).inner_margin(14).show(ui, question));
}
