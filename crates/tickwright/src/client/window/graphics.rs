//! Drawing to the window, on a graphics device that may be lost and come back.

use crate::client::app::App;
use std::sync::Arc;
use std::time::Duration;
use tickwright_media::{Error as MediaError, Pane, Renderer, Screen, Sprites};
use tickwright_runtime::Error;
use tickwright_sim::Canvas;
use web_time::Instant;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

/// A driver takes some seconds to reset.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// After this many attempts the device is given up, also if each worked only for a moment.
const ATTEMPT_LIMIT: u32 = 20;
/// A device that has lasted this long starts that count afresh.
const STABLE_AFTER: Duration = Duration::from_secs(60);

pub struct Graphics {
    /// `None` while it is lost.
    device: Option<Device>,
    display: OwnedDisplayHandle,
    window: Arc<Window>,
    /// From a loss until a frame has been shown again.
    pub is_recovering: bool,
    /// How often a lost device has been opened again.
    attempts: u32,
    last_attempt: Instant,
    /// How often the page had lost its context when the last frame was shown.
    #[cfg(target_family = "wasm")]
    context_losses: u32,
}

struct Device {
    renderer: Renderer,
    screen: Screen,
    name: String,
    is_software: bool,
}

impl Graphics {
    pub fn open(
        display: OwnedDisplayHandle,
        window: Arc<Window>,
        sprites: &Sprites,
    ) -> Result<Self, Error> {
        let device = Device::open(&display, &window, sprites).map_err(Error::front)?;
        Ok(Self {
            device: Some(device),
            display,
            window,
            is_recovering: false,
            attempts: 0,
            last_attempt: Instant::now(),
            #[cfg(target_family = "wasm")]
            context_losses: crate::page::context_losses(),
        })
    }

    /// Whether the CPU draws, for want of a graphics card.
    pub fn is_software(&self) -> bool {
        self.device.as_ref().is_some_and(|device| device.is_software)
    }

    /// Shows the app's last frame. Returns false if that cannot be done just now.
    pub fn present(&mut self, app: &mut App) -> Result<bool, Error> {
        #[cfg(target_family = "wasm")]
        if !self.follow_context() {
            return Ok(false);
        }
        if self.device.is_none() && self.last_attempt.elapsed() >= RETRY_INTERVAL {
            self.reopen(app)?;
        }
        let Some(device) = &mut self.device else { return Ok(false) };

        match device.present(app) {
            Ok(is_shown) => {
                if is_shown {
                    self.is_recovering = false;
                }
                Ok(is_shown)
            }
            Err(loss @ MediaError::GpuLost(_)) if self.has_attempts_left() => {
                app.toasts.warn(loss);
                self.device = None;
                self.is_recovering = true;
                Ok(false)
            }
            Err(error) => Err(Error::front(error)),
        }
    }

    /// wgpu does not notice a lost context. Returns whether the page has one now.
    #[cfg(target_family = "wasm")]
    fn follow_context(&mut self) -> bool {
        let losses = crate::page::context_losses();
        if losses != self.context_losses {
            self.context_losses = losses;
            self.device = None;
        }
        !crate::page::is_context_lost()
    }

    fn has_attempts_left(&mut self) -> bool {
        if self.last_attempt.elapsed() > STABLE_AFTER {
            self.attempts = 0;
        }
        self.attempts < ATTEMPT_LIMIT
    }

    fn reopen(&mut self, app: &mut App) -> Result<(), Error> {
        self.attempts += 1;
        self.last_attempt = Instant::now();
        match Device::open(&self.display, &self.window, &app.state.sprites) {
            Ok(device) => {
                app.toasts.inform(format_args!("drawing again, with {}", device.name));
                self.device = Some(device);
                Ok(())
            }
            Err(_) if self.has_attempts_left() => Ok(()),
            Err(error) => Err(Error::about("the graphics device did not come back", error)),
        }
    }
}

impl Device {
    fn open(
        display: &OwnedDisplayHandle,
        window: &Arc<Window>,
        sprites: &Sprites,
    ) -> Result<Self, MediaError> {
        let (gpu, screen) = Screen::open(display.clone(), window.clone())?;
        let name = gpu.name();
        let is_software = gpu.is_software();
        let renderer = Renderer::new(gpu, Some(&screen), sprites)?;
        Ok(Self { renderer, screen, name, is_software })
    }

    /// Returns whether the frame was shown.
    fn present(&mut self, app: &mut App) -> Result<bool, MediaError> {
        if app.has_new_sprites {
            app.has_new_sprites = false;
            if let Err(error) = self.renderer.set_sprites(&app.state.sprites) {
                app.toasts.warn(format_args!("the new images are not shown: {error}"));
            }
        }

        let size = app.state.viewport;
        let mut panes = app.state.views.panes();
        let presented = self.renderer.present(&mut self.screen, size, &mut panes, &mut app.overlay);
        let Err(MediaError::TooMuch { what, limit, .. }) = presented else { return presented };

        // The match goes on, and the player needs the menus to save it.
        app.toasts.warn(format_args!("the frame cannot be drawn: it has more than {limit} {what}"));
        let blank = Canvas::new(size);
        app.overlay.remove_canvases();
        self.renderer.present(&mut self.screen, size, &mut [Pane::whole(&blank)], &mut app.overlay)
    }
}
