//! One mod, from a folder or a zip file.

mod archive;
mod error;
mod folder;
pub(crate) mod listing;
mod metadata;

use crate::messages::one_line;
use crate::vfs::normalise;
use crate::{Error, Finding, warn_once};
use error::PackageError;
use listing::{Listing, Omission};
use ring::digest::{Context, SHA256};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufReader, Cursor};
use std::path::Path;
use tickwright_sim::{Files, Layer, Manifest};

const DEFAULT_PRIORITY: f64 = 5.0;
const FILE_SIZE_LIMIT: u64 = 64 << 20;
const TOTAL_SIZE_LIMIT: u64 = 512 << 20;
const FILE_COUNT_LIMIT: usize = 20_000;

/// The bytes of each file, by its path in lower case.
type Contents = BTreeMap<String, Vec<u8>>;

/// A mod's files, in memory.
pub struct Mod {
    manifest: Manifest,
    pub(crate) files: Contents,
    /// What else was in its folder or zip file.
    pub(crate) omitted: BTreeMap<String, Omission>,
    /// What is wrong with its `mod.lua` and `displayname.lua`.
    pub(crate) findings: Vec<Finding>,
    pub(crate) priority: f64,
    /// Its name for players.
    pub title: String,
    /// What kind of mod it says it is, if it does.
    pub category: Option<String>,
    /// Whether the menus offer it.
    pub selectable: bool,
}

impl Mod {
    /// Reads a folder or a zip file, whose name is then the mod's.
    ///
    /// [`Vfs::open`](crate::Vfs::open) knows the game, and so finds a mod in more kinds of wrapping.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_for(path, &BTreeSet::new())
    }

    /// `top_level` has the names at the top of the game's files.
    pub(crate) fn open_for(path: &Path, top_level: &BTreeSet<&str>) -> Result<Self, Error> {
        let cannot_read = |error: PackageError| {
            Error::Data(format!("cannot read the mod {}: {error}", path.display()))
        };
        let real_path =
            tickwright_files::real_path(path).map_err(|error| cannot_read(error.into()))?;
        let name = name_at(&real_path);

        let mut listing = read_listing(&real_path).map_err(cannot_read)?;
        listing.unwrap_folders(&name, top_level);
        Ok(Self { omitted: listing.omitted, ..Self::from_files(&name, listing.files)? })
    }

    /// A mod that is only in memory. The paths of `files` are in lower case.
    pub fn from_files(name: &str, files: BTreeMap<String, Vec<u8>>) -> Result<Self, Error> {
        let mut package = Self {
            manifest: manifest_of(name, &files),
            files,
            omitted: BTreeMap::new(),
            findings: Vec::new(),
            priority: DEFAULT_PRIORITY,
            title: one_line(name),
            category: None,
            selectable: true,
        };
        package.read_metadata()?;
        Ok(package)
    }

    /// Reads what [`archive`](Self::archive) made, if it is exactly the mod that `expected` describes.
    pub fn unpack(expected: &Manifest, zip: &[u8]) -> Result<Self, Error> {
        let cannot_use = |error: PackageError| {
            Error::Data(format!("cannot use the mod {}: {error}", one_line(&expected.name)))
        };
        let files = archive::read(Cursor::new(zip)).map_err(cannot_use)?.files;
        if manifest_of(&expected.name, &files) != *expected {
            return Err(cannot_use(PackageError::WrongHash));
        }
        Self::from_files(&expected.name, files)
    }

    /// The mod that `wanted` describes, if this is that one with more files.
    pub fn subset(&self, wanted: &Manifest) -> Option<Self> {
        let mut files = Contents::new();
        for (path, hash) in &wanted.files {
            if self.manifest.files.get(path) != Some(hash) {
                return None;
            }
            files.insert(path.clone(), self.files[path].clone());
        }
        let subset = Self::from_files(self.name(), files).ok()?;
        (subset.manifest == *wanted).then_some(subset)
    }

    /// The mod as a zip file.
    pub fn archive(&self) -> Vec<u8> {
        archive::write(&self.files).unwrap_or_default()
    }

    /// The mod's name, and the hashes of its files.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// A number that changes when a mod, or any single file, at `path` does. No file is opened for it.
    pub fn stamp(path: &Path) -> u64 {
        folder::stamp(path)
    }
}

/// The name of a folder, or of a zip file less its extension.
fn name_at(path: &Path) -> Cow<'_, str> {
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    name.unwrap_or("mod".as_ref()).to_string_lossy()
}

fn read_listing(path: &Path) -> Result<Listing, PackageError> {
    if path.is_dir() {
        folder::read(path)
    } else {
        archive::read(BufReader::new(tickwright_files::open(path)?))
    }
}

/// Refuses files by their sizes, before any is read.
fn check_sizes<'a>(
    files: impl ExactSizeIterator<Item = (&'a str, u64)>,
) -> Result<(), PackageError> {
    if files.len() > FILE_COUNT_LIMIT {
        return Err(PackageError::TooManyFiles);
    }
    let mut total = 0;
    for (path, size) in files {
        if size > FILE_SIZE_LIMIT {
            return Err(PackageError::FileTooLarge(path.into()));
        }
        total += size;
    }
    if total > TOTAL_SIZE_LIMIT {
        return Err(PackageError::TooLarge);
    }
    Ok(())
}

fn manifest_of(name: &str, files: &Contents) -> Manifest {
    let mut manifest = Manifest { name: one_line(name), ..Manifest::default() };
    let mut mod_digest = Context::new(&SHA256);
    for (path, bytes) in files {
        let file_digest = ring::digest::digest(&SHA256, bytes);
        let file_digest = file_digest.as_ref();
        mod_digest.update(&(path.len() as u64).to_le_bytes());
        mod_digest.update(path.as_bytes());
        mod_digest.update(file_digest);

        let first_bytes = file_digest.first_chunk().expect("a SHA-256 has 32 bytes");
        manifest.files.insert(path.clone(), u32::from_be_bytes(*first_bytes));
        manifest.size += bytes.len() as u64;
    }
    manifest.digest.copy_from_slice(mod_digest.finish().as_ref());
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
