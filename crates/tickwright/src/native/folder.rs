//! The libraries in a folder, and which builds of them make up the running code.

use super::entry::Code;
use super::library;
use std::collections::BTreeMap;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tickwright_mods::Mod;
use tickwright_runtime::{Error, home};
use tickwright_sim::Program;

/// What `tickwright dev` has to say of the build, for the window to show.
const BUILD_REPORT: &str = "build.txt";

pub struct Libraries {
    folder: PathBuf,
    built_in: Arc<dyn Program>,
    stamps: BTreeMap<PathBuf, Stamps>,
    slots: BTreeMap<Part, Slot>,
    /// What the running builds make.
    program: Arc<dyn Program>,
}

/// A library's file at two moments.
#[derive(Default)]
struct Stamps {
    last_seen: u64,
    last_loaded: u64,
}

/// What a library holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Game,
    Module(&'static str),
}

/// The code for one part.
#[derive(Clone, Default)]
enum Build {
    /// The built-in game, or no module.
    #[default]
    WithoutLibrary,
    Loaded(Code),
}

/// The builds of one part.
#[derive(Default)]
struct Slot {
    running: Build,
    has_panicked: bool,
    /// What to go back to if the running one panics.
    previous: Option<Build>,
    /// What is to run next, once all that it needs is there.
    waiting: Option<Build>,
}

impl Libraries {
    /// Loads what is there. A library that cannot be used is left out, with a warning.
    pub fn open(folder: &Path, built_in: Arc<dyn Program>) -> Result<Self, Error> {
        let unreadable = |error| Error::reading(folder, error);
        folder.read_dir().map_err(unreadable)?;
        let mut libraries = Self {
            folder: std::path::absolute(folder).map_err(unreadable)?,
            program: built_in.clone(),
            built_in,
            stamps: BTreeMap::new(),
            slots: BTreeMap::new(),
        };
        library::remove_stale_copies(&libraries.folder);

        let mut warn = |text: String| tracing::warn!("{text}");
        // The first scan only notes what is there.
        libraries.scan(&mut warn);
        if libraries.scan(&mut warn) {
            libraries.offer(&mut warn, |_, description| {
                tracing::info!("loaded {description}");
                true
            });
        }
        Ok(libraries)
    }

    /// What the running builds make.
    pub fn program(&self) -> Arc<dyn Program> {
        self.program.clone()
    }

    /// Empty if there is none.
    pub fn build_report(&self) -> String {
        let bytes = home::read_limited(&self.folder.join(BUILD_REPORT), 1).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into()
    }

