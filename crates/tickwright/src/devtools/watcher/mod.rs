//! Notices edits to a match's mods, map and native libraries, and loads them on a thread of its own.

#[cfg(not(target_family = "wasm"))]
mod file_events;
#[cfg(not(target_family = "wasm"))]
mod worker;

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use tickwright_runtime::Error;
use tickwright_sim::{Content, Program, Setup, Tuning};
#[cfg(not(target_family = "wasm"))]
pub use worker::WatchedMatch;

/// From the watcher to the match.
pub enum Change {
    /// With the setup that it was loaded for.
    Data(Content, Arc<Setup>),
    Code(CodeOffer),
    Warning(String),
    /// What `tickwright dev` now says of the build.
    BuildReport(String),
}

/// New code. The watcher waits to hear whether the match has taken it.
pub struct CodeOffer {
    pub program: Arc<dyn Program>,
    /// What is new in it, in words.
    pub description: String,
    pub accepted: Sender<bool>,
}

/// Game data that has been asked for.
pub struct Reloading {
    pub loaded: Receiver<Result<Content, Error>>,
    setup: Option<Arc<Setup>>,
}

impl Reloading {
    /// Whether the match has gone on to another map meanwhile.
    pub fn is_outdated_by(&self, present: Option<&Arc<Setup>>) -> bool {
        self.setup
            .as_ref()
            .zip(present)
            .is_some_and(|(asked, present)| !Arc::ptr_eq(asked, present))
    }
}

/// To the watcher's thread.
enum Task {
    #[cfg(not(target_family = "wasm"))]
    Files(file_events::FileEvent),
    Reload(Sender<Result<Content, Error>>),
    SetTuning(Tuning),
    SetSetup(Option<Arc<Setup>>),
    /// The last data was for a map that the match has left.
    OfferAgain,
    /// The module of this name has panicked, or else the game.
    Revert(Option<String>),
    Stop,
}

/// The match's end. Dropping it ends the thread.
pub struct Watcher {
    changes: Receiver<Change>,
    tasks: Sender<Task>,
    /// What the worker was last told that the match is made from.
    setup: Option<Arc<Setup>>,
}

impl Watcher {
    fn send(&self, task: Task) {
        // It fails only if the thread has panicked.
        let _ = self.tasks.send(task);
    }

    /// The next change to a match whose game data was loaded with `setup`, which another level or an
    /// edit in the lobby replaces.
    pub fn next_change(&mut self, setup: &Option<Arc<Setup>>) -> Option<Change> {
        let current = setup.as_ref().map(Arc::as_ptr);
        if current != self.setup.as_ref().map(Arc::as_ptr) {
            self.setup.clone_from(setup);
            self.send(Task::SetSetup(setup.clone()));
        }
        match self.changes.try_recv().ok()? {
            Change::Data(_, loaded_for) if current != Some(Arc::as_ptr(&loaded_for)) => {
                self.send(Task::OfferAgain);
                None
            }
            change => Some(change),
        }
    }

    /// Loads the game data again, whether or not anything seems to have changed.
    pub fn reload(&self) -> Reloading {
        let (sender, loaded) = channel();
        self.send(Task::Reload(sender));
        Reloading { loaded, setup: self.setup.clone() }
    }

    pub fn set_tuning(&self, tuning: Tuning) {
        self.send(Task::SetTuning(tuning));
    }

    /// Goes back to the build before, of a module or else of the game, if there is one.
    pub fn revert(&self, module: Option<String>) {
        self.send(Task::Revert(module));
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.send(Task::Stop);
    }
}
