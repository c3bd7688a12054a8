//! Giving actions other keys and buttons.

use super::Session;
use crate::client::input::{Input, bindings};
use crate::client::state::AppState;
use crate::client::text::title_case;
use crate::client::widgets::StatusMessage;
use tickwright_media::{Bindings, Control};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

/// One action, with its keys and buttons.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// The action's name.
    pub action: &'static str,
    /// What is printed on each of its controls.
    pub controls: Vec<String>,
}

/// The controls.
impl Session<'_> {
    /// The game's actions and the engine's.
    pub fn bindings(&self) -> Vec<Binding> {
        let input = &self.state.input;
        let mut listed = Vec::new();
        for (action, controls) in input.bindings.iter() {
            let controls = controls.iter().map(|&control| input.key_labels.of(control)).collect();
            listed.push(Binding { action, controls });
        }
        listed
    }

    /// Gives `action` the next key or button that is pressed. Call it in each frame until it
    /// returns true.
    pub fn rebind(&mut self, action: &str) -> bool {
        let captured = self.state.input.captured.take();
        self.state.awaits_control = captured.is_none();
        if let Some(control) = captured
            && !cancels_rebinding(control, action, &self.state.input.bindings)
        {
            rebind(self.state, action, control);
        }
        captured.is_some()
    }

    /// Gives every action its default controls.
    pub fn reset_bindings(&mut self) {
        self.state.launcher.settings.current.bindings.clear();
        self.state.input.bindings = bindings::load(&self.state.launcher).unwrap_or_default();
    }
}

/// Escape is a change of mind, and so is a click, unless the action is one that they suit.
fn cancels_rebinding(control: Control, action: &str, bindings: &Bindings) -> bool {
    match control {
        Control::Key(KeyCode::Escape) => action != "menu",
        Control::Mouse(MouseButton::Left) => !has_mouse_button(bindings, action),
        _ => false,
    }
}

fn has_mouse_button(bindings: &Bindings, action: &str) -> bool {
    let is_mouse = |control: &Control| matches!(control, Control::Mouse(_));
    bindings.iter().any(|(name, controls)| name == action && controls.iter().any(is_mouse))
}

/// A key or mouse button replaces the action's keys and mouse buttons, and a gamepad's button
/// its gamepad buttons.
fn rebind(state: &mut AppState, action: &str, control: Control) {
    state.message = describe_other_use(&state.input, action, control);

    // Some, such as a mouse's sixth button, have no name that the settings could hold.
    let has_name = control.to_string().parse::<Control>().is_ok_and(|parsed| parsed == control);
    if !has_name {
        return;
    }
    let Some(controls) = state.input.bindings.controls_mut(action) else { return };
    controls.retain(|old| is_on_pad(old) != is_on_pad(&control));
    controls.push(control);
    controls.sort_by_key(is_on_pad);

    let names = controls.iter().map(Control::to_string).collect();
    state.launcher.settings.current.bindings.insert(action.into(), names);
}

/// Says so if another action than `action` has the control too.
fn describe_other_use(input: &Input, action: &str, control: Control) -> Option<StatusMessage> {
    for (other, controls) in input.bindings.iter() {
        if other != action && controls.contains(&control) {
            let label = input.key_labels.of(control);
            return Some(StatusMessage::info(format!("{label} is also \"{}\"", title_case(other))));
        }
    }
    None
}

fn is_on_pad(control: &Control) -> bool {
    matches!(control, Control::Pad(_))
}
