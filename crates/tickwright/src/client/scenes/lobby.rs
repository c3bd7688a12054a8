//! Connecting, and then waiting for the seats to fill.

use super::chat::{self, ChatLine};
use super::{Scene, guests};
use crate::client::live_match::LiveMatch;
use crate::client::state::AppState;
use crate::client::widgets::{self, StatusMessage};
use egui::Ui;
use std::time::Duration;
use tickwright_net::{Moderation, Phase, Request, Status};
use tickwright_runtime::{Invite, Launcher};
use tickwright_sim::{Occupant, Seat};

const ROSTER_HEIGHT: f32 = 185.0;
const CHAT_HEIGHT: f32 = 110.0;
/// How many of the match's mods are named, and with how many characters each.
const MOD_LIMIT: usize = 12;
const MOD_NAME_LIMIT: usize = 40;

pub fn show(ui: &mut Ui, state: &mut AppState, chat_line: &mut ChatLine) -> Option<Scene> {
    let Some(game) = &state.game else { return Some(Scene::Menu) };
    let status = game.status();
    if status.phase == Phase::Connecting {
        return show_connecting(ui, status);
    }
    let invite = invite_for_friends(game, &state.launcher);

    widgets::panel(ui, "Waiting for players", 480.0, |ui| {
        if let Some(invite) = &invite {
            let location = Invite { fingerprint: None, ..invite.clone() };
            ui.vertical_centered(|ui| ui.weak(format!("Friends can join at {location}")));
        }
        widgets::scroll_area(ROSTER_HEIGHT).show(ui, |ui| show_roster(ui, game));
        show_mods(ui, game);
        ui.separator();
        show_chat(ui, game, chat_line);
        show_start_buttons(ui, game);

        if let Some(invite) = &invite
            && widgets::button(ui, "Copy an invite").clicked()
        {
            ui.ctx().copy_text(invite.to_string());
            state.message = Some(StatusMessage::info("Copied. A friend pastes it as the address."));
        }
        let mut next = if has_guests(status) { guests::show_button(ui, game) } else { None };
        widgets::status_label(ui, state.message.as_ref());
        // Not on Escape, which would be a slip that sends everyone home.
        if widgets::button(ui, "Leave").clicked() {
            next = Some(Scene::Menu);
        }
        next
    })
}

fn show_connecting(ui: &mut Ui, status: &Status) -> Option<Scene> {
    let title = if status.awaits_admission { "Asking the host" } else { "Connecting" };
    let cancel = widgets::panel(ui, title, 300.0, |ui| widgets::default_back_button(ui, "Cancel"));
    cancel.then_some(Scene::Menu)
}

/// A host's own, or for a guest the way that it came itself. A local match has none.
fn invite_for_friends(game: &LiveMatch, launcher: &Launcher) -> Option<Invite> {
    if let Some(invite) = &game.invite {
        return Some(invite.clone());
    }
    let fingerprint = game.status().host?;
    Some(Invite { fingerprint: Some(fingerprint), ..launcher.last_joined.invite.clone() })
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
        let description = describe_occupant(status, seat, occupant);
        let row = widgets::entry(ui, &seat_label(game, seat), &description);
        if row.clicked() && !matches!(occupant, Occupant::Player(_)) {
            game.request(Request::Sit(seat));
        }
    }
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

    if !game.is_listening {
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
