//! Notices edits to a match's mods, map and native libraries, and loads them on a thread of its own.

use super::shelf::{Choice, Shelf};
use crate::Error;
use crate::console::Desk;
use crate::native::Libraries;
use crate::run::read_map;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use tickwright_mods::{Mod, Survey, Vfs};
use tickwright_sim::{Content, MapChoice, Program, Setup, Tuning};

/// Looking works on every filesystem and with every editor's way of saving. An edit is taken when
/// two looks in a row agree, so that a file is not read half written.
const INTERVAL: Duration = Duration::from_millis(40);
/// Mods have many files, and are looked at once in so many times.
const MODS_EVERY: u32 = 3;

pub struct Watcher {
    news: Receiver<News>,
    /// The thread ends when this is dropped.
    errands: Sender<Errand>,
}

pub enum News {
    Data(Content),
    /// With the names of what is new in it, and where to say whether the match has taken it.
    Code(Arc<dyn Program>, String, Sender<bool>),
    Warning(String),
}

enum Errand {
    Reload(Sender<Result<Content, String>>),
    /// The module of this name has panicked, or else the game.
    Blame(Option<String>),
}

/// What the thread works with.
pub struct Watched {
    pub program: Arc<dyn Program>,
    pub shelf: Arc<Shelf>,
    pub desk: Desk,
    /// `None` for a match from a save, which keeps its own data.
    pub setup: Option<Setup>,
    /// `None` unless the match can take new code.
    pub libraries: Option<Arc<Mutex<Libraries>>>,
}

impl Watcher {
    pub fn start(watched: Watched) -> Option<Self> {
        let (sender, news) = channel();
        let (errands, received) = channel();
        watched.desk.board().tuning = watched.setup.as_ref().map(|_| Tuning::new());
        let mut stamps = watched.shelf.choice().stamps;
        stamps.extend(watched.map().map(|map| Mod::stamp(&map)));
        let watch = move || watched.watch(stamps, &sender, &received);
        let spawned = std::thread::Builder::new().name("watcher".into()).spawn(watch);
        spawned.inspect_err(|why| tracing::warn!("edits will not be reloaded: {why}")).ok()?;
        Some(Self { news, errands })
    }

    pub fn poll(&self) -> Option<News> {
        self.news.try_recv().ok()
    }

    /// Loads the game data again, whether or not anything seems to have changed.
    pub fn reload(&self) -> Receiver<Result<Content, String>> {
        let (reply, replied) = channel();
        let _ = self.errands.send(Errand::Reload(reply));
        replied
    }

    /// Goes back to the build before, of a module or else of the game, if there is one.
    pub fn blame(&self, module: Option<String>) {
        let _ = self.errands.send(Errand::Blame(module));
    }
}

impl Watched {
    fn map(&self) -> Option<PathBuf> {
        match &self.setup.as_ref()?.map {
            MapChoice::File { path, .. } => Some(path.into()),
            _ => None,
        }
    }

    fn watch(mut self, stamps: Vec<u64>, news: &Sender<News>, errands: &Receiver<Errand>) {
        let _ = thread_priority::set_current_thread_priority(thread_priority::ThreadPriority::Min);
        let paths: Vec<_> = self.shelf.choice().paths.into_iter().chain(self.map()).collect();
        let mut taken = (stamps, Tuning::new());
        let mut last = taken.clone();
        let mut said = Vec::new();
        for look in (0..MODS_EVERY).cycle() {
            let mut blamed = None;
            let mut asked = None;
            match errands.recv_timeout(INTERVAL) {
                Ok(Errand::Reload(reply)) => asked = Some(reply),
                Ok(Errand::Blame(module)) => blamed = Some(module),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let mut has_changed = self.tend_libraries(blamed, news);
            if look == 0 {
                let tuning = self.desk.board().tuning.clone().unwrap_or_default();
                let now = (paths.iter().map(|path| Mod::stamp(path)).collect(), tuning);
                if std::mem::replace(&mut last, now) == last && last != taken {
                    taken = last.clone();
                    has_changed = true;
                }
            }
            if asked.is_some() || (has_changed && self.setup.is_some()) {
                let mut findings = Vec::new();
                let loaded = self.load(&taken.1, &mut findings);
                match (asked, loaded.map_err(|why| format!("not reloaded: {why}"))) {
                    (Some(reply), loaded) => _ = reply.send(loaded),
                    (None, loaded) => _ = news.send(loaded.map_or_else(News::Warning, News::Data)),
                }
                for text in findings.iter().filter(|text| !said.contains(*text)) {
                    let _ = news.send(News::Warning(text.clone()));
                }
                said = findings;
            }
        }
    }

    /// True if the match has taken new code, which may have other files and another way to read them.
    fn tend_libraries(&mut self, blamed: Option<Option<String>>, news: &Sender<News>) -> bool {
        let Some(libraries) = &self.libraries else { return false };
        let mut libraries = libraries.lock().unwrap_or_else(PoisonError::into_inner);
        let report = libraries.build_report();
        let warn = &mut |text| _ = news.send(News::Warning(text));
        self.desk.board().build = report;
        if blamed.is_some_and(|module| libraries.blame(module.as_deref())) | libraries.look(warn) {
            libraries.offer(warn, |program, names| {
                let (verdict, given) = channel();
                let _ = news.send(News::Code(program.clone(), names, verdict));
                // A match that is over has no objection.
                given.recv().unwrap_or(true)
            });
        }
        !Arc::ptr_eq(
            &std::mem::replace(&mut self.program, libraries.program.clone()),
            &self.program,
        )
    }

    /// `findings` gets what of the mods has no effect.
    fn load(&self, tuning: &Tuning, findings: &mut Vec<String>) -> Result<Content, Error> {
        let from_save = || Error::Usage("a match from a save keeps its own data".into());
        let mut setup = self.setup.clone().ok_or_else(from_save)?;
        if let MapChoice::File { path, .. } = &setup.map {
            setup.map = read_map(path)?;
        }
        let choice =
            Choice::open(&Vfs::new(self.program.files(), &[])?, self.shelf.choice().paths)?;
        let tuned =
            Some(tuning).filter(|it| !it.is_empty()).map(super::tuning::as_mod).transpose()?;
        let files = choice
            .files
            .with(choice.files.mods().iter().cloned().chain(tuned.clone()).collect())?;
        let mut survey = Survey::new(&files, &*self.program);
        let content = survey.load(&setup);
        *findings = survey.account().summary();
        let content = content?;
        tuned.into_iter().for_each(|it| self.shelf.remember(it));
        self.shelf.choose(choice);
        Ok(content)
    }
}
