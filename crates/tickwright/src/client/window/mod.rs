//! The window: its events go to the [`App`], whose pictures it shows.

mod graphics;
mod readout;
#[cfg(target_os = "linux")]
mod xlib;

use super::input::KeyChange;
use super::{app::App, style};
use crate::Error;
use crate::run::{Launcher, Match, Summary, interrupted};
use crate::settings::Resolution;
use graphics::Graphics;
use readout::Readout;
use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tickwright_media::{Control, Gamepads, Mixer, SoundEvent, Sounds, Speakers};
use tickwright_sim::{Vec2, caught, quietly};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::window::{Fullscreen, Window, WindowId};

/// How often the match is looked at while nothing can be drawn.
const HIDDEN_INTERVAL: Duration = Duration::from_millis(50);
/// How long a software driver rests between pictures while new code is built and loaded.
const BUILD_REST: Duration = Duration::from_millis(150);
/// How often the window is asked which monitor it is on. No event tells that, and on Wayland it is
/// on none until it has shown a picture.
const MONITOR_INTERVAL: Duration = Duration::from_secs(1);
const PIXELS_PER_NOTCH: f32 = 50.0;
/// SDL's mappings, in the home folder. The community's file of that name is under 1 MiB.
const PAD_MAPPINGS: &str = "gamecontrollerdb.txt";
const PAD_MAPPINGS_MIB: u64 = 16;

/// Runs the window until it closes. Returns what is left of the last match.
pub fn show(launcher: Launcher, game: Option<Match>) -> Result<(Launcher, Option<Summary>), Error> {
    let events = EventLoop::new().map_err(no_window)?;
    #[cfg(target_os = "linux")]
    if let Err(why) = xlib::survive_disconnection(&events) {
        tracing::warn!("if the X server stops, so does the game, at once: {why}");
    }
    let sounds = Sounds::load(&launcher.shelf.files())?;
    let mut app = App::new(launcher, game)?;
    app.report_flaws(sounds.flaws());
    let (mixer, tap) = Mixer::tapped(sounds, app.shell.volumes());
    app.mixer = Some(mixer);
    let readout = Readout::if_asked_for();
    app.keeps_texts |= readout.is_some();
    let mut handler = Handler {
        gamepads: Gamepads::open(pad_mappings(&mut app)),
        speakers: Speakers::open(tap),
        app,
        readout,
        open: None,
        next_picture: Instant::now(),
        failure: None,
    };
    // However the window ends, the match's own files are still worth writing.
    let ended = match caught(|| events.run_app(&mut handler)) {
        Ok(ran) => ran.map_err(|_| display_gone()),
        Err(panic) => Err(Error::about("the window has failed", panic)),
    };
    std::mem::forget(handler.open);
    let mut shell = handler.app.shell;
    shell.leave();
    let mut failures = Vec::from_iter(handler.failure.or(ended.err()));
    failures.extend(shell.launcher.settings.save().err());
    if let Some(summary) = &mut shell.summary {
        summary.failures.append(&mut failures);
    }
    let Some(last) = failures.pop() else { return Ok((shell.launcher, shell.summary)) };
    for failure in failures {
        tracing::error!("{failure}");
    }
    Err(last)
}

fn no_window(why: impl Display) -> Error {
    // winit puts its own file and line first.
    let why = why.to_string();
    let why = why
        .strip_prefix("os error at ")
        .and_then(|rest| rest.split_once(": "))
        .map_or(&*why, |(_, cause)| cause);
    Error::about("cannot open a window (--headless runs without one)", why)
}

fn display_gone() -> Error {
    Error::about("the window has closed", "the connection to the display was lost")
}

/// Runs calls to winit, which panics if the X server does not answer.
fn on_display<R>(calls: impl FnOnce() -> R) -> Result<R, Error> {
    quietly(|| caught(calls)).map_err(|panic| Error::about("the display has failed", panic))
}

fn pad_mappings(app: &mut App) -> String {
    let path = app.shell.launcher.home.path(PAD_MAPPINGS);
    if !path.exists() {
        return String::new();
    }
    match crate::home::read_limited(&path, PAD_MAPPINGS_MIB) {
        Ok(bytes) => tickwright_mods::decode_text(&bytes),
        Err(error) => {
            app.notices.warn(error);
            String::new()
        }
    }
}

struct Handler {
    app: App,
    gamepads: Gamepads,
    speakers: Speakers,
    readout: Option<Readout>,
    open: Option<Open>,
    next_picture: Instant,
    failure: Option<Error>,
}

