//! Opening one dynamic library.
#![expect(unsafe_code, reason = "it loads native code")]

use super::allocator::uses_system_allocator;
use super::entry::{Code, Entry, Open, SYMBOL, fingerprint};
use crate::{Error, home};
use object::{Object, ObjectSegment};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

const SIZE_LIMIT_MIB: u64 = 2048;
/// How the name of a library's copy begins.
const COPY: &str = ".loaded-";
/// A younger copy may be one that another process is about to load.
const STALE: Duration = Duration::from_secs(60);

/// Deletes the copies of earlier runs, which Windows does not allow while they are loaded.
pub(super) fn sweep(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let age = entry.metadata().ok().and_then(|file| file.modified().ok()?.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(COPY) && age > Some(STALE) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

/// The library stays loaded for good, since old worlds and threads may still point into it.
pub(super) fn load(path: &Path) -> Result<Code, Error> {
    static COPIES: AtomicU64 = AtomicU64::new(0);
    let failed = |why: String| Error::about(format_args!("cannot load {}", path.display()), why);
    let bytes = home::read_limited(path, SIZE_LIMIT_MIB)?;
    let symbol = entry_point(path, &bytes).map_err(failed)?;

    // The system takes a path that it has opened before for the same library, and a mapped file
    // that is then written to is a crash. It is beside the original in case /tmp allows no code.
    let prefix = format!("{COPY}{}-", COPIES.fetch_add(1, Ordering::Relaxed));
    let mut naming = tempfile::Builder::new();
    naming.prefix(&prefix).suffix(DLL_SUFFIX);
    let copy = naming.tempfile_in(path.parent().unwrap_or(path)).or_else(|_| naming.tempfile());
    let copy = copy.and_then(|mut copy| copy.write_all(&bytes).map(|()| copy.into_temp_path()));
    let copy = copy.map_err(|why| failed(format!("cannot copy it: {why}")))?;

    // SAFETY: it is a whole library with our entry point, which the player has chosen to run.
    let library = unsafe { libloading::Library::new(&*copy) };
    let library = Box::leak(Box::new(library.map_err(|why| failed(why.to_string()))?));
    // SAFETY: the symbol's name stands for this signature, which only C's rules govern.
    let entry = unsafe { library.get::<extern "C" fn() -> Entry>(symbol.as_bytes()) };
    let entry = entry.map_err(|why| failed(why.to_string()))?();
    if entry.fingerprint != fingerprint() {
        let why = "its fingerprint is not this program's: build both with the same compiler, \
            engine, features and profile, and restart if the engine has changed";
        return Err(failed(why.into()));
    }
    if !(entry.uses_system_allocator && uses_system_allocator()) {
        let owner = if entry.uses_system_allocator { "this program" } else { "it" };
        return Err(failed(format!(
            "{owner} has a `#[global_allocator]` of its own, and the two free each other's memory: \
            build both without one"
        )));
    }
    // SAFETY: `Entry::of` made it from an `Open`, in a build that agrees with ours on Rust's types.
    let open = unsafe { std::mem::transmute::<*const (), Open>(entry.open) };
    open(tracing::dispatcher::get_default(Clone::clone))
        .map_err(|why| failed(format!("it panicked: {why}")))
}

/// Refuses a file that is cut short, which the system's loader would die of.
fn entry_point(path: &Path, bytes: &[u8]) -> Result<String, String> {
    let not_whole = |why: object::Error| format!("it is cut short, or not a library ({why})");
    let file = object::File::parse(bytes).map_err(not_whole)?;
    file.segments().try_for_each(|segment| segment.data().map(drop)).map_err(not_whole)?;
    let mut crates = Vec::new();
    for export in file.exports().map_err(not_whole)? {
        let export = export.map_err(not_whole)?;
        let name = String::from_utf8_lossy(export.name().into_name().unwrap_or_default());
        crates.extend(name.trim_start_matches('_').strip_prefix(SYMBOL).map(String::from));
    }
    // It also exports the entry point of each game and module that it links.
    let is_own = |name: &&String| path.ends_with(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"));
    match (crates.iter().find(is_own), &crates[..]) {
        (Some(name), _) | (None, [name]) => Ok(format!("{SYMBOL}{name}")),
        (None, []) => Err("it has no `export_module!` or `export_game!` of this release".into()),
        (None, _) => {
            Err(format!("it holds {}; give it the name that cargo gave it", crates.join(" and ")))
        }
    }
}
