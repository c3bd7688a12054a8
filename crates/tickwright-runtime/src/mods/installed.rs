//! The mods that the player has put in the home folder.

use crate::home::Home;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use tickwright_files as files;

/// Where mods are installed.
pub fn installed_folder(home: &Home) -> PathBuf {
    home.path("mods")
}

/// The folders and zip files there, by name.
pub fn installed(home: &Home) -> Vec<PathBuf> {
    let mut paths = files::list_folder(&installed_folder(home));
    paths.retain(|path| is_zip(path) || files::is_folder(path));
    paths
}

fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// The installed mod of this name. A zip file's extension may be left out.
pub(super) fn find_installed(home: &Home, name: &str) -> Option<PathBuf> {
    let name = Some(OsStr::new(name));
    let mut paths = installed(home).into_iter();
    paths
        .find(|path| path.file_name() == name || (files::is_file(path) && path.file_stem() == name))
}

/// `wanted` is a path, or else the name of an installed mod.
pub fn locate(home: &Home, wanted: &Path) -> PathBuf {
    if !files::exists(wanted)
        && let Some(path) = find_installed(home, &wanted.to_string_lossy())
    {
        return path;
    }
    wanted.into()
}
