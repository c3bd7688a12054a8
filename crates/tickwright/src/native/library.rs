//! Opening one dynamic library.
#![expect(unsafe_code, reason = "it loads native code")]

use super::allocator::uses_system_allocator;
use super::entry::{Code, Entry, Open, SYMBOL, fingerprint};
use object::{Object, ObjectSegment};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use tempfile::TempPath;
use tickwright_runtime::{Error, home};

const SIZE_LIMIT_MIB: u64 = 2048;
/// How the name of a library's copy begins.
const COPY_PREFIX: &str = ".loaded-";
/// A younger copy may be one that another process is about to load.
const STALE_AGE: Duration = Duration::from_secs(60);

/// Why a library was refused.
#[derive(Debug, thiserror::Error)]
enum LoadError {
    #[error("it is cut short, or not a library ({0})")]
    NotWhole(object::Error),
    #[error("it has no `export_module!` or `export_game!` of this release")]
    NoEntryPoint,
    #[error("it holds {crates}; give it the name that cargo gave it")]
    SeveralEntryPoints { crates: String },
    #[error("cannot copy it: {0}")]
    Copy(io::Error),
    #[error(transparent)]
    System(#[from] libloading::Error),
    #[error(
        "its fingerprint is not this program's: build both with the same compiler, \
        engine, features and profile, and restart if the engine has changed"
    )]
    OtherFingerprint,
    #[error(
        "{owner} has a `#[global_allocator]` of its own, and the two free each other's memory: \
        build both without one"
    )]
    OwnAllocator { owner: &'static str },
    #[error("it panicked: {0}")]
    Panicked(String),
}

pub(super) fn cannot_load(path: &Path, cause: impl Display) -> Error {
    Error::about(format_args!("cannot load {}", path.display()), cause)
}

/// Deletes the copies of earlier runs, which Windows does not allow while they are loaded.
pub(super) fn remove_stale_copies(folder: &Path) {
    for path in tickwright_files::list_folder(folder) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with(COPY_PREFIX) && age(&path).is_some_and(|age| age > STALE_AGE) {
            let _ = std::fs::remove_file(&path);
        }
    }
}

fn age(path: &Path) -> Option<Duration> {
    path.symlink_metadata().ok()?.modified().ok()?.elapsed().ok()
}

/// The library stays loaded for good, since old worlds and threads may still point into it.
pub(super) fn load(path: &Path) -> Result<Code, Error> {
    let bytes = home::read_limited(path, SIZE_LIMIT_MIB)?;
    open(path, &bytes).map_err(|error| cannot_load(path, error))
}

fn open(path: &Path, bytes: &[u8]) -> Result<Code, LoadError> {
    let symbol = entry_point(path, bytes)?;
    let copy = write_copy(path, bytes).map_err(LoadError::Copy)?;

    // SAFETY: it is a whole library with our entry point, which the player has chosen to run.
    let library = unsafe { libloading::Library::new(&*copy) }?;
    let library = Box::leak(Box::new(library));
    // SAFETY: the symbol's name stands for this signature, which only C's rules govern.
    let get_entry = unsafe { library.get::<extern "C" fn() -> Entry>(symbol.as_bytes()) }?;
    let entry = get_entry();
    if entry.fingerprint != fingerprint() {
        return Err(LoadError::OtherFingerprint);
    }
    if !entry.uses_system_allocator {
        return Err(LoadError::OwnAllocator { owner: "it" });
    }
    if !uses_system_allocator() {
        return Err(LoadError::OwnAllocator { owner: "this program" });
    }

    // SAFETY: `Entry::new` made it from an `Open`, in a build that agrees with ours on Rust's types.
    let open = unsafe { std::mem::transmute::<*const (), Open>(entry.open) };
    let logger = tracing::dispatcher::get_default(Clone::clone);
    open(logger).map_err(|panic| LoadError::Panicked(panic.to_string()))
}

/// The system takes a path that it has opened before for the same library, and a mapped file that
/// is then written to is a crash. The copy is beside the original in case /tmp allows no code.
fn write_copy(original: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    static COPIES: AtomicU64 = AtomicU64::new(0);
    let prefix = format!("{COPY_PREFIX}{}-", COPIES.fetch_add(1, Ordering::Relaxed));
    let mut naming = tempfile::Builder::new();
    naming.prefix(&prefix).suffix(DLL_SUFFIX);
    let folder = original.parent().unwrap_or(original);
    let mut copy = naming.tempfile_in(folder).or_else(|_| naming.tempfile())?;
    copy.write_all(bytes)?;
    Ok(copy.into_temp_path())
}

fn entry_point(path: &Path, bytes: &[u8]) -> Result<String, LoadError> {
    let crates = exporting_crates(bytes).map_err(LoadError::NotWhole)?;
    // It also exports the entry point of each game and module that it links.
    for name in &crates {
        if crates.len() == 1 || path.ends_with(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}")) {
            return Ok(format!("{SYMBOL}{name}"));
        }
    }
    if crates.is_empty() {
        return Err(LoadError::NoEntryPoint);
    }
    Err(LoadError::SeveralEntryPoints { crates: crates.join(" and ") })
}

/// The crates whose entry points a library has. It fails for a file that is cut short, which the
/// system's loader would die of.
fn exporting_crates(bytes: &[u8]) -> object::Result<Vec<String>> {
    let file = object::File::parse(bytes)?;
    for segment in file.segments() {
        segment.data()?;
    }
    let mut crates = Vec::new();
    for export in file.exports()? {
        let export = export?;
        let symbol = String::from_utf8_lossy(export.name().into_name().unwrap_or_default());
        if let Some(name) = symbol.trim_start_matches('_').strip_prefix(SYMBOL) {
            crates.push(name.into());
        }
    }
    Ok(crates)
}