struct Open {
    graphics: Graphics,
    ui: egui_winit::State,
    window: Arc<Window>,
    /// The settings that the window was last given.
    shape: (Resolution, bool),
    /// The refresh rate of its monitor, and when to ask again.
    millihertz: Option<u32>,
    next_monitor_check: Instant,
    was_building: bool,
}

impl Open {
    fn new(events: &ActiveEventLoop, app: &App) -> Result<Self, Error> {
        let settings = &app.shell.launcher.settings.current;
        let name = app.shell.launcher.program.info().name;
        let attributes = Window::default_attributes()
            .with_title(super::widgets::title_case(name))
            .with_inner_size(LogicalSize::new(settings.resolution.0, settings.resolution.1))
            .with_fullscreen(settings.fullscreen.then_some(Fullscreen::Borderless(None)));
        // Wayland's app id and X11's class, by which a desktop finds the game's launcher and icon.
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, name, name);
        let window = Arc::new(events.create_window(attributes).map_err(no_window)?);
        let display = events.owned_display_handle();
        let root = egui::ViewportId::ROOT;
        Ok(Self {
            graphics: Graphics::open(display, window.clone(), &app.shell.sprites)?,
            ui: egui_winit::State::new(app.ui.clone(), root, &*window, None, None, None),
            window,
            shape: (settings.resolution, settings.fullscreen),
            millihertz: None,
            next_monitor_check: Instant::now(),
            was_building: false,
        })
    }

    /// Has the app make a picture. Returns whether the window has any room for it.
    fn update(&mut self, app: &mut App, now: Instant) -> Result<bool, Error> {
        let size = on_display(|| self.window.inner_size())?;
        // On Windows a minimised window has no size, which no game should have to draw at.
        let has_size = size.width > 0 && size.height > 0;
        let viewport = match has_size {
            true => Vec2::new(size.width as f32, size.height as f32),
            false => app.shell.viewport,
        };
        let scale = self.window.scale_factor() as f32;
        app.ui.set_zoom_factor(style::pixels_per_point(viewport) / scale);
        let input = on_display(|| self.ui.take_egui_input(&self.window))?;
        let output = app.frame(now, viewport, input);
        on_display(|| {
            self.ui.handle_platform_output(&self.window, output);
            self.follow_settings(app);
            self.follow_monitor(now);
        })?;
        Ok(has_size)
    }

    fn follow_settings(&mut self, app: &App) {
        let settings = &app.shell.launcher.settings.current;
        if self.shape == (settings.resolution, settings.fullscreen) {
            return;
        }
        self.shape = (settings.resolution, settings.fullscreen);
        self.window.set_fullscreen(settings.fullscreen.then_some(Fullscreen::Borderless(None)));
        if !settings.fullscreen {
            let Resolution(width, height) = settings.resolution;
            let _ = self.window.request_inner_size(LogicalSize::new(width, height));
        }
    }

    fn follow_monitor(&mut self, now: Instant) {
        if now >= self.next_monitor_check {
            let monitor = self.window.current_monitor();
            self.millihertz = monitor.and_then(|monitor| monitor.refresh_rate_millihertz());
            self.next_monitor_check = now + MONITOR_INTERVAL;
        }
    }

    /// A little less than the monitor's, for drivers that do not wait for it themselves.
    fn interval(&self) -> Duration {
        Duration::from_secs(900) / self.millihertz.unwrap_or(0).max(60_000)
    }
}

impl Handler {
    fn draw(&mut self) -> Result<(), Error> {
        self.poll_devices();
        let Some(open) = &mut self.open else { return Ok(()) };
        let now = Instant::now();
        let is_shown = open.update(&mut self.app, now)? && open.graphics.present(&mut self.app)?;
        self.next_picture = now + if is_shown { open.interval() } else { HIDDEN_INTERVAL };
        let is_building =
            open.graphics.is_software() && self.app.shell.launcher.desk.board().is_building();
        if std::mem::replace(&mut open.was_building, is_building) || is_building {
            self.next_picture = Instant::now() + BUILD_REST;
        }
        if is_shown && let Some(readout) = &mut self.readout {
            readout.write(&self.app, open.millihertz)?;
        }
        Ok(())
    }

