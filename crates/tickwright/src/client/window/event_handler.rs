//! What winit's event loop calls: it routes input, polls the devices and paces the frames.

use super::errors::catch_display_panic;
use super::open_window::OpenWindow;
use super::readout::Readout;
use crate::client::IS_PAGE;
use crate::client::app::App;
use crate::client::input::KeyChange;
use crate::process::shutdown;
use std::time::Duration;
use tickwright_media::{AudioOutput, Control, Gamepads, Mixer, SoundEvent, Sounds};
use tickwright_runtime::Error;
use tickwright_runtime::home::{self, Home};
use tickwright_sim::Vec2;
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{ElementState, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::{Key, PhysicalKey};
use winit::window::WindowId;

/// How often the match is looked at while nothing can be drawn.
const HIDDEN_INTERVAL: Duration = Duration::from_millis(50);
/// When a frame is this late, the window is taken to be hidden.
const HIDDEN_AFTER: Duration = Duration::from_millis(200);
/// How long a software driver rests between frames while new code is built and loaded.
const REST_WHILE_BUILDING: Duration = Duration::from_millis(150);
const PIXELS_PER_NOTCH: f32 = 50.0;
/// SDL's mappings, in the home folder. The community's file of that name is under 1 MiB.
const PAD_MAPPINGS_FILE: &str = "gamecontrollerdb.txt";
const PAD_MAPPINGS_LIMIT_MIB: u64 = 16;

pub struct EventHandler {
    pub app: App,
    /// `None` until the event loop has started, and after it has ended in good order.
    pub window: Option<OpenWindow>,
    /// What is ending the event loop.
    pub failure: Option<Error>,
    gamepads: Gamepads,
    audio_output: AudioOutput,
    readout: Option<Readout>,
    next_frame_at: Instant,
    /// Whether the last frame rested for a build.
    was_building: bool,
}

impl EventHandler {
    /// Opens the gamepads and the sound device. The window has to wait for the event loop.
    pub fn new(mut app: App, sounds: Sounds) -> Self {
        app.toasts.warn_of_each(sounds.warnings());
        let (mixer, samples) = Mixer::new(sounds, app.state.volumes());
        app.mixer = Some(mixer);

        let readout = Readout::if_asked_for();
        app.keeps_texts = readout.is_some();

        let pad_mappings = match read_pad_mappings(&app.state.launcher.home) {
            Ok(mappings) => mappings,
            Err(error) => {
                app.toasts.warn(error);
                String::new()
            }
        };
        Self {
            app,
            window: None,
            failure: None,
            gamepads: Gamepads::open(pad_mappings),
            audio_output: AudioOutput::open(samples),
            readout,
            next_frame_at: Instant::now(),
            was_building: false,
        }
    }

    fn handle_event(&mut self, event: &WindowEvent) -> Result<(), Error> {
        let is_for_gui = self.offer_to_input(event);
        let Some(window) = &mut self.window else { return Ok(()) };
        if is_for_gui {
            catch_display_panic(|| window.pass_to_gui(event))?;
        }

        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => {
                self.app.state.wants_to_quit = true;
            }
            WindowEvent::RedrawRequested => self.draw()?,
            // The match has to hear that the keys are up, even if no frame is wanted again.
            // Showing one could block, since the window may be hidden.
            WindowEvent::Focused(false) => {
                window.build_frame(&mut self.app, Instant::now())?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Offers an event to the game's devices. Returns whether egui may have it.
    fn offer_to_input(&mut self, event: &WindowEvent) -> bool {
        if let WindowEvent::Focused(_) = event {
            // What the pads did until now was meant for whoever had the focus.
            self.poll_devices();
        }

        let input = &mut self.app.state.input;
        let gui = &self.app.gui;
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                let PhysicalKey::Code(key) = event.physical_key else { return true };
                if !is_synthetic && let Some(text) = plain_key(event).to_text() {
                    input.key_labels.learn(key, text);
                }
                return input.on_key(gui, key, key_change(event, *is_synthetic));
            }
            WindowEvent::MouseInput { button, state, .. } => {
                return input.on_button(gui, Control::Mouse(*button), *state);
            }
            WindowEvent::CursorMoved { position, .. } => {
                input.on_pointer(Some(Vec2::new(position.x as f32, position.y as f32)));
            }
            WindowEvent::CursorLeft { .. } => input.on_pointer(None),
            WindowEvent::MouseWheel { delta, .. } => input.on_scroll(gui, notches(*delta)),
            WindowEvent::Touch(touch) => {
                let pixel = Vec2::new(touch.location.x as f32, touch.location.y as f32);
                input.on_touch(gui, touch.id, touch.phase, pixel);
                return false;
            }
            WindowEvent::Focused(has_focus) => input.set_focus(gui, *has_focus),
            _ => {}
        }
        true
    }

    /// It is called also while no frame is wanted, so that nothing piles up for later.
    fn poll_devices(&mut self) {
        for event in self.gamepads.poll() {
            self.app.state.input.on_pad(&self.app.gui, event);
        }
        self.app.toasts.warn_of_each(self.gamepads.take_warnings());

        match self.audio_output.poll() {
            Some(event @ SoundEvent::Restored) => self.app.toasts.inform(event),
            Some(event) => self.app.toasts.warn(event),
            None => {}
        }
    }

    /// Builds a frame, shows it, and decides when the next is due.
    fn draw(&mut self) -> Result<(), Error> {
        self.poll_devices();
        let Some(window) = &mut self.window else { return Ok(()) };
        let now = Instant::now();
        let has_size = window.build_frame(&mut self.app, now)?;
        let is_shown = has_size && window.graphics.present(&mut self.app)?;

        // A software driver would take the cores that the compiler needs.
        let is_building =
            window.graphics.is_software() && self.app.state.devtools.report.is_building();
        self.next_frame_at = if is_building || self.was_building {
            Instant::now() + REST_WHILE_BUILDING
        } else if is_shown {
            now + window.surround.frame_interval()
        } else {
            now + HIDDEN_INTERVAL
        };
        self.was_building = is_building;

        if is_shown && let Some(readout) = &mut self.readout {
            readout.count_frame();
            readout.write(&self.app, window.surround.refresh_millihertz)?;
        }
        Ok(())
    }

    /// Runs between events. It asks for a frame when one is due.
    fn idle(&mut self, now: Instant) -> Result<(), Error> {
        self.poll_devices();
        if now >= self.next_frame_at + HIDDEN_AFTER {
            self.app.poll(now);
            if IS_PAGE && let Some(readout) = &self.readout {
                readout.write(&self.app, None)?;
            }
        }

        let Some(window) = &self.window else { return Ok(()) };
        if now < self.next_frame_at {
            return Ok(());
        }
        if window.graphics.is_recovering {
            // Wayland asks for no frame until the last is shown, which went with the device.
            self.draw()?;
        } else {
            window.request_redraw();
        }
        Ok(())
    }
}

impl ApplicationHandler for EventHandler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_some() {
            return;
        }
        match OpenWindow::new(event_loop, &self.app) {
            Ok(window) => {
                self.app.state.input.set_focus(&self.app.gui, window.has_focus());
                self.window = Some(window);
            }
            Err(error) => self.failure = Some(error),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if self.failure.is_none() {
            self.failure = self.handle_event(&event).err();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let now = Instant::now();
        // Any other failure only follows from this one.
        #[cfg(target_os = "linux")]
        if super::xlib::is_disconnected() {
            self.failure = Some(super::errors::display_lost());
        }
        if self.failure.is_none() {
            self.failure = self.idle(now).err();
        }

        if self.app.state.wants_to_quit || self.failure.is_some() || shutdown::is_requested() {
            event_loop.exit();
            return;
        }
        let wake_at =
            if now < self.next_frame_at { self.next_frame_at } else { now + HIDDEN_INTERVAL };
        event_loop.set_control_flow(ControlFlow::WaitUntil(wake_at));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface has to go before the display does. After a failure it is never dropped,
        // since a driver may hang over a display or a device that is gone.
        if self.failure.is_none() {
            self.window = None;
        }
        // On macOS, Quit in the menu bar ends the process without returning from the loop.
        if cfg!(target_os = "macos") {
            self.app.state.leave_match();
            self.app.state.save_settings();
        }
    }
}

/// Empty if the player has no such file.
fn read_pad_mappings(home: &Home) -> Result<String, Error> {
    let path = home.path(PAD_MAPPINGS_FILE);
    if !tickwright_files::exists(&path) {
        return Ok(String::new());
    }
    let bytes = home::read_limited(&path, PAD_MAPPINGS_LIMIT_MIB)?;
    tickwright_mods::decode_text(&bytes).map_err(|error| Error::reading(&path, error))
}

/// What the key is on the player's layout, with no modifier held.
#[cfg(not(target_family = "wasm"))]
fn plain_key(event: &KeyEvent) -> Key {
    winit::platform::modifier_supplement::KeyEventExtModifierSupplement::key_without_modifiers(
        event,
    )
}

/// A browser tells only what a key gives with the modifiers that are held.
#[cfg(target_family = "wasm")]
fn plain_key(event: &KeyEvent) -> Key {
    event.logical_key.clone()
}

/// winit makes up a press for each key that is down when the window gets the focus.
fn key_change(event: &KeyEvent, is_synthetic: bool) -> KeyChange {
    match event.state {
        ElementState::Released => KeyChange::Released,
        ElementState::Pressed if is_synthetic => KeyChange::FoundDown,
        ElementState::Pressed if event.repeat => KeyChange::Repeated,
        ElementState::Pressed => KeyChange::Pressed,
    }
}

fn notches(delta: MouseScrollDelta) -> f32 {
    match delta {
        MouseScrollDelta::LineDelta(_, lines) => lines,
        MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
    }
}
