//! Which path a file that has no effect was meant to have.

use crate::names::{is_misspelling, misspelling_of};
use crate::package::listing::FileKind;
use crate::vfs::file_name;
use std::collections::BTreeSet;

/// `path` without any of its extensions, which may be a frame's number or a stray `.txt`.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    match name.find('.') {
        Some(dot) => &path[..path.len() - name.len() + dot],
        None => path,
    }
}

fn folder(path: &str) -> &str {
    match path.rsplit_once('/') {
        Some((folder, _)) => folder,
        None => "",
    }
}

/// Whether `long` is `short` within more folders.
fn ends_with_path(long: &str, short: &str) -> bool {
    long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'))
}

/// How a path differs from the one that it may have been meant to be. The likeliest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mismatch {
    Extension,
    Spelling,
    /// One of the two lies within more folders.
    Depth,
    Folder,
}

impl Mismatch {
    /// `None` if the two are too unlike.
    fn between(path: &str, known: &str) -> Option<Self> {
        let wrong = stem(path);
        let right = stem(known);
        if wrong == right {
            return Some(Self::Extension);
        }

        let kind = FileKind::of(path);
        let is_comparable = match kind {
            // These may be anything that was saved under the wrong extension.
            None | Some(FileKind::Notes) => file_name(path).starts_with(file_name(known)),
            Some(_) => kind == FileKind::of(known),
        };
        if !is_comparable {
            None
        } else if folder(known) == folder(path) {
            is_misspelling(file_name(wrong), file_name(right)).then_some(Self::Spelling)
        } else if ends_with_path(right, wrong) || ends_with_path(wrong, right) {
            Some(Self::Depth)
        } else if kind == Some(FileKind::Data) && file_name(known) == file_name(path) {
            Some(Self::Folder)
        } else {
            None
        }
    }
}

/// The paths at which a file would have an effect.
pub struct KnownPaths {
    files: BTreeSet<String>,
    /// Each kind of file, with each folder that holds that kind.
    folders: BTreeSet<(FileKind, String)>,
}

impl KnownPaths {
    /// `folders` are for kinds that none of `files` may be an example of.
    pub fn new(files: BTreeSet<String>, mut folders: BTreeSet<(FileKind, String)>) -> Self {
        for path in &files {
            if let Some(kind) = FileKind::of(path) {
                folders.insert((kind, folder(path).into()));
            }
        }
        Self { files, folders }
    }

    /// The path that the file at `path` was most likely meant to have. None is suggested that
    /// `is_taken`: a file beside the right one is a source or a spare.
    pub fn suggest(&self, path: &str, is_taken: impl Fn(&str) -> bool) -> Option<String> {
        if self.files.contains(path) {
            return None;
        }
        let kind = FileKind::of(path);
        let Some(known) = self.nearest_file(path) else {
            return self.correct_folder(path, kind?);
        };

        if is_taken(known) {
            None
        } else if kind == FileKind::of(known) && kind != Some(FileKind::Data) {
            // An image or a sound keeps its own extension.
            let extensions = &path[stem(path).len()..];
            Some(format!("{}{extensions}", stem(known)))
        } else {
            Some(known.into())
        }
    }

    fn nearest_file(&self, path: &str) -> Option<&str> {
        let candidates =
            self.files.iter().filter_map(|known| Some((Mismatch::between(path, known)?, known)));
        let (_, nearest) = candidates.min()?;
        Some(nearest)
    }

    /// `path` in the folder that its own is a misspelling of.
    fn correct_folder(&self, path: &str, kind: FileKind) -> Option<String> {
        if self.folders.contains(&(kind, folder(path).into())) {
            return None;
        }
        let of_this_kind = self.folders.iter().filter(|(held, _)| *held == kind);
        let meant = misspelling_of(folder(path), of_this_kind.map(|(_, name)| name.as_str()))?;
        Some(format!("{meant}/{}", file_name(path)))
    }
}
