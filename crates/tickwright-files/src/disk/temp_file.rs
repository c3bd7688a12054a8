//! A file that is written beside its destination, and takes that place only when it is complete.

use super::overwrite::{copy_over, rename_over};
use super::path::folder_of;
use crate::error::Cause;
use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use tempfile::NamedTempFile;

pub const TEMP_PREFIX: &str = ".tickwright-";
const TEMP_SUFFIX: &str = ".part";

/// Who may read a new file.
#[derive(Clone, Copy)]
pub enum Visibility {
    /// Whoever the process's umask allows.
    Usual,
    OwnerOnly,
}

/// It is locked for as long as it is open, which tells it from one whose process was killed.
/// Dropping it deletes it.
pub struct TempFile {
    file: NamedTempFile,
}

/// What came of [`TempFile::persist_if_free`].
pub enum Persisted {
    Done,
    /// Another file has the name, so here is the temporary file back.
    NameTaken(TempFile),
}

impl TempFile {
    /// Writes `bytes` to a new temporary file in `folder`, and waits until they are on disk.
    pub fn write(folder: &Path, visibility: Visibility, bytes: &[u8]) -> io::Result<Self> {
        remove_stale_temp_files(folder);
        let mut file = create_locked(folder, visibility)?;
        file.as_file_mut().write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok(Self { file })
    }

    /// Takes the name `path`, unless something has it.
    pub fn persist_if_free(self, path: &Path) -> io::Result<Persisted> {
        match self.file.persist_noclobber(path) {
            Ok(file) => {
                drop(file);
                sync_folder_of(path);
                Ok(Persisted::Done)
            }
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => {
                Ok(Persisted::NameTaken(Self { file: failure.file }))
            }
            Err(failure) => Err(failure.error),
        }
    }

    /// Takes the place of the file at `target`. `old` is that file's metadata, if there is one.
    pub fn replace(mut self, target: &Path, old: Option<&Metadata>) -> Result<(), Cause> {
        let is_renamed = rename_over(self.file.as_file(), self.file.path(), target, old)?;
        if !is_renamed {
            self.copy_to(target)?;
        }

        self.file.disable_cleanup(true);
        drop(self);
        sync_folder_of(target);
        Ok(())
    }

    fn copy_to(&mut self, target: &Path) -> Result<(), Cause> {
        // Under this name it is never removed as stale, so a crash in the copying leaves a whole file.
        let complete_copy = self.file.path().with_extension("whole");
        fs::rename(self.file.path(), &complete_copy)?;

        let result = copy_over(self.file.as_file_mut(), &complete_copy, target);
        if !matches!(result, Err(Cause::PartlyWritten { .. })) {
            fs::remove_file(&complete_copy)?;
        }
        result
    }
}

fn create_locked(folder: &Path, visibility: Visibility) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMP_PREFIX).suffix(TEMP_SUFFIX);
    loop {
        let file = builder.make_in(folder, |path| create_exclusive(path, visibility))?;
        // Until it is locked, another process may take it for stale and remove it.
        let is_being_removed = matches!(file.as_file().try_lock(), Err(TryLockError::WouldBlock));
        if !is_being_removed && file.path().exists() {
            return Ok(file);
        }
    }
}

/// Creates a file for reading and writing, and fails if something has its name.
pub fn create_exclusive(path: &Path, visibility: Visibility) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);

    #[cfg(unix)]
    {
        use std::os::unix::fs::OpenOptionsExt;
        options.mode(match visibility {
            Visibility::Usual => 0o666,
            Visibility::OwnerOnly => 0o600,
        });
    }
    #[cfg(not(unix))]
    let _ = visibility;

    // Others may read it, and we may rename it.
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;
        const FILE_SHARE_READ: u32 = 0x1;
        const FILE_SHARE_DELETE: u32 = 0x4;
        options.share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE);
    }

    options.open(path)
}

/// Makes a new name outlast a power cut, on the systems that can.
fn sync_folder_of(path: &Path) {
    if let Ok(folder) = File::open(folder_of(path)) {
        let _ = folder.sync_all();
    }
}

/// Deletes the temporary files that killed processes left in a folder. Writing a whole file there
/// does so too.
pub fn remove_stale_temp_files(folder: &Path) {
    let Ok(entries) = folder.read_dir() else { return };
    for entry in entries.flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with(TEMP_PREFIX)
            && name.ends_with(TEMP_SUFFIX)
            && entry.file_type().is_ok_and(|file_type| file_type.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
