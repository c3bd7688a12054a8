//! Where a path really leads.

use crate::protection::permit;
use crate::{Cause, Kind, lock};
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf, Prefix};

/// As many as Linux follows.
const LINKS: usize = 40;

/// A place that a write has been allowed to go.
pub enum Target {
    /// Such as `/dev/null` or a pipe, which is written to and not replaced.
    Device,
    /// No file is there yet.
    Vacant(PathBuf),
    /// An ordinary file, which we may write and which nobody else is writing.
    Taken(PathBuf, Metadata),
}

impl Target {
    pub fn find(path: &Path, kind: Kind) -> Result<Self, Cause> {
        let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
        if path.is_dir() || ends_in_separator {
            return Err(Cause::IsFolder);
        }
        if is_device(path) {
            return Ok(Self::Device);
        }
        let path = resolve(path)?;
        permit(&path, kind)?;
        // A rename would get past a file's being read-only, so ask the file itself.
        match File::options().write(true).open(&path) {
            Ok(file) => {
                lock::claim(&file)?;
                Ok(Self::Taken(path, file.metadata()?))
            }
            Err(why) if why.kind() == ErrorKind::NotFound => Ok(Self::Vacant(path)),
            Err(why) => Err(why.into()),
        }
    }
}

pub fn is_device(path: &Path) -> bool {
    // Windows tells nothing about `NUL` but that its absolute path is among the devices.
    let absolute = std::path::absolute(path).unwrap_or_default();
    let is_reserved = matches!(
        absolute.components().next(),
        Some(Component::Prefix(prefix)) if matches!(prefix.kind(), Prefix::DeviceNS(_))
    );
    is_reserved || (path.exists() && !path.is_file())
}

/// The absolute path, with no links in it, of a file that need not exist.
pub fn resolve(path: &Path) -> Result<PathBuf, Cause> {
    let mut path = path.to_owned();
    for _ in 0..LINKS {
        let folder = folder_of(&path);
        if let Ok(next) = path.read_link() {
            path = folder.join(next);
            continue;
        }
        let name = path.file_name().ok_or(Cause::IsFolder)?;
        return match folder.canonicalize() {
            Ok(folder) => Ok(folder.join(name)),
            Err(why) if why.kind() == ErrorKind::NotFound => Err(Cause::NoFolder(folder.into())),
            Err(why) => Err(why.into()),
        };
    }
    Err(io::Error::other("its links lead in a circle").into())
}

pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}
