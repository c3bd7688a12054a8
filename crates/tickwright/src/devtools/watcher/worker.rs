//! The watcher's thread.
//!
//! The system's events only say when to scan. An edit is taken when two scans in a row agree, so
//! that a file is not read half written.

use super::file_events::{FileEvent, FileEvents};
use super::{Change, CodeOffer, Task, Watcher};
use crate::devtools::tuning;
use crate::native::Libraries;
use notify::RecursiveMode;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use thread_priority::ThreadPriority;
use tickwright_mods::{Mod, UsageTracker, Vfs};
use tickwright_runtime::mods::{ModLibrary, Selection};
use tickwright_runtime::{Error, read_map};
use tickwright_sim::{Content, MapChoice, Program, Setup, Tuning};

/// The time between scans while files are changing.
const SCAN_INTERVAL: Duration = Duration::from_millis(100);

/// What a match was made from.
pub struct WatchedMatch {
    pub program: Arc<dyn Program>,
    pub mods: Arc<ModLibrary>,
    /// `None` for a match from a save, which keeps its own data.
    pub setup: Option<Arc<Setup>>,
    /// `None` unless the match can take new code.
    pub libraries: Option<Arc<Mutex<Libraries>>>,
}

impl WatchedMatch {
    /// The paths of the mods and then of the map's file, and the stamps of what was loaded from them.
    fn data_files(&self) -> (Vec<PathBuf>, Vec<u64>) {
        let Some(setup) = &self.setup else { return Default::default() };
        let Selection { mut paths, mut stamps, .. } = self.mods.selection();
        if let MapChoice::File { path, .. } = &setup.map {
            stamps.push(Mod::stamp(path.as_ref()));
            paths.push(path.into());
        }
        (paths, stamps)
    }
}

impl Watcher {
    pub fn start(watched: WatchedMatch) -> std::io::Result<Self> {
        let (change_sender, changes) = channel();
        let (tasks, task_receiver) = channel();
        let setup = watched.setup.clone();
        let worker = Worker::new(watched, change_sender, tasks.clone());
        std::thread::Builder::new()
            .name("watcher".into())
            .spawn(move || worker.run(&task_receiver))?;
        Ok(Self { changes, tasks, setup })
    }
}

/// All that the game data is made from, in a form that is cheap to compare.
#[derive(Clone, PartialEq)]
struct Sources {
    /// Of each mod, and then of the map's file.
    stamps: Vec<u64>,
    tuning: Tuning,
}

pub struct Worker {
    watched: WatchedMatch,
    changes: Sender<Change>,
    /// For the system's events to come in by.
    tasks: Sender<Task>,
    file_events: FileEvents,
    needs_rewatch: bool,
    /// `None` while nothing is changing.
    next_scan: Option<Instant>,
    /// The mods, and then the map's file.
    data_paths: Vec<PathBuf>,
    tuning: Tuning,
    last_seen: Sources,
    last_loaded: Sources,
    build_report: String,
    /// What the last load said of files with no effect, which the next need not say again.
    findings: Vec<String>,
}

impl Worker {
    pub fn new(watched: WatchedMatch, changes: Sender<Change>, tasks: Sender<Task>) -> Self {
        let (data_paths, stamps) = watched.data_files();
        let sources = Sources { stamps, tuning: Tuning::new() };
        Self {
            watched,
            changes,
            tasks,
            file_events: FileEvents::default(),
            needs_rewatch: true,
            next_scan: Some(Instant::now()),
            data_paths,
            tuning: Tuning::new(),
            last_seen: sources.clone(),
            last_loaded: sources,
            build_report: String::new(),
            findings: Vec::new(),
        }
    }

    pub fn run(mut self, tasks: &Receiver<Task>) {
        let _ = thread_priority::set_current_thread_priority(ThreadPriority::Min);
        loop {
            if self.next_scan.is_some_and(|due| due <= Instant::now()) {
                let is_settled = self.scan();
                self.next_scan = (!is_settled).then(|| Instant::now() + SCAN_INTERVAL);
            }
            let task = match self.next_scan {
                Some(due) => tasks.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
                None => tasks.recv().ok(),
            };
            match task {
                Some(Task::Files(event)) => {
                    self.needs_rewatch |= matches!(event, FileEvent::Replaced);
                    self.wake();
                }
                Some(Task::SetTuning(tuning)) => {
                    self.tuning = tuning;
                    self.wake();
                }
                Some(Task::SetSetup(setup)) => self.set_setup(setup),
                Some(Task::OfferAgain) => self.offer_data(),
                Some(Task::Reload(reply)) => self.load_data(|loaded| {
                    let _ = reply.send(loaded);
                }),
                Some(Task::Revert(module)) => self.revert(module.as_deref()),
                Some(Task::Stop) => return,
                None => {}
            }
        }
    }

    fn set_setup(&mut self, setup: Option<Arc<Setup>>) {
        self.watched.setup = setup;
        (self.data_paths, self.last_loaded.stamps) = self.watched.data_files();
        self.wake();
    }

    /// Scans now, unless a scan is due soon anyway. A burst of events costs one scan an interval.
    fn wake(&mut self) {
        if self.next_scan.is_none() {
            self.scan();
            self.next_scan = Some(Instant::now() + SCAN_INTERVAL);
        }
    }

