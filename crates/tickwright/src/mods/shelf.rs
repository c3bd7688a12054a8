//! The mods that the player has chosen, installed or downloaded.

use crate::Error;
use crate::home::{self, Home};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tickwright_files::{self as files, Kind};
use tickwright_mods::{Mod, Vfs};
use tickwright_net::ModStore;
use tickwright_sim::Manifest;

pub(super) const INSTALLED: &str = "mods";
const DOWNLOADS: &str = "downloads";
/// Beyond this, the downloads that were used longest ago go.
const DOWNLOADS_LIMIT_MIB: u64 = 512;
/// Bytes of mods that stay in memory although they are not chosen.
const SPARE_LIMIT: u64 = 128 << 20;

pub struct Shelf {
    home: Home,
    state: Mutex<State>,
}

struct State {
    chosen: Choice,
    /// Others that have been opened, oldest first.
    spare: Vec<Arc<Mod>>,
    /// Goes up whenever there are other mods to be had.
    version: u64,
}

/// Some mods, as they were on disk at one moment.
#[derive(Clone)]
pub struct Choice {
    pub files: Vfs,
    pub paths: Vec<PathBuf>,
    pub stamps: Vec<u64>,
}

impl Choice {
    /// The same game with the mods at `paths`.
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
}

fn hex(digest: &[u8]) -> String {
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

impl Shelf {
    pub fn new(home: Home, game: &Vfs, wanted: &[PathBuf]) -> Result<Self, Error> {
        let chosen = Choice::open(game, wanted.iter().map(|path| locate(&home, path)).collect())?;
        Ok(Self { home, state: Mutex::new(State { chosen, spare: Vec::new(), version: 0 }) })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn choice(&self) -> Choice {
        self.state().chosen.clone()
    }

    /// The game's files with the chosen mods.
    pub fn files(&self) -> Vfs {
        self.state().chosen.files.clone()
    }

    pub fn choose(&self, choice: Choice) {
        let before = std::mem::replace(&mut self.state().chosen, choice);
        // A match may have them yet.
        before.files.mods().iter().for_each(|it| self.remember(it.clone()));
        self.state().version += 1;
    }

    /// Reads the mods at `paths`, and chooses them.
    pub fn open(&self, paths: Vec<PathBuf>) -> Result<(), Error> {
        Choice::open(&self.files(), paths).map(|choice| self.choose(choice))
    }

    /// Reads the chosen mods again if they have been edited.
    pub fn refresh(&self) -> Result<(), Error> {
        let Choice { paths, stamps, .. } = self.choice();
        if paths.iter().map(|path| Mod::stamp(path)).eq(stamps) { Ok(()) } else { self.open(paths) }
    }

    /// Keeps it at hand for a match that has it.
    pub fn remember(&self, it: Arc<Mod>) {
        let spare = &mut self.state().spare;
        spare.retain(|old| old.manifest() != it.manifest());
        spare.push(it);
        while spare.len() > 1
            && spare.iter().map(|it| it.manifest().size + (1 << 20)).sum::<u64>() > SPARE_LIMIT
        {
            spare.remove(0);
        }
    }

    fn download_path(&self, of: &Manifest) -> PathBuf {
        self.home.path(DOWNLOADS).join(format!("{}.zip", hex(&of.digest)))
    }

    fn find(&self, wanted: &Manifest) -> Option<Arc<Mod>> {
        let state = self.state();
        let open = state
            .chosen
            .files
            .mods()
            .iter()
            .chain(&state.spare)
            .find(|it| it.manifest() == wanted)
            .cloned();
        drop(state);
        let downloaded = || {
            let path = self.download_path(wanted);
            let it =
                Mod::unpack(wanted, &home::read_limited(&path, DOWNLOADS_LIMIT_MIB).ok()?).ok()?;
            let _ = fs::File::options()
                .append(true)
                .open(path)
                .and_then(|file| file.set_modified(std::time::SystemTime::now()));
            Some(it)
        };
        // A match may know a mod from before it gained a file, or a kind of file came to count.
        let part_of_chosen = || {
            let chosen = self.files();
            chosen.mods().iter().find(|it| it.manifest().name == wanted.name)?.part(wanted)
        };
        let installed = || {
            let it = self.files().open(&installed_as(&self.home, &wanted.name)?).ok()?;
            if it.manifest() == wanted { Some(it) } else { it.part(wanted) }
        };
        open.or_else(|| {
            let it = Arc::new(downloaded().or_else(part_of_chosen).or_else(installed)?);
            self.remember(it.clone());
            Some(it)
        })
    }

    fn prune(&self) {
        let sized = |path: PathBuf| {
            path.metadata().ok().map(|file| (file.modified().ok(), file.len(), path))
        };
        let mut all: Vec<_> = entries(&self.home.path(DOWNLOADS)).filter_map(sized).collect();
        all.sort();
        let mut kept = 0;
        for (_, size, path) in all.into_iter().rev() {
            kept += size;
            if kept > DOWNLOADS_LIMIT_MIB << 20
                && path.extension().is_some_and(|kind| kind == "zip")
            {
                let _ = fs::remove_file(path);
            }
        }
    }
}

#[cfg(feature = "client")]
impl Shelf {
    pub fn version(&self) -> u64 {
        self.state().version
    }

    /// Where mods are installed, and those that are.
    pub fn installed(&self) -> (PathBuf, Vec<PathBuf>) {
        (self.home.path(INSTALLED), installed(&self.home))
    }

    /// The game's files with `mods`. For one that is not here, another version stands in, or nothing.
    pub fn files_with(&self, mods: &[Manifest]) -> Vfs {
        let namesake = |of: &Manifest| {
            let state = self.state();
            let newest_first = state.spare.iter().rev().chain(state.chosen.files.mods());
            newest_first.into_iter().find(|it| it.manifest().name == of.name).cloned()
        };
        let found = mods.iter().filter_map(|it| self.find(it).or_else(|| namesake(it))).collect();
        self.files().with(found).unwrap_or_else(|_| self.files())
    }
}

fn installed(home: &Home) -> Vec<PathBuf> {
    let is_mod = |path: &PathBuf| {
        path.is_dir() || path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("zip"))
    };
    let mut paths: Vec<_> = entries(&home.path(INSTALLED)).filter(is_mod).collect();
    paths.sort();
    paths
}

/// `wanted` is a path, or else the name of an installed mod.
pub fn locate(home: &Home, wanted: &Path) -> PathBuf {
    let installed = (!wanted.exists()).then(|| installed_as(home, &wanted.to_string_lossy()));
    installed.flatten().unwrap_or_else(|| wanted.into())
}

fn installed_as(home: &Home, name: &str) -> Option<PathBuf> {
    let is_it = |path: &PathBuf| {
        [path.file_name(), path.file_stem().filter(|_| path.is_file())]
            .contains(&Some(name.as_ref()))
    };
    installed(home).into_iter().find(is_it)
}

impl std::fmt::Debug for Shelf {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Shelf").field(&self.state().chosen.paths).finish()
    }
}

impl ModStore for Shelf {
    fn chosen(&self) -> Vec<Manifest> {
        self.files().mods().iter().map(|it| it.manifest().clone()).collect()
    }

    fn has(&self, wanted: &Manifest) -> bool {
        self.find(wanted).is_some()
    }

    fn archive(&self, wanted: &Manifest) -> Option<Vec<u8>> {
        self.find(wanted).map(|it| it.archive())
    }

    fn keep(&self, expected: &Manifest, archive: &[u8]) -> Result<(), String> {
        let it = Arc::new(Mod::unpack(expected, archive).map_err(|why| why.to_string())?);
        self.remember(it.clone());
        self.state().version += 1;
        files::create_folder(&self.home.path(DOWNLOADS)).map_err(|why| why.to_string())?;
        // Packed again, so that nothing is kept but what the hash covers.
        files::replace(&self.download_path(expected), Kind::Mod, &it.archive())
            .map_err(|why| why.to_string())?;
        self.prune();
        Ok(())
    }
}
