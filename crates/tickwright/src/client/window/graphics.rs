//! Drawing to the window, on a graphics device that may be lost and come back.

use crate::Error;
use crate::client::app::App;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tickwright_media::{Error as MediaError, Renderer, Screen, Sprites};
use tickwright_sim::Canvas;
use winit::{event_loop::OwnedDisplayHandle, window::Window};

/// A driver takes some seconds to reset.
const RETRY: Duration = Duration::from_secs(1);
/// After this many attempts it is given up, also if each worked only for a moment.
const MOST_ATTEMPTS: u32 = 20;
/// A device that has lasted this long starts that count afresh.
const STEADY: Duration = Duration::from_secs(60);

pub struct Graphics {
    /// `None` while it is lost.
    device: Option<Device>,
    display: OwnedDisplayHandle,
    window: Arc<Window>,
    /// From a loss until a picture has been shown again.
    pub is_recovering: bool,
    attempts: u32,
    last_attempt: Instant,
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
        Ok(Self {
            device: Some(Device::open(&display, &window, sprites)?),
            display,
            window,
            is_recovering: false,
            attempts: 0,
            last_attempt: Instant::now(),
        })
    }

    pub fn is_software(&self) -> bool {
        self.device.as_ref().is_some_and(|device| device.is_software)
    }

    /// Shows the app's last picture. Returns false if that cannot be done just now.
    pub fn present(&mut self, app: &mut App) -> Result<bool, Error> {
        if self.device.is_none() && self.last_attempt.elapsed() >= RETRY {
            self.reopen(app)?;
        }
        let Some(device) = &mut self.device else { return Ok(false) };
        match device.present(app) {
            Ok(is_shown) => {
                self.is_recovering &= !is_shown;
                Ok(is_shown)
            }
            Err(loss @ MediaError::GpuLost(_)) if self.has_attempts_left() => {
                app.notices.warn(loss);
                self.device = None;
                self.is_recovering = true;
                Ok(false)
            }
            Err(error) => Err(error.into()),
        }
    }

    fn has_attempts_left(&mut self) -> bool {
        if self.last_attempt.elapsed() > STEADY {
            self.attempts = 0;
        }
        self.attempts < MOST_ATTEMPTS
    }

    fn reopen(&mut self, app: &mut App) -> Result<(), Error> {
        self.attempts += 1;
        self.last_attempt = Instant::now();
        match Device::open(&self.display, &self.window, &app.shell.sprites) {
            Ok(device) => {
                app.notices.inform(format_args!("drawing again, with {}", device.name));
                self.device = Some(device);
            }
            Err(_) if self.has_attempts_left() => {}
            Err(why) => return Err(Error::about("the graphics device did not come back", why)),
        }
        Ok(())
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

    fn present(&mut self, app: &mut App) -> Result<bool, MediaError> {
        if std::mem::take(&mut app.has_new_sprites)
            && let Err(why) = self.renderer.set_sprites(&app.shell.sprites)
        {
            app.notices.warn(format_args!("the new pictures are not shown: {why}"));
        }
        match self.renderer.present(&mut self.screen, &app.canvas, &mut app.overlay) {
            // The match goes on, and the player needs the menus to save it.
            Err(MediaError::TooMuch { what, limit, .. }) => {
                app.notices.warn(format_args!(
                    "the picture cannot be drawn: it has more than {limit} {what}"
                ));
                let blank = Canvas::new(app.canvas.viewport());
                self.renderer.present(&mut self.screen, &blank, &mut app.overlay)
            }
            presented => presented,
        }
    }
}
