//! The event loop on a desktop, which runs until the window closes.

use super::errors;
use super::event_handler::EventHandler;
use crate::client::MenuMakers;
use crate::client::app::App;
use crate::client::state::AppState;
use crate::devtools::DevTools;
use crate::driver::Driver;
use tickwright_media::Sounds;
use tickwright_runtime::{Error, Launcher, Summary};
use winit::event_loop::EventLoop;

/// Runs the window until it closes. It starts in the match of `driver`, or else at the main menu.
///
/// Returns what it was given, and what is left of the last match.
pub fn show(
    launcher: Launcher,
    devtools: DevTools,
    driver: Option<Driver>,
    menus: MenuMakers,
) -> Result<(Launcher, DevTools, Option<Summary>), Error> {
    let event_loop = EventLoop::new().map_err(errors::cannot_open_window)?;
    #[cfg(target_os = "linux")]
    if let Err(error) = super::xlib::survive_disconnection(&event_loop) {
        tracing::warn!("if the X server stops, so does the game, at once: {error}");
    }
    let sounds = Sounds::load(&launcher.mods.files()).map_err(Error::front)?;
    let app = App::new(launcher, devtools, driver, menus)?;
    let mut handler = EventHandler::new(app, sounds);

    // However the window ends, the match's own files are still worth writing.
    let loop_failure = match tickwright_sim::catch_panic(|| event_loop.run_app(&mut handler)) {
        Ok(Ok(())) => None,
        Ok(Err(_)) => Some(errors::display_lost()),
        Err(panic) => Some(Error::about("the window has failed", panic)),
    };
    // A window that is still open has failed, and a driver may hang over dropping it.
    std::mem::forget(handler.window);

    let mut state = handler.app.state;
    shut_down(&mut state, handler.failure.or(loop_failure))?;
    Ok((state.launcher, state.devtools, state.last_summary))
}

/// Leaves the match and saves the settings. Failures go in the last match's summary if there is
/// one, so that its files are still written.
fn shut_down(state: &mut AppState, window_failure: Option<Error>) -> Result<(), Error> {
    state.leave_match();
    let mut failures = Vec::from_iter(window_failure);
    if let Err(error) = state.launcher.settings.save() {
        failures.push(error);
    }

    if let Some(summary) = &mut state.last_summary {
        summary.failures.append(&mut failures);
    }
    let Some(last) = failures.pop() else { return Ok(()) };
    for failure in failures {
        tracing::error!("{failure}");
    }
    Err(last)
}
