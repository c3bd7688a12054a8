//! One finger as egui's pointer, in the menus and on the HUD.

use super::{Finger, SLOP};
use crate::client::input::event_queue::EventQueue;
use egui::{Event, Modifiers, PointerButton, Pos2, TouchDeviceId, TouchId, TouchPhase, vec2};

/// egui takes a press for a click unless it moves further than this, in points.
const BEYOND_A_CLICK: f32 = 7.0;

#[derive(Default)]
pub struct GuiPointer {
    press: Option<Press>,
}

struct Press {
    /// The finger as it came down.
    start: Finger,
    points_per_dot: f32,
    /// Where egui has it, in points.
    position: Pos2,
    has_moved: bool,
}

impl GuiPointer {
    /// A second finger is ignored.
    pub fn press(&mut self, finger: Finger, points_per_dot: f32, events: &mut EventQueue) {
        if self.press.is_some() {
            return;
        }
        let position = finger.at * points_per_dot;
        self.press = Some(Press { start: finger, points_per_dot, position, has_moved: false });
        events.push(touch_event(TouchPhase::Start, position));
        events.push(Event::PointerMoved(position));
        events.push(button_event(position, true));
    }

    /// A tap wobbles more than a click may, so egui hears of no move within the slop.
    pub fn slide(&mut self, finger: Finger, events: &mut EventQueue) {
        let Some(press) = &mut self.press else { return };
        if press.start.id != finger.id {
            return;
        }
        press.has_moved |= press.start.at.distance(finger.at) > SLOP;
        let position = finger.at * press.points_per_dot;
        if press.has_moved && position != press.position {
            press.position = position;
            events.push(Event::PointerMoved(position));
        }
    }

    pub fn lift(&mut self, id: u64, events: &mut EventQueue) {
        if let Some(press) = self.press.take_if(|press| press.start.id == id) {
            release(press.position, events);
        }
    }

    /// Lets go without a click.
    pub fn cancel(&mut self, events: &mut EventQueue) {
        let Some(mut press) = self.press.take() else { return };
        if !press.has_moved {
            press.position += vec2(0.0, BEYOND_A_CLICK);
            events.push(Event::PointerMoved(press.position));
        }
        release(press.position, events);
    }
}

fn release(position: Pos2, events: &mut EventQueue) {
    events.push(touch_event(TouchPhase::End, position));
    events.push(button_event(position, false));
    events.push(Event::PointerGone);
}

fn button_event(pos: Pos2, pressed: bool) -> Event {
    let button = PointerButton::Primary;
    Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }
}

/// egui lets a drag scroll a list only once it has seen one of these.
fn touch_event(phase: TouchPhase, pos: Pos2) -> Event {
    Event::Touch { device_id: TouchDeviceId(0), id: TouchId(0), phase, pos, force: None }
}
