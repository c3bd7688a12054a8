//! Reading a file of a limited size.

use crate::Error;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Reads a file of at most `limit_mib` MiB.
pub fn read_limited(path: &Path, limit_mib: u64) -> Result<Vec<u8>, Error> {
    let limit = limit_mib << 20;
    let mut bytes = Vec::new();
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
