//! Which of the files in a folder or a zip belong to a mod. The rule is the same for both, and so
//! for what a host sends.

use super::Contents;
use crate::text::one_line;
use crate::vfs::normalise;
use std::collections::{BTreeMap, BTreeSet};
use tickwright_sim::SCRIPT;

pub const ABOUT: &str = "mod.lua";
pub const TITLE: &str = "displayname.lua";
/// Where every game has its pictures and sounds.
pub const ASSETS: &str = "assets";

/// What a file is, by its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Data,
    Notes,
    Picture,
    Sound,
}

impl Kind {
    /// A mod consists of these alone. Nothing else is read, sent or received, so no native code is.
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "lua" | "json" => Some(Self::Data),
            "txt" | "md" => Some(Self::Notes),
            "svg" | "png" | "jpg" | "jpeg" | "tga" | "dds" => Some(Self::Picture),
            "wav" | "ogg" | "mp3" => Some(Self::Sound),
            _ => None,
        }
    }
}

/// Why a file is no part of its mod.
#[derive(Clone, Copy)]
pub enum Omission {
    OtherKind,
    Link,
    BesideTheFolder,
}

/// A mod's files as they are found.
#[derive(Default)]
pub struct Listing {
    pub files: Contents,
    /// By path in lower case.
    pub omitted: BTreeMap<String, Omission>,
    /// How each of `files` was spelt.
    spellings: BTreeMap<String, String>,
}

/// Whether it is hidden, or what a system leaves in any folder.
fn is_litter(path: &str) -> bool {
    let is_littered = |part: &str| {
        part.starts_with('.')
            || part.ends_with("zone.identifier")
            || ["__macosx", "thumbs.db", "desktop.ini"].contains(&part)
    };
    path.split('/').any(is_littered)
}

impl Listing {
    /// Whether the file that is spelt `written` is to be read. If not, that is noted.
    pub fn admits(&mut self, written: &str, is_plain_file: bool) -> bool {
        let path = normalise(written);
        if is_litter(&path) {
            return false;
        }
        let omission = match Kind::of(&path) {
            _ if !is_plain_file => Omission::Link,
            None => Omission::OtherKind,
            Some(_) => return true,
        };
        self.omitted.insert(path, omission);
        false
    }

    pub fn add(&mut self, written: &str, bytes: Vec<u8>) -> Result<(), String> {
        let path = normalise(written);
        if let Some(other) = self.spellings.insert(path.clone(), written.into())
            && self.files[&path] != bytes
        {
            return Err(format!(
                "{} and {} are one path, in which letter case does not count; remove either",
                one_line(&other),
                one_line(written)
            ));
        }
        self.files.insert(path, bytes);
        Ok(())
    }

    /// Takes away the folders around the mod `name`: people zip a mod's folder as often as its
    /// contents, and unpack it into another. `game` has the names at the top of the game's files.
    pub fn unwrap_folders(&mut self, name: &str, game: &BTreeSet<&str>) {
        let Some(root) = self.root(&name.to_lowercase(), game) else { return };
        let within = |path: String| path.strip_prefix(&root).map(String::from).ok_or(path);
        for (path, omission) in std::mem::take(&mut self.omitted) {
            self.omitted.insert(within(path).unwrap_or_else(|path| format!("../{path}")), omission);
        }
        for (path, bytes) in std::mem::take(&mut self.files) {
            match within(path) {
                Ok(path) => _ = self.files.insert(path, bytes),
                Err(path) => {
                    self.omitted.insert(format!("../{path}"), Omission::BesideTheFolder);
                }
            }
        }
    }

    /// The folder that is the mod itself, with a slash at its end.
    fn root(&self, name: &str, game: &BTreeSet<&str>) -> Option<String> {
        const DEEPEST: usize = 4;
        let is_the_games = |part: &str| part == ASSETS || game.contains(part);
        let mut root = String::new();
        let mut namesake = None;
        for _ in 0..DEEPEST {
            let Some(folder) = self.only_folder(&root) else { break };
            root = format!("{root}{folder}/");
            let mut children =
                self.files.keys().filter_map(|path| path.strip_prefix(&root)?.split('/').next());
            let has_mark = children.clone().any(|child| [ABOUT, TITLE, SCRIPT].contains(&child));
            let may_wrap = !is_the_games(folder) || folder == name;
            if has_mark || (may_wrap && children.any(is_the_games)) {
                return Some(root);
            }
            if is_the_games(folder) {
                break;
            }
            if folder == name {
                namesake = Some(root.clone());
            }
        }
        namesake
    }

    /// The one folder within `parent`, if beside it there is at most a read-me or a preview.
    fn only_folder(&self, parent: &str) -> Option<&str> {
        let mut only = None;
        for path in self.files.keys().filter_map(|path| path.strip_prefix(parent)) {
            match path.split_once('/') {
                Some((folder, _)) if only.is_none_or(|only| only == folder) => only = Some(folder),
                None if Kind::of(path) != Some(Kind::Data) => {}
                _ => return None,
            }
        }
        only
    }
}
