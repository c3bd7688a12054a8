//! The tools that need a desktop: native libraries, the terminal, and watching for edits.

use super::console::Terminal;
use super::watcher::{WatchedMatch, Watcher};
use super::{Agent, DevTools};
use crate::native::Libraries;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use tickwright_files::{self as files, Kind};
use tickwright_runtime::{Error, Launcher, Match, Venue};
use tickwright_sim::{Program, Tuning};

pub type SharedLibraries = Arc<Mutex<Libraries>>;

impl DevTools {
    /// Returns `built_in` with the native libraries in `modules`, and with its systems timed.
    pub fn load_program(
        &mut self,
        built_in: Arc<dyn Program>,
        modules: Option<&Path>,
    ) -> Result<Arc<dyn Program>, Error> {
        if let Some(folder) = modules {
            let libraries = Libraries::open(folder, built_in.clone())?;
            self.libraries = Some(Arc::new(Mutex::new(libraries)));
            files::protect(folder, Kind::Code);
        }
        let program = self.latest_program().unwrap_or(built_in);
        Self::time_systems(&*program);
        Ok(program)
    }

    /// The code that the native libraries make by now, if there is a folder of them.
    pub fn latest_program(&self) -> Option<Arc<dyn Program>> {
        let libraries = self.libraries.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        Some(libraries.program())
    }

    /// Takes commands from standard input, and answers on standard output.
    pub fn open_terminal(&mut self) -> Result<(), Error> {
        self.terminal = Some(Terminal::start()?);
        Ok(())
    }

    /// Has a hosted match take up edits to its mods, its map and, if it is local, its code.
    pub fn watch_for_edits(
        &mut self,
        agent: &mut Agent,
        launcher: &Launcher,
        game: &Match,
        venue: &Venue,
    ) {
        let mut watched = WatchedMatch {
            program: launcher.program.clone(),
            mods: launcher.mods.clone(),
            setup: game.session().status().setup,
            libraries: None,
        };
        if watched.setup.is_some() {
            self.tuning = Some(Tuning::new());
        }
        if matches!(venue, Venue::Local) {
            watched.libraries.clone_from(&self.libraries);
        }
        match Watcher::start(watched) {
            Ok(watcher) => agent.set_watcher(watcher),
            Err(error) => tracing::warn!("edits will not be reloaded: {error}"),
        }
    }
}
