//! Which path a file that has no effect was meant to have.

use crate::names::{is_misspelling, misspelling_of};
use crate::package::listing::Kind;
use std::collections::BTreeSet;

/// `path` without any of its extensions, which may be a frame's number or a stray `.txt`.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    let extensions = name.find('.').map_or(0, |dot| name.len() - dot);
    &path[..path.len() - extensions]
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Whether `long` is `short` within more folders.
fn ends_with_path(long: &str, short: &str) -> bool {
    long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'))
}

/// The paths at which a file would have an effect.
pub struct KnownPaths {
    files: BTreeSet<String>,
    /// Each folder that has a kind of file.
    folders: BTreeSet<(Kind, String)>,
}

impl KnownPaths {
    /// `folders` are for kinds that none of `files` may be an example of.
    pub fn new(files: BTreeSet<String>, mut folders: BTreeSet<(Kind, String)>) -> Self {
        folders.extend(files.iter().filter_map(|it| Some((Kind::of(it)?, folder(it).into()))));
        Self { files, folders }
    }

    /// The likeliest for the file at `path`. None is suggested that is `taken`: a file beside the
    /// right one is a source or a spare.
    pub fn meant(&self, path: &str, taken: impl Fn(&str) -> bool) -> Option<String> {
        if self.files.contains(path) {
            return None;
        }
        let wrong = stem(path);
        let kind = Kind::of(path);
        // Notes and unknown kinds may be anything that was saved under the wrong extension.
        let is_loose = matches!(kind, None | Some(Kind::Notes));
        let mut best = None;
        for known in &self.files {
            let right = stem(known);
            let is_same_kind = kind == Kind::of(known);
            let is_comparable = match is_loose {
                true => file_name(path).starts_with(file_name(known)),
                false => is_same_kind,
            };
            let distance = if right == wrong {
                0
            } else if !is_comparable {
                continue;
            } else if folder(known) == folder(path) {
                if !is_misspelling(file_name(wrong), file_name(right)) {
                    continue;
                }
                1
            } else if ends_with_path(right, wrong) || ends_with_path(wrong, right) {
                2
            } else if kind == Some(Kind::Data) && file_name(known) == file_name(path) {
                3
            } else {
                continue;
            };
            if best.is_none_or(|(least, _)| distance < least) {
                best = Some((distance, known));
            }
        }
        match best {
            Some((_, known)) if taken(known) => None,
            Some((_, known)) if kind == Kind::of(known) && kind != Some(Kind::Data) => {
                // A picture or a sound keeps its own extension.
                Some(format!("{}{}", stem(known), &path[wrong.len()..]))
            }
            Some((_, known)) => Some(known.clone()),
            None => self.in_meant_folder(path, kind?),
        }
    }

    fn in_meant_folder(&self, path: &str, kind: Kind) -> Option<String> {
        if self.folders.contains(&(kind, folder(path).into())) {
            return None;
        }
        let folders = self.folders.iter().filter(|(of, _)| *of == kind).map(|(_, it)| &**it);
        let meant = misspelling_of(folder(path), folders)?;
        Some(format!("{meant}/{}", file_name(path)))
    }
}
