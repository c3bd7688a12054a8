//! Somebody at an [`App`], with a keyboard, a mouse, a gamepad and fingers.

use super::clicker::{self, Clicker};
use crate::client::app::App;
use crate::client::live_match::LiveMatch;
use crate::client::{MenuMakers, Screen, style};
use crate::devtools::DevTools;
use crate::driver::Driver;
use crate::menus::StockMenus;
use egui::{Event, Key, Pos2, Rect};
use std::path::Path;
use std::time::{Duration, Instant};
use tempfile::TempDir;
use tickwright_media::{Control, Pad, PadChange, PadEvent};
use tickwright_net::{Phase, Status};
use tickwright_runtime::{Launcher, MatchConfig, RunConfig};
use tickwright_sim::{Game, Vec2, World};
use winit::event::{ElementState, TouchPhase};
use winit::keyboard::KeyCode;

pub const HD: Vec2 = Vec2::new(1280.0, 720.0);
pub const STOCK: MenuMakers =
    MenuMakers { own: || Box::new(()), stock: || Box::new(StockMenus::default()) };
const TIME_LIMIT: Duration = Duration::from_secs(180);
/// Leaves the match's thread some time while a test waits for it.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

pub struct Player {
    pub app: App,
    pub viewport: Vec2,
    pub display_scale: f32,
    pub home: TempDir,
}

/// A launcher as the command line makes it for a window.
pub fn window_launcher<G: Game>(home: &Path) -> Launcher {
    let config = RunConfig { has_window: true, ..clicker::run_config(home) };
    let program = DevTools::default().load_program(tickwright_mods::program::<G>(), None).unwrap();
    Launcher::new(program, config).unwrap()
}

/// Where a player can start.
impl Player {
    pub fn new(mut app: App, home: TempDir) -> Self {
        app.keeps_texts = true;
        Self { app, viewport: HD, display_scale: 1.0, home }
    }

    pub fn at_menu() -> Self {
        Self::at_menu_in(tempfile::tempdir().unwrap())
    }

    pub fn at_menu_in(home: TempDir) -> Self {
        Self::open::<Clicker>(home, STOCK)
    }

    /// At the main menu of any game.
    pub fn of<G: Game>(menus: MenuMakers) -> Self {
        Self::open::<G>(tempfile::tempdir().unwrap(), menus)
    }

    fn open<G: Game>(home: TempDir, menus: MenuMakers) -> Self {
        let launcher = window_launcher::<G>(home.path());
        let app = App::new(launcher, DevTools::default(), None, menus).unwrap();
        let mut player = Self::new(app, home);
        player.run_frames(3);
        player
    }

    pub fn in_match() -> Self {
        let mut player = Self::at_menu();
        player.start_local_match();
        player.run_frames(3);
        player
    }

    /// Has asked to join `address` by the menu.
    pub fn joining(name: &str, address: &str) -> Self {
        let mut player = Self::at_menu();
        player.app.state.launcher.settings.current.name = name.into();
        player.click("Join a match");
        player.type_line(address);
        player
    }

    /// From the main menu: Play, and Start.
    pub fn start_local_match(&mut self) {
        self.tap_pad(&[Pad::South, Pad::South]);
        self.wait_until(is_playing);
    }

    /// Goes to the lobby of a new match, and returns its address. The menu would listen on every
    /// interface.
    pub fn host_on_loopback(&mut self, config: &MatchConfig) -> String {
        let state = &mut self.app.state;
        let venue = clicker::on_loopback();
        let driver =
            Driver::host(&mut state.launcher, &mut state.devtools, config, &venue).unwrap();
        let address = driver.game.listening.unwrap().to_string();

        self.app.menus.enter_match(Ok(driver), None, state);
        assert!(state.game.is_some());
        address
    }
}

/// Letting time pass.
impl Player {
    fn run_frame(&mut self, events: Vec<Event>) {
        let gui = &self.app.gui;
        let scale = self.app.state.input.fit_to_screen(gui, self.viewport, self.display_scale);
        let screen = style::offscreen_input_at_scale(self.viewport, scale, 0.0);
        // With no time of ours, egui counts a sixtieth of a second for each frame.
        let input = egui::RawInput { time: None, events, ..screen };
        self.app.build_frame(Instant::now(), self.viewport, input);
    }

    pub fn run_frames(&mut self, count: u32) {
        for _ in 0..count {
            self.run_frame(Vec::new());
        }
    }

