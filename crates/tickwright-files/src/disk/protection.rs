//! The files that this process reads or needs, which no write of another kind may replace.

use super::path::{is_device, resolve};
use crate::error::Cause;
use crate::kind::Kind;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use walkdir::{DirEntry, WalkDir};

/// The most entries of a folder that are searched for a link to a file outside it.
const MAX_SEARCHED_ENTRIES: usize = 100_000;

static PROTECTIONS: Mutex<BTreeSet<Protection>> = Mutex::new(BTreeSet::new());

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Protection {
    /// A file or a folder.
    path: PathBuf,
    kind: Kind,
}

fn lock_protections() -> MutexGuard<'static, BTreeSet<Protection>> {
    PROTECTIONS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, refuses writes of any other kind to this file, which need not exist yet, or to the
/// files that are in this folder. It applies however a write spells the path, and through any link.
pub fn protect(path: &Path, kind: Kind) {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    lock_protections().insert(Protection { path, kind });
}

/// What a write of `kind` to `path` would be refused for replacing. It touches no file.
pub fn protected_as(path: &Path, kind: Kind) -> Option<Kind> {
    if is_device(path) {
        return None;
    }
    let target = resolve(path).ok()?;
    conflicting_kind(&target, kind)
}

/// Fails unless a file of `kind` may go at `target`, which is resolved.
pub(crate) fn check_protection(target: &Path, kind: Kind) -> Result<(), Cause> {
    match conflicting_kind(target, kind) {
        Some(other_kind) => Err(Cause::Protected(other_kind)),
        None => Ok(()),
    }
}

/// A kind other than `kind` as which `target` is protected.
fn conflicting_kind(target: &Path, kind: Kind) -> Option<Kind> {
    let protections = lock_protections().clone();
    let (folders, files): (Vec<_>, Vec<_>) =
        protections.iter().partition(|protection| protection.path.is_dir());

    let mut is_protected_as_own_kind = false;
    for file in files {
        if leads_to(&file.path, target) {
            if file.kind != kind {
                return Some(file.kind);
            }
            is_protected_as_own_kind = true;
        }
    }
    // A file's own protection comes before its folder's: the home folder may lie inside a mod.
    if is_protected_as_own_kind || !target.exists() {
        return None;
    }

    for folder in folders {
        if folder.kind != kind && folder_contains(&folder.path, target) {
            return Some(folder.kind);
        }
    }
    None
}

/// Whether `path` names `target`, which is resolved and need not exist.
fn leads_to(path: &Path, target: &Path) -> bool {
    is_same_file(path, target) || resolve(path).is_ok_and(|resolved| resolved == target)
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    // Comparing opens both, which would wait for ever on a pipe.
    first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}

/// Whether `file`, which is resolved, is in `folder`, or a link in it leads there.
fn folder_contains(folder: &Path, file: &Path) -> bool {
    if is_below(file, folder) {
        return true;
    }

    // Several links may lead to one folder, which is searched once.
    let mut visited = BTreeSet::new();
    let is_new = |entry: &DirEntry| {
        !entry.file_type().is_dir() || visited.insert(entry.path().canonicalize().ok())
    };
    let entries = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_new);

    let file_size = length_of(file);
    for entry in entries.take(MAX_SEARCHED_ENTRIES) {
        // A link to a folder above it is an error of the walk, and can still lead to the file.
        let path = match &entry {
            Ok(entry) => Some(entry.path()),
            Err(error) => error.path(),
        };
        let Some(path) = path else { continue };

        let is_found = if path.is_dir() {
            is_below(file, path)
        } else {
            length_of(path) == file_size && is_same_file(path, file)
        };
        if is_found {
            return true;
        }
    }
    false
}

fn is_below(resolved_file: &Path, folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|folder| resolved_file.starts_with(folder))
}

fn length_of(path: &Path) -> Option<u64> {
    Some(path.metadata().ok()?.len())
}
