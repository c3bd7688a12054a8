//! Gamepads: as the menus' arrow keys, as their players' controls, and as the way to join.

use super::couch::Source;
use super::{Input, InputMode, JOIN_BUTTON};
use egui::Key;
use std::collections::{HashMap, HashSet};
use tickwright_media::{Control, Pad, PadChange, PadEvent};
use winit::event::ElementState;

/// A part counts as pressed from this value.
const PRESS_THRESHOLD: f32 = 0.5;

#[derive(Default)]
pub struct GamepadState {
    /// Each from 0 to 1, by the pad's number and the part.
    values: HashMap<(usize, Pad), f32>,
    /// The buttons that hold down one of the mouse's.
    clicking: HashSet<(usize, Pad)>,
    /// Whether a gamepad moved a lone player's pointer last, so that it has to be drawn.
    pub has_moved_pointer: bool,
}

impl GamepadState {
    pub fn value(&self, pad: usize, part: Pad) -> f32 {
        self.values.get(&(pad, part)).copied().unwrap_or(0.0)
    }

    /// The furthest that `part` is pushed on any pad.
    pub fn furthest(&self, part: Pad) -> f32 {
        let mut furthest = 0.0;
        for (&(_, moved), &value) in &self.values {
            if moved == part {
                furthest = f32::max(furthest, value);
            }
        }
        furthest
    }

    /// Each part that has ever moved, with its pad.
    fn parts(&self) -> Vec<(usize, Pad)> {
        self.values.keys().copied().collect()
    }
}

impl Input {
    /// A gamepad has come, moved or gone.
    pub fn on_pad(&mut self, gui: &egui::Context, PadEvent { pad, change }: PadEvent) {
        match change {
            PadChange::Plugged => self.couch.plug(pad),
            PadChange::Moved(part, value) => {
                if self.has_focus {
                    self.move_part(gui, pad, part, value);
                }
            }
            PadChange::Unplugged => {
                for (moved_pad, part) in self.gamepad.parts() {
                    if moved_pad == pad {
                        self.move_part(gui, pad, part, 0.0);
                        self.gamepad.values.remove(&(pad, part));
                    }
                }
                self.couch.unplug(pad);
            }
        }
    }

    pub(super) fn release_pads(&mut self, gui: &egui::Context) {
        for (pad, part) in self.gamepad.parts() {
            self.move_part(gui, pad, part, 0.0);
        }
    }

    fn move_part(&mut self, gui: &egui::Context, pad: usize, part: Pad, value: f32) {
        let old_value = self.gamepad.values.insert((pad, part), value).unwrap_or(0.0);
        let share_for_game = if self.mode == InputMode::Game { 1.0 } else { 0.0 };
        self.devices.set(Control::Pad(part), share_for_game * self.gamepad.furthest(part));
        if let Some(owner) = self.couch.owner_of(pad) {
            self.couch.players[owner].devices.set(Control::Pad(part), share_for_game * value);
        }

        let was_down = old_value >= PRESS_THRESHOLD;
        let is_down = value >= PRESS_THRESHOLD;
        if is_down && !was_down {
            self.on_pad_press(gui, pad, part);
        } else if was_down && !is_down && self.gamepad.clicking.remove(&(pad, part)) {
            // Also if a menu has opened meanwhile.
            self.click_with_pad(gui, pad, part, ElementState::Released);
        }
    }

    fn on_pad_press(&mut self, gui: &egui::Context, pad: usize, part: Pad) {
        self.leave_touch();
        if self.mode == InputMode::Capture {
            self.capture(Control::Pad(part));
            return;
        }
        if self.couch.offer_pad(pad, part == JOIN_BUTTON) {
            return;
        }
        if part == JOIN_BUTTON {
            self.press_join(Source::Pad(pad));
        }

        // A friend who picks up a gamepad may well push its stick, or open the menu to join.
        let is_first_players_use = if self.mode == InputMode::Game {
            self.click_with_pad_if_unbound(gui, pad, part);
            !self.is_bound_to(Control::Pad(part), "menu")
        } else {
            if let Some(key) = menu_key(part) {
                self.gui_events.push_tap(key);
            }
            part == Pad::South
        };
        if is_first_players_use {
            self.couch.note_use(Source::Pad(pad));
        }
    }

    fn click_with_pad_if_unbound(&mut self, gui: &egui::Context, pad: usize, part: Pad) {
        let bindings = match self.couch.owner_of(pad) {
            Some(owner) if self.couch.is_in_use() => &self.couch.players[owner].bindings,
            _ => &self.bindings,
        };
        if !bindings.has(Control::Pad(part)) {
            self.gamepad.clicking.insert((pad, part));
            self.click_with_pad(gui, pad, part, ElementState::Pressed);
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
