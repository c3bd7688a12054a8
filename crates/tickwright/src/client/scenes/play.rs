//! The match itself: the game's HUD, and what the engine shows over it.

use super::chat::{self, ChatLine};
use super::{Scene, guests, outage, replay_bar};
use crate::client::debug::DebugContext;
use crate::client::input::Offer;
use crate::client::live_match::LiveMatch;
use crate::client::state::AppState;
use crate::client::style::{self, accent};
use crate::client::{views, widgets};
use egui::{Align2, Area, Frame, Id, Key, Label, RichText, Ui};
use std::time::Duration;
use tickwright_sim::Actions;

/// How long a line of chat stays up while the player is not typing.
const CHAT_LIFETIME: Duration = Duration::from_secs(10);
const CHAT_WIDTH: f32 = 420.0;
const CHAT_MARGIN: f32 = 14.0;

pub fn show(
    ui: &mut Ui,
    state: &mut AppState,
    actions: &Actions,
    chat_line: &mut Option<ChatLine>,
) -> Option<Scene> {
    // While the player types, a phone has the menus' scale, at which the HUD would not fit.
    if chat_line.is_none() || !style::is_phone(ui.ctx()) {
        views::show_hud(ui, state);
    }
    let Some(game) = &mut state.game else { return Some(Scene::Menu) };

    replay_bar::show(ui, game, actions);
    if let Some(world) = game.world() {
        widgets::banners(ui, world, game.status());
    }
    guests::ask_about_stranger(ui, game);
    if outage::is_noticeable(game.status()) {
        show_hold_up(ui, outage::RECONNECTING);
    } else if let Some(name) = &game.status().waiting_for {
        show_hold_up(ui, &format!("Waiting for {name}"));
    }

    show_chat(ui, game, chat_line);
    let is_replay = game.status().playhead.is_some();
    if actions.pressed("chat") && !is_replay {
        *chat_line = Some(ChatLine::default());
    }

    let status = game.status();
    let is_online = status.moderation.is_some() || status.host.is_some();
    let offer = Offer { is_playing: status.seat.is_some(), has_chat: is_online };
    state.input.show_touch_controls(ui, offer);

    let context = DebugContext {
        game,
        devtools: &mut state.devtools,
        home: &state.launcher.home,
        viewport: state.viewport,
    };
    state.debug_ui.show(ui, context, actions);
    actions.pressed("menu").then_some(Scene::Pause)
}

/// Says why the match stands still.
fn show_hold_up(ui: &Ui, reason: &str) {
    let text = RichText::new(reason).heading().color(accent(ui));
    let area = Area::new(Id::unique("waiting"))
        .anchor(Align2::CENTER_TOP, [0.0, 130.0])
        .interactable(false);
    area.show(ui.ctx(), |ui| {
        Frame::window(ui.style()).show(ui, |ui| ui.add(Label::new(text).extend()));
    });
}

/// The recent log; or while the player types, all of it and their line. Enter, Escape and a
/// tap elsewhere end that.
fn show_chat(ui: &Ui, game: &LiveMatch, chat_line: &mut Option<ChatLine>) {
    let is_typing = chat_line.is_some();
    let is_touched = style::is_touched(ui.ctx());
    let enlargement = style::enlargement(ui.ctx());
    let screen = ui.ctx().content_rect();
    let width = (CHAT_WIDTH * enlargement).min(screen.width() - 2.0 * CHAT_MARGIN);

    // On a touch screen the bottom is for the thumbs, or for the keyboard.
    let area = Area::new(Id::unique("chat")).interactable(is_typing);
    let area = if !is_touched {
        area.anchor(Align2::LEFT_BOTTOM, [CHAT_MARGIN, -130.0])
    } else if is_typing {
        area.anchor(Align2::LEFT_TOP, [CHAT_MARGIN, CHAT_MARGIN])
    } else {
        area.anchor(Align2::LEFT_TOP, [CHAT_MARGIN, 0.2 * screen.height()])
    };

    area.show(ui.ctx(), |ui| {
        ui.set_width(width);
        style::enlarge(ui, enlargement);
        ui.spacing_mut().item_spacing.y = 2.0;
        chat::show_log(ui, game, if is_typing { Duration::MAX } else { CHAT_LIFETIME });

        let Some(line) = chat_line.as_mut() else { return };
        let field = line.show(ui, game);
        let is_ended_by_key =
            ui.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::Escape));
        if is_ended_by_key || (is_touched && field.clicked_elsewhere()) {
            *chat_line = None;
        } else {
            field.request_focus();
        }
    });
}
