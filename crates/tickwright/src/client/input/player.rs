//! The devices and the pointer of one of several players.

use super::device::Device;
use super::event_queue::EventQueue;
use super::key_cursor::KeyCursor;
use super::{InputMode, is_on_hud};
use egui::{Event, Pos2, Rect};
use tickwright_media::{Bindings, Devices};
use tickwright_sim::Vec2;

pub struct PlayerInput {
    /// It names the person in the settings, and their profile.
    pub number: usize,
    pub device: Device,
    /// The game's actions as this player has them, and the engine's as everyone has.
    pub bindings: Bindings,
    /// `None` unless the screen is split.
    pub part: Option<ScreenPart>,
    /// Which gamepad is theirs. `None` while they wait for one, or have keys.
    pub(super) pad: Option<usize>,
    /// Whether the gamepad that they wait for is one that was unplugged.
    pub(super) has_lost_pad: bool,
    /// Whether they have chosen or used their device. Until then it is only a guess, and they take a
    /// free gamepad in its place.
    pub(super) is_settled: bool,
    /// Unused by whoever has the mouse, who reads the window's own.
    pub(super) devices: Devices,
    /// Where their gamepad or their keys point, in the window's pixels.
    pub(super) cursor: Option<Vec2>,
    pub(super) key_cursor: KeyCursor,
    /// What that cursor has done, for the HUD of their part.
    pub(super) hud_events: EventQueue,
}

/// One player's part of a split screen.
#[derive(Clone)]
pub struct ScreenPart {
    /// In the window's pixels.
    pub area: Rect,
    /// What their HUD is laid out in.
    pub hud: egui::Context,
}

impl ScreenPart {
    /// A pixel of the window in the points of this part's HUD.
    pub fn point_at(&self, pixel: Pos2) -> Pos2 {
        (pixel - self.area.min.to_vec2()) / self.hud.pixels_per_point()
    }

    pub(super) fn has_hud_at(&self, pixel: Pos2) -> bool {
        self.area.contains(pixel) && is_on_hud(&self.hud, self.point_at(pixel))
    }
}

impl PlayerInput {
    /// `window_devices` are those of the window as a whole.
    pub(super) fn new(number: usize, device: Device, window_devices: &Devices) -> Self {
        Self {
            number,
            device,
            bindings: Bindings::default(),
            part: None,
            pad: None,
            has_lost_pad: false,
            is_settled: false,
            devices: Devices::in_step_with(window_devices),
            cursor: None,
            key_cursor: KeyCursor::default(),
            hud_events: EventQueue::default(),
        }
    }

    pub fn waits_for_pad(&self) -> bool {
        self.device == Device::Gamepad && self.pad.is_none()
    }

    /// Changes their device, and lets go of all that they held with the old one.
    pub(super) fn switch_to(&mut self, device: Device, pad: Option<usize>) {
        if device != Device::Gamepad {
            self.cursor = None;
            self.devices.point(None);
        }
        self.device = device;
        self.pad = pad;
        self.has_lost_pad = false;
        self.release_all();
    }

    pub(super) fn release_all(&mut self) {
        self.devices.release_all();
        self.key_cursor = KeyCursor::default();
    }

    /// Their cursor starts afresh in a part that has moved.
    pub fn set_part(&mut self, part: Option<ScreenPart>) {
        if part.as_ref().map(|new| new.area) != self.part.as_ref().map(|old| old.area) {
            self.cursor = None;
            self.devices.point(None);
        }
        self.part = part;
    }

    /// Where to draw their cursor, in the window's pixels.
    pub fn cursor(&self) -> Option<Vec2> {
        self.cursor
    }

    /// What their cursor has for their HUD in this frame.
    pub fn take_hud_events(&mut self) -> Vec<Event> {
        self.hud_events.take_for_frame(InputMode::Game)
    }
}
