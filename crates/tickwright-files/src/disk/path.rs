//! Where a path really leads.

use crate::error::Cause;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf, Prefix};

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;

/// The absolute path, with no links in it, of a file that need not exist.
pub fn resolve(path: &Path) -> Result<PathBuf, Cause> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match path.read_link() {
            Ok(destination) => path = folder_of(&path).join(destination),
            Err(_) => return canonicalize_folder(&path),
        }
    }
    Err(io::Error::other("its links lead in a circle").into())
}

/// Resolves all of `path` but its last part.
fn canonicalize_folder(path: &Path) -> Result<PathBuf, Cause> {
    let name = path.file_name().ok_or(Cause::IsFolder)?;
    let folder = folder_of(path);
    match folder.canonicalize() {
        Ok(folder) => Ok(folder.join(name)),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Cause::NoFolder(folder.into())),
        Err(error) => Err(error.into()),
    }
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// Whether something is at `path` that is no ordinary file, such as `/dev/null` or a pipe.
pub fn is_device(path: &Path) -> bool {
    is_windows_device(path) || (path.exists() && !path.is_file())
}

/// Windows tells nothing about `NUL` but that its absolute path is among the devices.
fn is_windows_device(path: &Path) -> bool {
    let absolute = std::path::absolute(path).unwrap_or_default();
    let Some(Component::Prefix(prefix)) = absolute.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(_))
}
