//! Noticing edits to a game's source files.

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use std::ffi::OsStr;
use std::io::ErrorKind::{NotFound, PermissionDenied};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use walkdir::WalkDir;

/// What a build reads in a package's folder. The target folder is not among them.
const SOURCES: [&str; 4] = ["src", "data", "Cargo.toml", "build.rs"];

/// Watches the folders that exist when it is made. A new folder counts as an edit, but what happens
/// in it may go unseen, so make a new watcher before each build.
pub struct SourceWatcher {
    watcher: RecommendedWatcher,
    edits: Receiver<()>,
}

impl SourceWatcher {
    pub fn new(packages: &[PathBuf]) -> notify::Result<Self> {
        let (sender, edits) = mpsc::channel();
        let watched_packages = packages.to_vec();
        let handler = move |event: notify::Result<Event>| match event {
            Ok(event) if is_edit(&event, &watched_packages) => {
                let _ = sender.send(());
            }
            Ok(_) => {}
            Err(error) => eprintln!("warning: an edit may have been missed: {error}"),
        };
        // By default it reports opened files too, and so each build would cause another.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut this = Self { watcher: RecommendedWatcher::new(handler, config)?, edits };

        for package in packages {
            // A watch on a file would end when an editor saves it by renaming another over it.
            this.watch(package, RecursiveMode::NonRecursive)?;
            for name in SOURCES {
                this.watch_tree(&package.join(name))?;
            }
        }
        Ok(this)
    }

    /// Takes the next edit, and says whether there was one within `timeout`.
    pub fn wait_for_edit(&self, timeout: Duration) -> bool {
        self.edits.recv_timeout(timeout).is_ok()
    }

    fn watch_tree(&mut self, root: &Path) -> notify::Result<()> {
        // Linux spends a watch on each folder, and a recursive one could not leave out hidden ones.
        // Elsewhere a whole tree costs one watch, and macOS allows few.
        let watches_each_folder = cfg!(target_os = "linux");
        if !watches_each_folder {
            self.watch(root, RecursiveMode::Recursive)?;
        }
        let entries = WalkDir::new(root).into_iter();
        for entry in entries.filter_entry(|entry| !is_ignored(entry.file_name())).flatten() {
            if entry.path_is_symlink() || (watches_each_folder && entry.file_type().is_dir()) {
                self.watch(entry.path(), RecursiveMode::NonRecursive)?;
            }
        }
        Ok(())
    }

    /// Skips what is missing or unreadable, since a build could not read that either.
    fn watch(&mut self, path: &Path, mode: RecursiveMode) -> notify::Result<()> {
        let Err(error) = self.watcher.watch(path, mode) else { return Ok(()) };
        match &error.kind {
            notify::ErrorKind::Io(io) if matches!(io.kind(), NotFound | PermissionDenied) => Ok(()),
            _ if !path.exists() => Ok(()),
            _ => Err(error),
        }
    }
}

fn is_edit(event: &Event, packages: &[PathBuf]) -> bool {
    let is_in_a_package = |path: &PathBuf| packages.iter().any(|package| is_source(path, package));
    // A rescan means that the system has dropped events.
    event.need_rescan() || event.paths.iter().any(is_in_a_package)
}

fn is_source(path: &Path, package: &Path) -> bool {
    let Ok(relative) = path.strip_prefix(package) else { return false };
    SOURCES.iter().any(|name| relative.starts_with(name)) && !relative.iter().any(is_ignored)
}

/// Hidden files and folders, and editors' backups.
fn is_ignored(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b".") || name.ends_with(b"~")
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;
    use tempfile::TempDir;

    /// Only so that a failure ends.
    const TIME_LIMIT: Duration = Duration::from_secs(60);

    fn package() -> TempDir {
        let package = tempfile::tempdir().unwrap();
        for file in ["Cargo.toml", "src/rules/mod.rs", "src/.cache/index", "target/output"] {
            let path = package.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        package
    }

    fn watch(package: &TempDir) -> SourceWatcher {
        SourceWatcher::new(&[package.path().into()]).unwrap()
    }

    #[test]
    fn a_save_is_an_edit_in_place_or_by_rename() {
        let package = package();
        for file in ["Cargo.toml", "build.rs", "src/rules/mod.rs"] {
            let path = package.path().join(file);

            let watcher = watch(&package);
            fs::write(&path, "in place").unwrap();
            assert!(watcher.wait_for_edit(TIME_LIMIT), "{file}");

            let watcher = watch(&package);
            let draft = path.with_file_name(".draft");
            fs::write(&draft, "by rename").unwrap();
            fs::rename(draft, path).unwrap();
            assert!(watcher.wait_for_edit(TIME_LIMIT), "{file}");
        }
    }

    #[test]
    fn a_new_folder_is_an_edit_and_the_next_watcher_sees_into_it() {
        let package = package();
        let watcher = watch(&package);
        fs::create_dir_all(package.path().join("data/maps")).unwrap();
        assert!(watcher.wait_for_edit(TIME_LIMIT));

        let watcher = watch(&package);
        fs::write(package.path().join("data/maps/new.json"), "{}").unwrap();
        assert!(watcher.wait_for_edit(TIME_LIMIT));
    }

    /// macOS may report the writes that made the package, from just before the watch.
    #[cfg(target_os = "linux")]
    #[test]
    fn what_a_build_does_is_no_edit_and_nor_is_a_hidden_file_or_a_backup() {
        let package = package();
        let watcher = watch(&package);

        for file in ["Cargo.toml", "src/rules/mod.rs"] {
            fs::read(package.path().join(file)).unwrap();
        }
        for file in ["Cargo.lock", "target/output", "src/.cache/index", "src/.swp", "src/lib.rs~"] {
            fs::write(package.path().join(file), "new").unwrap();
        }
        assert!(!watcher.wait_for_edit(Duration::from_millis(300)));
    }
}
