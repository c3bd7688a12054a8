//! A gamepad as the menus' arrow keys, and as a mouse where the game has no use for its parts.

use super::{Input, InputMode};
use egui::{Event, Key, Modifiers, PointerButton};
use std::collections::{HashMap, HashSet};
use tickwright_media::{Control, Pad};
use tickwright_sim::Vec2;
use winit::event::{ElementState, MouseButton};

/// A part counts as pressed from this value.
const PRESS_THRESHOLD: f32 = 0.5;
/// Window heights a second, with the stick pushed all the way.
const CURSOR_SPEED: f32 = 1.1;

/// All pads, which act as one.
#[derive(Default)]
pub struct GamepadState {
    /// Each from 0 to 1.
    values: HashMap<Pad, f32>,
    /// The buttons that hold down one of the mouse's.
    clicking: HashSet<Pad>,
    /// Whether a gamepad moved the pointer last, so that it has to be drawn.
    pub has_moved_pointer: bool,
}

impl Input {
    /// Part of a gamepad has moved to `value`, from 0 to 1.
    pub fn on_pad(&mut self, gui: &egui::Context, part: Pad, value: f32) {
        if !self.has_focus {
            return;
        }
        let old_value = self.gamepad.values.insert(part, value).unwrap_or(0.0);
        let value_for_game = if self.mode == InputMode::Game { value } else { 0.0 };
        self.devices.set(Control::Pad(part), value_for_game);

        let was_down = old_value >= PRESS_THRESHOLD;
        let is_down = value >= PRESS_THRESHOLD;
        if is_down && !was_down {
            self.on_pad_press(gui, part);
        } else if was_down && !is_down && self.gamepad.clicking.remove(&part) {
            // Also if a menu has opened meanwhile.
            self.emulate_mouse_button(gui, part, ElementState::Released);
        }
    }

    fn on_pad_press(&mut self, gui: &egui::Context, part: Pad) {
        self.leave_touch();
        match self.mode {
            InputMode::Capture => self.capture(Control::Pad(part)),
            InputMode::Menus => {
                if let Some(key) = menu_key(part) {
                    self.gui_events.push_tap(key);
                }
            }
            InputMode::Game if self.is_bound(Control::Pad(part)) => {}
            InputMode::Game => {
                self.gamepad.clicking.insert(part);
                self.emulate_mouse_button(gui, part, ElementState::Pressed);
            }
        }
    }

    pub(super) fn release_pad(&mut self, gui: &egui::Context) {
        let parts: Vec<Pad> = self.gamepad.values.keys().copied().collect();
        for part in parts {
            self.on_pad(gui, part, 0.0);
        }
    }

    /// South and East stand in for the mouse's buttons.
    fn emulate_mouse_button(&mut self, gui: &egui::Context, part: Pad, state: ElementState) {
        let (mouse_button, gui_button) = match part {
            Pad::South => (MouseButton::Left, PointerButton::Primary),
            Pad::East => (MouseButton::Right, PointerButton::Secondary),
            _ => return,
        };
        self.on_button(gui, Control::Mouse(mouse_button), state);
        if let Some(position) = self.pointer_in_points(gui) {
            self.gui_events.push(Event::PointerButton {
                pos: position,
                button: gui_button,
                pressed: state.is_pressed(),
                modifiers: Modifiers::NONE,
            });
        }
    }

    /// Lets the right stick move the pointer for `seconds`, unless the game has a use for it.
    pub fn move_pad_cursor(&mut self, gui: &egui::Context, viewport: Vec2, seconds: f32) {
        let stick = Vec2::new(
            self.unbound_value(Pad::AimRight) - self.unbound_value(Pad::AimLeft),
            self.unbound_value(Pad::AimDown) - self.unbound_value(Pad::AimUp),
        );
        if stick == Vec2::ZERO || self.mode != InputMode::Game {
            return;
        }

        // The speed goes with the square of the push, so that a light one gives fine aim.
        let movement = stick * stick.length() * CURSOR_SPEED * viewport.y * seconds;
        let start = self.pointer.unwrap_or(viewport / 2.0);
        self.on_pointer(Some((start + movement).clamp(Vec2::ZERO, viewport)));
        self.gamepad.has_moved_pointer = true;
        if let Some(position) = self.pointer_in_points(gui) {
            self.gui_events.push(Event::PointerMoved(position));
        }
    }

    /// 0 for a part that is bound to an action.
    fn unbound_value(&self, part: Pad) -> f32 {
        match self.gamepad.values.get(&part) {
            Some(&value) if !self.is_bound(Control::Pad(part)) => value,
            _ => 0.0,
        }
    }

    /// Where to draw a gamepad's cursor, in egui's points.
    pub fn pad_cursor(&self, gui: &egui::Context) -> Option<egui::Pos2> {
        if self.gamepad.has_moved_pointer && self.mode == InputMode::Game {
            self.pointer_in_points(gui)
        } else {
            None
        }
    }
}

fn menu_key(part: Pad) -> Option<Key> {
    match part {
        Pad::Up | Pad::MoveUp => Some(Key::ArrowUp),
        Pad::Down | Pad::MoveDown => Some(Key::ArrowDown),
        Pad::Left | Pad::MoveLeft => Some(Key::ArrowLeft),
        Pad::Right | Pad::MoveRight => Some(Key::ArrowRight),
        Pad::South => Some(Key::Enter),
        Pad::East | Pad::Start => Some(Key::Escape),
        _ => None,
    }
}
