//! The virtual filesystem.

use crate::{Error, Mod, UsageTracker, warn_once};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tickwright_sim::{Content, Files, Layer, Program, Setup};

/// The files that a game reads: those built into it, with mods over them. Cheap to clone.
///
/// A mod is read whole when it is opened. So no path, whether with `..`, absolute or through a link,
/// leads out of it.
#[derive(Clone)]
pub struct Vfs {
    base: Arc<Embedded>,
    mods: Vec<Arc<Mod>>,
}

/// The files that are built into the game.
struct Embedded {
    /// By path in lower case.
    files: BTreeMap<String, &'static [u8]>,
}

impl Vfs {
    /// `embedded` with the folders and zip files `mods` over it.
    pub fn new(
        embedded: impl IntoIterator<Item = (&'static str, &'static [u8])>,
        mods: &[PathBuf],
    ) -> Result<Self, Error> {
        let mut files = BTreeMap::new();
        for (path, bytes) in embedded {
            if let Some(other) = files.insert(normalise(path), bytes)
                && other != bytes
            {
                return Err(Error::Data(format!(
                    "the game has two files at {path}, in which letter case does not count"
                )));
            }
        }
        let game = Self { base: Arc::new(Embedded { files }), mods: Vec::new() };

        let mut opened = Vec::new();
        for path in mods {
            opened.push(Arc::new(game.open(path)?));
        }
        game.with(opened)
    }

    /// Reads a folder or a zip file as a mod of this game.
    pub fn open(&self, path: &Path) -> Result<Mod, Error> {
        let top_level = self.base.files.keys().filter_map(|path| path.split('/').next()).collect();
        Mod::open_for(path, &top_level)
    }

    /// The same game with other mods, in the order of their priorities and then of their names.
    pub fn with(&self, mut mods: Vec<Arc<Mod>>) -> Result<Self, Error> {
        mods.sort_by_key(|package| package.name().to_lowercase());
        mods.dedup_by(|next, previous| next.manifest() == previous.manifest());
        for [first, second] in mods.array_windows() {
            let name = first.name();
            if name.to_lowercase() == second.name().to_lowercase() {
                let message = format!("two different mods are called {name}; rename one");
                return Err(Error::Data(message));
            }
        }

        // The sort is stable, so mods of one priority stay in the order of their names.
        mods.sort_by(|first, second| first.priority.total_cmp(&second.priority));
        Ok(Self { base: self.base.clone(), mods })
    }

    /// The game's own files.
    pub(crate) fn game(&self) -> &dyn Layer {
        &*self.base
    }

    /// The mods, in loading order.
    pub fn mods(&self) -> &[Arc<Mod>] {
        &self.mods
    }

    /// Loads a game's data, and logs what of the mods has no effect. An error names the mod that
    /// causes it.
    pub fn load(&self, program: &dyn Program, setup: &Setup) -> Result<Content, Error> {
        let mut tracker = UsageTracker::new(self, program);
        let content = tracker.load(setup);
        for line in tracker.report().summary() {
            warn_once(&line);
        }
        content
    }

    /// `error`, with the name of the first mod with which loading fails.
    pub(crate) fn blame(&self, error: Error, program: &dyn Program, setup: &Setup) -> Error {
        let message = error.to_string();
        let names_a_mod =
            self.mods.iter().any(|package| message.starts_with(&format!("{}/", package.name())));
        if names_a_mod {
            return error;
        }

        for (index, suspect) in self.mods.iter().enumerate().rev() {
            let earlier = Self { base: self.base.clone(), mods: self.mods[..index].into() };
            if program.load(&earlier, setup).is_ok() {
                return Error::Data(format!("mod {}: {message}", suspect.name()));
            }
        }
        error
    }
}

impl Files for Vfs {
    fn layers(&self) -> Vec<&dyn Layer> {
        let mut layers = Vec::with_capacity(1 + self.mods.len());
        layers.push(self.game());
        for package in &self.mods {
            layers.push(&**package);
        }
        layers
    }
}

impl Layer for Embedded {
    fn name(&self) -> &str {
        ""
    }

    fn paths(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        Ok(self.files.get(&normalise(path)).map(|bytes| Cow::Borrowed(*bytes)))
    }
}

/// `path` in lower case, with `/` alone between its parts. It starts with `..` if it leads out of
/// the root.
pub(crate) fn normalise(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/").to_lowercase()
}

/// The last part of a normalised path.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
