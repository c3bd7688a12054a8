//! Shares the player's keys, mouse and gamepads between the menus and the game. The menus, and
//! the HUD under the pointer, get first refusal.

use crate::Error;
use crate::run::Launcher;
use std::collections::{HashMap, HashSet};
use tickwright_media::{Bindings, Control, Devices, KeyLabels, Pad};
use tickwright_sim::Vec2;
use winit::{event::MouseButton, keyboard::KeyCode};

/// The engine's own actions, which come after the game's.
const ACTIONS: [(&str, &str); 10] = [
    ("menu", "Escape PadStart"),
    ("chat", "Enter"),
    ("fullscreen", "F11"),
    ("console", "Backquote"),
    ("debug", "F12"),
    ("replay_pause", "Space PadNorth"),
    ("replay_back", "Comma PadLeft"),
    ("replay_slower", "BracketLeft PadLeftBumper"),
    ("replay_faster", "BracketRight PadRightBumper"),
    ("replay_forward", "Period PadRight"),
];
/// Picture heights a second, with the stick pushed all the way.
const CURSOR_SPEED: f32 = 1.1;

/// Where a press goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listener {
    Menus,
    Game,
    /// The settings, which want a control for an action.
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

pub struct Input {
    pub devices: Devices,
    pub bindings: Bindings,
    pub key_labels: KeyLabels,
    pub listener: Listener,
    pub captured: Option<Control>,
    /// What egui has yet to be given.
    ui_events: Vec<egui::Event>,
    /// Pictures for which it is given nothing.
    settling: u8,
    /// In pixels.
    pointer: Option<Vec2>,
    /// Whether a gamepad moved the pointer last, so that it has to be drawn.
    pad_points: bool,
    pad: HashMap<Pad, f32>,
    /// The pad's buttons that hold down one of the mouse's.
    clicking: HashSet<Pad>,
    /// Keys that are held since a press which the present scene's menus got.
    repeating: HashSet<KeyCode>,
    /// Keys that are held since before the window got the keyboard. X11 calls their first repeat a
    /// press.
    found_down: HashSet<KeyCode>,
    /// Pads report to every program, whichever has the focus.
    has_focus: bool,
}

impl Input {
    pub fn new(launcher: &Launcher) -> Result<Self, Error> {
        Ok(Self {
            devices: Devices::default(),
            bindings: bindings(launcher)?,
            key_labels: KeyLabels::default(),
            listener: Listener::Menus,
            captured: None,
            ui_events: Vec::new(),
            settling: 0,
            pointer: None,
            pad_points: false,
            pad: HashMap::new(),
            clicking: HashSet::new(),
            repeating: HashSet::new(),
            found_down: HashSet::new(),
            has_focus: true,
        })
    }

    /// Each action, and what to call its first control.
    pub fn labels(&self) -> Vec<(&'static str, String)> {
        self.bindings
            .iter()
            .filter_map(|(action, controls)| Some((action, self.key_labels.of(*controls.first()?))))
            .collect()
    }

    /// Queues `fresh`, and returns the events for one picture: up to the first that moves the focus
    /// or presses something. egui takes a picture's events all at once, so on a slow machine "down,
    /// Enter" would otherwise press the wrong button.
    pub fn next_ui_events(&mut self, mut fresh: Vec<egui::Event>) -> Vec<egui::Event> {
        self.ui_events.append(&mut fresh);
        if self.settling > 0 {
            self.settling -= 1;
            return fresh;
        }
        let acts = |event: &egui::Event| match event {
            egui::Event::Key { key, pressed: true, repeat: false, .. } => {
                use egui::Key::{ArrowDown, ArrowUp, Enter, Escape, Tab};
                matches!(key, ArrowDown | ArrowUp | Enter | Escape | Tab)
            }
            other => matches!(other, egui::Event::PointerButton { pressed: false, .. }),
        };
        let count = match self.ui_events.iter().position(acts) {
            // Text that was typed before it has to reach the field first.
            Some(at) if at > 0 && matches!(self.ui_events[at], egui::Event::Key { .. }) => at,
            Some(at) => {
                // A new panel takes one picture to be measured and one to take the focus.
                self.settling = if self.listener == Listener::Game { 0 } else { 2 };
                at + 1
            }
            None => self.ui_events.len(),
        };
        self.ui_events.drain(..count).collect()
    }

    /// Whether egui has yet to take in something that the player did.
    pub fn is_busy(&self) -> bool {
        self.settling > 0 || !self.ui_events.is_empty()
    }

