//! The folder that a game is shipped to, where only what ship wrote is ever replaced or deleted.

use super::{Files, path_within, read};
use crate::error::Error;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use tickwright_files::{self as files, Kind};
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_128;

/// Lists what ship has written in the folder.
pub const RECORD: &str = ".tickwright-ship.json";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Written {
    path: String,
    hash: String,
}

impl Written {
    fn new(path: &str, contents: &[u8]) -> Self {
        Self { path: path.into(), hash: format!("{:032x}", xxh3_128(contents)) }
    }

    fn is_inside(&self) -> bool {
        let is_name = |part| matches!(part, Component::Normal(_));
        Path::new(&self.path).components().all(is_name)
    }

    fn subfolder(&self) -> Option<&str> {
        let (subfolder, _) = self.path.split_once('/')?;
        Some(subfolder)
    }
}

#[derive(Debug)]
pub struct OutFolder {
    root: PathBuf,
    written: BTreeSet<Written>,
}

impl OutFolder {
    /// The folder need not exist.
    pub fn open(root: &Path) -> Result<Self, Error> {
        if root.exists() && !root.is_dir() {
            return Err(Error::InTheWay(root.into()));
        }
        let record = root.join(RECORD);
        let mut written = BTreeSet::new();
        if record.exists() {
            match serde_json::from_slice::<BTreeSet<Written>>(&read(&record)?) {
                Ok(listed) if listed.iter().all(Written::is_inside) => written = listed,
                _ => return Err(Error::DamagedRecord(record)),
            }
        }
        Ok(Self { root: root.into(), written })
    }

    /// Fails unless there is nothing at `path`, or a file as ship wrote it.
    pub fn check(&self, path: &str) -> Result<(), Error> {
        let file = self.root.join(path);
        let metadata = match file.symlink_metadata() {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            Err(source) => return Err(Error::WriteFolder { path: file, source }),
        };
        if metadata.is_file() && self.written.contains(&Written::new(path, &read(&file)?)) {
            return Ok(());
        }
        Err(Error::InTheWay(file))
    }

    /// Fails unless ship wrote all that is in the subfolders that it made.
    pub fn check_subfolders(&self) -> Result<(), Error> {
        for subfolder in self.subfolders() {
            for entry in self.walk(&subfolder)? {
                if !entry.file_type().is_dir() {
                    self.check(&path_within(&self.root, entry.path()))?;
                }
            }
        }
        Ok(())
    }

    /// Writes nothing if anything is in the way. Subfolders come first, so that a page never names
    /// a file that is not there yet.
    pub fn write(&mut self, new_files: &Files) -> Result<(), Error> {
        for path in new_files.keys() {
            self.check(path)?;
        }
        // The record has both the old and the new meanwhile, in case the writing is cut short.
        let mut new = BTreeSet::new();
        for (path, contents) in new_files {
            new.insert(Written::new(path, contents));
        }
        self.written.extend(new.iter().cloned());
        files::create_folder(&self.root)?;
        self.save_record()?;

        let mut paths = Vec::from_iter(new_files.keys());
        paths.sort_by_key(|path| !path.contains('/'));
        for path in paths {
            let file = self.root.join(path);
            files::create_folder(file.parent().expect("it is in the root"))?;
            files::replace(&file, Kind::Code, &new_files[path])?;
        }

        self.written.retain(|old| !new_files.contains_key(&old.path));
        self.written.extend(new);
        self.save_record()
    }

    /// Deletes the other subfolders that ship made.
    pub fn remove_subfolders_except(&mut self, kept: &str) -> Result<(), Error> {
        for subfolder in self.subfolders() {
            if subfolder != kept {
                self.remove_subfolder(&subfolder)?;
            }
        }
        self.save_record()
    }

    fn remove_subfolder(&mut self, subfolder: &str) -> Result<(), Error> {
        for entry in self.walk(subfolder)? {
            let path = entry.path();
            let removed = if entry.file_type().is_dir() {
                std::fs::remove_dir(path)
            } else {
                self.check(&path_within(&self.root, path))?;
                std::fs::remove_file(path)
            };
            removed.map_err(|source| Error::WriteFolder { path: path.into(), source })?;
        }
        self.written.retain(|written| written.subfolder() != Some(subfolder));
        Ok(())
    }

