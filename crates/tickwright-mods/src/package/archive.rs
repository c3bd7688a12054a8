//! Mods as zip files. Nothing is ever unpacked onto the disk.

use super::{Contents, Listing, PackageError, check_sizes};
use crate::vfs::normalise;
use std::io::{Cursor, Read, Seek, SeekFrom, Write};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// A zip may not unpack to more than this many times its size.
pub const RATIO_LIMIT: u64 = 100;
/// Up to this many bytes unpacked, any ratio is allowed.
const RATIO_EXEMPT_SIZE: u64 = 16 << 20;

/// A file in the zip that belongs to the mod.
struct ZippedFile {
    index: usize,
    path: String,
    /// What the zip says that it unpacks to.
    size: u64,
}

pub fn read(mut reader: impl Read + Seek) -> Result<Listing, PackageError> {
    let packed_size = reader.seek(SeekFrom::End(0))?;
    let mut zip = ZipArchive::new(reader).map_err(PackageError::NotAZip)?;
    if zip.has_duplicate_names() {
        return Err(PackageError::DuplicateName);
    }

    let mut listing = Listing::default();
    let files = list(&mut zip, &mut listing)?;
    check_sizes(files.iter().map(|file| (file.path.as_str(), file.size)))?;
    let unpacked_size: u64 = files.iter().map(|file| file.size).sum();
    if unpacked_size > RATIO_EXEMPT_SIZE.max(RATIO_LIMIT * packed_size) {
        return Err(PackageError::ZipBomb);
    }

    for file in &files {
        listing.add(&file.path, unpack(&mut zip, file)?)?;
    }
    Ok(listing)
}

/// The mod's files. The others are noted in `listing`.
fn list(
    zip: &mut ZipArchive<impl Read + Seek>,
    listing: &mut Listing,
) -> Result<Vec<ZippedFile>, PackageError> {
    let mut files = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index)?;
        // UTF-8, or else the code page of DOS, which Windows writes.
        let path = entry.name()?.to_string();
        if normalise(&path).starts_with("../") || path.starts_with(['/', '\\']) {
            return Err(PackageError::PathEscapes(path));
        }
        if entry.is_dir() {
            continue;
        }
        if !entry.is_file() {
            listing.omit_link(&path);
        } else if listing.admits(&path) {
            files.push(ZippedFile { index, path, size: entry.size() });
        }
    }
    Ok(files)
}

fn unpack(
    zip: &mut ZipArchive<impl Read + Seek>,
    file: &ZippedFile,
) -> Result<Vec<u8>, PackageError> {
    let ZippedFile { index, path, size } = file;
    let entry = zip.by_index(*index).map_err(|error| PackageError::unreadable(path, error))?;

    // One byte more than the stated size is enough to show that it is false.
    let mut bytes = Vec::new();
    entry
        .take(size + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| PackageError::unreadable(path, error))?;
    if bytes.len() as u64 != *size {
        return Err(PackageError::WrongSize(path.clone()));
    }
    Ok(bytes)
}

/// The zip is not compressed: images and sounds already are, and the host has ticks to run.
pub fn write(files: &Contents) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
