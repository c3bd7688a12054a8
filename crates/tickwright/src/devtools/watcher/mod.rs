//! Notices edits to a match's mods, map and native libraries, and loads them on a thread of its own.

mod file_events;
mod worker;

use crate::native::Libraries;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use tickwright_runtime::Error;
use tickwright_runtime::mods::ModLibrary;
use tickwright_sim::{Content, Program, Setup, Tuning};
use worker::Worker;

/// What a match was made from.
pub struct WatchedMatch {
    pub program: Arc<dyn Program>,
    pub mods: Arc<ModLibrary>,
    /// `None` for a match from a save, which keeps its own data.
    pub setup: Option<Setup>,
    /// `None` unless the match can take new code.
    pub libraries: Option<Arc<Mutex<Libraries>>>,
}

/// From the watcher to the match.
pub enum Change {
    Data(Content),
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

/// To the watcher's thread.
enum Task {
    Files(file_events::FileEvent),
    Reload(Sender<Result<Content, Error>>),
    SetTuning(Tuning),
    /// The module of this name has panicked, or else the game.
    Revert(Option<String>),
    Stop,
}

/// The match's end. Dropping it ends the thread.
pub struct Watcher {
    changes: Receiver<Change>,
    tasks: Sender<Task>,
}

impl Watcher {
    pub fn start(watched: WatchedMatch) -> std::io::Result<Self> {
        let (change_sender, changes) = channel();
        let (tasks, task_receiver) = channel();
        let worker = Worker::new(watched, change_sender, tasks.clone());
        std::thread::Builder::new()
            .name("watcher".into())
            .spawn(move || worker.run(&task_receiver))?;
        Ok(Self { changes, tasks })
    }

    fn send(&self, task: Task) {
        // It fails only if the thread has panicked.
        let _ = self.tasks.send(task);
    }

    pub fn next_change(&self) -> Option<Change> {
        self.changes.try_recv().ok()
    }

    /// Loads the game data again, whether or not anything seems to have changed.
    pub fn reload(&self) -> Receiver<Result<Content, Error>> {
        let (sender, loaded) = channel();
        self.send(Task::Reload(sender));
        loaded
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
