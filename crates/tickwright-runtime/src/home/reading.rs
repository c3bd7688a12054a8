//! Reading the user's files.

use crate::error::Error;
use std::io::{self, Read};
use std::path::Path;
use tickwright_files as files;

/// Reads a file of at most `limit_mib` MiB.
pub fn read_limited(path: &Path, limit_mib: u64) -> Result<Vec<u8>, Error> {
    read(path, limit_mib).map_err(|error| Error::reading(path, error))
}

fn read(path: &Path, limit_mib: u64) -> io::Result<Vec<u8>> {
    let limit = limit_mib << 20;
    let too_large = || io::Error::other(format!("it is larger than {limit_mib} MiB"));
    let file = files::open(path)?;
    if files::details(path).is_some_and(|details| details.size > limit) {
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
