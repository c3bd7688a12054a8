//! A gamepad as a mouse, where the game has no use for its parts. A lone player's moves the
//! window's pointer, and each of several players has a cursor of their own, as has the right half of
//! the keyboard.

use super::device::Device;
use super::key_cursor;
use super::player::PlayerInput;
use super::{Input, InputMode, engine_actions, is_on_hud};
use egui::{Event, Modifiers, PointerButton, Pos2, Rect, pos2};
use tickwright_media::{Bindings, Control, Pad};
use tickwright_sim::Vec2;
use winit::event::{ElementState, MouseButton};

/// Heights of the view a second, with the stick pushed all the way.
const CURSOR_SPEED: f32 = 1.1;
/// How far a cursor may be from what its player means, as a share of the view's height.
const CURSOR_RADIUS: f32 = 0.016;

/// The parts that stand in for the mouse's buttons. The trigger leaves the thumb free to drag.
pub const MOUSE_BUTTONS: [(Pad, MouseButton); 3] = [
    (Pad::RightTrigger, MouseButton::Left),
    (Pad::South, MouseButton::Left),
    (Pad::East, MouseButton::Right),
];

impl Input {
    pub(super) fn click_with_pad(
        &mut self,
        gui: &egui::Context,
        pad: usize,
        part: Pad,
        state: ElementState,
    ) {
        let Some(&(_, button)) = MOUSE_BUTTONS.iter().find(|(listed, _)| *listed == part) else {
            return;
        };
        if !self.couch.is_in_use() {
            self.on_button(gui, Control::Mouse(button), state);
            if let Some(position) = self.pointer_in_points(gui) {
                self.gui_events.push(button_event(position, button, state));
            }
            return;
        }

        if let Some(owner) = self.couch.owner_of(pad) {
            self.click_with_cursor(gui, owner, button, state);
        }
    }

    /// Has a key move or click the cursor of the keyboard's right half, if it is one for that.
    pub(super) fn point_with_key(
        &mut self,
        gui: &egui::Context,
        control: Control,
        state: ElementState,
    ) {
        let Control::Key(key) = control else { return };
        let has_it = |player: &PlayerInput| {
            player.device == Device::RightKeys && key_cursor::serves_cursor(key, &player.bindings)
        };
        let Some(owner) = self.couch.players.iter().position(has_it) else { return };
        match key_cursor::button_of(key) {
            Some(button) => self.click_with_cursor(gui, owner, button, state),
            None => self.couch.players[owner].key_cursor.set(key, state.is_pressed()),
        }
    }

    fn click_with_cursor(
        &mut self,
        gui: &egui::Context,
        owner: usize,
        button: MouseButton,
        state: ElementState,
    ) {
        let player = &mut self.couch.players[owner];
        if !state.is_pressed() {
            player.devices.set(Control::Mouse(button), 0.0);
        } else if !player.points_at_hud(gui) {
            player.devices.set(Control::Mouse(button), 1.0);
        }
        self.tell_hud(gui, owner, |position| button_event(position, button, state));
    }

    /// Lets each right stick move its pointer for `seconds`, unless the game has a use for it.
    pub fn move_pad_cursor(&mut self, gui: &egui::Context, viewport: Vec2, seconds: f32) {
        if self.mode != InputMode::Game {
            return;
        }
        if self.couch.is_in_use() {
            for player in 0..self.couch.seated {
                self.move_own_cursor(gui, player, viewport, seconds);
            }
            return;
        }

        let velocity = velocity(&self.bindings, |part| self.gamepad.furthest(part));
        if velocity == Vec2::ZERO {
            return;
        }
        let moved = self.pointer.unwrap_or(viewport / 2.0) + velocity * viewport.y * seconds;
        self.on_pointer(Some(moved.clamp(Vec2::ZERO, viewport)));
        self.gamepad.has_moved_pointer = true;
        if let Some(position) = self.pointer_in_points(gui) {
            self.gui_events.push(Event::PointerMoved(position));
        }
    }

    fn move_own_cursor(&mut self, gui: &egui::Context, index: usize, viewport: Vec2, seconds: f32) {
        let player = &mut self.couch.players[index];
        let velocity = match player.pad {
            Some(pad) => velocity(&player.bindings, |part| self.gamepad.value(pad, part)),
            None if player.device == Device::RightKeys => player.key_cursor.advance(seconds),
            None => return,
        };
        // Where the mouse matters, the cursor is there from the start.
        let has_free_stick = !player.bindings.has(Control::Pad(Pad::AimRight));
        let is_wanted = has_free_stick && engine_actions::uses_mouse(&player.bindings);
        if player.cursor.is_none() && velocity == Vec2::ZERO && !is_wanted {
            return;
        }

        let area = match &player.part {
            Some(part) => part.area,
            None => Rect::from_min_max(Pos2::ZERO, pos2(viewport.x, viewport.y)),
        };
        let start = player.cursor.map_or(area.center(), |cursor| pos2(cursor.x, cursor.y));
        let movement = velocity * area.height() * seconds;
        let moved = area.clamp(start + egui::vec2(movement.x, movement.y));
        let cursor = Some(Vec2::new(moved.x, moved.y));
        if cursor != player.cursor {
            player.cursor = cursor;
            player.devices.point(cursor);
            player.devices.set_pointer_radius(CURSOR_RADIUS * area.height());
            self.tell_hud(gui, index, Event::PointerMoved);
        }
    }

    /// Gives a player's HUD the event that `at` makes of their cursor's position.
    fn tell_hud(&mut self, gui: &egui::Context, player: usize, at: impl FnOnce(Pos2) -> Event) {
        let player = &mut self.couch.players[player];
        let Some(cursor) = player.cursor else { return };
        let pixel = pos2(cursor.x, cursor.y);
        match &player.part {
            Some(part) => player.hud_events.push(at(part.point_at(pixel))),
            None => self.gui_events.push(at(pixel / gui.pixels_per_point())),
        }
    }

    /// Where to draw a lone player's gamepad cursor, in egui's points.
    pub fn pad_cursor(&self, gui: &egui::Context) -> Option<Pos2> {
        let is_shown = self.gamepad.has_moved_pointer && !self.couch.is_in_use();
        if is_shown && self.mode == InputMode::Game { self.pointer_in_points(gui) } else { None }
    }
}

impl PlayerInput {
    fn points_at_hud(&self, gui: &egui::Context) -> bool {
        let Some(cursor) = self.cursor else { return false };
        let pixel = pos2(cursor.x, cursor.y);
        match &self.part {
            Some(part) => part.has_hud_at(pixel),
            None => is_on_hud(gui, pixel / gui.pixels_per_point()),
        }
    }
}

/// In heights of the view a second. `value` says how far a part is pushed.
fn velocity(bindings: &Bindings, value: impl Fn(Pad) -> f32) -> Vec2 {
    let unbound = |part| if bindings.has(Control::Pad(part)) { 0.0 } else { value(part) };
    let stick = Vec2::new(
        unbound(Pad::AimRight) - unbound(Pad::AimLeft),
        unbound(Pad::AimDown) - unbound(Pad::AimUp),
    );
    // The speed goes with the square of the push, so that a light one gives fine aim.
    stick * stick.length() * CURSOR_SPEED
}

fn button_event(pos: Pos2, button: MouseButton, state: ElementState) -> Event {
    let is_left = button == MouseButton::Left;
    let button = if is_left { PointerButton::Primary } else { PointerButton::Secondary };
    Event::PointerButton { pos, button, pressed: state.is_pressed(), modifiers: Modifiers::NONE }
}
