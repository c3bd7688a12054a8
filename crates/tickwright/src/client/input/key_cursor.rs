//! Keys as a mouse, for the right half of the keyboard in a game that needs one.

use super::engine_actions;
use std::collections::HashSet;
use tickwright_media::{Bindings, Control};
use tickwright_sim::Vec2;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

const MOVE_KEYS: [(KeyCode, Vec2); 4] = [
    (KeyCode::KeyI, Vec2::NEG_Y),
    (KeyCode::KeyJ, Vec2::NEG_X),
    (KeyCode::KeyK, Vec2::Y),
    (KeyCode::KeyL, Vec2::X),
];
const BUTTON_KEYS: [(KeyCode, MouseButton); 2] =
    [(KeyCode::Period, MouseButton::Left), (KeyCode::Comma, MouseButton::Right)];

/// In heights of the view a second. A tap moves the cursor a little, and it then gathers speed.
const FIRST_SPEED: f32 = 0.08;
const TOP_SPEED: f32 = 0.8;
const ACCELERATION: f32 = 1.2;

#[derive(Default)]
pub struct KeyCursor {
    held: HashSet<KeyCode>,
    seconds_moving: f32,
}

impl KeyCursor {
    pub fn set(&mut self, key: KeyCode, is_down: bool) {
        if is_down {
            self.held.insert(key);
        } else {
            self.held.remove(&key);
        }
    }

    /// Lets `seconds` pass, and returns its velocity in heights of the view a second.
    pub fn advance(&mut self, seconds: f32) -> Vec2 {
        let mut direction = Vec2::ZERO;
        for (key, way) in MOVE_KEYS {
            if self.held.contains(&key) {
                direction += way;
            }
        }
        let speed = (FIRST_SPEED + ACCELERATION * self.seconds_moving).min(TOP_SPEED);
        self.seconds_moving =
            if direction == Vec2::ZERO { 0.0 } else { self.seconds_moving + seconds };
        direction.normalize_or_zero() * speed
    }
}

/// Whether `key` is one of those that stand in for the mouse.
pub fn is_cursor_key(key: KeyCode) -> bool {
    MOVE_KEYS.iter().any(|&(listed, _)| listed == key) || button_of(key).is_some()
}

/// Whether it does so for a player with these `bindings`, who may have given it to an action.
pub fn serves_cursor(key: KeyCode, bindings: &Bindings) -> bool {
    is_cursor_key(key)
        && engine_actions::uses_mouse(bindings)
        && !engine_actions::is_for_game(bindings, Control::Key(key))
}

pub fn button_of(key: KeyCode) -> Option<MouseButton> {
    BUTTON_KEYS.iter().find(|&&(listed, _)| listed == key).map(|&(_, button)| button)
}

/// The key that stands in for `control`, if that is a button of the mouse.
pub fn key_for(control: Control) -> Option<KeyCode> {
    BUTTON_KEYS.iter().find(|&&(_, button)| Control::Mouse(button) == control).map(|&(key, _)| key)
}
