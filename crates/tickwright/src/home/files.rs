//! Careful ways to read and write files.

use crate::Error;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

/// Reads a file of at most `limit_mib` MiB.
pub fn read_limited(path: &Path, limit_mib: u64) -> Result<Vec<u8>, Error> {
    let (limit, mut bytes) = (limit_mib << 20, Vec::new());
    let file = File::open(path).map_err(|why| Error::reading(path, why))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    if size > limit
        || file.take(limit + 1).read_to_end(&mut bytes).map_err(|why| Error::reading(path, why))?
            as u64
            > limit
    {
        return Err(Error::reading(path, format_args!("it is larger than {limit_mib} MiB")));
    }
    Ok(bytes)
}

/// Replaces a file by rename, so that a crash or a full disk leaves the old one.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    // A link is followed, and something like /dev/null is written to, not replaced.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let write = || -> io::Result<()> {
        if target.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(&target, bytes);
        }
        let draft = target.with_added_extension(format!("{}.part", std::process::id()));
        let written = File::create(&draft)
            .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
        written
            .and_then(|()| fs::rename(&draft, &target))
            .inspect_err(|_| drop(fs::remove_file(&draft)))
    };
    write().map_err(|why| Error::writing(path, why))
}
