//! Shares the player's keys, mouse, gamepads and fingers between the menus and the game. The
//! menus, and the HUD under the pointer, get first refusal.

pub mod bindings;
mod event_queue;
mod gamepad;
mod touch;

use super::style::Screen;
use event_queue::EventQueue;
use gamepad::GamepadState;
use std::collections::HashSet;
use tickwright_media::{Bindings, Control, Devices, KeyLabels};
use tickwright_runtime::{Error, Launcher};
use tickwright_sim::Vec2;
pub use touch::Offer;
use touch::TouchState;
use winit::event::ElementState;
use winit::keyboard::KeyCode;

/// Where a press goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputMode {
    Menus,
    Game,
    /// To the settings, which wait for an action's new control.
    Capture,
}

#[derive(Clone, Copy)]
pub enum KeyChange {
    Pressed,
    /// The system repeats a key that is held.
    Repeated,
    /// It was down already when the window got the keyboard.
    FoundDown,
    Released,
}

pub struct Input {
    /// The controls as the game sees them.
    pub devices: Devices,
    pub bindings: Bindings,
    pub key_labels: KeyLabels,
    /// The first control that was pressed in [`InputMode::Capture`], for the settings to take.
    pub captured: Option<Control>,
    mode: InputMode,
    gui_events: EventQueue,
    /// In pixels; `None` outside the window.
    pointer: Option<Vec2>,
    gamepad: GamepadState,
    touch: TouchState,
    /// As the system gives it: 2 or 3 on a phone.
    display_scale: f32,
    /// Keys that are held since a press which the present scene's menus got.
    repeating_keys: HashSet<KeyCode>,
    /// Keys that are held since before the window got the keyboard. X11 calls their first repeat a
    /// press.
    keys_found_down: HashSet<KeyCode>,
    /// Pads report to every program, whichever has the focus.
    has_focus: bool,
}

impl Input {
    pub fn new(launcher: &Launcher) -> Result<Self, Error> {
        Ok(Self {
            devices: Devices::default(),
            bindings: bindings::load(launcher)?,
            key_labels: KeyLabels::default(),
            captured: None,
            mode: InputMode::Menus,
            gui_events: EventQueue::default(),
            pointer: None,
            gamepad: GamepadState::default(),
            touch: TouchState::default(),
            display_scale: 1.0,
            repeating_keys: HashSet::new(),
            keys_found_down: HashSet::new(),
            has_focus: true,
        })
    }

    /// Suits the menus, or in a match the HUD, to a window of `viewport` pixels. Returns the pixels
    /// to a point that egui is to use in the next frame.
    pub fn fit_to_screen(
        &mut self,
        gui: &egui::Context,
        viewport: Vec2,
        display_scale: f32,
    ) -> f32 {
        self.display_scale = display_scale;
        let screen = Screen { viewport, display_scale };
        screen.tell_widgets(gui);
        if self.mode == InputMode::Game {
            screen.scale_for(self.hud_size())
        } else {
            screen.menu_scale()
        }
    }

    /// Each action, and what to call its button on the screen or else its first control.
    pub fn labels(&self) -> Vec<(&'static str, String)> {
        let mut labels = Vec::new();
        for (action, controls) in self.bindings.iter() {
            if let Some(label) = self.touch_label(action) {
                labels.push((action, label.to_string()));
            } else if let Some(&first) = controls.first() {
                labels.push((action, self.key_labels.of(first)));
            }
        }
        labels
    }

    /// Queues the window's new events, and returns those that egui is to have in this frame.
    pub fn next_gui_events(&mut self, new_events: Vec<egui::Event>) -> Vec<egui::Event> {
        for event in new_events {
            self.gui_events.push(event);
        }
        self.gui_events.take_for_frame(self.mode)
    }

    /// Whether egui has yet to take in something that the player did.
    pub fn is_busy(&self) -> bool {
        self.gui_events.is_busy()
    }

    /// Another scene has begun, which takes only fresh presses.
    pub fn begin_scene(&mut self, mode: InputMode) {
        self.mode = mode;
        self.repeating_keys.clear();
        self.release_fingers_in_match();
    }

    /// Changes the mode within a scene. If that takes the controls from the game, they are let go.
    pub fn set_mode(&mut self, mode: InputMode) {
        if self.mode == InputMode::Game && mode != InputMode::Game {
            self.release_fingers_in_match();
            self.devices.release_all();
        }
        self.mode = mode;
    }