    /// Another scene has begun, which takes only fresh presses.
    pub fn begin_scene(&mut self, listener: Listener) {
        self.listener = listener;
        self.repeating.clear();
    }

    /// Losing the focus lets go of every key, button and stick.
    pub fn set_focus(&mut self, ui: &egui::Context, has_focus: bool) {
        if !has_focus {
            for part in self.pad.keys().copied().collect::<Vec<_>>() {
                self.push(ui, part, 0.0);
            }
            self.devices.release_all();
            self.repeating.clear();
            self.found_down.clear();
        }
        self.has_focus = has_focus;
    }

    /// A key has moved. Returns whether egui may have the event.
    pub fn key(&mut self, ui: &egui::Context, key: KeyCode, change: KeyChange) -> bool {
        match change {
            KeyChange::Pressed if self.found_down.contains(&key) => false,
            KeyChange::Pressed => {
                let is_for_menus = self.press(ui, Control::Key(key), true);
                if is_for_menus {
                    self.repeating.insert(key);
                }
                is_for_menus
            }
            // Repeats come faster than a slow machine takes them, and would go on after the release.
            KeyChange::Repeated => {
                self.repeating.contains(&key) && !self.is_busy() && self.may_repeat(ui, key)
            }
            KeyChange::FoundDown => {
                self.found_down.insert(key);
                false
            }
            KeyChange::Released => {
                self.repeating.remove(&key);
                self.found_down.remove(&key);
                self.press(ui, Control::Key(key), false)
            }
        }
    }

    /// Holding a key types or moves on, but never chooses.
    fn may_repeat(&self, ui: &egui::Context, key: KeyCode) -> bool {
        match key {
            KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Escape => false,
            _ if ui.text_edit_focused() => true,
            KeyCode::Space => false,
            _ => self.listener == Listener::Menus,
        }
    }

    /// The mouse has moved.
    pub fn point(&mut self, pointer: Option<Vec2>) {
        self.pointer = pointer;
        self.pad_points = false;
        self.devices.point(pointer);
    }

    /// Where to draw a gamepad's cursor, in egui's points.
    pub fn pad_cursor(&self, ui: &egui::Context) -> Option<egui::Pos2> {
        self.ui_pointer(ui).filter(|_| self.pad_points && self.listener == Listener::Game)
    }

    fn ui_pointer(&self, ui: &egui::Context) -> Option<egui::Pos2> {
        self.pointer.map(|pixel| egui::pos2(pixel.x, pixel.y) / ui.pixels_per_point())
    }

    fn points_at_hud(&self, ui: &egui::Context) -> bool {
        self.ui_pointer(ui)
            .and_then(|at| ui.layer_id_at(at))
            .is_some_and(|layer| layer.order != egui::Order::Background)
    }

    pub fn scroll(&mut self, ui: &egui::Context, notches: f32) {
        if self.listener == Listener::Game && !self.points_at_hud(ui) {
            self.devices.scroll(notches);
        }
    }

    /// A key or a mouse button has moved. Returns whether egui may have the event.
    pub fn press(&mut self, ui: &egui::Context, control: Control, down: bool) -> bool {
        let is_mouse = matches!(control, Control::Mouse(_));
        if down && self.listener == Listener::Capture {
            self.captured.get_or_insert(control);
            return false;
        }
        let for_hud = if is_mouse { self.points_at_hud(ui) } else { ui.text_edit_focused() };
        let for_game = self.listener == Listener::Game && !for_hud;
        if for_game
            || !down
            || (self.is_bound(control, Some("fullscreen")) && !ui.text_edit_focused())
        {
            self.devices.set(control, f32::from(u8::from(down)));
        }
        !for_game || is_mouse || !down
    }

    fn is_bound(&self, control: Control, to: Option<&str>) -> bool {
        self.bindings.iter().any(|(action, controls)| {
            to.is_none_or(|to| to == action) && controls.contains(&control)
        })
    }

    /// Part of a gamepad has moved.
    pub fn push(&mut self, ui: &egui::Context, part: Pad, value: f32) {
        if !self.has_focus {
            return;
        }
        let was_down = self.pad.insert(part, value).is_some_and(|was| was >= 0.5);
        let down = value >= 0.5;
        let for_game = self.listener == Listener::Game;
        self.devices.set(Control::Pad(part), if for_game { value } else { 0.0 });
        if was_down == down {
            return;
        }
        match self.listener {
            // Also if a menu has opened meanwhile.
            _ if self.clicking.remove(&part) => self.click(ui, part, false),
            Listener::Capture if down => drop(self.captured.get_or_insert(Control::Pad(part))),
            Listener::Menus if down => {
                self.ui_events.extend(menu_key(part).into_iter().flat_map(tap))
            }
            Listener::Game if down && !self.is_bound(Control::Pad(part), None) => {
                self.clicking.insert(part);
                self.click(ui, part, true);
            }
            _ => {}
        }
    }

