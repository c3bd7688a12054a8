//! Where on the screen the sticks and buttons go.

use super::layout::{LabelledAction, ResolvedLayout};
use egui::{Pos2, Rect, Vec2, pos2, vec2};
use tickwright_sim::touch::Stick;

pub const STICK_RADIUS: f32 = 56.0;
/// From the sides and the bottom of the screen to what the thumbs work. It clears rounded corners.
const THUMB_MARGIN: Vec2 = vec2(24.0, 36.0);
/// The round buttons, from the bottom right corner of the room that they have.
const THUMB_SLOTS: [Slot; 4] = [
    Slot { centre: vec2(-42.0, -42.0), diameter: 84.0 },
    Slot { centre: vec2(-126.0, -33.0), diameter: 66.0 },
    Slot { centre: vec2(-33.0, -126.0), diameter: 66.0 },
    Slot { centre: vec2(-108.0, -108.0), diameter: 66.0 },
];
const SMALL_HEIGHT: f32 = 40.0;
const SMALL_WIDTH: f32 = 58.0;
const TRAY_BUTTON_WIDTH: f32 = 84.0;
/// Between two small buttons, and between any control and the HUD or the top of the screen.
const GAP: f32 = 8.0;
/// A control gives way to the HUD by at most this share of the screen's height.
const LONGEST_DETOUR: f32 = 0.4;

struct Slot {
    centre: Vec2,
    diameter: f32,
}

/// Which of the controls that not every player needs are to be shown.
#[derive(Clone, Copy)]
pub struct Offer {
    /// Whether the player has a seat, and so needs what the thumbs work.
    pub is_playing: bool,
    pub has_chat: bool,
}

#[derive(Default)]
pub struct Placement {
    pub sticks: Vec<PlacedStick>,
    pub buttons: Vec<PlacedButton>,
}

#[derive(Clone, Copy)]
pub struct PlacedStick {
    pub stick: Stick,
    pub centre: Pos2,
}

pub struct PlacedButton {
    pub face: Face,
    pub rect: Rect,
}

/// What a button looks like, and what it does.
#[derive(Clone, PartialEq)]
pub enum Face {
    Round(LabelledAction),
    Small(LabelledAction),
    Menu,
    Chat,
    /// It opens and shuts the tray of the buttons that have no room under the thumb.
    Tray,
}

impl Face {
    pub fn action(&self) -> Option<&'static str> {
        match self {
            Self::Round(button) | Self::Small(button) => Some(button.action),
            Self::Menu => Some("menu"),
            Self::Chat => Some("chat"),
            Self::Tray => None,
        }
    }
}

/// The screen, and the parts of it that the HUD has.
pub struct Room<'a> {
    pub screen: Rect,
    pub hud: &'a [Rect],
}

impl Room<'_> {
    /// How far `rect` has to go up or down to be clear of the HUD. If that is too far, it stays.
    fn detour(&self, rect: Rect, direction: Vec2) -> Vec2 {
        let mut distance = 0.0;
        while distance <= LONGEST_DETOUR * self.screen.height() {
            let moved = rect.translate(direction * distance).expand(GAP / 2.0);
            if !self.hud.iter().any(|area| area.intersects(moved)) {
                return direction * distance;
            }
            distance += GAP / 2.0;
        }
        Vec2::ZERO
    }
}

impl Placement {
    pub fn new(layout: &ResolvedLayout, offer: Offer, is_tray_open: bool, room: &Room) -> Self {
        let mut placement = Self::default();
        let mut top_row = vec![Face::Menu];
        if offer.has_chat {
            top_row.push(Face::Chat);
        }
        top_row.extend(layout.small_buttons.iter().cloned().map(Face::Small));

        let mut tray: &[LabelledAction] = &[];
        if offer.is_playing {
            let round_count = layout.buttons.len().min(THUMB_SLOTS.len());
            placement.add_sticks(&layout.sticks, room);
            placement.add_round_buttons(&layout.buttons[..round_count], room);
            tray = &layout.buttons[round_count..];
        }
        if !tray.is_empty() {
            top_row.push(Face::Tray);
        }

        let below = placement.add_rows(top_row, SMALL_WIDTH, room.screen.top(), room);
        if is_tray_open {
            let faces = tray.iter().cloned().map(Face::Small).collect();
            placement.add_rows(faces, TRAY_BUTTON_WIDTH, below, room);
        }
        placement
    }

    fn add_sticks(&mut self, sticks: &[Stick], room: &Room) {
        let centres = room.screen.shrink2(THUMB_MARGIN).shrink(STICK_RADIUS);
        for (&stick, corner) in sticks.iter().zip([centres.left_bottom(), centres.right_bottom()]) {
            let rect = Rect::from_center_size(corner, Vec2::splat(2.0 * STICK_RADIUS));
            self.sticks.push(PlacedStick { stick, centre: corner + room.detour(rect, Vec2::UP) });
        }
    }

    /// They go in the bottom right corner. If a stick has that, they go beside it or above it.
    fn add_round_buttons(&mut self, buttons: &[LabelledAction], room: &Room) {
        let mut corner = room.screen.right_bottom() - THUMB_MARGIN;
        if let Some(right_stick) = self.sticks.get(1) {
            let clearance = STICK_RADIUS + 3.0 * GAP;
            if room.screen.width() > room.screen.height() {
                corner.x = right_stick.centre.x - clearance;
            } else {
                corner.y = right_stick.centre.y - clearance;
            }
        }

        let mut rects = Vec::new();
        let mut bounds = Rect::NOTHING;
        for slot in &THUMB_SLOTS[..buttons.len()] {
            let rect = Rect::from_center_size(corner + slot.centre, Vec2::splat(slot.diameter));
            bounds = bounds.union(rect);
            rects.push(rect);
        }
        let detour = room.detour(bounds, Vec2::UP);
        for (button, rect) in buttons.iter().zip(rects) {
            let face = Face::Round(button.clone());
            self.buttons.push(PlacedButton { face, rect: rect.translate(detour) });
        }
    }

    /// Fills rows from the right, downwards from `top`. Returns where they end.
    fn add_rows(&mut self, faces: Vec<Face>, label_width: f32, top: f32, room: &Room) -> f32 {
        let right = room.screen.right() - GAP;
        let mut corner = pos2(right, top + GAP);
        let mut buttons = Vec::new();
        let mut bounds = Rect::NOTHING;
        for face in faces {
            let width = if matches!(face, Face::Small(_)) { label_width } else { SMALL_HEIGHT };
            if corner.x - width < room.screen.left() + GAP {
                corner = pos2(right, corner.y + SMALL_HEIGHT + GAP);
            }
            let rect = Rect::from_min_size(corner - vec2(width, 0.0), vec2(width, SMALL_HEIGHT));
            corner.x -= width + GAP;
            bounds = bounds.union(rect);
            buttons.push(PlacedButton { face, rect });
        }

        let detour = room.detour(bounds, Vec2::DOWN);
        for mut button in buttons {
            button.rect = button.rect.translate(detour);
            self.buttons.push(button);
        }
        bounds.bottom() + detour.y
    }
}
