//! Gives egui its events a few at a time.
//!
//! egui takes a frame's events all at once, so on a slow machine "down, Enter" would otherwise
//! press the wrong button.

use super::InputMode;
use egui::{Event, Key, Modifiers};

/// A new panel takes one frame to be measured and one to take the focus.
const SETTLING_FRAMES: u8 = 2;

#[derive(Default)]
pub struct EventQueue {
    events: Vec<Event>,
    /// For how many more frames egui is given nothing.
    frames_to_wait: u8,
}

impl EventQueue {
    pub fn push(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Queues a press and a release.
    pub fn push_tap(&mut self, key: Key) {
        for pressed in [true, false] {
            let modifiers = Modifiers::NONE;
            self.push(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
    }

    pub fn is_busy(&self) -> bool {
        self.frames_to_wait > 0 || !self.events.is_empty()
    }

    /// The events for one frame: up to the first that moves the focus or presses something.
    pub fn take_for_frame(&mut self, mode: InputMode) -> Vec<Event> {
        if self.frames_to_wait > 0 {
            self.frames_to_wait -= 1;
            return Vec::new();
        }
        let Some(index) = self.events.iter().position(moves_focus_or_presses) else {
            return std::mem::take(&mut self.events);
        };

        // Text that was typed before a key has to reach the field first.
        if index > 0 && matches!(self.events[index], Event::Key { .. }) {
            return self.events.drain(..index).collect();
        }
        if mode != InputMode::Game {
            self.frames_to_wait = SETTLING_FRAMES;
        }
        self.events.drain(..=index).collect()
    }
}

fn moves_focus_or_presses(event: &Event) -> bool {
    match event {
        Event::Key { key, pressed: true, repeat: false, .. } => {
            matches!(key, Key::ArrowDown | Key::ArrowUp | Key::Enter | Key::Escape | Key::Tab)
        }
        Event::PointerButton { pressed: false, .. } => true,
        _ => false,
    }
}
