//! The window: its events go to the [`App`], whose pictures it shows.

use super::{app::App, style};
use crate::Error;
use crate::run::{Launcher, Match, Summary, interrupted};
use crate::settings::Resolution;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tickwright_media::{Control, Gamepads, Mixer, Renderer, Screen, Sounds};
use tickwright_sim::Vec2;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::window::{Fullscreen, Window, WindowId};

/// How often the match is looked at while nothing can be drawn.
const HIDDEN_INTERVAL: Duration = Duration::from_millis(50);
/// How long a software driver rests between pictures while new code is built and loaded.
const BUILD_REST: Duration = Duration::from_millis(150);
const PIXELS_PER_NOTCH: f32 = 50.0;

/// Runs the window until it closes. Returns what is left of the last match.
pub fn show(launcher: Launcher, game: Option<Match>) -> Result<(Launcher, Option<Summary>), Error> {
    let events = EventLoop::new().map_err(no_window)?;
    let sounds = Sounds::load(&launcher.shelf.files())?;
    let mut app = App::new(launcher, game)?;
    app.mixer = Mixer::open(sounds, app.shell.volumes())
        .inspect_err(|error| tracing::warn!("{error}"))
        .ok();
    let mut handler = Handler {
        app,
        gamepads: Gamepads::open(),
        open: None,
        next_picture: Instant::now(),
        failure: None,
    };
    let ran = events.run_app(&mut handler);
    let mut shell = handler.app.shell;
    shell.leave();
    shell.save_settings();
    // The match's own files are still worth writing.
    match (handler.failure.or(ran.err().map(no_window)), &mut shell.summary) {
        (Some(failure), Some(summary)) => summary.failures.push(failure),
        (Some(failure), None) => return Err(failure),
        (None, _) => {}
    }
    Ok((shell.launcher, shell.summary))
}

fn no_window(why: impl std::fmt::Display) -> Error {
    // winit puts its own file and line first.
    let why = why.to_string();
    let why = why
        .strip_prefix("os error at ")
        .and_then(|rest| rest.split_once(": "))
        .map_or(&*why, |(_, cause)| cause);
    Error::about("cannot open a window (--headless runs without one)", why)
}

struct Handler {
    app: App,
    gamepads: Gamepads,
    open: Option<Open>,
    next_picture: Instant,
    failure: Option<Error>,
}

struct Open {
    renderer: Renderer,
    screen: Screen,
    ui: egui_winit::State,
    window: Arc<Window>,
    /// The settings that the window was last given.
    shape: (Resolution, bool),
    /// A little less than the display's, for drivers that do not wait for it themselves.
    interval: Duration,
    is_software: bool,
    was_building: bool,
}

