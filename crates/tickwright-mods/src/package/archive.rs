//! Mods as zip files. Nothing is ever unpacked onto the disk.

use super::{Contents, Listing, check_sizes};
use crate::{text::one_line, vfs::normalise};
use std::io::{Cursor, Read, Seek, Write};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// Past its first megabytes, a zip may not unpack to more than this many times its size.
const RATIO_LIMIT: u64 = 100;
const SMALL: u64 = 16 << 20;

pub fn read(mut file: impl Read + Seek) -> Result<Listing, String> {
    let packed = file.seek(std::io::SeekFrom::End(0)).map_err(|why| why.to_string())?;
    let mut zip = ZipArchive::new(file)
        .map_err(|why| format!("it is neither a folder nor a zip file ({why})"))?;
    if zip.has_duplicate_names() {
        return Err("it has two files of one name; zip the mod again".into());
    }
    let mut listing = Listing::default();
    let mut wanted = Vec::new();
    for at in 0..zip.len() {
        let entry = zip.by_index_raw(at).map_err(|why| why.to_string())?;
        // UTF-8, or else the code page of DOS, which Windows writes.
        let written = entry.name().map_err(|why| why.to_string())?;
        if normalise(&written).starts_with("../") || written.starts_with(['/', '\\']) {
            return Err(format!("its file {} would lie outside it", one_line(&written)));
        }
        if !entry.is_dir() && listing.admits(&written, entry.is_file()) {
            wanted.push((at, written.to_string(), entry.size()));
        }
    }
    check_sizes(wanted.iter().map(|(_, path, size)| (&**path, *size)))?;
    if wanted.iter().map(|(.., size)| size).sum::<u64>() > SMALL.max(RATIO_LIMIT * packed) {
        return Err(format!("it unpacks to over {RATIO_LIMIT} times its size, as a zip bomb does"));
    }
    for (at, path, size) in wanted {
        let failed = |why: &dyn ToString| format!("{}: {}", one_line(&path), why.to_string());
        let entry = zip.by_index(at).map_err(|why| failed(&why))?;
        let mut bytes = Vec::new();
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|why| failed(&why))?;
        if bytes.len() as u64 != size {
            return Err(failed(&"it is not of the size that the zip says"));
        }
        listing.add(&path, bytes)?;
    }
    Ok(listing)
}

/// Not compressed: pictures and sounds are already, and the host has ticks to close.
pub fn write(files: &Contents) -> Vec<u8> {
    let write = || {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in files {
            zip.start_file(
                path,
                SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
            )?;
            zip.write_all(bytes)?;
        }
        zip.finish()
    };
    write().map(Cursor::into_inner).unwrap_or_default()
}
