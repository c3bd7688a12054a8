//! Fingers on the match as the mouse: a tap or a drag is its left button, a long press its right,
//! and two fingers are its middle button and its wheel.

use super::{Finger, SLOP};
use egui::Pos2;
use tickwright_media::{Control, Devices};
use tickwright_sim::Vec2;
use winit::event::MouseButton;

const LEFT: Control = Control::Mouse(MouseButton::Left);
const RIGHT: Control = Control::Mouse(MouseButton::Right);
const MIDDLE: Control = Control::Mouse(MouseButton::Middle);

/// For how many seconds a first finger presses nothing, in case it is half of a pinch.
const PINCH_WAIT: f32 = 0.1;
/// The seconds for which a finger keeps still to make a long press.
const LONG_PRESS: f32 = 0.5;
/// For how many seconds the pointer stays where a finger has lifted. A tick has yet to take the
/// tap, and the player to read what was under the finger.
const LINGER: f32 = 1.0;
/// Fingers that spread by this factor turn the wheel by one notch.
const SPREAD_PER_NOTCH: f32 = 1.0 / 0.86;
/// Half a fingertip, in dots.
const FINGER_RADIUS: f32 = 16.0;

#[derive(Default)]
pub struct Gestures {
    /// Pixels to a dot.
    pub display_scale: f32,
    /// Whether the game has a use for the right button. If not, a finger that keeps still holds
    /// the left one.
    pub has_long_press: bool,
    gesture: Gesture,
}

#[derive(Clone, Copy, Default)]
enum Gesture {
    #[default]
    None,
    /// One finger is down, and has pressed nothing yet.
    Undecided(Contact),
    /// It holds the left button.
    Drag(Finger),
    /// They hold the middle button.
    Pinch { first: Finger, second: Finger },
    /// One finger is left of a pinch, and does nothing until another joins it.
    HalfPinch(Finger),
    /// No finger is down, and the pointer is still where the last one was.
    Lingering { seconds_left: f32 },
}

#[derive(Clone, Copy)]
struct Contact {
    finger: Finger,
    start: Pos2,
    seconds: f32,
    has_moved: bool,
}

impl Gestures {
    /// Whether it has any finger.
    pub fn is_under_way(&self) -> bool {
        !matches!(self.gesture, Gesture::None | Gesture::Lingering { .. })
    }

    /// A third finger is ignored.
    pub fn press(&mut self, finger: Finger, devices: &mut Devices) {
        match self.gesture {
            Gesture::None | Gesture::Lingering { .. } => {
                let contact = Contact { finger, start: finger.at, seconds: 0.0, has_moved: false };
                self.gesture = Gesture::Undecided(contact);
                devices.set_pointer_radius(FINGER_RADIUS * self.display_scale);
                self.point(finger.at, devices);
            }
            Gesture::Undecided(contact) => self.begin_pinch(contact.finger, finger, devices),
            Gesture::HalfPinch(first) => self.begin_pinch(first, finger, devices),
            Gesture::Drag(first) => {
                devices.abandon_drag(LEFT);
                self.begin_pinch(first, finger, devices);
            }
            Gesture::Pinch { .. } => {}
        }
    }

    fn begin_pinch(&mut self, first: Finger, second: Finger, devices: &mut Devices) {
        self.gesture = Gesture::Pinch { first, second };
        self.point(first.at.lerp(second.at, 0.5), devices);
        devices.set(MIDDLE, 1.0);
    }

    /// The press is where the finger came down, however far it has gone since.
    fn begin_drag(&mut self, contact: Contact, devices: &mut Devices) {
        self.gesture = Gesture::Drag(contact.finger);
        devices.set(LEFT, 1.0);
        if contact.has_moved {
            self.point(contact.finger.at, devices);
        }
    }

