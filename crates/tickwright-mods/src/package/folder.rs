//! Mods as folders.

use super::{FILE_COUNT_LIMIT, FILE_SIZE_LIMIT, Listing, PackageError, check_sizes};
use std::fs::{File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// How many entries a walk looks at, counting folders and the files that it leaves out.
const ENTRY_LIMIT: usize = 2 * FILE_COUNT_LIMIT;

/// A file on the disk that belongs to the mod.
struct FolderFile {
    /// Its path within the mod.
    name: String,
    path: PathBuf,
    metadata: Metadata,
}

/// Reads the mod at `root`, which is a canonical path.
pub fn read(root: &Path) -> Result<Listing, PackageError> {
    let mut listing = Listing::default();
    let files = list(root, &mut listing)?;
    check_sizes(files.iter().map(|file| (file.name.as_str(), file.metadata.len())))?;

    for FolderFile { name, path, .. } in files {
        let bytes = read_limited(&path).map_err(|error| PackageError::unreadable(&name, error))?;
        listing.add(&name, bytes)?;
    }
    Ok(listing)
}

/// The file may have grown since its size was checked.
fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(FILE_SIZE_LIMIT).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The files of the mod at `root`, which is a canonical path. The others are noted in `listing`.
/// A link counts only if it leads to a file within the mod.
fn list(root: &Path, listing: &mut Listing) -> Result<Vec<FolderFile>, PackageError> {
    let mut walk = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
    let mut entry_count = 0;
    let mut files = Vec::new();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(io::Error::from)?;
        entry_count += 1;
        if entry_count > ENTRY_LIMIT {
            return Err(PackageError::TooManyFiles);
        }

        let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
        let is_folder = entry.file_type().is_dir();
        if is_hidden && is_folder {
            walk.skip_current_dir();
        }
        if is_hidden || is_folder {
            continue;
        }

        let path = entry.path();
        let name = path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned();
        if !entry.file_type().is_file() && !leads_to_file_within(path, root) {
            listing.omit_link(&name);
        } else if listing.admits(&name) {
            files.push(FolderFile { name, path: path.into(), metadata: path.metadata()? });
        }
    }
    Ok(files)
}

fn leads_to_file_within(link: &Path, root: &Path) -> bool {
    link.canonicalize().is_ok_and(|target| target.starts_with(root) && target.is_file())
}

/// A hash of the name, size and time of each file of the mod, or of the one file, at `path`.
pub fn stamp(path: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    if !path.is_dir() {
        tickwright_files::details(path).hash(&mut hasher);
        return hasher.finish();
    }
    for FolderFile { name, metadata, .. } in files_at(path).unwrap_or_default() {
        name.hash(&mut hasher);
        metadata.len().hash(&mut hasher);
        metadata.modified().ok().hash(&mut hasher);
    }
    hasher.finish()
}

fn files_at(path: &Path) -> Result<Vec<FolderFile>, PackageError> {
    list(&path.canonicalize()?, &mut Listing::default())
}