    /// Two buttons that the game has no use for stand in for the mouse's.
    fn click(&mut self, ui: &egui::Context, part: Pad, pressed: bool) {
        let (mouse, button) = match part {
            Pad::South => (MouseButton::Left, egui::PointerButton::Primary),
            Pad::East => (MouseButton::Right, egui::PointerButton::Secondary),
            _ => return,
        };
        self.press(ui, Control::Mouse(mouse), pressed);
        let click = |pos| egui::Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: egui::Modifiers::NONE,
        };
        self.ui_events.extend(self.ui_pointer(ui).map(click));
    }

    /// Lets the right stick move the pointer, unless the game has a use for it.
    pub fn steer_cursor(&mut self, ui: &egui::Context, viewport: Vec2, seconds: f32) {
        let value = |part: Pad| {
            self.pad
                .get(&part)
                .filter(|_| !self.is_bound(Control::Pad(part), None))
                .copied()
                .unwrap_or(0.0)
        };
        let push = Vec2::new(
            value(Pad::AimRight) - value(Pad::AimLeft),
            value(Pad::AimDown) - value(Pad::AimUp),
        );
        if push != Vec2::ZERO && self.listener == Listener::Game {
            // A light push gives fine aim.
            let moved = self.pointer.unwrap_or(viewport / 2.0)
                + push * push.length() * CURSOR_SPEED * viewport.y * seconds;
            self.point(Some(moved.clamp(Vec2::ZERO, viewport)));
            self.pad_points = true;
            self.ui_events.extend(self.ui_pointer(ui).map(egui::Event::PointerMoved));
        }
    }
}

fn menu_key(part: Pad) -> Option<egui::Key> {
    Some(match part {
        Pad::Up | Pad::MoveUp => egui::Key::ArrowUp,
        Pad::Down | Pad::MoveDown => egui::Key::ArrowDown,
        Pad::Left | Pad::MoveLeft => egui::Key::ArrowLeft,
        Pad::Right | Pad::MoveRight => egui::Key::ArrowRight,
        Pad::South => egui::Key::Enter,
        Pad::East | Pad::Start => egui::Key::Escape,
        _ => return None,
    })
}

fn tap(key: egui::Key) -> [egui::Event; 2] {
    [true, false].map(|pressed| egui::Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: egui::Modifiers::NONE,
    })
}

/// The game's and the engine's actions, with the player's changes.
pub fn bindings(launcher: &Launcher) -> Result<Bindings, Error> {
    let info = launcher.program.info();
    let ours =
        ACTIONS.iter().filter(|(ours, _)| info.actions.iter().all(|(theirs, _)| theirs != ours));
    let all: Vec<_> = info.actions.iter().chain(ours).copied().collect();
    let mut bindings = Bindings::parse(&all)
        .map_err(|why| Error::about(format_args!("{}'s ACTIONS", info.name), why))?;
    for (action, names) in &launcher.settings.current.bindings {
        match bindings.controls_mut(action) {
            Some(controls) => {
                *controls = names.iter().filter_map(|name| name.0.parse().ok()).collect()
            }
            None => tracing::warn!(
                "settings: unknown key `bindings.{}`; the game has no such action",
                action.escape_debug()
            ),
        }
    }
    Ok(bindings)
}

/// A warning for each control of the game's that is also the default for one of the engine's
/// actions. Those for replays are left out, since nobody plays during one.
pub fn clashes(launcher: &Launcher, bindings: &Bindings) -> Vec<String> {
    let is_games = |action: &str| launcher.program.info().actions.iter().any(|it| it.0 == action);
    let is_rebound = |action: &str| launcher.settings.current.bindings.contains_key(action);
    let mut warnings = Vec::new();
    for (ours, defaults) in bindings.iter() {
        if is_games(ours) || is_rebound(ours) || ours.starts_with("replay_") {
            continue;
        }
        for (theirs, controls) in bindings.iter() {
            if !is_games(theirs) || is_rebound(theirs) {
                continue;
            }
            for control in controls.iter().filter(|control| defaults.contains(control)) {
                warnings.push(format!(
                    "{control} is bound to `{theirs}` and also to the engine's `{ours}`; add \
                     `{ours}` to ACTIONS, with another control"
                ));
            }
        }
    }
    warnings
}
