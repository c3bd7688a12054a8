//! From the devices to each player's orders.

use super::arrange;
use crate::client::input::InputMode;
use crate::client::state::AppState;
use crate::client::{local_players, rebinding};
use tickwright_net::{Phase, Request};
use tickwright_sim::Actions;

/// Reads the devices, and sends the match the orders that the game makes of them. Returns the
/// actions for the engine's own use.
pub fn read_controls(state: &mut AppState) -> Actions {
    local_players::follow_devices(state);
    rebinding::follow_devices(state);
    arrange(state);
    state.views.has_shown_huds = false;
    state.input.update_player_bindings(&state.launcher);
    pause_for_missing_pad(state);

    let AppState { input, game, views, .. } = state;
    let used_reading = match game {
        Some(game) if game.takes_orders() => game.used_reading(),
        // No tick is coming to take a tap, so none is kept for one.
        _ => u64::MAX,
    };
    let reading = input.read(used_reading);
    let Some(game) = game else { return reading.engine };

    let labels = input.labels_of_players();
    let mut intents = Vec::new();
    for (player, actions) in reading.players.iter().enumerate() {
        if let Some((view, presenter)) = game.view_of(player, views.viewport_of(player), &labels) {
            intents.push(presenter.control(&view, actions));
        }
        // A name that the game has misspelt is reported from the engine's actions.
        for name in actions.take_unknown() {
            reading.engine.value(&name);
        }
    }
    game.send_orders(intents, reading.number);
    reading.engine
}

/// An online match goes on, and that player holds nothing.
fn pause_for_missing_pad(state: &mut AppState) {
    let AppState { input, game, views, .. } = state;
    let Some(game) = game.as_ref().filter(|game| game.status().phase == Phase::Playing) else {
        views.has_paused_for_pad = false;
        return;
    };
    if input.couch.missing_pad().is_some() {
        if !game.is_online() && !game.status().paused {
            game.request(Request::Pause(true));
            views.has_paused_for_pad = true;
        }
    } else if views.has_paused_for_pad && input.mode() == InputMode::Game {
        game.request(Request::Pause(false));
        views.has_paused_for_pad = false;
    }
}
