//! Shares the keys, the mouse, gamepads and fingers between the menus and the game's players. The
//! menus, and the HUD under the pointer, get first refusal.

pub mod bindings;
mod couch;
mod cursors;
mod device;
pub mod engine_actions;
mod event_queue;
mod gamepad;
mod halves;
mod key_cursor;
mod player;
mod reading;
mod touch;

use super::style::Screen;
pub use couch::{Couch, JoinPress, Source};
pub use device::Device;
use event_queue::EventQueue;
use gamepad::GamepadState;
pub use player::ScreenPart;
pub use reading::{Labels, controls_on};
use std::collections::HashSet;
use tickwright_media::{Bindings, Control, Devices, KeyLabels, Pad};
use tickwright_runtime::{Error, Launcher};
use tickwright_sim::Vec2;
pub use touch::Offer;
use touch::TouchState;
use winit::event::ElementState;
use winit::keyboard::KeyCode;

/// What a further player joins by, and leaves by. The menus have no other use for either.
const JOIN_KEY: KeyCode = KeyCode::F2;
const JOIN_BUTTON: Pad = Pad::West;

/// Where a press goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputMode {
    Menus,
    Game,
    /// To the settings, which wait for an action's new control.
    Capture,
}

#[derive(Clone, Copy)]
pub enum KeyChange {
    Pressed,
    /// The system repeats a key that is held.
    Repeated,
    /// It was down already when the window got the keyboard.
    FoundDown,
    Released,
}

/// Whose action awaits its new control.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rebinding {
    /// Their place among the players at this machine.
    pub player: usize,
    pub action: &'static str,
}

pub struct Input {
    /// All devices as one. With several players, the one who has the mouse reads these.
    pub devices: Devices,
    /// A lone player's, which hold everyone's controls for the engine's own actions.
    pub bindings: Bindings,
    pub couch: Couch,
    /// What a press of the button for joining has asked for since the last frame.
    pub join_press: Option<JoinPress>,
    /// The same during a frame, for a menu to take if players may join there.
    pub offered_join: Option<JoinPress>,
    pub key_labels: KeyLabels,
    /// The first control that was pressed in [`InputMode::Capture`], for the settings to take.
    pub captured: Option<Control>,
    /// What that control is for, while it is awaited.
    pub rebinding: Option<Rebinding>,
    mode: InputMode,
    gui_events: EventQueue,
    /// In pixels; `None` outside the window.
    pointer: Option<Vec2>,
    gamepad: GamepadState,
    touch: TouchState,
    /// As the system gives it: 2 or 3 on a phone.
    display_scale: f32,
    /// Keys that are held since a press which the present scene's menus got.
    repeating_keys: HashSet<KeyCode>,
    /// Keys that are held since before the window got the keyboard. X11 calls their first repeat a
    /// press.
    keys_found_down: HashSet<KeyCode>,
    /// Pads report to every program, whichever has the focus.
    has_focus: bool,
}

impl Input {
    pub fn new(launcher: &Launcher) -> Result<Self, Error> {
        let devices = Devices::default();
        let bindings = bindings::load(launcher)?;
        let needs_mouse = engine_actions::uses_mouse(&bindings);
        Ok(Self {
            couch: Couch::new(&launcher.players, &launcher.settings.current, needs_mouse, &devices),
            devices,
            bindings,
            join_press: None,
            offered_join: None,
            key_labels: KeyLabels::default(),
            captured: None,
            rebinding: None,
            mode: InputMode::Menus,
            gui_events: EventQueue::default(),
            pointer: None,
            gamepad: GamepadState::default(),
            touch: TouchState::default(),
            display_scale: 1.0,
            repeating_keys: HashSet::new(),
            keys_found_down: HashSet::new(),
            has_focus: true,
        })
    }

