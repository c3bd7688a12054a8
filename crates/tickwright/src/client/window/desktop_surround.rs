//! What is around a window on a desktop: its frame and icon, its monitor, and the clipboard.

use crate::client::app::App;
use crate::client::text::title_case;
use std::time::{Duration, Instant};
use tickwright_media::Sprites;
use tickwright_mods::Vfs;
use tickwright_runtime::settings::Resolution;
use winit::dpi::LogicalSize;
use winit::window::{Fullscreen, Icon, Window, WindowAttributes};

/// How often the window is asked which monitor it is on. No event tells that, and on Wayland it is
/// on none until it has shown a frame.
const MONITOR_INTERVAL: Duration = Duration::from_secs(1);
/// A slower monitor, or one that does not say, is taken to have this rate.
const LOWEST_MILLIHERTZ: u32 = 60_000;
const DEFAULT_ICON: &[u8] = include_bytes!("../../../page/icon.svg");

/// Keeps the window in step with the settings and with its monitor.
pub struct Surround {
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

impl Surround {
    /// Also returns what to make the window from.
    pub fn new(app: &App) -> (Self, WindowAttributes) {
        let mode = WindowMode::from_settings(app);
        let name = app.state.launcher.program.info().name;
        let attributes = Window::default_attributes()
            .with_title(title_case(name))
            .with_window_icon(icon(app))
            .with_inner_size(mode.size())
            .with_fullscreen(mode.fullscreen());
        // Wayland's app id and X11's class, by which a desktop finds the game's launcher and icon.
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, name, name);
        (Self { mode, refresh_millihertz: None, next_monitor_check: Instant::now() }, attributes)
    }

    /// Here all text comes with the window's own events.
    pub fn pass_on_text(&mut self, _: &mut egui_winit::State) {}

    /// Does what a frame has asked for.
    pub fn after_frame(
        &mut self,
        window: &Window,
        gui_state: &mut egui_winit::State,
        app: &mut App,
        output: egui::PlatformOutput,
    ) {
        gui_state.handle_platform_output(window, output);
        if std::mem::take(&mut app.state.wants_to_paste)
            && let Some(text) = gui_state.clipboard_text()
        {
            gui_state.egui_input_mut().events.push(egui::Event::Paste(text));
        }
        self.set_mode(window, WindowMode::from_settings(app));
        self.check_monitor(window);
    }

    fn set_mode(&mut self, window: &Window, mode: WindowMode) {
        if mode == self.mode {
            return;
        }
        self.mode = mode;
        window.set_fullscreen(mode.fullscreen());
        if !mode.is_fullscreen {
            let _ = window.request_inner_size(mode.size());
        }
    }

    fn check_monitor(&mut self, window: &Window) {
        let now = Instant::now();
        if now >= self.next_monitor_check {
            let monitor = window.current_monitor();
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

/// The game's, or else the engine's.
fn icon(app: &App) -> Option<Icon> {
    let image = match app.state.sprites.icon() {
        Some(image) => image,
        None => {
            let files = Vfs::new([("assets/textures/icon.svg", DEFAULT_ICON)], &[]).ok()?;
            Sprites::load(&files).ok()?.icon()?
        }
    };
    let (width, height) = image.dimensions();
    Icon::from_rgba(image.into_raw(), width, height).ok()
}
