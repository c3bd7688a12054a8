//! Reading the user's files and folders.

use crate::error::Error;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Reads a file of at most `limit_mib` MiB.
pub fn read_limited(path: &Path, limit_mib: u64) -> Result<Vec<u8>, Error> {
    read(path, limit_mib).map_err(|error| Error::reading(path, error))
}

fn read(path: &Path, limit_mib: u64) -> io::Result<Vec<u8>> {
    let limit = limit_mib << 20;
    let too_large = || io::Error::other(format!("it is larger than {limit_mib} MiB"));
    let file = File::open(path)?;
    if file.metadata().is_ok_and(|metadata| metadata.len() > limit) {
        return Err(too_large());
    }

    // A pipe or a device has no size to go by.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

/// What is directly in `folder`, sorted by name. A folder that cannot be read has nothing.
pub fn list_folder(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = folder.read_dir() else { return Vec::new() };
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
