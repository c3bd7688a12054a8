use super::{COUNT_LIMIT, FILE_LIMIT, Listing, check_sizes};
use std::fs::{DirEntry, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Each file of the mod at `root`, which is a canonical path, with its path within the mod. The
/// others are noted in `listing`.
fn list(root: &Path, listing: &mut Listing) -> io::Result<Vec<(String, PathBuf, Metadata)>> {
    let mut files = Vec::new();
    let mut pending = vec![root.to_owned()];
    let mut seen = 0;
    while let Some(next) = pending.pop() {
        let mut entries = next.read_dir()?.collect::<Result<Vec<_>, _>>()?;
        entries.sort_by_key(DirEntry::file_name);
        seen += entries.len();
        if seen > 2 * COUNT_LIMIT {
            return Err(io::Error::other(format!("it has over {COUNT_LIMIT} files")));
        }
        for entry in
            entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        {
            let path = entry.path();
            let kind = entry.file_type()?;
            let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy().into_owned();
            if kind.is_dir() {
                pending.push(path);
                continue;
            }
            let is_inside = kind.is_file()
                || path.canonicalize().is_ok_and(|real| real.starts_with(root) && real.is_file());
            if listing.admits(&name, is_inside) {
                files.push((name, path.clone(), path.metadata()?));
            }
        }
    }
    Ok(files)
}

pub fn read(root: &Path) -> Result<Listing, String> {
    let mut listing = Listing::default();
    let files = list(root, &mut listing).map_err(|why| why.to_string())?;
    check_sizes(files.iter().map(|(name, _, metadata)| (&**name, metadata.len())))?;
    for (name, path, _) in files {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(FILE_LIMIT).read_to_end(&mut bytes))
            .map_err(|why| format!("{name}: {why}"))?;
        listing.add(&name, bytes)?;
    }
    Ok(listing)
}

pub fn stamp(path: &Path) -> u64 {
    let mut listing = Listing::default();
    let files = path.canonicalize().and_then(|real| match real.is_dir() {
        true => list(&real, &mut listing),
        false => Ok(vec![(String::new(), real.clone(), real.metadata()?)]),
    });
    let mut hasher = DefaultHasher::new();
    for (name, _, metadata) in files.unwrap_or_default() {
        (name, metadata.len(), metadata.modified().ok()).hash(&mut hasher);
    }
    hasher.finish()
}
