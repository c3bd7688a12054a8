use super::{Scene, Shell, chat, players};
use crate::client::stage::Stage;
use crate::client::widgets::{
    button, default_button, entry, escaped, focus_by_default, message, panel, scrolling, submitted,
};
use egui::Ui;
use std::time::Duration;
use tickwright_net::{Phase, Request, Status};
use tickwright_sim::{Occupant, Seat};

const ROSTER_HEIGHT: f32 = 185.0;

pub fn show(ui: &mut Ui, shell: &mut Shell, draft: &mut chat::Draft) -> Option<Scene> {
    let Some(stage) = &shell.stage else { return Some(Scene::Menu) };
    if stage.status().phase == Phase::Connecting {
        let title = if stage.status().awaits_admission { "Asking the host" } else { "Connecting" };
        let cancel = |ui: &mut Ui| default_button(ui, "Cancel") || escaped(ui);
        return panel(ui, title, 300.0, cancel).then_some(Scene::Menu);
    }
    panel(ui, "Waiting for players", 480.0, |ui| {
        let status = stage.status();
        let invite =
            stage.invite.clone().or(status.host.map(|host| shell.launcher.joined.invite(host)));
        if let Some((place, _)) = invite.as_ref().and_then(|invite| invite.split_once('#')) {
            ui.vertical_centered(|ui| ui.weak(format!("Friends can join at {place}")));
        }
        show_roster(ui, stage);
        let mods = stage.world().into_iter().flat_map(|world| world.content().mods());
        let names: Vec<_> =
            mods.take(12).map(|it| it.name.escape_debug().take(40).collect::<String>()).collect();
        if !names.is_empty() {
            ui.weak(format!("Mods: {}", names.join(", ")));
        }
        ui.separator();
        scrolling(110.0)
            .id_salt("chat")
            .stick_to_bottom(true)
            .show(ui, |ui| chat::show_log(ui, stage, Duration::MAX));
        let line = draft.show(ui, stage);
        if submitted(&line) {
            line.request_focus();
        }
        focus_by_default(line);
        if let Some(seat) = status.seat.filter(|_| stage.listening.is_none()) {
            let is_ready = !status.unready.contains(&seat);
            if button(ui, if is_ready { "Not ready after all" } else { "Ready" }).clicked() {
                stage.request(Request::Ready(!is_ready));
            }
        }
        let leads = status.seat.is_some()
            && status.seat == status.leader
            && status.roster.contains(&Occupant::Empty);
        if leads && button(ui, "Start now, with bots in the open seats").clicked() {
            stage.request(Request::FillWithBots);
        }
        if let Some(invite) = invite.filter(|_| button(ui, "Copy an invite").clicked()) {
            ui.ctx().copy_text(invite);
            shell.message = Some(("Copied. A friend pastes it as the address.".into(), false));
        }
        let has_guests = status.moderation.as_deref().is_some_and(|it| *it != Default::default());
        let guests = if has_guests { players::offer(ui, stage) } else { None };
        message(ui, &shell.message);
        // Not on Escape, which would be a slip that sends everyone home.
        button(ui, "Leave").clicked().then_some(Scene::Menu).or(guests)
    })
}

/// An open seat or a bot's is a button, which is how a player changes teams.
fn show_roster(ui: &mut Ui, stage: &Stage) {
    let status = stage.status();
    scrolling(ROSTER_HEIGHT).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for (seat, occupant) in (0..=u16::MAX).map(Seat).zip(&status.roster) {
            let team = stage
                .world()
                .filter(|_| !stage.program.info().cooperative)
                .map(|world| stage.program.team(world, seat));
            let label = team.map_or(format!("Seat {}", seat.0 + 1), |team| format!("Team {team}"));
            let you = if status.seat == Some(seat) { " (you)" } else { "" };
            let who = match occupant {
                Occupant::Empty => match kept_for(status, seat) {
                    Some(name) => format!("Kept for {name}"),
                    None => "Open".into(),
                },
                Occupant::Player(name) if status.unready.contains(&seat) => {
                    format!("{name}{you} · not ready")
                }
                Occupant::Player(name) => format!("{name}{you} · ready"),
                bot => bot.to_string(),
            };
            if entry(ui, &label, &who).clicked() && !matches!(occupant, Occupant::Player(_)) {
                stage.request(Request::Sit(seat));
            }
        }
    });
}

fn kept_for(status: &Status, seat: Seat) -> Option<&str> {
    let owner = status.match_info.as_ref()?.seats.get(seat.index())?.owner.as_ref()?;
    Some(&owner.name)
}
