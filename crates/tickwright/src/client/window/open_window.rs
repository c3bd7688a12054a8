//! The system's window, kept in step with the settings and with its monitor.

use super::errors::{cannot_open_window, catch_display_panic};
use super::graphics::Graphics;
use crate::client::app::App;
use crate::client::style;
use crate::client::text::title_case;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tickwright_runtime::Error;
use tickwright_runtime::settings::Resolution;
use tickwright_sim::Vec2;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

/// How often the window is asked which monitor it is on. No event tells that, and on Wayland it is
/// on none until it has shown a frame.
const MONITOR_INTERVAL: Duration = Duration::from_secs(1);
/// A slower monitor, or one that does not say, is taken to have this rate.
const LOWEST_MILLIHERTZ: u32 = 60_000;

pub struct OpenWindow {
    pub graphics: Graphics,
    gui_state: egui_winit::State,
    window: Arc<Window>,
    /// What the window was last given.
    mode: WindowMode,
    /// That of its monitor, if it is known.
    pub refresh_millihertz: Option<u32>,
    next_monitor_check: Instant,
}

/// The settings that apply to the window.
#[derive(Clone, Copy, PartialEq)]
struct WindowMode {
    resolution: Resolution,
    is_fullscreen: bool,
}

impl WindowMode {
    fn from_settings(app: &App) -> Self {
        let settings = &app.state.launcher.settings.current;
        Self { resolution: settings.resolution, is_fullscreen: settings.fullscreen }
    }

    fn size(self) -> LogicalSize<u32> {
        LogicalSize::new(self.resolution.width, self.resolution.height)
    }

    fn fullscreen(self) -> Option<Fullscreen> {
        self.is_fullscreen.then_some(Fullscreen::Borderless(None))
    }
}

impl OpenWindow {
    pub fn new(event_loop: &ActiveEventLoop, app: &App) -> Result<Self, Error> {
        let mode = WindowMode::from_settings(app);
        let name = app.state.launcher.program.info().name;
        let attributes = Window::default_attributes()
            .with_title(title_case(name))
            .with_inner_size(mode.size())
            .with_fullscreen(mode.fullscreen());
        // Wayland's app id and X11's class, by which a desktop finds the game's launcher and icon.
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, name, name);
        let window = Arc::new(event_loop.create_window(attributes).map_err(cannot_open_window)?);

        let display = event_loop.owned_display_handle();
        let graphics = Graphics::open(display, window.clone(), &app.state.sprites)?;
        let root = egui::ViewportId::ROOT;
        let gui_state = egui_winit::State::new(app.gui.clone(), root, &*window, None, None, None);
        Ok(Self {
            graphics,
            gui_state,
            window,
            mode,
            refresh_millihertz: None,
            next_monitor_check: Instant::now(),
        })
    }

    pub fn has_focus(&self) -> bool {
        self.window.has_focus()
    }

    pub fn request_redraw(&self) {
        self.window.request_redraw();
    }

    pub fn pass_to_gui(&mut self, event: &WindowEvent) {
        // Every frame is drawn anyway, and the game has had its share of the event.
        let _ = self.gui_state.on_window_event(&self.window, event);
    }

    /// Has the app build a frame. Returns whether the window has any room to show it.
    pub fn build_frame(&mut self, app: &mut App, now: Instant) -> Result<bool, Error> {
        let size = catch_display_panic(|| self.window.inner_size())?;
        // On Windows a minimised window has no size, which no game should have to draw at.
        let has_size = size.width > 0 && size.height > 0;
        let viewport = if has_size {
            Vec2::new(size.width as f32, size.height as f32)
        } else {
            app.state.viewport
        };
        let system_scale = self.window.scale_factor() as f32;
        app.gui.set_zoom_factor(style::pixels_per_point(viewport) / system_scale);

        let input = catch_display_panic(|| self.gui_state.take_egui_input(&self.window))?;
        let output = app.build_frame(now, viewport, input);
        catch_display_panic(|| {
            self.gui_state.handle_platform_output(&self.window, output);
            if std::mem::take(&mut app.state.wants_to_paste)
                && let Some(text) = self.gui_state.clipboard_text()
            {
                self.gui_state.egui_input_mut().events.push(egui::Event::Paste(text));
            }
            self.set_mode(WindowMode::from_settings(app));
            self.check_monitor(now);
        })?;
        Ok(has_size)
    }

    fn set_mode(&mut self, mode: WindowMode) {
        if mode == self.mode {
            return;
        }
        self.mode = mode;
        self.window.set_fullscreen(mode.fullscreen());
        if !mode.is_fullscreen {
            let _ = self.window.request_inner_size(mode.size());
        }
    }

    fn check_monitor(&mut self, now: Instant) {
        if now >= self.next_monitor_check {
            let monitor = self.window.current_monitor();
            self.refresh_millihertz = monitor.and_then(|monitor| monitor.refresh_rate_millihertz());
            self.next_monitor_check = now + MONITOR_INTERVAL;
        }
    }

    /// Nine tenths of the monitor's period, for drivers that do not wait for it themselves.
    pub fn frame_interval(&self) -> Duration {
        let millihertz = self.refresh_millihertz.unwrap_or(0).max(LOWEST_MILLIHERTZ);
        let period = Duration::from_secs(1000) / millihertz;
        period * 9 / 10
    }
}
