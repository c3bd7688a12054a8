//! The player's replays and saves.

use super::Session;
use crate::client::text::file_stem;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use tickwright_files as files;
use tickwright_runtime::mods;

/// A replay or a save in the home folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredFile {
    /// Where it is.
    pub path: PathBuf,
    /// Its name with no extension, which unless the player has changed it says when it was made.
    pub name: String,
    /// Its size.
    pub bytes: u64,
}

/// A kind of file that a player can bring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A recorded match.
    Replay,
    /// A match to go on from.
    Save,
    /// A mod.
    Mod,
}

impl FileKind {
    fn extension(self) -> &'static str {
        match self {
            Self::Replay => "replay",
            Self::Save => "save",
            Self::Mod => "zip",
        }
    }
}

#[derive(Clone)]
struct Replays(Vec<StoredFile>);

#[derive(Clone)]
struct Saves(Vec<StoredFile>);

/// The files in `folder` that have this extension.
pub fn newest_first(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut paths = files::list_folder(folder);
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort_by_cached_key(|path| {
        Reverse(files::details(path).and_then(|details| details.modified))
    });
    paths
}

/// Replays and saves.
impl Session<'_> {
    /// The recorded matches, newest first. [`watch_replay`](Self::watch_replay) plays one.
    pub fn replays(&self) -> Vec<StoredFile> {
        self.memory.cached(|| Replays(self.list(FileKind::Replay))).0
    }

    /// The saved matches, newest first. [`MatchSetup::saved`](super::MatchSetup::saved) takes one.
    pub fn saves(&self) -> Vec<StoredFile> {
        self.memory.cached(|| Saves(self.list(FileKind::Save))).0
    }

    /// Where the files of a kind are kept.
    pub fn folder(&self, kind: FileKind) -> PathBuf {
        let home = &self.state.launcher.home;
        match kind {
            FileKind::Replay => home.path("replays"),
            FileKind::Save => home.path("saves"),
            FileKind::Mod => mods::installed_folder(home),
        }
    }

    fn list(&self, kind: FileKind) -> Vec<StoredFile> {
        let mut listed = Vec::new();
        for path in newest_first(&self.folder(kind), kind.extension()) {
            let bytes = files::details(&path).map_or(0, |details| details.size);
            listed.push(StoredFile { name: file_stem(&path), path, bytes });
        }
        listed
    }
}

/// What a [page](crate::session::IS_PAGE) has in place of a file manager. On a desktop these do
/// nothing.
#[cfg_attr(not(target_family = "wasm"), allow(unused_variables))]
impl Session<'_> {
    /// Has the browser ask for files, and keeps them with the others of their kind.
    pub fn import_files(&mut self, kind: FileKind) {
        #[cfg(target_family = "wasm")]
        files::choose_files(&format!(".{}", kind.extension()));
    }

    /// Has the browser download a stored file.
    pub fn download_file(&mut self, path: &Path) {
        #[cfg(target_family = "wasm")]
        files::download(path);
    }

    /// Deletes a file from the browser's storage.
    pub fn delete_file(&mut self, path: &Path) {
        // There it cannot fail, whatever the kind.
        #[cfg(target_family = "wasm")]
        let _ = files::remove(path, files::Kind::Input);
    }
}
