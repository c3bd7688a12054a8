//! The page of the settings on which actions get other keys and buttons.

use crate::client::input::{Input, bindings};
use crate::client::state::AppState;
use crate::client::text::title_case;
use crate::client::widgets::{self, StatusMessage};
use egui::Ui;
use tickwright_media::{Bindings, Control};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

#[derive(Default)]
pub struct ControlsPage {
    /// The action whose new control is awaited.
    rebinding: Option<&'static str>,
}

impl ControlsPage {
    pub fn awaits_control(&self) -> bool {
        self.rebinding.is_some()
    }

    /// Returns whether the player has chosen to go back.
    pub fn show(&mut self, ui: &mut Ui, state: &mut AppState) -> bool {
        if let Some(control) = state.input.captured.take()
            && let Some(action) = self.rebinding.take()
            && !cancels_rebinding(control, action, &state.input.bindings)
        {
            rebind(state, action, control);
        }

        widgets::scroll_area(440.0).show(ui, |ui| self.show_actions(ui, &state.input));
        widgets::gap(ui);
        widgets::status_label(ui, state.message.as_ref());
        if widgets::button(ui, "Reset to defaults").clicked() {
            state.launcher.settings.current.bindings.clear();
            state.input.bindings = bindings::load(&state.launcher).unwrap_or_default();
        }
        widgets::back_button(ui, "Back")
    }

    fn show_actions(&mut self, ui: &mut Ui, input: &Input) {
        for (action, controls) in input.bindings.iter() {
            let value = if self.rebinding == Some(action) {
                "Press a key or button; Escape cancels".into()
            } else {
                let labels: Vec<String> =
                    controls.iter().map(|&control| input.key_labels.of(control)).collect();
                labels.join("  /  ")
            };
            let row = widgets::entry(ui, &title_case(action), &value);
            widgets::focus_by_default(&row);
            if row.clicked() {
                self.rebinding = Some(action);
            }
        }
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