impl Handler {
    fn open(&self, events: &ActiveEventLoop) -> Result<Open, Error> {
        let settings = &self.app.shell.launcher.settings.current;
        let attributes = Window::default_attributes()
            .with_title(super::widgets::title_case(self.app.shell.launcher.program.info().name))
            .with_inner_size(LogicalSize::new(settings.resolution.0, settings.resolution.1))
            .with_fullscreen(settings.fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = Arc::new(events.create_window(attributes).map_err(no_window)?);
        let (gpu, screen) = Screen::open(events.owned_display_handle(), window.clone())?;
        let millihertz =
            window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        Ok(Open {
            is_software: gpu.is_software(),
            was_building: false,
            renderer: Renderer::new(gpu, Some(&screen), &self.app.shell.sprites)?,
            screen,
            ui: egui_winit::State::new(
                self.app.ui.clone(),
                egui::ViewportId::ROOT,
                &*window,
                None,
                None,
                None,
            ),
            window,
            shape: (settings.resolution, settings.fullscreen),
            interval: Duration::from_secs(900) / millihertz.unwrap_or(0).max(60_000),
        })
    }

    fn draw(&mut self) -> Result<(), Error> {
        let Some(open) = &mut self.open else { return Ok(()) };
        let (now, size) = (Instant::now(), open.window.inner_size());
        // On Windows a minimised window has no size, which no game should have to draw at.
        let has_size = size.width > 0 && size.height > 0;
        let viewport = match has_size {
            true => Vec2::new(size.width as f32, size.height as f32),
            false => self.app.shell.viewport,
        };
        for (part, value) in self.gamepads.poll().into_iter().filter(|_| open.window.has_focus()) {
            self.app.shell.input.push(&self.app.ui, part, value);
        }
        self.app
            .ui
            .set_zoom_factor(style::pixels_per_point(viewport) / open.window.scale_factor() as f32);
        let output = self.app.frame(now, viewport, open.ui.take_egui_input(&open.window));
        open.ui.handle_platform_output(&open.window, output);
        if std::mem::take(&mut self.app.has_new_sprites) {
            open.renderer
                .set_sprites(&self.app.shell.sprites)
                .unwrap_or_else(|why| tracing::warn!("{why}"));
        }
        let shown = has_size
            && open.renderer.present(&mut open.screen, &self.app.canvas, &mut self.app.overlay)?;
        self.next_picture = now + if shown { open.interval } else { HIDDEN_INTERVAL };
        let is_building = open.is_software && self.app.shell.launcher.desk.board().is_building();
        if std::mem::replace(&mut open.was_building, is_building) || is_building {
            self.next_picture = Instant::now() + BUILD_REST;
        }

        let settings = &self.app.shell.launcher.settings.current;
        let (Resolution(width, height), fullscreen) = (settings.resolution, settings.fullscreen);
        if std::mem::replace(&mut open.shape, (settings.resolution, fullscreen)) != open.shape {
            open.window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
            let _ = (!fullscreen)
                .then(|| open.window.request_inner_size(LogicalSize::new(width, height)));
        }
        Ok(())
    }

    /// Offers an event to the game's devices, and says whether egui may have it.
    fn route(&mut self, event: &WindowEvent) -> bool {
        let (input, ui) = (&mut self.app.shell.input, &self.app.ui);
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                let PhysicalKey::Code(key) = event.physical_key else { return true };
                event
                    .key_without_modifiers()
                    .to_text()
                    .into_iter()
                    .for_each(|text| input.key_labels.learn(key, text));
                if event.repeat {
                    return (input.listener == super::input::Listener::Menus
                        || ui.text_edit_focused())
                        && key != winit::keyboard::KeyCode::Enter;
                }
                return input.press(ui, Control::Key(key), event.state.is_pressed());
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
            WindowEvent::Focused(false) => input.devices.release_all(),
            _ => {}
        }
        true
    }
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            self.open = self.open(events).map_err(|error| self.failure = Some(error)).ok();
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if self.route(&event)
            && let Some(open) = &mut self.open
        {
            let _ = open.ui.on_window_event(&open.window, &event);
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.app.shell.quit = true,
            // The match has to hear that the keys are up, even if no picture is wanted again.
            WindowEvent::RedrawRequested | WindowEvent::Focused(false)
                if self.failure.is_none() =>
            {
                self.failure = self.draw().err()
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let now = Instant::now();
        if now >= self.next_picture + HIDDEN_INTERVAL * 4 {
            self.app.poll(now);
        }
        if self.app.shell.quit || self.failure.is_some() || interrupted() {
            return events.exit();
        }
        if let Some(open) = self.open.as_ref().filter(|_| now >= self.next_picture) {
            open.window.request_redraw();
        }
        events.set_control_flow(ControlFlow::WaitUntil(if now < self.next_picture {
            self.next_picture
        } else {
            now + HIDDEN_INTERVAL
        }));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface has to go before the display does.
        self.open = None;
        // On macOS, Quit in the menu bar ends the process without returning from the loop.
        if cfg!(target_os = "macos") {
            self.app.shell.leave();
            self.app.shell.save_settings();
        }
    }
}