    pub fn slide(&mut self, finger: Finger, devices: &mut Devices) {
        match self.gesture {
            Gesture::Undecided(mut contact) if contact.finger.id == finger.id => {
                contact.finger = finger;
                contact.has_moved |= contact.start.distance(finger.at) > SLOP;
                self.gesture = Gesture::Undecided(contact);
            }
            Gesture::Drag(held) if held.id == finger.id => {
                self.gesture = Gesture::Drag(finger);
                self.point(finger.at, devices);
            }
            Gesture::Pinch { first, second } if first.id == finger.id => {
                self.move_pinch(first.at, finger, second, devices);
            }
            Gesture::Pinch { first, second } if second.id == finger.id => {
                self.move_pinch(second.at, finger, first, devices);
            }
            Gesture::HalfPinch(held) if held.id == finger.id => {
                self.gesture = Gesture::HalfPinch(finger);
            }
            _ => {}
        }
    }

    fn move_pinch(&mut self, from: Pos2, moved: Finger, other: Finger, devices: &mut Devices) {
        self.gesture = Gesture::Pinch { first: moved, second: other };
        let old_spread = from.distance(other.at).max(SLOP);
        let new_spread = moved.at.distance(other.at).max(SLOP);
        self.point(moved.at.lerp(other.at, 0.5), devices);
        devices.scroll((new_spread / old_spread).log(SPREAD_PER_NOTCH));
    }

    pub fn lift(&mut self, id: u64, devices: &mut Devices) {
        match self.gesture {
            Gesture::Undecided(contact) if contact.finger.id == id => {
                if self.long_press().is_some() {
                    devices.set(RIGHT, 1.0);
                    self.release(RIGHT, devices);
                } else {
                    self.begin_drag(contact, devices);
                    self.release(LEFT, devices);
                }
            }
            Gesture::Drag(held) if held.id == id => self.release(LEFT, devices),
            Gesture::Pinch { first, second } if first.id == id || second.id == id => {
                self.gesture = Gesture::HalfPinch(if first.id == id { second } else { first });
                devices.set(MIDDLE, 0.0);
                devices.point(None);
            }
            Gesture::HalfPinch(held) if held.id == id => self.gesture = Gesture::None,
            _ => {}
        }
    }

    fn release(&mut self, button: Control, devices: &mut Devices) {
        devices.set(button, 0.0);
        self.gesture = Gesture::Lingering { seconds_left: LINGER };
    }

    /// Ends the gesture so that it clicks nothing and drops nothing.
    pub fn cancel(&mut self, devices: &mut Devices) {
        match std::mem::take(&mut self.gesture) {
            Gesture::None | Gesture::HalfPinch(_) => {}
            Gesture::Undecided(_) | Gesture::Lingering { .. } => devices.point(None),
            Gesture::Drag(_) => devices.abandon_drag(LEFT),
            Gesture::Pinch { .. } => devices.abandon_drag(MIDDLE),
        }
    }

    /// The mouse has taken the pointer over.
    pub fn forget_pointer(&mut self) {
        if matches!(self.gesture, Gesture::Lingering { .. }) {
            self.gesture = Gesture::None;
        }
    }

    pub fn advance(&mut self, seconds: f32, keeps_pointer: bool, devices: &mut Devices) {
        match self.gesture {
            Gesture::Undecided(mut contact) => {
                // By its age before this frame, most of which may have passed before it came down.
                let is_alone = contact.seconds >= PINCH_WAIT;
                contact.seconds += seconds;
                self.gesture = Gesture::Undecided(contact);
                if is_alone && (contact.has_moved || !self.has_long_press) {
                    self.begin_drag(contact, devices);
                }
            }
            Gesture::Lingering { .. } if keeps_pointer => {
                self.gesture = Gesture::Lingering { seconds_left: LINGER };
            }
            Gesture::Lingering { seconds_left } if seconds_left > 0.0 => {
                self.gesture = Gesture::Lingering { seconds_left: seconds_left - seconds };
            }
            Gesture::Lingering { .. } => self.cancel(devices),
            _ => {}
        }
    }

    /// Where a finger is whose lifting would click the right button. Until then it can still drag.
    pub fn long_press(&self) -> Option<Pos2> {
        let Gesture::Undecided(contact) = self.gesture else { return None };
        let is_long = self.has_long_press && !contact.has_moved && contact.seconds >= LONG_PRESS;
        is_long.then_some(contact.start)
    }

    fn point(&self, at: Pos2, devices: &mut Devices) {
        devices.point(Some(Vec2::new(at.x, at.y) * self.display_scale));
    }
}
