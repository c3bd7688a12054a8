use super::{Scene, Shell, chat};
use crate::client::widgets::{accent, button, focus_by_default, panel, submitted};
use egui::{RichText, Ui};
use std::time::Duration;
use tickwright_net::{Phase, Request, Status};
use tickwright_sim::Occupant;

/// A longer roster is cut short.
const SEATS_SHOWN: usize = 8;

pub fn show(ui: &mut Ui, shell: &mut Shell, draft: &mut chat::Draft) -> Option<Scene> {
    let Some(stage) = &shell.stage else { return Some(Scene::Menu) };
    if stage.status().phase == Phase::Connecting {
        let cancel = |ui: &mut Ui| {
            focus_by_default(button(ui, "Cancel")).clicked()
                || ui.input(|input| input.key_pressed(egui::Key::Escape))
        };
        return panel(ui, "Connecting", 300.0, cancel).then_some(Scene::Menu);
    }
    panel(ui, "Waiting for players", 480.0, |ui| {
        if let Some(address) = stage.listening {
            let place = if address.ip().is_unspecified() {
                format!("this machine, UDP port {}", address.port())
            } else {
                address.to_string()
            };
            ui.vertical_centered(|ui| ui.weak(format!("Friends can join at {place}")));
        }
        show_roster(ui, stage.status());
        let mods = stage.world().into_iter().flat_map(|world| world.content().mods());
        let names: Vec<_> =
            mods.take(12).map(|it| it.name.escape_debug().take(40).collect::<String>()).collect();
        if !names.is_empty() {
            ui.weak(format!("Mods: {}", names.join(", ")));
        }
        ui.separator();
        chat::show_log(ui, stage, Duration::MAX);
        let line = draft.show(ui, stage);
        if submitted(&line) {
            line.request_focus();
        }
        focus_by_default(line);
        if stage.listening.is_some()
            && button(ui, "Start now, with bots in the open seats").clicked()
        {
            stage.request(Request::FillWithBots);
        }
        // Not on Escape, which would be a slip that sends everyone home.
        button(ui, "Leave").clicked().then_some(Scene::Menu)
    })
}

fn show_roster(ui: &mut Ui, status: &Status) {
    for (seat, occupant) in status.roster.iter().enumerate().take(SEATS_SHOWN) {
        let name = match occupant {
            Occupant::Empty => RichText::new("Open").weak(),
            _ if status.seat.is_some_and(|ours| ours.index() == seat) => {
                RichText::new(format!("{occupant} (you)")).color(accent(ui))
            }
            _ => RichText::new(occupant.to_string()),
        };
        egui::Sides::new().show(
            ui,
            |ui| ui.label(format!("Seat {}", seat + 1)),
            |ui| ui.label(name.size(19.0)),
        );
    }
    if status.roster.len() > SEATS_SHOWN {
        ui.weak(format!("and {} more seats", status.roster.len() - SEATS_SHOWN));
    }
}
