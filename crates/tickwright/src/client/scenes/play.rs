use super::{Scene, Shell, chat, players, timeline};
use crate::client::widgets::{accent, banners};
use egui::{Align2, RichText, Ui};
use std::time::{Duration, Instant};
use tickwright_net::{Notice, Request};
use tickwright_sim::{Actions, Intent};

/// How long a line of chat stays up.
const CHAT_TIME: Duration = Duration::from_secs(10);

pub fn show(
    ui: &mut Ui,
    shell: &mut Shell,
    actions: &Actions,
    draft: &mut Option<chat::Draft>,
) -> Option<Scene> {
    let Some(stage) = &mut shell.stage else { return Some(Scene::Menu) };
    let labels = shell.input.labels();
    let (commands, maps) = stage
        .view(shell.viewport, &labels)
        .map(|(view, presenter)| presenter.hud(&view, ui))
        .unwrap_or_default();
    if !commands.is_empty() {
        stage.request(Request::Orders(Intent { input: None, commands }));
    }
    for (name, json) in maps {
        let notice = match shell.launcher.home.save_map(&name, &json) {
            Ok(path) => Notice::Info(format!("Saved {}", path.display())),
            Err(error) => Notice::Warning(error.to_string()),
        };
        tracing::info!("{notice}");
        stage.log.push_back((Instant::now(), notice));
    }
    timeline::show(ui, stage, actions);

    if let Some(world) = stage.world() {
        banners(ui, world, stage.status());
    }
    players::ask_about_stranger(ui, stage);
    if let Some(name) = &stage.status().waiting_for {
        let banner = |ui: &mut Ui| {
            ui.add(
                egui::Label::new(
                    RichText::new(format!("Waiting for {name}")).heading().color(accent(ui)),
                )
                .extend(),
            )
        };
        let area = egui::Area::new(egui::Id::unique("waiting"))
            .anchor(Align2::CENTER_TOP, [0.0, 130.0])
            .interactable(false);
        area.show(ui.ctx(), |ui| egui::Frame::window(ui.style()).show(ui, banner));
    }
    let area = egui::Area::new(egui::Id::unique("chat"))
        .anchor(Align2::LEFT_BOTTOM, [14.0, -130.0])
        .interactable(draft.is_some());
    area.show(ui.ctx(), |ui| {
        ui.set_width(420.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        chat::show_log(ui, stage, if draft.is_some() { Duration::MAX } else { CHAT_TIME });
        if let Some(line) = draft.as_mut().map(|draft| draft.show(ui, stage)) {
            if ui.input(|input| {
                input.key_pressed(egui::Key::Enter) || input.key_pressed(egui::Key::Escape)
            }) {
                *draft = None;
            } else {
                line.request_focus();
            }
        }
    });
    if actions.pressed("chat") && stage.status().playhead.is_none() {
        *draft = Some(chat::Draft::default());
    }
    crate::client::debug::show(ui, shell, actions);
    actions.pressed("menu").then_some(Scene::Pause)
}
