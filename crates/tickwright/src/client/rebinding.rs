//! Gives an action the control that a player presses next.

use super::input::{Device, Rebinding, bindings, engine_actions};
use super::state::AppState;
use super::text::title_case;
use super::widgets::StatusMessage;
use tickwright_media::{Bindings, Control};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

pub fn begin(state: &mut AppState, rebinding: Rebinding) {
    state.input.rebinding = Some(rebinding);
    state.input.captured = None;
}

/// Takes the press that was awaited, if there has been one.
pub fn follow_devices(state: &mut AppState) {
    let Some(control) = state.input.captured.take() else { return };
    let Some(Rebinding { player, action }) = state.input.rebinding.take() else { return };
    let Some(own) = state.input.couch.players.get(player) else { return };
    if is_change_of_mind(control, action, &own.bindings) {
        return;
    }

    let device = if engine_actions::is_engine_action(action) { Device::All } else { own.device };
    let number = own.number;
    let label = state.input.key_labels.of(control);
    // Some, such as a mouse's sixth button, have no name that the settings could hold.
    let has_name = control.to_string().parse::<Control>().is_ok_and(|parsed| parsed == control);
    if !has_name || !device.has(control) {
        state.message = Some(StatusMessage::error(format!("This player cannot use {label}")));
        return;
    }

    let other_use = other_use(state, player, action, control);
    state.message = other_use.map(|other| StatusMessage::info(format!("{label} is also {other}")));
    bindings::rebind(&mut state.launcher, &state.input.bindings, number, device, action, control);
    reload(state);
}

/// The first player's include the engine's own actions.
pub fn reset(state: &mut AppState, player: usize) {
    let Some(own) = state.input.couch.players.get(player) else { return };
    let settings = &mut state.launcher.settings.current;
    bindings::changes_mut(settings, own.number, own.device).clear();
    if player == 0 {
        settings.bindings.retain(|action, _| !engine_actions::is_engine_action(action));
    }
    reload(state);
}

fn reload(state: &mut AppState) {
    match bindings::load(&state.launcher) {
        Ok(loaded) => state.input.bindings = loaded,
        Err(error) => state.show_error(&error),
    }
    state.input.couch.needs_bindings = true;
    state.input.update_player_bindings(&state.launcher);
}

/// Escape is a change of mind, and so is a click, unless the action is one that they suit.
fn is_change_of_mind(control: Control, action: &str, bindings: &Bindings) -> bool {
    let is_mouse = |control: &Control| matches!(control, Control::Mouse(_));
    match control {
        Control::Key(KeyCode::Escape) => action != "menu",
        Control::Mouse(MouseButton::Left) => !bindings.controls(action).iter().any(is_mouse),
        _ => false,
    }
}

/// Names another action that has the control: the player's own, or one on the keyboard's other half.
fn other_use(state: &AppState, player: usize, action: &str, control: Control) -> Option<String> {
    for (index, other) in state.input.couch.players.iter().enumerate() {
        let is_own = index == player;
        for (name, controls) in other.bindings.iter() {
            if !controls.contains(&control) || (is_own && name == action) {
                continue;
            }
            if is_own {
                return Some(format!("\"{}\"", title_case(name)));
            }
            if matches!(control, Control::Key(_)) && !engine_actions::is_engine_action(name) {
                let owner = state.launcher.settings.current.name_of(other.number);
                return Some(format!("{owner}'s \"{}\"", title_case(name)));
            }
        }
    }
    None
}