    fn library_paths(&self) -> Vec<PathBuf> {
        let mut paths = tickwright_files::list_folder(&self.folder);
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default();
            let is_hidden = name.as_encoded_bytes().starts_with(b".");
            path.extension() == Some(DLL_EXTENSION.as_ref()) && !is_hidden && path.is_file()
        });
        paths
    }

    /// The folder, and the libraries in it that are links to somewhere else.
    pub fn paths_to_watch(&self) -> Vec<PathBuf> {
        let mut paths = self.library_paths();
        paths.retain(|path| path.is_symlink());
        paths.push(self.folder.clone());
        paths
    }

    /// Loads each file that has changed and then stayed as it was for one scan. True if one loaded.
    pub fn scan(&mut self, warn: &mut dyn FnMut(String)) -> bool {
        let mut has_loaded = false;
        for path in self.library_paths() {
            let stamp = Mod::stamp(&path);
            let stamps = self.stamps.entry(path.clone()).or_default();
            let is_stable = stamps.last_seen == stamp;
            stamps.last_seen = stamp;
            if !is_stable || stamps.last_loaded == stamp {
                continue;
            }
            stamps.last_loaded = stamp;
            match self.load(&path) {
                Ok((part, code)) => {
                    self.slots.entry(part).or_default().waiting = Some(Build::Loaded(code));
                    has_loaded = true;
                }
                Err(error) => warn(error.to_string()),
            }
        }
        has_loaded
    }

    /// Whether no file is waiting for a second scan.
    pub fn is_settled(&self) -> bool {
        self.stamps
            .iter()
            .all(|(path, stamps)| stamps.last_seen == stamps.last_loaded || !path.is_file())
    }

    fn load(&self, path: &Path) -> Result<(Part, Code), Error> {
        let code = library::load(path)?;
        let part = match &code {
            Code::Game(game) if game.info().name != self.built_in.info().name => {
                let cause = format!("it is another game, {}", game.info().name);
                return Err(library::cannot_load(path, cause));
            }
            Code::Game(_) => Part::Game,
            Code::Module(module) => Part::Module(module.name),
        };
        Ok((part, code))
    }

    fn find_module(&self, wanted: &str) -> Option<Part> {
        self.slots
            .keys()
            .copied()
            .find(|part| matches!(part, Part::Module(name) if *name == wanted))
    }

    /// Has the build before take the place of one that has panicked: of `module`, or else of the
    /// game. False if there is nothing to go back to.
    pub fn revert(&mut self, module: Option<&str>) -> bool {
        // A module that is not loaded from the folder is linked into the game.
        let part = match module.and_then(|name| self.find_module(name)) {
            Some(part) if matches!(self.slots[&part].running, Build::Loaded(_)) => part,
            _ => Part::Game,
        };
        let Some(slot) = self.slots.get_mut(&part) else { return false };
        slot.has_panicked = true;
        slot.waiting = slot.previous.take();
        if slot.waiting.is_none() && part != Part::Game {
            slot.waiting = Some(Build::WithoutLibrary);
        }
        slot.waiting.is_some()
    }

    /// Puts together as much as can run of what waits. `swap` is given that and a description of
    /// what is new in it, and says whether the match has taken it.
    pub fn offer(
        &mut self,
        warn: &mut dyn FnMut(String),
        swap: impl FnOnce(&Arc<dyn Program>, String) -> bool,
    ) {
        let mut changes = BTreeMap::new();
        for (&part, slot) in &self.slots {
            if let Some(build) = &slot.waiting {
                changes.insert(part, build.clone());
            }
        }
        let Some(program) = self.compose_what_can_run(&mut changes, warn) else { return };
        let is_taken = swap(&program, describe(&changes));

        for (part, build) in changes {
            let slot = self.slots.entry(part).or_default();
            slot.waiting = None;
            if is_taken {
                let old = std::mem::replace(&mut slot.running, build);
                slot.previous = if slot.has_panicked { None } else { Some(old) };
                slot.has_panicked = false;
            }
        }
        if is_taken {
            self.program = program;
        }
    }

    /// Leaves out of `changes` each module that does not fit, until the rest does.
    fn compose_what_can_run(
        &self,
        changes: &mut BTreeMap<Part, Build>,
        warn: &mut dyn FnMut(String),
    ) -> Option<Arc<dyn Program>> {
        while !changes.is_empty() {
            let error = match self.compose(changes) {
                Ok(program) => return Some(program),
                Err(error) => error,
            };
            warn(error.to_string());
            let tickwright_sim::Error::Module { name, .. } = &error else { return None };
            let misfit = self.find_module(name)?;
            match changes.get(&misfit) {
                // Its new build goes on waiting.
                Some(Build::Loaded(_)) => changes.remove(&misfit),
                // The others have changed under it.
                None => changes.insert(misfit, Build::WithoutLibrary),
                Some(Build::WithoutLibrary) => return None,
            };
        }
        None
    }

    fn compose(
        &self,
        changes: &BTreeMap<Part, Build>,
    ) -> Result<Arc<dyn Program>, tickwright_sim::Error> {
        let mut game = &self.built_in;
        let mut modules = Vec::new();
        for (part, slot) in &self.slots {
            match changes.get(part).unwrap_or(&slot.running) {
                Build::Loaded(Code::Game(loaded)) => game = loaded,
                Build::Loaded(Code::Module(module)) => modules.push(*module),
                Build::WithoutLibrary => {}
            }
        }
        game.with_modules(&modules)
    }
}

fn describe(changes: &BTreeMap<Part, Build>) -> String {
    let mut phrases = Vec::new();
    for change in changes {
        phrases.push(match change {
            (Part::Game, _) => "the game".into(),
            (Part::Module(name), Build::Loaded(_)) => format!("the module {name}"),
            (Part::Module(name), Build::WithoutLibrary) => {
                format!("the rest without the module {name}")
            }
        });
    }
    phrases.join(", ")
}
