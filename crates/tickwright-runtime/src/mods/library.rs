//! Which mods are chosen, and where to find any other that a match names.

use super::downloads::Downloads;
use super::installed::{find_installed, locate};
use crate::error::Error;
use crate::home::Home;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tickwright_files::{self as files, Kind};
use tickwright_mods::{Mod, Vfs};
use tickwright_net::ModStore;
use tickwright_sim::Manifest;

/// Bytes of mods that stay in memory although they are not chosen.
const CACHE_LIMIT: u64 = 128 << 20;
/// What each counts for besides its files, so that tiny mods do not pile up.
const CACHE_OVERHEAD: u64 = 1 << 20;

/// Some mods, as they were on disk at one moment.
#[derive(Clone)]
pub struct Selection {
    /// The game's files with these mods over them.
    pub files: Vfs,
    /// Where each was read from.
    pub paths: Vec<PathBuf>,
    /// For each path, a number that changes when its files do.
    pub stamps: Vec<u64>,
}

impl Selection {
    /// The files of `game` with the mods at `paths`.
    pub fn open(game: &Vfs, paths: Vec<PathBuf>) -> Result<Self, Error> {
        // First, so that an edit made while they are read counts as later.
        let stamps = paths.iter().map(|path| Mod::stamp(path)).collect();
        let mut mods = Vec::new();
        for path in &paths {
            mods.push(Arc::new(game.open(path)?));
            files::protect(path, Kind::Mod);
        }
        Ok(Self { files: game.with(mods)?, paths, stamps })
    }

    fn is_up_to_date(&self) -> bool {
        self.paths.iter().zip(&self.stamps).all(|(path, stamp)| Mod::stamp(path) == *stamp)
    }
}

/// The mods that the player has chosen, installed or downloaded.
pub struct ModLibrary {
    home: Home,
    downloads: Downloads,
    state: Mutex<State>,
}

struct State {
    selection: Selection,
    /// Other mods that have been opened, oldest first.
    cache: Vec<Arc<Mod>>,
    version: u64,
}

impl ModLibrary {
    pub(crate) fn new(home: Home, game: &Vfs, wanted: &[PathBuf]) -> Result<Self, Error> {
        let paths = wanted.iter().map(|path| locate(&home, path)).collect();
        let state =
            State { selection: Selection::open(game, paths)?, cache: Vec::new(), version: 0 };
        Ok(Self { downloads: Downloads::new(&home), home, state: Mutex::new(state) })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A number that goes up whenever there are other mods to be had.
    pub fn version(&self) -> u64 {
        self.state().version
    }

    /// The chosen mods.
    pub fn selection(&self) -> Selection {
        self.state().selection.clone()
    }

    /// The game's files with the chosen mods.
    pub fn files(&self) -> Vfs {
        self.state().selection.files.clone()
    }

    /// The game's files with these mods. For one that is not here, another version stands in, or
    /// nothing.
    pub fn files_with(&self, manifests: &[Manifest]) -> Vfs {
        let mut mods = Vec::new();
        for manifest in manifests {
            mods.extend(self.find(manifest).or_else(|| self.newest_named(&manifest.name)));
        }
        self.files().with(mods).unwrap_or_else(|_| self.files())
    }

    /// Chooses these mods from now on.
    pub fn select(&self, selection: Selection) {
        let before = std::mem::replace(&mut self.state().selection, selection);
        // A match may have them yet.
        for old in before.files.mods() {
            self.cache(old.clone());
        }
        self.state().version += 1;
    }

    /// Reads the mods at `paths`, and chooses them.
    pub fn select_paths(&self, paths: Vec<PathBuf>) -> Result<(), Error> {
        self.select(Selection::open(&self.files(), paths)?);
        Ok(())
    }

    /// Reads the chosen mods again if they have been edited.
    pub(crate) fn refresh(&self) -> Result<(), Error> {
        let selection = self.selection();
        if selection.is_up_to_date() {
            return Ok(());
        }
        self.select_paths(selection.paths)
    }

    /// Keeps a mod in memory for a match that has it.
    pub fn cache(&self, opened: Arc<Mod>) {
        let cache = &mut self.state().cache;
        cache.retain(|old| old.manifest() != opened.manifest());
        cache.push(opened);
        while cache.len() > 1 && cached_bytes(cache) > CACHE_LIMIT {
            cache.remove(0);
        }
    }

    fn find(&self, wanted: &Manifest) -> Option<Arc<Mod>> {
        if let Some(found) = self.find_in_memory(wanted) {
            return Some(found);
        }
        let found = self
            .downloads
            .open(wanted)
            .or_else(|| self.find_within_chosen(wanted))
            .or_else(|| self.find_among_installed(wanted))?;
        let found = Arc::new(found);
        self.cache(found.clone());
        Some(found)
    }

    fn find_in_memory(&self, wanted: &Manifest) -> Option<Arc<Mod>> {
        let state = self.state();
        let mut opened = state.selection.files.mods().iter().chain(&state.cache);
        opened.find(|candidate| candidate.manifest() == wanted).cloned()
    }

    /// A match may know a mod from before it gained a file, or a kind of file came to count.
    fn find_within_chosen(&self, wanted: &Manifest) -> Option<Mod> {
        let files = self.files();
        let namesake = files.mods().iter().find(|chosen| chosen.manifest().name == wanted.name)?;
        namesake.subset(wanted)
    }

    fn find_among_installed(&self, wanted: &Manifest) -> Option<Mod> {
        let path = find_installed(&self.home, &wanted.name)?;
        let installed = self.files().open(&path).ok()?;
        if installed.manifest() == wanted { Some(installed) } else { installed.subset(wanted) }
    }

    fn newest_named(&self, name: &str) -> Option<Arc<Mod>> {
        let state = self.state();
        let mut newest_first = state.cache.iter().rev().chain(state.selection.files.mods());
        newest_first.find(|candidate| candidate.manifest().name == name).cloned()
    }
}

fn cached_bytes(cache: &[Arc<Mod>]) -> u64 {
    cache.iter().map(|cached| cached.manifest().size + CACHE_OVERHEAD).sum()
}

impl fmt::Debug for ModLibrary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("ModLibrary").field(&self.state().selection.paths).finish()
    }
}

impl ModStore for ModLibrary {
    fn chosen(&self) -> Vec<Manifest> {
        self.files().mods().iter().map(|chosen| chosen.manifest().clone()).collect()
    }

    fn has(&self, wanted: &Manifest) -> bool {
        self.find(wanted).is_some()
    }

    fn archive(&self, wanted: &Manifest) -> Option<Vec<u8>> {
        Some(self.find(wanted)?.archive())
    }

    fn keep(&self, expected: &Manifest, archive: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
        let download = Arc::new(Mod::unpack(expected, archive)?);
        self.cache(download.clone());
        self.state().version += 1;
        Ok(self.downloads.store(&download)?)
    }
}
