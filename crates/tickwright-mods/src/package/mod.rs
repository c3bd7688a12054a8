//! One mod, from a folder or a zip file.

mod about;
mod archive;
mod folder;
pub(crate) mod listing;

use crate::text::one_line;
use crate::vfs::normalise;
use crate::{Error, Finding, warn_once};
use listing::{Listing, Omission};
use ring::digest::{Context, SHA256};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use tickwright_sim::{Files, Layer, Manifest};

const DEFAULT_PRIORITY: f64 = 5.0;
const FILE_LIMIT: u64 = 64 << 20;
const SIZE_LIMIT: u64 = 512 << 20;
const COUNT_LIMIT: usize = 20_000;

/// By path in lower case.
type Contents = BTreeMap<String, Vec<u8>>;

/// A mod's files, in memory.
pub struct Mod {
    manifest: Manifest,
    pub(crate) files: Contents,
    /// What else was in its folder or zip file.
    pub(crate) omitted: BTreeMap<String, Omission>,
    /// What is wrong with what it says about itself.
    pub(crate) findings: Vec<Finding>,
    pub(crate) priority: f64,
    /// Its name for players.
    pub title: String,
    /// What kind of mod it says it is, if it does.
    pub category: Option<String>,
    /// Whether the menus offer it.
    pub selectable: bool,
}

/// Refuses files by their sizes, before any is read.
fn check_sizes<'a>(files: impl ExactSizeIterator<Item = (&'a str, u64)>) -> Result<(), String> {
    if files.len() > COUNT_LIMIT {
        return Err(format!("it has over {COUNT_LIMIT} files"));
    }
    let mut sum = 0;
    for (path, size) in files {
        if size > FILE_LIMIT {
            return Err(format!("{} is larger than {} MiB", one_line(path), FILE_LIMIT >> 20));
        }
        sum += size;
    }
    (sum <= SIZE_LIMIT)
        .then_some(())
        .ok_or(format!("its files are larger than {} MiB in all", SIZE_LIMIT >> 20))
}

impl Mod {
    /// Reads a folder or a zip file, whose name is then the mod's.
    ///
    /// [`Vfs::open`](crate::Vfs::open) knows the game, and so finds a mod in more kinds of wrapping.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_for(path, &BTreeSet::new())
    }

    /// `game` has the names at the top of the game's files.
    pub(crate) fn open_for(path: &Path, game: &BTreeSet<&str>) -> Result<Self, Error> {
        let failed =
            |why: String| Error::Data(format!("cannot read the mod {}: {why}", path.display()));
        let real = path.canonicalize().map_err(|why| failed(why.to_string()))?;
        let name = if real.is_dir() { real.file_name() } else { real.file_stem() };
        let name = name.map_or("mod".into(), |name| name.to_string_lossy());
        let listing = match real.is_dir() {
            true => folder::read(&real),
            false => std::fs::File::open(&real)
                .map_err(|why| why.to_string())
                .and_then(|file| archive::read(std::io::BufReader::new(file))),
        };
        let mut listing = listing.map_err(failed)?;
        listing.unwrap_folders(&name, game);
        Ok(Self { omitted: listing.omitted, ..Self::of(&name, listing.files)? })
    }

    /// Reads what [`archive`](Self::archive) made, if it is exactly the mod that `expected` describes.
    pub fn unpack(expected: &Manifest, zip: &[u8]) -> Result<Self, Error> {
        let failed = |why: String| {
            Error::Data(format!("cannot use the mod {}: {why}", one_line(&expected.name)))
        };
        let files = archive::read(std::io::Cursor::new(zip)).map_err(failed)?.files;
        match describe(&expected.name, &files) == *expected {
            true => Self::of(&expected.name, files),
            false => Err(failed("its files do not have the hash that they should".into())),
        }
    }

    /// The mod that `wanted` describes, if this is that one with more files.
    pub fn part(&self, wanted: &Manifest) -> Option<Self> {
        let mut files = Contents::new();
        for (path, hash) in &wanted.files {
            if self.manifest.files.get(path) != Some(hash) {
                return None;
            }
            files.insert(path.clone(), self.files[path].clone());
        }
        Self::of(self.name(), files).ok().filter(|it| it.manifest == *wanted)
    }

    /// As a zip file.
    pub fn archive(&self) -> Vec<u8> {
        archive::write(&self.files)
    }

    /// What it consists of.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// A number that changes when a mod, or any single file, at `path` does.
    pub fn stamp(path: &Path) -> u64 {
        folder::stamp(path)
    }

    /// One that is only in memory. Its paths are in lower case.
    pub fn of(name: &str, files: BTreeMap<String, Vec<u8>>) -> Result<Self, Error> {
        let mut it = Self {
            manifest: describe(name, &files),
            files,
            omitted: BTreeMap::new(),
            findings: Vec::new(),
            priority: DEFAULT_PRIORITY,
            title: one_line(name),
            category: None,
            selectable: true,
        };
        it.read_about()?;
        Ok(it)
    }
}

fn describe(name: &str, files: &Contents) -> Manifest {
    let mut whole = Context::new(&SHA256);
    let mut manifest = Manifest { name: one_line(name), ..Manifest::default() };
    for (path, bytes) in files {
        let digest = ring::digest::digest(&SHA256, bytes);
        [&(path.len() as u64).to_le_bytes(), path.as_bytes(), digest.as_ref()]
            .into_iter()
            .for_each(|part| whole.update(part));
        manifest.files.insert(
            path.clone(),
            digest.as_ref()[..4].iter().fold(0, |short, &byte| short << 8 | u32::from(byte)),
        );
        manifest.size += bytes.len() as u64;
    }
    manifest.digest.copy_from_slice(whole.finish().as_ref());
    manifest
}

impl Files for Mod {
    fn layers(&self) -> Vec<&dyn Layer> {
        vec![self]
    }

    fn report_warning(&self, text: &str) {
        warn_once(text);
    }
}

impl Layer for Mod {
    fn name(&self) -> &str {
        &self.manifest.name
    }

    fn paths(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        Ok(self.files.get(&normalise(path)).map(|bytes| bytes.clone().into()))
    }

    fn manifest(&self) -> Option<&Manifest> {
        Some(&self.manifest)
    }
}
