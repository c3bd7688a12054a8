//! The system's window or the page's canvas, and egui's share of its events.

use super::errors::{cannot_open_window, catch_display_panic};
use super::graphics::Graphics;
use super::surround::Surround;
use crate::client::app::App;
use std::sync::Arc;
use tickwright_runtime::Error;
use tickwright_sim::Vec2;
use web_time::Instant;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

pub struct OpenWindow {
    pub graphics: Graphics,
    gui_state: egui_winit::State,
    window: Arc<Window>,
    pub surround: Surround,
}

impl OpenWindow {
    pub fn new(event_loop: &ActiveEventLoop, app: &App) -> Result<Self, Error> {
        let (surround, attributes) = Surround::new(app);
        let window = Arc::new(event_loop.create_window(attributes).map_err(cannot_open_window)?);

        let display = event_loop.owned_display_handle();
        let graphics = Graphics::open(display, window.clone(), &app.state.sprites)?;
        let root = egui::ViewportId::ROOT;
        let gui_state = egui_winit::State::new(app.gui.clone(), root, &*window, None, None, None);
        Ok(Self { graphics, gui_state, window, surround })
    }

    pub fn has_focus(&self) -> bool {
        self.window.has_focus()
    }

    pub fn request_redraw(&self) {
        self.window.request_redraw();
    }

    pub fn pass_to_gui(&mut self, event: &WindowEvent) {
        self.surround.pass_on_text(&mut self.gui_state);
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
        let scale = app.state.input.fit_to_screen(&app.gui, viewport, system_scale);
        app.gui.set_zoom_factor(scale / system_scale);

        self.surround.pass_on_text(&mut self.gui_state);
        let input = catch_display_panic(|| self.gui_state.take_egui_input(&self.window))?;
        let output = app.build_frame(now, viewport, input);
        catch_display_panic(|| {
            self.surround.after_frame(&self.window, &mut self.gui_state, app, output);
        })?;
        Ok(has_size)
    }
}
