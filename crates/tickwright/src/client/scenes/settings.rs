use super::{Scene, Shell};
use crate::client::input::bindings;
use crate::client::widgets::{
    back_button, button, choice, entry, field, focus_by_default, message, panel, scrolling,
    stepper, title_case, toggle,
};
use crate::settings::{ControlName, Resolution, Settings};
use tickwright_media::Control;
use winit::{event::MouseButton, keyboard::KeyCode};

const RESOLUTIONS: [Resolution; 6] = [
    Resolution(960, 540),
    Resolution(1280, 720),
    Resolution(1600, 900),
    Resolution(1920, 1080),
    Resolution(2560, 1440),
    Resolution(3840, 2160),
];

pub struct Form {
    pub in_match: bool,
    /// The action whose new control is awaited.
    pub capturing: Option<&'static str>,
    showing_controls: bool,
}

impl Form {
    pub fn new(in_match: bool) -> Self {
        Self { in_match, capturing: None, showing_controls: false }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, shell: &mut Shell) -> Option<Scene> {
        if self.showing_controls {
            panel(ui, "Controls", 560.0, |ui| self.show_controls(ui, shell));
            return None;
        }
        panel(ui, "Settings", 440.0, |ui| {
            show_values(ui, &mut shell.launcher.settings.current);
            ui.add_space(8.0);
            self.showing_controls = focus_by_default(button(ui, "Controls")).clicked();
            let back = back_button(ui, "Back");
            let broken = shell.launcher.settings.broken.as_ref();
            message(ui, &broken.map(|why| (format!("Changes will not be saved. {why}"), true)));
            back.then_some(if self.in_match { Scene::Pause } else { Scene::Menu })
        })
    }

    fn show_controls(&mut self, ui: &mut egui::Ui, shell: &mut Shell) {
        if let Some(control) = shell.input.captured.take()
            && let Some(action) = self.capturing.take()
            && (control != Control::Key(KeyCode::Escape) || action == "menu")
            && (control != Control::Mouse(MouseButton::Left) || is_on_mouse(shell, action))
        {
            rebind(shell, action, control);
        }
        scrolling(440.0).show(ui, |ui| {
            for (action, controls) in shell.input.bindings.iter() {
                let names: Vec<String> =
                    controls.iter().map(|&control| shell.input.key_labels.of(control)).collect();
                let value = if self.capturing == Some(action) {
                    "Press a key or button; Escape cancels".into()
                } else {
                    names.join("  /  ")
                };
                if focus_by_default(entry(ui, &title_case(action), &value)).clicked() {
                    self.capturing = Some(action);
                }
            }
        });
        ui.add_space(8.0);
        message(ui, &shell.message);
        if button(ui, "Reset to defaults").clicked() {
            shell.launcher.settings.current.bindings.clear();
            shell.input.bindings = bindings(&shell.launcher).unwrap_or_default();
        }
        self.showing_controls = !back_button(ui, "Back");
    }
}

/// Only such an action takes the left button. For any other, a click is a change of mind.
fn is_on_mouse(shell: &Shell, action: &str) -> bool {
    let mut bound = shell
        .input
        .bindings
        .iter()
        .filter(|(name, _)| *name == action)
        .flat_map(|(_, controls)| controls);
    bound.any(|control| matches!(control, Control::Mouse(_)))
}

fn show_values(ui: &mut egui::Ui, settings: &mut Settings) {
    field(ui, "Your name", &mut settings.name, "");
    choice(ui, "Window size", &mut settings.resolution, &RESOLUTIONS, Resolution::to_string);
    toggle(ui, "Full screen", &mut settings.fullscreen);
    let audio = &mut settings.audio;
    for (label, volume) in [
        ("Volume", &mut audio.volume),
        ("Effects", &mut audio.effects),
        ("Music", &mut audio.music),
        ("Ambience", &mut audio.ambience),
    ] {
        volume.0 = (volume.0 + 5.0 * stepper(ui, label, &format!("{:.0}", volume.0)) as f32)
            .clamp(0.0, 100.0);
    }
    toggle(ui, "Mute", &mut audio.mute);
}

/// A key or mouse button replaces the action's keys and mouse buttons, and a gamepad's button
/// its gamepad buttons.
fn rebind(shell: &mut Shell, action: &str, control: Control) {
    let shared = shell
        .input
        .bindings
        .iter()
        .find(|(other, controls)| *other != action && controls.contains(&control));
    shell.message = shared.map(|(other, _)| {
        (format!("{} is also \"{}\"", shell.input.key_labels.of(control), title_case(other)), false)
    });
    let Some(controls) = shell.input.bindings.controls_mut(action) else { return };
    let on_pad = |control: &Control| matches!(control, Control::Pad(_));
    if control.to_string().parse() == Ok(control) {
        controls.retain(|old| on_pad(old) != on_pad(&control));
        controls.push(control);
        controls.sort_by_key(on_pad);
        let names = controls.iter().map(|control| ControlName(control.to_string())).collect();
        shell.launcher.settings.current.bindings.insert(action.into(), names);
    }
}