    /// Suits the menus, or in a match the HUD, to a window of `viewport` pixels. Returns the pixels
    /// to a point that egui is to use in the next frame.
    pub fn fit_to_screen(
        &mut self,
        gui: &egui::Context,
        viewport: Vec2,
        display_scale: f32,
    ) -> f32 {
        self.display_scale = display_scale;
        let screen = Screen { viewport, display_scale };
        screen.tell_widgets(gui);
        if self.mode == InputMode::Game {
            screen.scale_for(self.hud_size())
        } else {
            screen.menu_scale()
        }
    }

    pub fn mode(&self) -> InputMode {
        self.mode
    }

    /// Notes how many players have a seat in the match.
    pub fn set_seated(&mut self, count: usize) {
        let count = count.min(self.couch.players.len());
        if self.couch.is_in_use() != (count > 1) {
            self.release_controls();
        }
        self.couch.seated = count;
    }

    fn release_controls(&mut self) {
        self.devices.release_all();
        for player in &mut self.couch.players {
            player.release_all();
        }
    }

    /// In a match the button may be the game's, so there it counts only on a device that is nobody's.
    fn press_join(&mut self, source: Source) {
        let is_spare = self.couch.is_in_use() && self.couch.is_free(source);
        if self.mode == InputMode::Menus || is_spare {
            self.join_press = self.couch.meaning_of_join_press(source);
        }
    }

    /// Queues the window's new events, and returns those that egui is to have in this frame.
    pub fn next_gui_events(&mut self, new_events: Vec<egui::Event>) -> Vec<egui::Event> {
        for event in new_events {
            self.gui_events.push(event);
        }
        self.gui_events.take_for_frame(self.mode)
    }

    /// Whether egui has yet to take in something that the player did.
    pub fn is_busy(&self) -> bool {
        self.gui_events.is_busy()
    }

    /// Another scene has begun, which takes only fresh presses.
    pub fn begin_scene(&mut self, mode: InputMode) {
        self.mode = mode;
        self.repeating_keys.clear();
        self.release_fingers_in_match();
    }

    /// Changes the mode within a scene. If that takes the controls from the game, they are let go.
    pub fn set_mode(&mut self, mode: InputMode) {
        if self.mode == InputMode::Game && mode != InputMode::Game {
            self.release_fingers_in_match();
            self.release_controls();
        }
        self.mode = mode;
    }

    /// Losing the focus lets go of every key, button, stick and finger.
    pub fn set_focus(&mut self, gui: &egui::Context, has_focus: bool) {
        if !has_focus {
            self.release_pads(gui);
            self.release_fingers();
            self.release_controls();
            self.repeating_keys.clear();
            self.keys_found_down.clear();
        }
        self.has_focus = has_focus;
    }

    /// A key has moved. Returns whether egui may have the event.
    pub fn on_key(&mut self, gui: &egui::Context, key: KeyCode, change: KeyChange) -> bool {
        match change {
            KeyChange::Pressed if self.keys_found_down.contains(&key) => false,
            KeyChange::Pressed => {
                let is_for_gui = self.on_button(gui, Control::Key(key), ElementState::Pressed);
                if is_for_gui {
                    self.repeating_keys.insert(key);
                }
                is_for_gui
            }
            // Repeats come faster than a slow machine takes them, and would go on after the release.
            KeyChange::Repeated => {
                self.repeating_keys.contains(&key) && !self.is_busy() && self.may_repeat(gui, key)
            }
            KeyChange::FoundDown => {
                self.keys_found_down.insert(key);
                false
            }
            KeyChange::Released => {
                self.repeating_keys.remove(&key);
                self.keys_found_down.remove(&key);
                self.on_button(gui, Control::Key(key), ElementState::Released)
            }
        }
    }

    /// Holding a key types or moves on, but never chooses.
    fn may_repeat(&self, gui: &egui::Context, key: KeyCode) -> bool {
        match key {
            KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Escape => false,
            _ if self.is_typing(gui) => true,
            KeyCode::Space => false,
            _ => self.mode == InputMode::Menus,
        }
    }

