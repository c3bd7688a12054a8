//! Connecting, and then waiting for the seats to fill.

use super::chat::{self, ChatLine};
use super::{Scene, guests, invitation, outage};
use crate::client::live_match::LiveMatch;
use crate::client::state::AppState;
use crate::client::widgets;
use crate::devtools::console::path_of;
use egui::Ui;
use std::time::Duration;
use tickwright_net::tunnel::Path;
use tickwright_net::{Moderation, Phase, Request, Status};
use tickwright_sim::{Occupant, Seat};

const ROSTER_HEIGHT: f32 = 165.0;
const CHAT_HEIGHT: f32 = 80.0;
/// How many of the match's mods are named, and with how many characters each.
const MOD_LIMIT: usize = 12;
const MOD_NAME_LIMIT: usize = 40;

pub fn show(ui: &mut Ui, state: &mut AppState, chat_line: &mut ChatLine) -> Option<Scene> {
    let Some(game) = &state.game else { return Some(Scene::Menu) };
    let status = game.status();
    if status.phase == Phase::Connecting {
        return show_connecting(ui, status);
    }
    let title =
        if outage::is_noticeable(status) { outage::RECONNECTING } else { "Waiting for players" };

    widgets::panel(ui, title, 560.0, |ui| {
        if let Some(message) = invitation::show(ui, game, &state.launcher) {
            state.message = Some(message);
        }
        widgets::scroll_area(ROSTER_HEIGHT).show(ui, |ui| show_roster(ui, game));
        show_mods(ui, game);
        ui.separator();
        show_chat(ui, game, chat_line);
        show_start_buttons(ui, game);

        let next = show_last_row(ui, game);
        widgets::status_label(ui, state.message.as_ref());
        next
    })
}

/// Leaving is not on Escape, which would be a slip that sends everyone home.
fn show_last_row(ui: &mut Ui, game: &LiveMatch) -> Option<Scene> {
    let mut next = None;
    ui.columns(1 + usize::from(has_guests(game.status())), |columns| {
        if widgets::button(&mut columns[0], "Leave").clicked() {
            next = Some(Scene::Menu);
        }
        if let Some(column) = columns.get_mut(1)
            && let Some(guest_list) = guests::show_button(column, game)
        {
            next = Some(guest_list);
        }
    });
    next
}

fn show_connecting(ui: &mut Ui, status: &Status) -> Option<Scene> {
    let title = if status.awaits_admission { "Asking the host" } else { "Connecting" };
    let cancel = widgets::panel(ui, title, 300.0, |ui| widgets::default_back_button(ui, "Cancel"));
    cancel.then_some(Scene::Menu)
}

fn has_guests(status: &Status) -> bool {
    status.moderation.as_deref().is_some_and(|moderation| *moderation != Moderation::default())
}

/// An open seat or a bot's is a button, which is how a player changes teams.
fn show_roster(ui: &mut Ui, game: &LiveMatch) {
    let status = game.status();
    ui.spacing_mut().item_spacing.y = 3.0;
    for (index, occupant) in status.roster.iter().enumerate() {
        let seat = Seat(index as u16);
        let mut description = describe_occupant(status, seat, occupant);
        if let Some(path) = path_of_seat(status, seat) {
            description += &format!(" · {path}");
        }
        let row = widgets::entry(ui, &seat_label(game, seat), &description);
        if row.clicked() && !matches!(occupant, Occupant::Player(_)) {
            game.request(Request::Sit(seat));
        }
    }
}

/// Only a host knows how others are connected.
fn path_of_seat(status: &Status, seat: Seat) -> Option<Path> {
    if status.seat == Some(seat) {
        return guests::own_path(status);
    }
    let moderation = status.moderation.as_ref()?;
    let guest = moderation.guests.iter().find(|guest| guest.seat == Some(seat))?;
    path_of(status, guest)
}

fn seat_label(game: &LiveMatch, seat: Seat) -> String {
    if !game.program.info().cooperative
        && let Some(world) = game.world()
    {
        return format!("Team {}", game.program.team(world, seat));
    }
    format!("Seat {}", seat.index() + 1)
}

fn describe_occupant(status: &Status, seat: Seat, occupant: &Occupant) -> String {
    match occupant {
        Occupant::Empty => match kept_for(status, seat) {
            Some(name) => format!("Kept for {name}"),
            None => "Open".into(),
        },
        Occupant::Player(name) => {
            let you = if status.seat == Some(seat) { " (you)" } else { "" };
            let readiness = if status.unready.contains(&seat) { "not ready" } else { "ready" };
            format!("{name}{you} · {readiness}")
        }
        bot => bot.to_string(),
    }
}

/// The name of the absent player who owns a seat.
fn kept_for(status: &Status, seat: Seat) -> Option<&str> {
    let match_info = status.match_info.as_ref()?;
    let owner = match_info.seats.get(seat.index())?.owner.as_ref()?;
    Some(&owner.name)
}

fn show_mods(ui: &mut Ui, game: &LiveMatch) {
    let Some(world) = game.world() else { return };
    let mut names: Vec<String> = Vec::new();
    for manifest in world.content().mods().iter().take(MOD_LIMIT) {
        names.push(manifest.name.escape_debug().take(MOD_NAME_LIMIT).collect());
    }
    if !names.is_empty() {
        ui.weak(format!("Mods: {}", names.join(", ")));
    }
}

fn show_chat(ui: &mut Ui, game: &LiveMatch, chat_line: &mut ChatLine) {
    let log_area = widgets::scroll_area(CHAT_HEIGHT).id_salt("chat").stick_to_bottom(true);
    log_area.show(ui, |ui| chat::show_log(ui, game, Duration::MAX));

    let field = chat_line.show(ui, game);
    if widgets::submitted(&field) {
        field.request_focus();
    }
    widgets::focus_by_default(&field);
}

/// A seated player's say in when the match starts.
fn show_start_buttons(ui: &mut Ui, game: &LiveMatch) {
    let status = game.status();
    let Some(seat) = status.seat else { return };

    if !status.is_host {
        let is_ready = !status.unready.contains(&seat);
        let label = if is_ready { "Not ready after all" } else { "Ready" };
        if widgets::button(ui, label).clicked() {
            game.request(Request::Ready(!is_ready));
        }
    }
    let may_add_bots = status.leader == Some(seat) && status.roster.contains(&Occupant::Empty);
    if may_add_bots && widgets::button(ui, "Start now, with bots in the open seats").clicked() {
        game.request(Request::FillWithBots);
    }
}
