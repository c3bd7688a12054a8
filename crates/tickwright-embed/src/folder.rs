//! The files of a folder on disk.

use crate::error::Error;
use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct File {
    /// From the embedded folder, with forward slashes.
    pub path: String,
    /// Absolute, for `include_bytes!`.
    pub source: String,
    /// In bytes.
    pub size: u64,
}

/// A folder's files in order of name, and then those of each subfolder.
pub fn list(root: &Path) -> Result<Vec<File>, Error> {
    let root = root.canonicalize().map_err(|source| read_error(root, source))?;
    let mut files = Vec::new();
    add_folder(&root, "", &mut files)?;
    Ok(files)
}

fn add_folder(folder: &Path, prefix: &str, files: &mut Vec<File>) -> Result<(), Error> {
    let mut subfolders = Vec::new();
    for entry in sorted_entries(folder).map_err(|source| read_error(folder, source))? {
        let Some(source) = entry.to_str() else { return Err(Error::NotUnicode(entry)) };
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        let path = format!("{prefix}{name}");
        let metadata = entry.metadata().map_err(|source| read_error(&entry, source))?;
        if metadata.is_file() {
            files.push(File { path, source: source.into(), size: metadata.len() });
        } else if metadata.is_dir() {
            add_folder(&entry, &format!("{path}/"), &mut subfolders)?;
        } else {
            return Err(Error::NotAFile(entry));
        }
    }
    files.append(&mut subfolders);
    Ok(())
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

fn read_error(path: &Path, source: io::Error) -> Error {
    Error::Read { path: path.into(), source }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_come_in_order_of_name_and_before_subfolders() {
        let root = tempfile::tempdir().unwrap();
        let expected = ["Y", "b", "z", "a/z", "a/b/c", "c/a"];
        for path in expected.iter().rev() {
            let file = root.path().join(path);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        let files = list(root.path()).unwrap();
        let paths: Vec<_> = files.iter().map(|file| &file.path).collect();
        assert_eq!(paths, expected);
    }

    #[test]
    fn a_missing_folder_is_named() {
        let message = list(Path::new("no/such/data")).unwrap_err().to_string();
        assert!(message.starts_with("cannot embed no/such/data: "), "{message}");
    }
}