    #[track_caller]
    pub fn wait_until(&mut self, is_done: impl Fn(&App) -> bool) {
        let began = Instant::now();
        while !is_done(&self.app) {
            if began.elapsed() >= TIME_LIMIT {
                let texts: Vec<&str> = self.app.texts.iter().map(|shown| &*shown.text).collect();
                panic!("it never happened; {:?} shows {texts:?}", self.app.screen());
            }
            self.run_frames(1);
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, text: &str) {
        self.wait_until(|app| shows(app, text));
    }

    /// Has the match take in what the player did, lets ticks pass, and returns the world.
    #[track_caller]
    pub fn wait_ticks(&mut self, ticks: u64) -> &World {
        self.run_frames(8);
        let end = world(&self.app).tick() + ticks;
        self.wait_until(|app| world(app).tick() >= end);
        world(&self.app)
    }
}

/// Input as the window gives it to the game's devices.
impl Player {
    pub fn move_pad(&mut self, part: Pad, value: f32) {
        let event = PadEvent { pad: 1, change: PadChange::Moved(part, value) };
        self.app.state.input.on_pad(&self.app.gui, event);
    }

    /// Presses and releases each in turn, and lets the menus follow.
    pub fn tap_pad(&mut self, parts: &[Pad]) {
        for &part in parts {
            self.move_pad(part, 1.0);
            self.move_pad(part, 0.0);
            self.run_frames(6);
        }
    }

    /// Presses and releases it between two frames.
    pub fn tap(&mut self, control: Control) {
        for state in [ElementState::Pressed, ElementState::Released] {
            self.app.state.input.on_button(&self.app.gui, control, state);
        }
    }

    pub fn tap_key(&mut self, key: KeyCode) {
        self.tap(Control::Key(key));
    }
}

/// Fingers, whose places are in pixels divided by the display's scale.
impl Player {
    pub fn hold_phone(&mut self, size: Vec2, display_scale: f32) {
        self.viewport = size * display_scale;
        self.display_scale = display_scale;
        self.run_frames(6);
    }

    pub fn touch(&mut self, finger: u64, phase: TouchPhase, at: Vec2) {
        self.app.state.input.on_touch(&self.app.gui, finger, phase, at * self.display_scale);
    }

    /// Down and up between two frames.
    pub fn tap_screen(&mut self, at: Vec2) {
        self.touch(0, TouchPhase::Started, at);
        self.touch(0, TouchPhase::Ended, at);
        self.run_frames(8);
    }

    /// Waits for exactly this text, and returns where a finger would touch it.
    #[track_caller]
    pub fn place_of(&mut self, label: &str) -> Vec2 {
        let pixel = self.find(label).center() * self.app.gui.pixels_per_point();
        Vec2::new(pixel.x, pixel.y) / self.display_scale
    }

    #[track_caller]
    pub fn tap_label(&mut self, label: &str) {
        let at = self.place_of(label);
        self.tap_screen(at);
    }

    /// Drags over some frames, and waits for what was dragged to come to rest.
    pub fn swipe(&mut self, from: Vec2, to: Vec2) {
        self.touch(0, TouchPhase::Started, from);
        for step in 1..=10 {
            self.run_frames(1);
            self.touch(0, TouchPhase::Moved, from.lerp(to, step as f32 / 10.0));
        }
        self.run_frames(1);
        self.touch(0, TouchPhase::Ended, to);
        self.run_frames(90);
    }
}

/// Input as the window gives it to egui.
impl Player {
    pub fn send_to_gui(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            self.run_frame(vec![event]);
            self.run_frames(3);
        }
    }

    /// Waits for exactly this text, and returns where it has come to rest.
    #[track_caller]
    pub fn find(&mut self, label: &str) -> Rect {
        let rect_of_label = |app: &App| {
            let found = app.texts.iter().find(|visible| visible.text == label);
            found.map(|visible| visible.rect)
        };
        self.wait_until(|app| rect_of_label(app).is_some() && !app.is_settling());
        self.run_frames(20);
        rect_of_label(&self.app).unwrap()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let position = self.find(label).center();
        self.click_at(position);
    }

    pub fn click_at(&mut self, position: Pos2) {
        self.send_to_gui(tickwright_testkit::click(position));
    }

    pub fn type_key(&mut self, key: Key) {
        self.send_to_gui(tickwright_testkit::tap(key));
    }

    pub fn type_text(&mut self, text: &str) {
        self.send_to_gui([Event::Text(text.into())]);
    }

    pub fn type_line(&mut self, text: &str) {
        self.type_text(text);
        self.type_key(Key::Enter);
    }
}

pub fn game(app: &App) -> &LiveMatch {
    app.state.game.as_ref().unwrap()
}

pub fn status(app: &App) -> &Status {
    game(app).status()
}

pub fn world(app: &App) -> &World {
    game(app).world().unwrap()
}

pub fn is_playing(app: &App) -> bool {
    matches!(app.screen(), Screen::Playing | Screen::Chat) && status(app).phase == Phase::Playing
}

/// Whether any text of the last frame contains `text`.
pub fn shows(app: &App, text: &str) -> bool {
    app.texts.iter().any(|visible| visible.text.contains(text))
}

/// How many sound effects are playing.
pub fn voice_count(app: &App) -> usize {
    app.mixer.as_ref().unwrap().voice_count()
}
