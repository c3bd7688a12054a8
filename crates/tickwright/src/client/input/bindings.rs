//! Which controls each action has: the game's defaults, the engine's, and the player's changes.

use super::device::Device;
use super::engine_actions::{ENGINE_ACTIONS, game_actions};
use super::halves;
use tickwright_media::{Bindings, Control};
use tickwright_runtime::settings::{ChangedBindings, Settings};
use tickwright_runtime::{Error, Launcher};

/// Fails for a name in the settings that is not that of a key or a button.
pub fn check_control(name: &str) -> Result<(), Box<dyn std::error::Error>> {
    name.parse::<Control>()?;
    Ok(())
}

/// The game's and the engine's actions, with a lone player's changes.
pub fn load(launcher: &Launcher) -> Result<Bindings, Error> {
    let mut bindings = defaults(launcher)?;
    for (action, names) in &launcher.settings.current.bindings {
        match bindings.controls_mut(action) {
            Some(controls) => *controls = parse(names),
            None => tracing::warn!(
                "settings: unknown key `bindings.{}`; the game has no such action",
                action.escape_debug()
            ),
        }
    }
    Ok(bindings)
}

fn defaults(launcher: &Launcher) -> Result<Bindings, Error> {
    let info = launcher.program.info();
    let mut defaults = info.actions.to_vec();
    for (action, controls) in ENGINE_ACTIONS {
        if !is_declared_by_game(launcher, action) {
            defaults.push((action, controls));
        }
    }
    Bindings::parse(&defaults)
        .map_err(|error| Error::about(format_args!("{}'s ACTIONS", info.name), error))
}

fn parse(names: &[String]) -> Vec<Control> {
    names.iter().filter_map(|name| name.parse().ok()).collect()
}

/// The game's actions as the person with this `number` has them on `device`, and the engine's as in
/// `lone`, which are a lone player's bindings.
pub fn of_player(launcher: &Launcher, lone: &Bindings, number: usize, device: Device) -> Bindings {
    let mut bindings = on_any_device(launcher, lone, number, device);
    for action in game_actions(lone) {
        let Some(controls) = bindings.controls_mut(action) else { continue };
        // Whoever lacks the mouse has a cursor in its place.
        controls.retain(|&control| device.has(control) || matches!(control, Control::Mouse(_)));
    }
    bindings
}

/// The same before the controls of other devices are taken out.
fn on_any_device(launcher: &Launcher, lone: &Bindings, number: usize, device: Device) -> Bindings {
    // A mistake in the game's actions was reported when `lone` was loaded.
    let Ok(mut bindings) = defaults(launcher) else { return lone.clone() };
    for (action, _) in ENGINE_ACTIONS {
        if let Some(controls) = bindings.controls_mut(action) {
            *controls = lone.controls(action).to_vec();
        }
    }

    let actions = game_actions(lone);
    match device {
        Device::LeftKeys => halves::LEFT.confine(&mut bindings, &actions),
        Device::RightKeys => halves::RIGHT.confine(&mut bindings, &actions),
        _ => {}
    }
    let Some(changes) = changes(&launcher.settings.current, number, device) else {
        return bindings;
    };
    for action in actions {
        if let Some(names) = changes.get(action)
            && let Some(controls) = bindings.controls_mut(action)
        {
            *controls = parse(names);
        }
    }
    bindings
}

fn changes(settings: &Settings, number: usize, device: Device) -> Option<&ChangedBindings> {
    match device {
        Device::LeftKeys => Some(&settings.player(number)?.left_keys),
        Device::RightKeys => Some(&settings.player(number)?.right_keys),
        _ if device == Device::All || number == 0 => Some(&settings.bindings),
        _ => Some(&settings.player(number)?.bindings),
    }
}

/// Where the settings keep what the person with this `number` has changed on `device`.
pub fn changes_mut(settings: &mut Settings, number: usize, device: Device) -> &mut ChangedBindings {
    match device {
        Device::LeftKeys => &mut settings.player_mut(number).left_keys,
        Device::RightKeys => &mut settings.player_mut(number).right_keys,
        _ if device == Device::All || number == 0 => &mut settings.bindings,
        _ => &mut settings.player_mut(number).bindings,
    }
}

/// Writes into the settings that `control` holds `action`. A key or mouse button replaces its keys
/// and mouse buttons, and a gamepad's button its gamepad buttons.
pub fn rebind(
    launcher: &mut Launcher,
    lone: &Bindings,
    number: usize,
    device: Device,
    action: &str,
    control: Control,
) {
    let is_on_pad = |control: &Control| matches!(control, Control::Pad(_));
    let mut controls = on_any_device(launcher, lone, number, device).controls(action).to_vec();
    controls.retain(|old| is_on_pad(old) != is_on_pad(&control));
    controls.push(control);
    controls.sort_by_key(is_on_pad);

    let names = controls.iter().map(Control::to_string).collect();
    changes_mut(&mut launcher.settings.current, number, device).insert(action.into(), names);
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
