//! The game's HUD, and what the players ask for through it.

use crate::client::input::ScreenPart;
use crate::client::live_match::LiveMatch;
use crate::client::state::AppState;
use crate::client::view_list::split_hud::{HudFrame, events_within};
use crate::client::{style, widgets};
use egui::{Align2, Id, LayerId, Order, Ui, pos2, vec2};
use tickwright_net::{Notice, Request};
use tickwright_runtime::home::Home;
use tickwright_sim::{HudOutput, Intent, MapToSave};

/// Shows each view's HUD, sends its commands, and saves the maps that it asks to.
pub fn show_hud(ui: &mut Ui, state: &mut AppState) {
    if state.views.views.len() == 1 {
        show_whole_hud(ui, state);
    } else if !state.views.has_shown_huds {
        // egui may make several passes over the menus, and these have passes of their own.
        show_split_huds(ui, state);
    }
    state.views.has_shown_huds = true;
    show_cursors(ui, state);
}

fn show_whole_hud(ui: &mut Ui, state: &mut AppState) {
    let Some(game) = &mut state.game else { return };
    let labels = state.input.labels_of_players();
    let Some((view, presenter)) = game.view(state.viewport, &labels) else { return };
    let output = presenter.hud(&view, ui);
    carry_out(output, 0, game, &state.launcher.home);
}

fn show_split_huds(ui: &Ui, state: &mut AppState) {
    let AppState { game: Some(game), input, views, launcher, .. } = state else { return };
    let labels = input.labels_of_players();
    let least_size = input.hud_size();

    for (index, own) in views.views.iter_mut().enumerate() {
        let size = own.size();
        let Some(hud) = &mut own.hud else { continue };
        let Some((view, presenter)) = game.view_of(index, size, &labels) else { continue };

        let part = ScreenPart { area: own.area, hud: hud.gui.clone() };
        let events = match input.couch.players.get_mut(index) {
            Some(player) if player.device.has_mouse() => events_within(ui.ctx(), &part),
            Some(player) => player.take_hud_events(),
            None => Vec::new(),
        };
        let scale = (size / least_size).min_element().min(ui.ctx().pixels_per_point());
        let frame = HudFrame { area: own.area, scale, time: ui.input(|input| input.time), events };
        for output in hud.show(frame, |ui| presenter.hud(&view, ui)) {
            carry_out(output, index, game, &launcher.home);
        }
    }
}

fn carry_out(output: HudOutput, player: usize, game: &mut LiveMatch, home: &Home) {
    let HudOutput { commands, maps } = output;
    if !commands.is_empty() && game.has_say(player) {
        game.request(Request::Orders(player, Intent { input: None, commands }));
    }
    for MapToSave { name, json } in maps {
        let notice = match home.save_map(&name, &json) {
            Ok(path) => Notice::Info(format!("Saved {}", path.display())),
            Err(error) => Notice::Warning(error.to_string()),
        };
        tracing::info!("{notice}");
        game.add_to_log(notice);
    }
}

/// The cursors of the players who have no mouse. On a shared screen each has its player's number.
fn show_cursors(ui: &Ui, state: &AppState) {
    if !state.input.couch.is_in_use() {
        return;
    }
    for (index, player) in state.input.couch.players.iter().enumerate() {
        let Some(pixel) = player.cursor() else { continue };
        let position = pos2(pixel.x, pixel.y) / ui.ctx().pixels_per_point();
        widgets::cursor(ui, position);
        if player.part.is_none() {
            let painter =
                ui.ctx().layer_painter(LayerId::new(Order::Tooltip, Id::unique("cursor")));
            let at = position + vec2(12.0, 8.0);
            painter.text(at, Align2::LEFT_TOP, index + 1, style::bold(15.0), style::accent(ui));
        }
    }
}