    fn send(&self, change: Change) {
        // It fails only when the match is over.
        let _ = self.changes.send(change);
    }

    /// Loads what has changed and then stayed as it was. True if nothing else has changed.
    fn scan(&mut self) -> bool {
        // First, so that whatever the scan misses is reported.
        self.update_watches();

        let mut libraries_settled = true;
        let has_new_code = self.with_libraries(|libraries, warn| {
            let has_loaded = libraries.scan(warn);
            libraries_settled = libraries.is_settled();
            has_loaded
        });

        let stamps = self.data_paths.iter().map(|path| Mod::stamp(path)).collect();
        let sources = Sources { stamps, tuning: self.tuning.clone() };
        let data_settled = sources == self.last_seen;
        self.last_seen = sources;
        let has_new_data = data_settled && self.last_seen != self.last_loaded;
        if has_new_data {
            self.last_loaded = self.last_seen.clone();
        }
        if has_new_data || has_new_code {
            self.offer_data();
        }
        libraries_settled && data_settled
    }

    fn update_watches(&mut self) {
        for path in &self.data_paths {
            self.needs_rewatch |= self.file_events.add(path, RecursiveMode::Recursive);
        }
        if let Some(libraries) = &self.watched.libraries {
            let libraries = libraries.lock().unwrap_or_else(PoisonError::into_inner);
            for path in libraries.paths_to_watch() {
                self.needs_rewatch |= self.file_events.add(&path, RecursiveMode::NonRecursive);
            }
        }
        if !std::mem::take(&mut self.needs_rewatch) {
            return;
        }
        let tasks = self.tasks.clone();
        let watching = self.file_events.rewatch(move |event| {
            let _ = tasks.send(Task::Files(event));
        });
        if let Err(error) = watching {
            self.send(Change::Warning(format!(
                "edits may go unnoticed, though the console's `reload` loads them: {error}"
            )));
        }
    }

    fn revert(&mut self, module: Option<&str>) {
        if self.with_libraries(|libraries, _| libraries.revert(module)) {
            self.offer_data();
        }
    }

    /// Offers the match new code if `prepare` says that there is some. True if the match has taken
    /// it, since it may have other files and another way to read them.
    fn with_libraries(
        &mut self,
        prepare: impl FnOnce(&mut Libraries, &mut dyn FnMut(String)) -> bool,
    ) -> bool {
        let Some(libraries) = self.watched.libraries.clone() else { return false };
        let mut libraries = libraries.lock().unwrap_or_else(PoisonError::into_inner);
        let build_report = libraries.build_report();
        if build_report != self.build_report {
            self.build_report.clone_from(&build_report);
            self.send(Change::BuildReport(build_report));
        }

        let mut warn = |text| self.send(Change::Warning(text));
        if prepare(&mut libraries, &mut warn) {
            libraries.offer(&mut warn, |program, description| {
                let (accepted, answer) = channel();
                let program = program.clone();
                self.send(Change::Code(CodeOffer { program, description, accepted }));
                // A match that is over has no objection.
                answer.recv().unwrap_or(true)
            });
        }
        let before = std::mem::replace(&mut self.watched.program, libraries.program());
        !Arc::ptr_eq(&before, &self.watched.program)
    }

    fn offer_data(&mut self) {
        let Some(setup) = self.watched.setup.clone() else { return };
        let changes = self.changes.clone();
        self.load_data(|loaded| {
            let _ = changes.send(match loaded {
                Ok(content) => Change::Data(content, setup),
                Err(error) => Change::Warning(error.to_string()),
            });
        });
    }

    /// Hands the result to `deliver`, and then warns of what is newly found to have no effect.
    fn load_data(&mut self, deliver: impl FnOnce(Result<Content, Error>)) {
        let mut findings = Vec::new();
        let loaded = self.read_data(&mut findings);
        deliver(loaded.map_err(|error| Error::about("not reloaded", error)));
        for finding in &findings {
            if !self.findings.contains(finding) {
                self.send(Change::Warning(finding.clone()));
            }
        }
        self.findings = findings;
    }

    fn read_data(&self, findings: &mut Vec<String>) -> Result<Content, Error> {
        let WatchedMatch { program, mods, .. } = &self.watched;
        let Some(mut setup) = self.watched.setup.as_deref().cloned() else {
            return Err(Error::usage("a match from a save keeps its own data"));
        };
        if let MapChoice::File { path, .. } = &setup.map {
            setup.map = read_map(path)?;
        }
        let game_files = Vfs::new(program.files(), &[])?;
        let selection = Selection::open(&game_files, mods.selection().paths)?;
        let mut tuning_mod = None;
        if !self.last_loaded.tuning.is_empty() {
            tuning_mod = Some(tuning::as_mod(&self.last_loaded.tuning)?);
        }
        let mut all_mods = selection.files.mods().to_vec();
        all_mods.extend(tuning_mod.clone());
        let files = selection.files.with(all_mods)?;

        let mut tracker = UsageTracker::new(&files, &**program);
        let content = tracker.load(&setup);
        *findings = tracker.report().summary();
        let content = content?;
        if let Some(tuning_mod) = tuning_mod {
            mods.cache(tuning_mod);
        }
        mods.select(selection);
        Ok(content)
    }
}
