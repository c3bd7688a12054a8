//! Shares the fingers on a touch screen between the menus, the on-screen controls and the game's
//! pointer. A finger stays with whichever it came down on.
//!
//! Places and sizes here are in *dots*: pixels divided by the display's scale, which a page calls
//! CSS pixels. A thumb covers about as many of them on any screen.

mod controls;
mod gestures;
mod gui_pointer;
mod layout;
mod painting;
mod placement;

use super::{Input, InputMode, Source};
use crate::client::style;
use controls::OnScreenControls;
use egui::{Pos2, Rect, Ui};
use gestures::Gestures;
use gui_pointer::GuiPointer;
use layout::ResolvedLayout;
pub use placement::Offer;
use std::collections::HashSet;
use tickwright_media::Control;
use tickwright_sim::{GameInfo, Vec2};
use winit::event::{MouseButton, TouchPhase};
use winit::keyboard::KeyCode;

/// A finger that strays no further than this from where it came down has not moved.
const SLOP: f32 = 10.0;

/// One finger, where it was last seen.
#[derive(Clone, Copy)]
struct Finger {
    id: u64,
    at: Pos2,
}

#[derive(Default)]
pub struct TouchState {
    /// Whether the screen has been touched since a key, the mouse or a gamepad was last used.
    is_in_use: bool,
    /// Whether the mouse has moved since the last frame, with no touch to account for it.
    has_mouse_moved: bool,
    fingers_down: HashSet<u64>,
    layout: ResolvedLayout,
    gui_pointer: GuiPointer,
    controls: OnScreenControls,
    gestures: Gestures,
}

impl Input {
    /// Takes up the game's sticks and buttons. Returns a warning for each mistake in them.
    pub fn load_touch_layout(&mut self, info: &GameInfo) -> Vec<String> {
        self.release_fingers_in_match();
        self.touch.layout = ResolvedLayout::new(&info.touch, info.actions);
        layout::mistakes(&info.touch, &self.bindings)
    }

    /// The finger `id` has come down on this pixel, moved to it or lifted from it.
    pub fn on_touch(&mut self, gui: &egui::Context, id: u64, phase: TouchPhase, pixel: Vec2) {
        let at = egui::pos2(pixel.x, pixel.y) / self.display_scale;
        let finger = Finger { id, at };
        self.touch.has_mouse_moved = false;
        match phase {
            TouchPhase::Started => self.on_finger_down(gui, finger),
            TouchPhase::Moved => self.on_finger_moved(finger),
            TouchPhase::Ended => {
                self.on_finger_moved(finger);
                self.on_finger_up(id);
            }
            TouchPhase::Cancelled => self.release_fingers(),
        }
    }

    fn on_finger_down(&mut self, gui: &egui::Context, finger: Finger) {
        if !self.touch.fingers_down.insert(finger.id) {
            // Its lifting went unreported.
            self.release_fingers();
            self.touch.fingers_down.insert(finger.id);
        }
        self.touch.is_in_use = true;
        self.gamepad.has_moved_pointer = false;
        self.couch.note_use(Source::Keyboard);

        let points_per_dot = self.points_per_dot(gui);
        let is_on_hud = self.has_hud_at(gui, finger.at * self.display_scale);
        // A control that has found no room beside the HUD lies over it.
        let is_for_controls = if is_on_hud {
            self.touch.controls.cover(finger.at)
        } else {
            self.touch.controls.are_in_reach(finger.at)
        };

        if self.mode == InputMode::Capture {
            // There may be no key to back out by.
            self.capture(Control::Key(KeyCode::Escape));
        } else if is_for_controls {
            self.touch.controls.press(finger, &mut self.devices);
        } else if is_on_hud || self.mode == InputMode::Menus {
            if self.touch.gestures.is_under_way() {
                self.touch.gui_pointer.cancel(&mut self.gui_events);
            }
            self.touch.gui_pointer.press(finger, points_per_dot, &mut self.gui_events);
        } else {
            self.press_on_match(finger, points_per_dot);
        }
    }

    /// As with the mouse, egui hears of it too, since a HUD may have widgets that are in no area.
    fn press_on_match(&mut self, finger: Finger, points_per_dot: f32) {
        if self.touch.gestures.is_under_way() {
            self.touch.gui_pointer.cancel(&mut self.gui_events);
        } else {
            self.touch.gui_pointer.press(finger, points_per_dot, &mut self.gui_events);
        }
        self.touch.gestures.display_scale = self.display_scale;
        self.touch.gestures.has_long_press = self.bindings.has(Control::Mouse(MouseButton::Right));
        self.touch.gestures.press(finger, &mut self.devices);
    }

