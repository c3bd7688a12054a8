//! The files that this process reads or needs, and the check that every write passes.

use crate::Cause;
use crate::target::{is_device, resolve};
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// The most entries of a folder that are searched for a link to a file outside it.
const SEARCHED: usize = 100_000;

static PROTECTED: Mutex<BTreeSet<(PathBuf, Kind)>> = Mutex::new(BTreeSet::new());

/// What a file is for. A protected file is only ever replaced by one of its own kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Something that is read, and that no write may replace.
    Input,
    /// The player's settings.
    Settings,
    /// The secret by which others know this player or host.
    Identity,
    /// The database of finished matches, or its journal.
    Scoreboard,
    /// The keys of the hosts that were joined.
    KnownHosts,
    /// Whom a host turns away.
    Bans,
    /// What a server needs to resume a room.
    Room,
    /// A mod, installed or downloaded, or a file of one.
    Mod,
    /// A map, or its backup.
    Map,
    /// A program, a native library, or a game's source.
    Code,
    /// A saved match.
    Save,
    /// A recorded match.
    Replay,
    /// A hash for each tick.
    HashLog,
    /// A picture of a match.
    Screenshot,
    /// An account of a desync or a build.
    Report,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Input => "being read",
            Self::Settings => "the settings file",
            Self::Identity => "the home folder's identity",
            Self::Scoreboard => "the scoreboard",
            Self::KnownHosts => "the list of known hosts",
            Self::Bans => "the list of bans",
            Self::Room => "a server's room",
            Self::Mod => "a mod, or part of one",
            Self::Map => "a map",
            Self::Code => "the game's code",
            Self::Save => "this run's save",
            Self::Replay => "this run's replay",
            Self::HashLog => "this run's hash log",
            Self::Screenshot => "this run's screenshot",
            Self::Report => "a report",
        })
    }
}

/// From now on, refuses writes of any other kind to this file, which need not exist yet, or to the
/// files that are in this folder. It holds however a write spells the path, and through any link.
pub fn protect(path: &Path, kind: Kind) {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    PROTECTED.lock().unwrap_or_else(PoisonError::into_inner).insert((path, kind));
}

/// What a write of `kind` to `path` would be refused for replacing. It touches no file.
pub fn protected_as(path: &Path, kind: Kind) -> Option<Kind> {
    if is_device(path) {
        return None;
    }
    match permit(&resolve(path).ok()?, kind) {
        Err(Cause::Protected(owner)) => Some(owner),
        _ => None,
    }
}

/// Whether a file of `kind` may go at `target`, which is resolved.
pub(crate) fn permit(target: &Path, kind: Kind) -> Result<(), Cause> {
    let protected = PROTECTED.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let (folders, files): (Vec<_>, Vec<_>) = protected.iter().partition(|(path, _)| path.is_dir());
    let mut is_own = false;
    for (path, owner) in files {
        if is_same_file(path, target) || resolve(path).is_ok_and(|path| path == target) {
            if *owner != kind {
                return Err(Cause::Protected(*owner));
            }
            is_own = true;
        }
    }
    // A file's own protection comes before its folder's: the home folder may lie inside a mod.
    if is_own || !target.exists() {
        return Ok(());
    }
    for (folder, owner) in folders {
        if *owner != kind && holds(folder, target) {
            return Err(Cause::Protected(*owner));
        }
    }
    Ok(())
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    // Comparing opens both, which would wait for ever on a pipe.
    first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}

/// Whether `file` is in `folder`, or a link in it leads there.
fn holds(folder: &Path, file: &Path) -> bool {
    let size = |path: &Path| path.metadata().ok().map(|metadata| metadata.len());
    let wanted = size(file);
    let mut pending = vec![folder.to_owned()];
    let mut visited = BTreeSet::new();
    let mut searched = 0;
    while let Some(folder) = pending.pop() {
        let Ok(folder) = folder.canonicalize() else { continue };
        if file.starts_with(&folder) {
            return true;
        }
        if !visited.insert(folder.clone()) {
            continue;
        }
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let path = entry.path();
            if path.is_dir() {
                pending.push(path);
            } else if size(&path) == wanted && is_same_file(&path, file) {
                return true;
            }
            searched += 1;
            if searched == SEARCHED {
                return false;
            }
        }
    }
    false
}
