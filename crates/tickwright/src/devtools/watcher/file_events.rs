//! Asks the system to report changes to some files and folders.

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub enum FileEvent {
    /// Something in a watched folder has changed.
    Changed,
    /// A watched path, or a folder above it, has itself changed. It may be another file or folder
    /// now, and so has to be [watched again](FileEvents::rewatch).
    Replaced,
}

/// The paths to watch, and the system's watches on them.
#[derive(Default)]
pub struct FileEvents {
    /// They have no links in their folders, since that is how some systems report them. None is
    /// ever taken out: a link's target is missing for a moment while it is replaced.
    paths: BTreeMap<PathBuf, RecursiveMode>,
    watcher: Option<RecommendedWatcher>,
}

impl FileEvents {
    /// Adds `path` and, if it is a link, its target. True if either is new.
    pub fn add(&mut self, path: &Path, mode: RecursiveMode) -> bool {
        let count = self.paths.len();
        if let Ok(target) = path.canonicalize() {
            self.paths.insert(target, mode);
        }
        if let Some(link) = with_canonical_folder(path) {
            self.paths.insert(link, mode);
        }
        self.paths.len() > count
    }

    /// Watches the paths as they are now, in place of the last call's watches.
    pub fn rewatch(&mut self, report: impl Fn(FileEvent) + Send + 'static) -> notify::Result<()> {
        if self.paths.is_empty() {
            return Ok(());
        }
        let paths: Vec<PathBuf> = self.paths.keys().cloned().collect();
        let handler = move |event: notify::Result<Event>| {
            if let Some(event) = classify(&paths, event) {
                report(event);
            }
        };
        // The core kinds leave out mere reads, of which a scan makes many.
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let watcher = self.watcher.insert(RecommendedWatcher::new(handler, config)?);

        // Editors and cargo save by renaming, which only the folder around a path sees. If that is
        // missing, the one that it will be made in does.
        for path in self.paths.keys() {
            if let Some(folder) = path.ancestors().skip(1).find(|folder| folder.is_dir())
                && let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive)
                && path.is_file()
            {
                return Err(error);
            }
        }
        for (path, &mode) in &self.paths {
            if path.is_dir() && !path.is_symlink() {
                watcher.watch(path, mode)?;
            }
        }
        Ok(())
    }
}

fn with_canonical_folder(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

/// `None` for a change to a neighbour of the watched paths.
fn classify(watched: &[PathBuf], event: notify::Result<Event>) -> Option<FileEvent> {
    // After an error or an overflow, anything may have happened.
    let Ok(event) = event else { return Some(FileEvent::Replaced) };
    if event.need_rescan() {
        return Some(FileEvent::Replaced);
    }
    let is_or_holds = |changed: &PathBuf| watched.iter().any(|path| path.starts_with(changed));
    if event.paths.iter().any(is_or_holds) {
        return Some(FileEvent::Replaced);
    }
    let is_within = |changed: &PathBuf| watched.iter().any(|path| changed.starts_with(path));
    event.paths.iter().any(is_within).then_some(FileEvent::Changed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;
    use std::sync::mpsc::channel;
    use std::time::Duration;

    /// Watches afresh, as the worker does after each replacement, and waits for `edit` to be reported.
    #[track_caller]
    fn assert_reported(events: &mut FileEvents, edit: impl FnOnce() -> std::io::Result<()>) {
        let (sender, reports) = channel();
        events.rewatch(move |event| drop(sender.send(event))).unwrap();
        edit().unwrap();
        reports.recv_timeout(Duration::from_secs(60)).expect("the edit is reported");
    }

    #[test]
    fn a_mod_is_followed_while_the_folder_around_it_is_deleted_and_made_again() {
        let root = tempfile::tempdir().unwrap();
        let mods = root.path().join("mods");
        let weapons = mods.join("mine/weapons");
        fs::create_dir_all(&weapons).unwrap();
        let mut events = FileEvents::default();
        events.add(&mods.join("mine"), RecursiveMode::Recursive);

        assert_reported(&mut events, || fs::write(weapons.join("cannon.lua"), "a"));
        assert_reported(&mut events, || fs::remove_dir_all(&mods));
        assert_reported(&mut events, || fs::create_dir_all(&weapons));
        assert_reported(&mut events, || fs::write(weapons.join("cannon.lua"), "b"));
    }

    #[test]
    fn a_map_that_is_saved_by_renaming_is_reported_each_time() {
        let folder = tempfile::tempdir().unwrap();
        let map = folder.path().join("map.json");
        let draft = folder.path().join("draft");
        fs::write(&map, "first").unwrap();
        let mut events = FileEvents::default();
        events.add(&map, RecursiveMode::Recursive);

        for text in ["second", "third"] {
            fs::write(&draft, text).unwrap();
            assert_reported(&mut events, || fs::rename(&draft, &map));
        }
    }
}
