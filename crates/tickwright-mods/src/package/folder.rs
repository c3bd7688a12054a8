use super::{COUNT_LIMIT, Contents, FILE_LIMIT, check_sizes, is_wanted};
use crate::{vfs::normalise, warn_once};
use std::fs::{DirEntry, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Each file of the mod at `root`, which is a canonical path, with what the mod calls it.
fn list(root: &Path) -> io::Result<Vec<(String, PathBuf, Metadata)>> {
    let (mut files, mut pending, mut seen) = (Vec::new(), vec![root.to_owned()], 0);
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
            let (path, kind) = (entry.path(), entry.file_type()?);
            let name = normalise(&path.strip_prefix(root).unwrap_or(&path).to_string_lossy());
            if kind.is_dir() {
                pending.push(path);
            } else if !kind.is_file()
                && !path.canonicalize().is_ok_and(|real| real.starts_with(root) && real.is_file())
            {
                warn_once(&format!(
                    "{} is not a file inside its mod, and is ignored",
                    path.display()
                ));
            } else if is_wanted(&name) {
                files.push((name, path.clone(), path.metadata()?));
            }
        }
    }
    Ok(files)
}

pub fn read(root: &Path) -> Result<Contents, String> {
    let files = list(root).map_err(|why| why.to_string())?;
    check_sizes(files.iter().map(|(name, _, metadata)| (&**name, metadata.len())))?;
    let read = |(name, path, _): (String, PathBuf, _)| {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(FILE_LIMIT).read_to_end(&mut bytes));
        read.map_err(|why| format!("{name}: {why}")).map(|_| (name, bytes))
    };
    files.into_iter().map(read).collect()
}

pub fn stamp(path: &Path) -> u64 {
    let files = path.canonicalize().and_then(|real| match real.is_dir() {
        true => list(&real),
        false => Ok(vec![(String::new(), real.clone(), real.metadata()?)]),
    });
    let mut hasher = DefaultHasher::new();
    for (name, _, metadata) in files.unwrap_or_default() {
        (name, metadata.len(), metadata.modified().ok()).hash(&mut hasher);
    }
    hasher.finish()
}
