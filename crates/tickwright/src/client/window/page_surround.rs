//! What is around the canvas in a page: full screen, typing and the clipboard.

use crate::client::app::App;
use crate::page;
use egui::{Event, OutputCommand};
use std::time::Duration;
use winit::platform::web::WindowAttributesExtWebSys;
use winit::window::{Window, WindowAttributes};

pub struct Surround {
    /// What the setting was after the last frame.
    was_full_screen: bool,
    /// A browser does not tell it.
    pub refresh_millihertz: Option<u32>,
}

impl Surround {
    /// Also returns what to make the window from.
    pub fn new(app: &App) -> (Self, WindowAttributes) {
        // The page's script decides which keys the browser keeps, so that pasting works.
        let attributes = Window::default_attributes()
            .with_canvas(Some(page::canvas()))
            .with_prevent_default(false);
        // Only a player can ask for full screen, so a page never starts in it.
        let was_full_screen = app.state.launcher.settings.current.fullscreen;
        (Self { was_full_screen, refresh_millihertz: None }, attributes)
    }

    /// Gives egui what has been typed and pasted. It is called before each event, to keep their order.
    pub fn pass_on_text(&mut self, gui_state: &mut egui_winit::State) {
        let events = &mut gui_state.egui_input_mut().events;
        events.extend(page::take_typed().map(Event::Text));
        events.extend(page::take_pasted().map(Event::Paste));
    }

    /// Does what a frame has asked for.
    pub fn after_frame(
        &mut self,
        window: &Window,
        gui_state: &mut egui_winit::State,
        app: &mut App,
        mut output: egui::PlatformOutput,
    ) {
        for command in output.commands.drain(..) {
            if let OutputCommand::CopyText(text) = command {
                page::copy(&text);
            }
        }
        if std::mem::take(&mut app.state.wants_to_paste) {
            page::paste();
        }
        match output.ime.take() {
            Some(ime) => {
                let field = ime.rect * app.gui.zoom_factor();
                page::place_field(field.left(), field.top(), field.width(), field.height());
            }
            None => page::remove_field(),
        }
        gui_state.handle_platform_output(window, output);

        self.follow_full_screen(&mut app.state.launcher.settings.current.fullscreen);
        app.state.sprites.prepare_one();
    }

    /// The browser too can leave full screen, or refuse it.
    fn follow_full_screen(&mut self, setting: &mut bool) {
        if *setting != self.was_full_screen {
            page::set_full_screen(*setting);
        }
        *setting = page::is_full_screen();
        self.was_full_screen = *setting;
    }

    /// The browser paces the frames.
    pub fn frame_interval(&self) -> Duration {
        Duration::ZERO
    }
}