    /// It is called also while no picture is wanted, so that nothing piles up for later.
    fn poll_devices(&mut self) {
        for (part, value) in self.gamepads.poll() {
            self.app.shell.input.push(&self.app.ui, part, value);
        }
        for complaint in self.gamepads.take_complaints() {
            self.app.notices.warn(complaint);
        }
        match self.speakers.poll() {
            Some(event @ SoundEvent::Restored) => self.app.notices.inform(event),
            Some(event) => self.app.notices.warn(event),
            None => {}
        }
    }

    /// Offers an event to the game's devices, and says whether egui may have it.
    fn route(&mut self, event: &WindowEvent) -> bool {
        if let WindowEvent::Focused(_) = event {
            // What the pads did until now was meant for whoever had the focus.
            self.poll_devices();
        }
        let input = &mut self.app.shell.input;
        let ui = &self.app.ui;
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                let PhysicalKey::Code(key) = event.physical_key else { return true };
                if !is_synthetic && let Some(text) = event.key_without_modifiers().to_text() {
                    input.key_labels.learn(key, text);
                }
                return input.key(ui, key, key_change(event, *is_synthetic));
            }
            WindowEvent::MouseInput { button, state, .. } => {
                return input.press(ui, Control::Mouse(*button), state.is_pressed());
            }
            WindowEvent::CursorMoved { position, .. } => {
                input.point(Some(Vec2::new(position.x as f32, position.y as f32)))
            }
            WindowEvent::CursorLeft { .. } => input.point(None),
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => {
                input.scroll(ui, *notches)
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
                input.scroll(ui, by.y as f32 / PIXELS_PER_NOTCH)
            }
            WindowEvent::Focused(has_focus) => input.set_focus(ui, *has_focus),
            _ => {}
        }
        true
    }

    fn handle(&mut self, event: &WindowEvent) -> Result<(), Error> {
        let is_for_ui = self.route(event);
        let Some(open) = &mut self.open else { return Ok(()) };
        if is_for_ui {
            let _ = on_display(|| open.ui.on_window_event(&open.window, event))?;
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.app.shell.quit = true,
            WindowEvent::RedrawRequested => self.draw()?,
            // The match has to hear that the keys are up, even if no picture is wanted again.
            // Showing one could block, since the window may be hidden.
            WindowEvent::Focused(false) => _ = open.update(&mut self.app, Instant::now())?,
            _ => {}
        }
        Ok(())
    }

    fn idle(&mut self, now: Instant) -> Result<(), Error> {
        self.poll_devices();
        if now >= self.next_picture + HIDDEN_INTERVAL * 4 {
            self.app.poll(now);
        }
        match &self.open {
            _ if now < self.next_picture => {}
            // Wayland asks for no picture until the last is shown, which went with the device.
            Some(open) if open.graphics.is_recovering => self.draw()?,
            Some(open) => open.window.request_redraw(),
            None => {}
        }
        Ok(())
    }
}

fn key_change(event: &KeyEvent, is_synthetic: bool) -> KeyChange {
    match event.state {
        ElementState::Released => KeyChange::Released,
        ElementState::Pressed if is_synthetic => KeyChange::FoundDown,
        ElementState::Pressed if event.repeat => KeyChange::Repeated,
        ElementState::Pressed => KeyChange::Pressed,
    }
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            match Open::new(events, &self.app) {
                Ok(open) => {
                    self.app.shell.input.set_focus(&self.app.ui, open.window.has_focus());
                    self.open = Some(open);
                }
                Err(error) => self.failure = Some(error),
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if self.failure.is_none() {
            self.failure = self.handle(&event).err();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let now = Instant::now();
        // Any other failure only follows from this one.
        #[cfg(target_os = "linux")]
        if xlib::is_disconnected() {
            self.failure = Some(display_gone());
        }
        if self.failure.is_none() {
            self.failure = self.idle(now).err();
        }
        if self.app.shell.quit || self.failure.is_some() || interrupted() {
            return events.exit();
        }
        events.set_control_flow(ControlFlow::WaitUntil(if now < self.next_picture {
            self.next_picture
        } else {
            now + HIDDEN_INTERVAL
        }));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface has to go before the display does. After a failure it is never dropped,
        // since a driver may hang over a display or a device that is gone.
        if self.failure.is_none() {
            self.open = None;
        }
        // On macOS, Quit in the menu bar ends the process without returning from the loop.
        if cfg!(target_os = "macos") {
            self.app.shell.leave();
            self.app.shell.save_settings();
        }
    }
}
