//! The mods that the player has put in the home folder.

use crate::home::{self, Home};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// Where mods are installed.
pub fn installed_folder(home: &Home) -> PathBuf {
    home.path("mods")
}

/// The folders and zip files there, by name.
pub fn installed(home: &Home) -> Vec<PathBuf> {
    let mut paths = home::list_folder(&installed_folder(home));
    paths.retain(|path| path.is_dir() || is_zip(path));
    paths
}

fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// The installed mod of this name. A zip file's extension may be left out.
pub(super) fn find_installed(home: &Home, name: &str) -> Option<PathBuf> {
    let name = Some(OsStr::new(name));
    let mut paths = installed(home).into_iter();
    paths.find(|path| path.file_name() == name || (path.is_file() && path.file_stem() == name))
}

/// `wanted` is a path, or else the name of an installed mod.
pub fn locate(home: &Home, wanted: &Path) -> PathBuf {
    if !wanted.exists()
        && let Some(path) = find_installed(home, &wanted.to_string_lossy())
    {
        return path;
    }
    wanted.into()
}