    /// A key or a mouse button has gone down or up. Returns whether egui may have the event.
    pub fn on_button(
        &mut self,
        gui: &egui::Context,
        control: Control,
        state: ElementState,
    ) -> bool {
        // Both hear of a release, whichever of them had the press.
        if state == ElementState::Released {
            self.set_control(control, 0.0);
            self.point_with_key(gui, control, state);
            return true;
        }
        if self.mode == InputMode::Capture {
            self.capture(control);
            return false;
        }

        if control == Control::Key(JOIN_KEY) {
            self.press_join(Source::Keyboard);
        } else {
            self.couch.note_use(Source::Keyboard);
        }

        let is_mouse = matches!(control, Control::Mouse(_));
        let is_typing = self.is_typing(gui);
        // Typing may be on the screen's own keyboard.
        if is_mouse || !is_typing {
            self.leave_touch();
        }
        let is_for_hud = if is_mouse { self.points_at_hud(gui) } else { is_typing };
        let is_for_game = self.mode == InputMode::Game && !is_for_hud;
        let toggles_fullscreen = !is_typing && self.is_bound_to(control, "fullscreen");
        if is_for_game || toggles_fullscreen {
            self.set_control(control, 1.0);
        }
        if is_for_game {
            self.point_with_key(gui, control, state);
        }
        is_mouse || !is_for_game
    }

    /// Both players at a keyboard hear every key, and their bindings say whose it is.
    fn set_control(&mut self, control: Control, value: f32) {
        self.devices.set(control, value);
        for player in &mut self.couch.players {
            if player.device == Device::RightKeys && player.device.has(control) {
                player.devices.set(control, value);
            }
            if value > 0.0
                && player.device.has(control)
                && engine_actions::is_for_game(&player.bindings, control)
            {
                player.is_settled = true;
            }
        }
    }

    /// Whether a text field has the keyboard: one of the menus, or of a split screen's HUD.
    fn is_typing(&self, gui: &egui::Context) -> bool {
        gui.text_edit_focused()
            || self.mouse_part().is_some_and(|part| part.hud.text_edit_focused())
    }

    /// The part of a split screen that the mouse is for, while it is played in.
    fn mouse_part(&self) -> Option<&ScreenPart> {
        if self.mode == InputMode::Game { self.couch.mouse_player()?.part.as_ref() } else { None }
    }

    /// The mouse has moved to this pixel, or left the window.
    pub fn on_pointer(&mut self, pointer: Option<Vec2>) {
        if !self.accept_mouse_move(pointer.is_some()) {
            return;
        }
        self.pointer = pointer;
        self.gamepad.has_moved_pointer = false;
        self.devices.point(pointer);
    }

    /// The wheel has turned.
    pub fn on_scroll(&mut self, gui: &egui::Context, notches: f32) {
        self.leave_touch();
        if self.mode == InputMode::Game && !self.points_at_hud(gui) {
            self.devices.scroll(notches);
        }
    }

    fn capture(&mut self, control: Control) {
        if self.captured.is_none() {
            self.captured = Some(control);
        }
    }

    fn pointer_in_points(&self, gui: &egui::Context) -> Option<egui::Pos2> {
        let pixel = self.pointer?;
        Some(egui::pos2(pixel.x, pixel.y) / gui.pixels_per_point())
    }

    fn points_at_hud(&self, gui: &egui::Context) -> bool {
        self.pointer.is_some_and(|pixel| self.has_hud_at(gui, egui::pos2(pixel.x, pixel.y)))
    }

    /// Whether the mouse or a finger would press the HUD at this pixel.
    fn has_hud_at(&self, gui: &egui::Context, pixel: egui::Pos2) -> bool {
        is_on_hud(gui, pixel / gui.pixels_per_point())
            || self.mouse_part().is_some_and(|part| part.has_hud_at(pixel))
    }

    fn is_bound_to(&self, control: Control, action: &str) -> bool {
        self.bindings.controls(action).contains(&control)
    }
}

/// `position` is in the points of `gui`.
pub fn is_on_hud(gui: &egui::Context, position: egui::Pos2) -> bool {
    gui.layer_id_at(position).is_some_and(|layer| layer.order != egui::Order::Background)
}
