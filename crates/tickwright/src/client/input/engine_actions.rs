//! The actions that every game has, and telling them from the game's own.

use tickwright_media::{Bindings, Control};

/// The engine's own actions and their default controls. They come after the game's.
pub const ENGINE_ACTIONS: [(&str, &str); 10] = [
    ("menu", "Escape PadStart"),
    ("chat", "Enter"),
    ("fullscreen", "F11"),
    ("console", "Backquote"),
    ("debug", "F12"),
    ("replay_pause", "Space PadNorth"),
    ("replay_back", "Comma PadLeft"),
    ("replay_slower", "BracketLeft PadLeftBumper"),
    ("replay_faster", "BracketRight PadRightBumper"),
    ("replay_forward", "Period PadRight"),
];

/// Whether `action` is one that all players share, even if the game has declared it.
pub fn is_engine_action(action: &str) -> bool {
    ENGINE_ACTIONS.iter().any(|&(name, _)| name == action)
}

pub fn game_actions(bindings: &Bindings) -> Vec<&'static str> {
    bindings.iter().map(|(action, _)| action).filter(|action| !is_engine_action(action)).collect()
}

/// Whether one of the game's own actions has `control`.
pub fn is_for_game(bindings: &Bindings, control: Control) -> bool {
    bindings
        .iter()
        .any(|(action, controls)| !is_engine_action(action) && controls.contains(&control))
}

/// Whether any action has a button of the mouse.
pub fn uses_mouse(bindings: &Bindings) -> bool {
    let mut controls = bindings.iter().flat_map(|(_, controls)| controls);
    controls.any(|control| matches!(control, Control::Mouse(_)))
}
