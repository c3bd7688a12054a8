//! Changes who plays at this machine, and keeps the launcher and the match in step with that.

use super::input::{Device, InputMode, JoinPress, Source};
use super::state::AppState;
use super::widgets::StatusMessage;
use tickwright_net::{MAX_LOCAL_PLAYERS, Notice, Phase, Request};
use tickwright_runtime::settings::DeviceKind;
use tickwright_sim::Occupant;

/// Why nobody else can play here.
#[derive(Debug, thiserror::Error)]
pub enum JoinRefusal {
    #[error("This game has no more seats")]
    TooMany,
    #[error("Every seat is taken")]
    NoSeat,
    #[error("Nobody can join just now")]
    NotNow,
    #[error("Two already share the keyboard")]
    KeyboardIsFull,
}

/// Acts on a press of the button for joining that was made in the match, and leaves one that was
/// made in a menu for that menu to take in this frame.
pub fn follow_devices(state: &mut AppState) {
    state.input.offered_join = state.input.join_press.take();
    if state.input.mode() == InputMode::Game {
        accept_join(state);
    }
}

pub fn accept_join(state: &mut AppState) {
    match state.input.offered_join.take() {
        Some(JoinPress::Join(Source::Keyboard)) => add(state, DeviceKind::Keyboard, None),
        Some(JoinPress::Join(Source::Pad(pad))) => add(state, DeviceKind::Gamepad, Some(pad)),
        Some(JoinPress::Leave(player)) => remove(state, player),
        None => {}
    }
}

/// Whether there is a seat for one more.
pub fn check_room(state: &AppState) -> Result<(), JoinRefusal> {
    let count = state.input.couch.players.len();
    if count >= MAX_LOCAL_PLAYERS.min(state.launcher.program.info().max_seats.into()) {
        return Err(JoinRefusal::TooMany);
    }
    let Some(game) = &state.game else { return Ok(()) };
    let status = game.status();
    let is_open = matches!(status.phase, Phase::Lobby | Phase::Playing);
    if !is_open || status.playhead.is_some() || status.seats.len() < count {
        return Err(JoinRefusal::NotNow);
    }
    let is_full = status.roster.iter().all(|occupant| matches!(occupant, Occupant::Player(_)));
    if is_full { Err(JoinRefusal::NoSeat) } else { Ok(()) }
}

/// A player with a gamepad but no `pad` waits for one.
pub fn add(state: &mut AppState, kind: DeviceKind, pad: Option<usize>) {
    if let Err(refusal) = check_room(state) {
        return refuse(state, &refusal);
    }
    let input = &mut state.input;
    if kind == DeviceKind::Keyboard && !input.couch.has_room_at_keyboard() {
        return refuse(state, &JoinRefusal::KeyboardIsFull);
    }
    input.couch.add(kind, pad, &input.devices);
    announce(state);
}

fn refuse(state: &mut AppState, refusal: &JoinRefusal) {
    match &mut state.game {
        Some(game) if state.input.mode() == InputMode::Game => {
            game.add_to_log(Notice::Warning(refusal.to_string()));
        }
        _ => state.message = Some(StatusMessage::error(refusal)),
    }
}

/// The first player cannot leave, and nor can one who has a seat in a match that has begun.
pub fn can_leave(state: &AppState, player: usize) -> bool {
    let is_playing = state.game.as_ref().is_some_and(|game| {
        game.status().phase > Phase::Lobby && player < game.status().seats.len()
    });
    (1..state.input.couch.players.len()).contains(&player) && !is_playing
}

pub fn remove(state: &mut AppState, player: usize) {
    if can_leave(state, player) {
        state.input.couch.remove(player);
        announce(state);
    }
}

/// Also has the settings remember it.
pub fn change_device(state: &mut AppState, player: usize, kind: DeviceKind) {
    let couch = &mut state.input.couch;
    let Some(own) = couch.players.get(player).filter(|own| own.device != Device::All) else {
        return;
    };
    if kind == DeviceKind::Keyboard && !own.device.has_keys() && !couch.has_room_at_keyboard() {
        return refuse(state, &JoinRefusal::KeyboardIsFull);
    }
    state.launcher.settings.current.player_mut(own.number).device = Some(kind);
    couch.change_device(player, kind);
    state.input.update_player_bindings(&state.launcher);
}

/// Tells the launcher and the match who plays here, and by which names.
pub fn announce(state: &mut AppState) {
    state.launcher.players = state.input.couch.numbers();
    state.input.update_player_bindings(&state.launcher);
    let Some(game) = &state.game else { return };
    match state.launcher.local_players() {
        Ok(players) => game.request(Request::Players(players)),
        Err(error) => state.warn(&error),
    }
}
