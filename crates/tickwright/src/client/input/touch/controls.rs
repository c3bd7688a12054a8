//! The sticks and buttons on the screen, and the fingers that hold them.

use super::Finger;
use super::layout::ResolvedLayout;
use super::painting::Brush;
use super::placement::{Face, Offer, PlacedButton, PlacedStick, Placement, Room, STICK_RADIUS};
use egui::{Pos2, Rect, Vec2};
use std::collections::BTreeMap;
use tickwright_media::Devices;
use tickwright_sim::touch::Stick;

/// How far a thumb goes to push a stick all the way.
const STICK_TRAVEL: f32 = 44.0;
/// The share of that in which it is at rest.
const DEAD_ZONE: f32 = 0.12;
/// A thumb that comes down this near a stick's centre takes hold of it.
const STICK_REACH: f32 = 1.7 * STICK_RADIUS;
/// How far outside a button a finger still presses it.
const ROUND_REACH: f32 = 12.0;
const SMALL_REACH: f32 = 4.0;

#[derive(Default)]
pub struct OnScreenControls {
    placement: Placement,
    is_tray_open: bool,
    /// By the finger's id.
    grips: BTreeMap<u64, Grip>,
    /// What the devices were last told of each action that is held.
    values: BTreeMap<&'static str, f32>,
}

enum Grip {
    /// `push` is at most 1 long, and is measured from `origin`.
    Stick {
        stick: Stick,
        origin: Pos2,
        push: Vec2,
    },
    Button(Face),
}

impl OnScreenControls {
    pub fn arrange(&mut self, layout: &ResolvedLayout, offer: Offer, screen: Rect, hud: &[Rect]) {
        self.placement = Placement::new(layout, offer, self.is_tray_open, &Room { screen, hud });
    }

    /// Whether one of them is painted here.
    pub fn cover(&self, at: Pos2) -> bool {
        let Placement { sticks, buttons } = &self.placement;
        buttons.iter().any(|button| button.rect.contains(at))
            || sticks.iter().any(|stick| stick.centre.distance(at) <= STICK_RADIUS)
    }

    pub fn are_in_reach(&self, at: Pos2) -> bool {
        self.button_at(at).is_some() || self.free_stick_at(at).is_some()
    }

    pub fn is_held(&self) -> bool {
        !self.grips.is_empty()
    }

    pub fn press(&mut self, finger: Finger, devices: &mut Devices) {
        if let Some(face) = self.button_at(finger.at) {
            if face == Face::Tray {
                self.is_tray_open = !self.is_tray_open;
            }
            self.grips.insert(finger.id, Grip::Button(face));
        } else if let Some(PlacedStick { stick, centre }) = self.free_stick_at(finger.at) {
            // The stick comes to a thumb that has missed it.
            let is_on_it = centre.distance(finger.at) <= STICK_RADIUS;
            let origin = if is_on_it { centre } else { finger.at };
            let push = push_of(stick, finger.at - origin);
            self.grips.insert(finger.id, Grip::Stick { stick, origin, push });
        }
        self.report(devices);
    }

    /// A thumb can roll from one round button to another, and keeps one that it only slips off.
    pub fn slide(&mut self, finger: Finger, devices: &mut Devices) {
        let under_finger = self.button_at(finger.at);
        match self.grips.get_mut(&finger.id) {
            Some(Grip::Stick { stick, origin, push }) => {
                *push = push_of(*stick, finger.at - *origin);
            }
            Some(Grip::Button(held @ Face::Round(_))) => {
                if let Some(face @ Face::Round(_)) = under_finger {
                    *held = face;
                }
            }
            Some(Grip::Button(_)) | None => return,
        }
        self.report(devices);
    }

    pub fn lift(&mut self, id: u64, devices: &mut Devices) {
        self.grips.remove(&id);
        self.report(devices);
    }

