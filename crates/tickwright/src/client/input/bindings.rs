//! Which controls each action has: the game's defaults, the engine's, and the player's changes.

use tickwright_media::{Bindings, Control};
use tickwright_runtime::{Error, Launcher};

/// The engine's own actions and their default controls. They come after the game's.
const ENGINE_ACTIONS: [(&str, &str); 10] = [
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

/// Fails for a name in the settings that is not that of a key or a button.
pub fn check_control(name: &str) -> Result<(), Box<dyn std::error::Error>> {
    name.parse::<Control>()?;
    Ok(())
}

/// The game's and the engine's actions, with the player's changes.
pub fn load(launcher: &Launcher) -> Result<Bindings, Error> {
    let info = launcher.program.info();
    let mut defaults = info.actions.to_vec();
    for (action, controls) in ENGINE_ACTIONS {
        if !is_declared_by_game(launcher, action) {
            defaults.push((action, controls));
        }
    }
    let mut bindings = Bindings::parse(&defaults)
        .map_err(|error| Error::about(format_args!("{}'s ACTIONS", info.name), error))?;

    for (action, names) in &launcher.settings.current.bindings {
        match bindings.controls_mut(action) {
            Some(controls) => {
                *controls = names.iter().filter_map(|name| name.parse().ok()).collect();
            }
            None => tracing::warn!(
                "settings: unknown key `bindings.{}`; the game has no such action",
                action.escape_debug()
            ),
        }
    }
    Ok(bindings)
}

/// A warning for each control of the game's that is also the default for one of the engine's
/// actions. Those for replays are left out, since nobody plays during one.
pub fn conflicts(launcher: &Launcher, bindings: &Bindings) -> Vec<String> {
    let mut game_defaults = Vec::new();
    let mut engine_defaults = Vec::new();
    for (action, controls) in bindings.iter() {
        if launcher.settings.current.bindings.contains_key(action) {
            continue;
        }
        if is_declared_by_game(launcher, action) {
            game_defaults.push((action, controls));
        } else if !action.starts_with("replay_") {
            engine_defaults.push((action, controls));
        }
    }

    let mut warnings = Vec::new();
    for (engine_action, engine_controls) in engine_defaults {
        for &(game_action, game_controls) in &game_defaults {
            for control in game_controls {
                if engine_controls.contains(control) {
                    warnings.push(format!(
                        "{control} is bound to `{game_action}` and also to the engine's \
                         `{engine_action}`; add `{engine_action}` to ACTIONS, with another control"
                    ));
                }
            }
        }
    }
    warnings
}

fn is_declared_by_game(launcher: &Launcher, action: &str) -> bool {
    launcher.program.info().actions.iter().any(|&(declared, _)| declared == action)
}
