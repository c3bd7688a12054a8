//! Which of the files in a folder or a zip belong to a mod. The rule is the same for both, and so
//! for what a host sends.

use super::{Contents, PackageError};
use crate::vfs::normalise;
use std::collections::{BTreeMap, BTreeSet};
use tickwright_sim::SCRIPT;

pub const MOD_FILE: &str = "mod.lua";
pub const DISPLAY_NAME_FILE: &str = "displayname.lua";
/// The files that the engine itself looks for at the top of a mod.
pub const ROOT_FILES: [&str; 3] = [MOD_FILE, DISPLAY_NAME_FILE, SCRIPT];
/// Where every game has its images and sounds.
const ASSETS_FOLDER: &str = "assets";
/// How many folders may lie around a mod.
const WRAPPING_LIMIT: usize = 4;

/// What a file is, by its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    Data,
    Notes,
    Image,
    Sound,
}

impl FileKind {
    /// A mod consists of these alone. Nothing else is read, sent or received, so no native code is.
    pub fn of(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        match extension {
            "lua" | "json" => Some(Self::Data),
            "txt" | "md" => Some(Self::Notes),
            "svg" | "png" | "jpg" | "jpeg" | "tga" | "dds" => Some(Self::Image),
            "wav" | "ogg" | "mp3" => Some(Self::Sound),
            _ => None,
        }
    }
}

/// Why a file is no part of its mod.
#[derive(Clone, Copy)]
pub enum Omission {
    UnknownKind,
    /// It is a link that leads out of the mod, or something else that is not a plain file.
    Link,
    /// It lies beside the folder that turned out to be the mod.
    OutsideRoot,
}

/// A mod's files as they are found.
#[derive(Default)]
pub struct Listing {
    pub files: Contents,
    /// By path in lower case.
    pub omitted: BTreeMap<String, Omission>,
    /// How the path of each of `files` was spelt.
    spellings: BTreeMap<String, String>,
}

/// Whether the file is hidden, or one that an operating system leaves in any folder.
fn is_system_file(path: &str) -> bool {
    path.split('/').any(|part| {
        part.starts_with('.')
            || part.ends_with("zone.identifier")
            || ["__macosx", "thumbs.db", "desktop.ini"].contains(&part)
    })
}

impl Listing {
    /// Whether the plain file whose path has this `spelling` is to be read. If not, that is noted.
    pub fn admits(&mut self, spelling: &str) -> bool {
        let path = normalise(spelling);
        if is_system_file(&path) {
            return false;
        }
        if FileKind::of(&path).is_none() {
            self.omitted.insert(path, Omission::UnknownKind);
            return false;
        }
        true
    }

    /// Notes an entry that is not a plain file within the mod.
    pub fn omit_link(&mut self, spelling: &str) {
        let path = normalise(spelling);
        if !is_system_file(&path) {
            self.omitted.insert(path, Omission::Link);
        }
    }

    pub fn add(&mut self, spelling: &str, bytes: Vec<u8>) -> Result<(), PackageError> {
        let path = normalise(spelling);
        if let Some(first) = self.spellings.insert(path.clone(), spelling.into())
            && self.files[&path] != bytes
        {
            return Err(PackageError::SamePath { first, second: spelling.into() });
        }
        self.files.insert(path, bytes);
        Ok(())
    }

    /// Takes away the folders around the mod `name`: people zip a mod's folder as often as its
    /// contents, and unpack it into another. `top_level` has the names at the top of the game's files.
    pub fn unwrap_folders(&mut self, name: &str, top_level: &BTreeSet<&str>) {
        let Some(root) = self.find_root(&name.to_lowercase(), top_level) else { return };

        for (path, omission) in std::mem::take(&mut self.omitted) {
            let path = match path.strip_prefix(&root) {
                Some(inner) => inner.to_string(),
                None => format!("../{path}"),
            };
            self.omitted.insert(path, omission);
        }
        for (path, bytes) in std::mem::take(&mut self.files) {
            if let Some(inner) = path.strip_prefix(&root) {
                self.files.insert(inner.into(), bytes);
            } else {
                self.omitted.insert(format!("../{path}"), Omission::OutsideRoot);
            }
        }
    }

    /// The folder that is the mod itself, with a slash at its end.
    fn find_root(&self, name: &str, top_level: &BTreeSet<&str>) -> Option<String> {
        let game_has = |entry: &str| entry == ASSETS_FOLDER || top_level.contains(entry);
        let mut candidate = String::new();
        let mut named_like_the_mod = None;

        for _ in 0..WRAPPING_LIMIT {
            let Some(folder) = self.only_folder(&candidate) else { break };
            candidate = format!("{candidate}{folder}/");

            let has_root_file = self.children(&candidate).any(|child| ROOT_FILES.contains(&child));
            let may_be_wrapping = !game_has(folder) || folder == name;
            if has_root_file || (may_be_wrapping && self.children(&candidate).any(game_has)) {
                return Some(candidate);
            }
            if game_has(folder) {
                break;
            }
            if folder == name {
                named_like_the_mod = Some(candidate.clone());
            }
        }
        named_like_the_mod
    }

    /// The names of the files and folders directly within `parent`, some of them more than once.
    fn children(&self, parent: &str) -> impl Iterator<Item = &str> {
        self.files.keys().filter_map(move |path| path.strip_prefix(parent)?.split('/').next())
    }

    /// The one folder within `parent`, if beside it there is at most a read-me or a preview.
    fn only_folder(&self, parent: &str) -> Option<&str> {
        let mut only = None;
        for path in self.files.keys().filter_map(|path| path.strip_prefix(parent)) {
            match path.split_once('/') {
                Some((folder, _)) if only.is_none_or(|only| only == folder) => only = Some(folder),
                None if FileKind::of(path) != Some(FileKind::Data) => {}
                _ => return None,
            }
        }
        only
    }
}