    fn subfolders(&self) -> BTreeSet<String> {
        self.written.iter().filter_map(Written::subfolder).map(String::from).collect()
    }

    /// All that is in a subfolder and then itself, each folder after its contents. No link is followed.
    fn walk(&self, subfolder: &str) -> Result<Vec<walkdir::DirEntry>, Error> {
        let path = self.root.join(subfolder);
        if !path.exists() {
            return Ok(Vec::new());
        }
        let walk = WalkDir::new(&path).follow_root_links(false).contents_first(true);
        let entries: Result<_, walkdir::Error> = walk.into_iter().collect();
        entries.map_err(|error| Error::Read { path, source: error.into() })
    }

    fn save_record(&self) -> Result<(), Error> {
        let json = serde_json::to_vec_pretty(&self.written).expect("it is only strings");
        Ok(files::replace(&self.root.join(RECORD), Kind::Code, &json)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    /// Writes a site whose subfolder and index are both `version`.
    fn ship(root: &Path, version: &str) -> Result<(), Error> {
        let mut files = Files::new();
        files.insert("index.html".into(), version.into());
        files.insert(format!("{version}/sounds/0.ogg"), "music".into());
        let mut out = OutFolder::open(root)?;
        out.check_subfolders()?;
        out.write(&files)?;
        out.remove_subfolders_except(version)
    }

    fn names(root: &Path) -> BTreeSet<String> {
        root.read_dir().unwrap().map(|entry| path_within(root, &entry.unwrap().path())).collect()
    }

    #[test]
    fn a_site_replaces_the_last_one_and_nothing_else() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        fs::write(root.join("CNAME"), "mine").unwrap();
        fs::create_dir(root.join("game-0")).unwrap();
        for version in ["game-1", "game-2", "game-2"] {
            ship(root, version).unwrap();
        }
        assert_eq!(
            Vec::from_iter(names(root)),
            [RECORD, "CNAME", "game-0", "game-2", "index.html"]
        );
        assert_eq!(fs::read(root.join("index.html")).unwrap(), b"game-2");

        fs::remove_dir_all(root.join("game-2")).unwrap();
        ship(root, "game-3").unwrap();
    }

    #[test]
    fn a_file_that_was_changed_or_added_stops_it_before_any_write() {
        for path in ["index.html", "game-1/sounds/0.ogg", "game-1/mine", "game-2/sounds/0.ogg"] {
            let root = tempfile::tempdir().unwrap();
            let file = root.path().join(path);
            ship(root.path(), "game-1").unwrap();
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(&file, "mine").unwrap();
            let before = names(root.path());

            let error = ship(root.path(), "game-2").unwrap_err();
            assert!(matches!(&error, Error::InTheWay(named) if *named == file), "{error}");
            assert_eq!(fs::read(&file).unwrap(), b"mine");
            assert_eq!(names(root.path()), before);
        }
    }

    #[test]
    #[cfg(unix)]
    fn nothing_is_deleted_through_a_link() {
        let root = tempfile::tempdir().unwrap();
        let out = root.path().join("out");
        let moved = root.path().join("moved");
        ship(&out, "game-1").unwrap();
        fs::rename(out.join("game-1"), &moved).unwrap();
        std::os::unix::fs::symlink(&moved, out.join("game-1")).unwrap();
        assert!(matches!(ship(&out, "game-2"), Err(Error::InTheWay(_))));
        assert!(moved.join("sounds/0.ogg").exists());
    }

    #[test]
    fn a_record_that_is_damaged_or_leads_outside_is_refused() {
        let root = tempfile::tempdir().unwrap();
        for text in ["[", r#"[{"path": "../a/b", "hash": ""}]"#, r#"[{"path": "/a", "hash": ""}]"#]
        {
            fs::write(root.path().join(RECORD), text).unwrap();
            assert!(matches!(OutFolder::open(root.path()), Err(Error::DamagedRecord(_))), "{text}");
        }
    }
}
