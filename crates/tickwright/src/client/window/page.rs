//! The event loop in a page, which runs for as long as that is open.

use super::event_handler::EventHandler;
use crate::client::MenuMakers;
use crate::client::app::App;
use crate::devtools::DevTools;
use crate::driver::Driver;
use crate::page;
use crate::process::shutdown;
use tickwright_media::Sounds;
use tickwright_net::Phase;
use tickwright_runtime::{Error, Launcher, Summary};
use wasm_bindgen::closure::Closure;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::web::{EventLoopExtWebSys, WaitUntilStrategy};
use winit::window::WindowId;

/// Starts the match that the page's address asks for.
pub type Launch = Box<dyn FnOnce(&mut Launcher, &mut DevTools) -> Result<Driver, Error>>;

/// The first frames compile shaders, which can hold the page up for longer than a relay is given
/// to answer. So a match is launched only after them.
const WARM_UP_FRAMES: u32 = 2;

/// Starts the event loop, and returns. It begins with `launch`, or else at the main menu.
/// `on_match_end` is given each match that runs to its end.
pub fn show(
    launcher: Launcher,
    menus: MenuMakers,
    launch: Option<Launch>,
    on_match_end: impl Fn(&Summary) + 'static,
) -> Result<(), Error> {
    let event_loop =
        EventLoop::with_user_event().build().map_err(super::errors::cannot_open_window)?;
    // Its other timers slow down while the tab is hidden.
    event_loop.set_wait_until_strategy(WaitUntilStrategy::Worker);

    let sounds = Sounds::load(&launcher.mods.files()).map_err(Error::front)?;
    let app = App::new(launcher, DevTools::default(), None, menus)?;

    let proxy = event_loop.create_proxy();
    let on_leaving = Closure::new(move || {
        let _ = proxy.send_event(Leaving);
    });
    page::on_leaving(&on_leaving);
    on_leaving.forget();

    event_loop.spawn_app(PageHandler {
        handler: EventHandler::new(app, sounds),
        launch,
        frames: 0,
        on_match_end: Box::new(on_match_end),
        has_reported_end: false,
        remembered: page::keys_of_last_match().unwrap_or_default(),
    });
    Ok(())
}

/// The page is being closed or reloaded.
struct Leaving;

struct PageHandler {
    handler: EventHandler,
    /// `None` once it has been used.
    launch: Option<Launch>,
    frames: u32,
    on_match_end: Box<dyn Fn(&Summary)>,
    has_reported_end: bool,
    /// The keys of an address that a reload would go by.
    remembered: Vec<String>,
}

impl PageHandler {
    fn after_frame(&mut self) {
        self.frames = self.frames.saturating_add(1);
        if self.frames > WARM_UP_FRAMES {
            page::note_frame_shown();
        } else if self.frames == WARM_UP_FRAMES
            && let Some(launch) = self.launch.take()
        {
            let app = &mut self.handler.app;
            let launched = launch(&mut app.state.launcher, &mut app.state.devtools);
            app.enter_match(launched);
        }
    }

    fn report_end_of_match(&mut self) {
        let game = self.handler.app.state.game.as_ref();
        let summary = game.and_then(|game| game.ended().or(game.summary.as_ref()));
        if let Some(summary) = summary
            && !self.has_reported_end
        {
            (self.on_match_end)(summary);
        }
        self.has_reported_end = summary.is_some();
    }

    /// Has a reload join the match that the player is in, and no match that they have left.
    fn remember_match(&mut self) {
        let state = &self.handler.app.state;
        let mut keys = Vec::new();
        if let Some(game) = &state.game
            && game.summary.is_none()
        {
            if game.status().phase == Phase::Connecting {
                return;
            }
            // A host's match goes on only if it has a guest to take it over.
            let moderation = game.status().moderation.as_ref();
            let is_alone = moderation.is_some_and(|moderation| moderation.guests.is_empty());
            if !is_alone && let Some(invite) = game.invite_by_code(&state.launcher) {
                keys.push(format!("join={}", invite.to_link(&page::own_address())));
                keys.extend(game.password.iter().map(|password| format!("password={password}")));
                if !game.status().is_host && state.launcher.last_joined.spectate {
                    keys.push("spectate=".into());
                }
            }
        }
        if keys != self.remembered {
            self.remembered.clone_from(&keys);
            page::remember_match(keys);
        }
    }
}

impl ApplicationHandler<Leaving> for PageHandler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.handler.resumed(event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let is_frame = event == WindowEvent::RedrawRequested;
        self.handler.window_event(event_loop, id, event);
        if is_frame && !page::is_context_lost() {
            self.after_frame();
        }
    }

    /// As after a signal on a desktop, the player's own match is saved and the others are told.
    fn user_event(&mut self, _: &ActiveEventLoop, _: Leaving) {
        shutdown::interrupt();
        self.handler.app.state.save_settings();
        self.handler.app.state.leave_match();
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.handler.about_to_wait(event_loop);
        if self.launch.is_none() && !shutdown::is_interrupted() {
            self.report_end_of_match();
            self.remember_match();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.handler.app.state.leave_match();
        match &self.handler.failure {
            Some(failure) => page::show_failure(&failure.to_string()),
            None if shutdown::is_interrupted() => {}
            None => page::show_end("The game is closed."),
        }
    }
}
