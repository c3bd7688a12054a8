//! The libraries in a folder, and which builds of them make up the running code.

use super::{entry::Code, library};
use crate::Error;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tickwright_mods::Mod;
use tickwright_sim::Program;

/// What `tickwright dev` has to say of the build, for the window to show.
const BUILD_REPORT: &str = "build.txt";

pub struct Libraries {
    folder: PathBuf,
    built_in: Arc<dyn Program>,
    /// Each file's stamp at the last look, and when it was last loaded.
    stamps: BTreeMap<PathBuf, [u64; 2]>,
    /// By the module's name, or `None` for the game.
    slots: BTreeMap<Option<&'static str>, Slot>,
    /// What the running builds make.
    pub program: Arc<dyn Program>,
}

#[derive(Default)]
struct Slot {
    running: Option<Code>,
    has_panicked: bool,
    /// What to go back to if it does. Here and below, an inner `None` is to do without the library.
    previous: Option<Option<Code>>,
    /// What is to run next, once all that it needs is there.
    waiting: Option<Option<Code>>,
}

impl Libraries {
    /// Loads what is there. A library that cannot be used is left out, with a warning.
    pub fn open(folder: &Path, built_in: Arc<dyn Program>) -> Result<Self, Error> {
        let folder = folder
            .read_dir()
            .and(std::path::absolute(folder))
            .map_err(|why| Error::reading(folder, why))?;
        library::sweep(&folder);
        let (stamps, slots) = Default::default();
        let mut libraries = Self { folder, program: built_in.clone(), built_in, stamps, slots };
        let warn = &mut |text: String| tracing::warn!("{text}");
        libraries.look(warn);
        if libraries.look(warn) {
            libraries.offer(warn, |_, names| {
                tracing::info!("loaded {names}");
                true
            });
        }
        Ok(libraries)
    }

    /// Empty if there is none.
    pub fn build_report(&self) -> String {
        let bytes = crate::home::read_limited(&self.folder.join(BUILD_REPORT), 1);
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into()
    }

    /// Loads each file that has changed and then stayed as it was for one look. True if one loaded.
    pub fn look(&mut self, warn: &mut dyn FnMut(String)) -> bool {
        let is_library = |path: &PathBuf| {
            path.extension().is_some_and(|it| it == std::env::consts::DLL_EXTENSION)
                && path.file_name().is_some_and(|it| !it.as_encoded_bytes().starts_with(b"."))
                && path.is_file()
        };
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        let (mut paths, mut any): (Vec<_>, _) =
            (entries.map(|it| it.path()).filter(is_library).collect(), false);
        paths.sort();
        for path in paths {
            let now = Mod::stamp(&path);
            let [seen, loaded] = self.stamps.entry(path.clone()).or_default();
            if std::mem::replace(seen, now) != now || std::mem::replace(loaded, now) == now {
                continue;
            }
            let name = match library::load(&path) {
                Ok(Code::Game(game)) if game.info().name != self.built_in.info().name => {
                    Err(format!(
                        "cannot load {}: it is another game, {}",
                        path.display(),
                        game.info().name
                    ))
                }
                Ok(code @ Code::Game(_)) => Ok((None, code)),
                Ok(Code::Module(module)) => Ok((Some(module.name), Code::Module(module))),
                Err(error) => Err(error.to_string()),
            };
            if let Ok((name, code)) = name.map_err(&mut *warn) {
                self.slots.entry(name).or_default().waiting = Some(Some(code));
                any = true;
            }
        }
        any
    }

    /// Has the build before take the place of one that has panicked: of the module `name`, or else
    /// of the game. False if there is nothing to go back to.
    pub fn blame(&mut self, name: Option<&str>) -> bool {
        let is_loaded = self.slots.iter().any(|(it, slot)| *it == name && slot.running.is_some());
        // A module that is not in the folder is linked into the game.
        let name = name.filter(|_| is_loaded);
        let Some((_, slot)) = self.slots.iter_mut().find(|(it, _)| **it == name) else {
            return false;
        };
        slot.waiting = slot.previous.take().or(name.map(|_| None));
        slot.has_panicked = true;
        slot.waiting.is_some()
    }

    /// Puts together as much as can run of what waits. `swap` is given that and the names of what
    /// is new in it, and says whether the match has taken it.
    pub fn offer(
        &mut self,
        warn: &mut dyn FnMut(String),
        swap: impl FnOnce(&Arc<dyn Program>, String) -> bool,
    ) {
        let mut changes: BTreeMap<_, _> = self
            .slots
            .iter()
            .filter_map(|(name, slot)| Some((*name, slot.waiting.clone()?)))
            .collect();
        let program = loop {
            let error = match self.compose(&changes) {
                _ if changes.is_empty() => return,
                Ok(program) => break program,
                Err(error) => error,
            };
            warn(error.to_string());
            let named = |it: &Option<&str>| matches!(&error, tickwright_sim::Error::Module { name, .. } if *it == Some(name));
            match self.slots.keys().copied().find(named).map(|name| (name, changes.get(&name))) {
                Some((name, Some(Some(_)))) => _ = changes.remove(&name),
                // The others have changed under it.
                Some((name, None)) => _ = changes.insert(name, None),
                _ => return,
            }
        };
        let title = |(name, code): (&Option<&str>, &Option<Code>)| match (name, code) {
            (None, _) => "the game".into(),
            (Some(name), Some(_)) => format!("the module {name}"),
            (Some(name), None) => format!("the rest without the module {name}"),
        };
        let is_taken =
            swap(&program, changes.iter().map(title).collect::<Vec<String>>().join(", "));
        for (name, code) in changes {
            let slot = self.slots.entry(name).or_default();
            slot.waiting = None;
            if is_taken {
                let old = std::mem::replace(&mut slot.running, code);
                slot.previous = (!std::mem::take(&mut slot.has_panicked)).then_some(old);
            }
        }
        if is_taken {
            self.program = program;
        }
    }

    fn compose(
        &self,
        changes: &BTreeMap<Option<&str>, Option<Code>>,
    ) -> Result<Arc<dyn Program>, tickwright_sim::Error> {
        let mut game = &self.built_in;
        let mut modules = Vec::new();
        for (name, slot) in &self.slots {
            match changes.get(name).unwrap_or(&slot.running) {
                Some(Code::Game(loaded)) => game = loaded,
                Some(Code::Module(module)) => modules.push(*module),
                None => {}
            }
        }
        game.with_modules(&modules)
    }
}