    /// Lets go of all of them. None can be pressed until they are arranged again.
    pub fn cancel(&mut self, devices: &mut Devices) {
        self.placement = Placement::default();
        self.grips.clear();
        self.report(devices);
    }

    /// Tells the devices of each action whose value has changed.
    fn report(&mut self, devices: &mut Devices) {
        let values = self.held_values();
        for &action in self.values.keys() {
            if !values.contains_key(action) {
                devices.set_on_screen(action, 0.0);
            }
        }
        for (&action, &value) in &values {
            if self.values.get(action) != Some(&value) {
                devices.set_on_screen(action, value);
            }
        }
        self.values = values;
    }

    /// An action that two fingers hold has the greater value.
    fn held_values(&self) -> BTreeMap<&'static str, f32> {
        let mut values = BTreeMap::new();
        let mut hold = |action: Option<&'static str>, value: f32| {
            if let Some(action) = action
                && value > values.get(action).copied().unwrap_or(0.0)
            {
                values.insert(action, value);
            }
        };
        for grip in self.grips.values() {
            match grip {
                Grip::Button(face) => hold(face.action(), 1.0),
                Grip::Stick { stick, push, .. } => {
                    hold(stick.left, -push.x);
                    hold(stick.right, push.x);
                    hold(stick.up, -push.y);
                    hold(stick.down, push.y);
                }
            }
        }
        values
    }

    /// The nearest one that is in reach.
    fn button_at(&self, at: Pos2) -> Option<Face> {
        let mut nearest = None;
        let mut least_distance = f32::INFINITY;
        for button in &self.placement.buttons {
            if let Some(distance) = distance_within_reach(button, at)
                && distance <= least_distance
            {
                nearest = Some(&button.face);
                least_distance = distance;
            }
        }
        nearest.cloned()
    }

    fn free_stick_at(&self, at: Pos2) -> Option<PlacedStick> {
        for placed in &self.placement.sticks {
            if placed.centre.distance(at) <= STICK_REACH && self.grip_on(placed.stick).is_none() {
                return Some(*placed);
            }
        }
        None
    }

    fn grip_on(&self, wanted: Stick) -> Option<&Grip> {
        let mut grips = self.grips.values();
        grips.find(|grip| matches!(grip, Grip::Stick { stick, .. } if *stick == wanted))
    }

    fn is_pressed(&self, wanted: &Face) -> bool {
        let is_lit = *wanted == Face::Tray && self.is_tray_open;
        is_lit
            || self.grips.values().any(|grip| matches!(grip, Grip::Button(face) if face == wanted))
    }

    pub fn paint(&self, brush: &Brush) {
        for placed in &self.placement.sticks {
            if let Some(&Grip::Stick { origin, push, .. }) = self.grip_on(placed.stick) {
                brush.stick(placed.stick, origin, Some(push * STICK_TRAVEL));
            } else {
                brush.stick(placed.stick, placed.centre, None);
            }
        }
        for button in &self.placement.buttons {
            brush.button(button, self.is_pressed(&button.face));
        }
    }
}

/// From a button's edge to a finger that is near enough to press it.
fn distance_within_reach(button: &PlacedButton, at: Pos2) -> Option<f32> {
    if matches!(button.face, Face::Round(_)) {
        let distance = button.rect.center().distance(at) - button.rect.width() / 2.0;
        (distance <= ROUND_REACH).then_some(distance)
    } else {
        let distance = button.rect.distance_to_pos(at);
        (distance <= SMALL_REACH).then_some(distance)
    }
}

/// How a stick is pushed by a thumb that is `offset` from its centre.
fn push_of(stick: Stick, mut offset: Vec2) -> Vec2 {
    if stick.left.is_none() && stick.right.is_none() {
        offset.x = 0.0;
    }
    if stick.up.is_none() && stick.down.is_none() {
        offset.y = 0.0;
    }
    let share = offset.length() / STICK_TRAVEL;
    let strength = ((share - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
    offset.normalized() * strength
}