    /// Losing the focus lets go of every key, button, stick and finger.
    pub fn set_focus(&mut self, gui: &egui::Context, has_focus: bool) {
        if !has_focus {
            self.release_pad(gui);
            self.release_fingers();
            self.devices.release_all();
            self.repeating_keys.clear();
            self.keys_found_down.clear();
        }
        self.has_focus = has_focus;
    }

    /// A key has moved. Returns whether egui may have the event.
    pub fn on_key(&mut self, gui: &egui::Context, key: KeyCode, change: KeyChange) -> bool {
        match change {
            KeyChange::Pressed if self.keys_found_down.contains(&key) => false,
            KeyChange::Pressed => {
                let is_for_gui = self.on_button(gui, Control::Key(key), ElementState::Pressed);
                if is_for_gui {
                    self.repeating_keys.insert(key);
                }
                is_for_gui
            }
            // Repeats come faster than a slow machine takes them, and would go on after the release.
            KeyChange::Repeated => {
                self.repeating_keys.contains(&key) && !self.is_busy() && self.may_repeat(gui, key)
            }
            KeyChange::FoundDown => {
                self.keys_found_down.insert(key);
                false
            }
            KeyChange::Released => {
                self.repeating_keys.remove(&key);
                self.keys_found_down.remove(&key);
                self.on_button(gui, Control::Key(key), ElementState::Released)
            }
        }
    }

    /// Holding a key types or moves on, but never chooses.
    fn may_repeat(&self, gui: &egui::Context, key: KeyCode) -> bool {
        match key {
            KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Escape => false,
            _ if gui.text_edit_focused() => true,
            KeyCode::Space => false,
            _ => self.mode == InputMode::Menus,
        }
    }

    /// A key or a mouse button has gone down or up. Returns whether egui may have the event.
    pub fn on_button(
        &mut self,
        gui: &egui::Context,
        control: Control,
        state: ElementState,
    ) -> bool {
        // Both hear of a release, whichever of them had the press.
        if state == ElementState::Released {
            self.devices.set(control, 0.0);
            return true;
        }
        if self.mode == InputMode::Capture {
            self.capture(control);
            return false;
        }

        let is_mouse = matches!(control, Control::Mouse(_));
        let is_typing = gui.text_edit_focused();
        // Typing may be on the screen's own keyboard.
        if is_mouse || !is_typing {
            self.leave_touch();
        }
        let is_for_hud = if is_mouse { self.points_at_hud(gui) } else { is_typing };
        let is_for_game = self.mode == InputMode::Game && !is_for_hud;
        let toggles_fullscreen = !is_typing && self.is_bound_to(control, "fullscreen");
        if is_for_game || toggles_fullscreen {
            self.devices.set(control, 1.0);
        }
        is_mouse || !is_for_game
    }

    /// The mouse has moved to this pixel, or left the window.
    pub fn on_pointer(&mut self, pointer: Option<Vec2>) {
        if !self.accept_mouse_move(pointer.is_some()) {
            return;
        }
        self.pointer = pointer;
        self.gamepad.has_moved_pointer = false;
        self.devices.point(pointer);
    }

    /// The wheel has turned.
    pub fn on_scroll(&mut self, gui: &egui::Context, notches: f32) {
        self.leave_touch();
        if self.mode == InputMode::Game && !self.points_at_hud(gui) {
            self.devices.scroll(notches);
        }
    }

    fn capture(&mut self, control: Control) {
        if self.captured.is_none() {
            self.captured = Some(control);
        }
    }

    fn pointer_in_points(&self, gui: &egui::Context) -> Option<egui::Pos2> {
        let pixel = self.pointer?;
        Some(egui::pos2(pixel.x, pixel.y) / gui.pixels_per_point())
    }

    fn points_at_hud(&self, gui: &egui::Context) -> bool {
        self.pointer_in_points(gui).is_some_and(|position| is_on_hud(gui, position))
    }

    fn is_bound(&self, control: Control) -> bool {
        self.bindings.iter().any(|(_, controls)| controls.contains(&control))
    }

    fn is_bound_to(&self, control: Control, action: &str) -> bool {
        self.bindings.iter().any(|(name, controls)| name == action && controls.contains(&control))
    }
}

fn is_on_hud(gui: &egui::Context, position: egui::Pos2) -> bool {
    gui.layer_id_at(position).is_some_and(|layer| layer.order != egui::Order::Background)
}