    /// Each of the three ignores a finger that is not its own.
    fn on_finger_moved(&mut self, finger: Finger) {
        self.touch.gui_pointer.slide(finger, &mut self.gui_events);
        self.touch.controls.slide(finger, &mut self.devices);
        self.touch.gestures.slide(finger, &mut self.devices);
    }

    fn on_finger_up(&mut self, id: u64) {
        self.touch.fingers_down.remove(&id);
        self.touch.gui_pointer.lift(id, &mut self.gui_events);
        self.touch.controls.lift(id, &mut self.devices);
        self.touch.gestures.lift(id, &mut self.devices);
    }

    /// Lets go of all that fingers hold, and clicks nothing.
    pub(super) fn release_fingers(&mut self) {
        self.touch.fingers_down.clear();
        self.touch.gui_pointer.cancel(&mut self.gui_events);
        self.release_fingers_in_match();
    }

    pub(super) fn release_fingers_in_match(&mut self) {
        self.touch.controls.cancel(&mut self.devices);
        self.touch.gestures.cancel(&mut self.devices);
    }

    /// A key, the mouse or a gamepad has been used, so the on-screen controls go.
    pub(super) fn leave_touch(&mut self) {
        if self.touch.is_in_use {
            self.touch.is_in_use = false;
            self.release_fingers();
            self.devices.set_pointer_radius(0.0);
            self.devices.point(self.pointer);
        }
    }

    /// Returns whether a move of the mouse is to count. X11 has the mouse follow the first finger,
    /// and reports that just before the touch.
    pub(super) fn accept_mouse_move(&mut self, is_in_window: bool) -> bool {
        if !self.touch.fingers_down.is_empty() {
            return false;
        }
        self.touch.has_mouse_moved |= is_in_window;
        self.touch.gestures.forget_pointer();
        true
    }

    /// Lets `seconds` pass for the fingers. Call it once a frame, before the devices are read.
    pub fn advance_touch(&mut self, gui: &egui::Context, seconds: f32) {
        if std::mem::take(&mut self.touch.has_mouse_moved) {
            self.leave_touch();
        }
        // A player may aim by a tap and then fire by a button.
        let keeps_pointer = self.touch.controls.is_held();
        self.touch.gestures.advance(seconds, keeps_pointer, &mut self.devices);
        style::set_touched(gui, self.touch.is_in_use);
    }

    /// Places and paints the sticks and buttons, if the player is using the touch screen. Call it
    /// after the HUD has been shown.
    pub fn show_touch_controls(&mut self, ui: &Ui, offer: Offer) {
        if !self.touch.is_in_use || self.mode != InputMode::Game {
            return;
        }
        let points_per_dot = self.points_per_dot(ui.ctx());
        let screen = ui.ctx().content_rect() / points_per_dot;
        let mut hud = Vec::new();
        for area in hud_areas(ui.ctx()) {
            hud.push(area / points_per_dot);
        }
        self.touch.controls.arrange(&self.touch.layout, offer, screen, &hud);

        let brush = painting::Brush::new(ui, points_per_dot);
        self.touch.controls.paint(&brush);
        if let Some(at) = self.touch.gestures.long_press() {
            brush.long_press(at);
        }
    }

    /// What the button for `action` says, while the player is using the touch screen.
    pub(super) fn touch_label(&self, action: &str) -> Option<&str> {
        if self.touch.is_in_use { self.touch.layout.label(action) } else { None }
    }

    /// The least room that the game wants for its HUD on a phone or a split screen, in points.
    pub fn hud_size(&self) -> Vec2 {
        self.touch.layout.hud_size
    }

    fn points_per_dot(&self, gui: &egui::Context) -> f32 {
        self.display_scale / gui.pixels_per_point()
    }
}

/// The parts of the HUD that take clicks, in points.
fn hud_areas(gui: &egui::Context) -> Vec<Rect> {
    let mut areas = Vec::new();
    for layer in gui.memory(|memory| memory.areas().visible_layer_ids()) {
        if layer.order == egui::Order::Middle
            && let Some(area) = gui.memory(|memory| memory.area_rect(layer.id))
            && gui.layer_id_at(area.center()) == Some(layer)
        {
            areas.push(area);
        }
    }
    areas
}
