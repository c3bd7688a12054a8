//! A file that is written beside its place, and takes that place only when it is whole.

use crate::target::folder_of;
use crate::{Cause, lock};
use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;
use tempfile::NamedTempFile;

pub const PREFIX: &str = ".tickwright-";
const SUFFIX: &str = ".part";

/// Who may read a new file.
#[derive(Clone, Copy)]
pub enum Readers {
    /// Whoever the process's umask allows.
    Usual,
    Owner,
}

/// It is locked for as long as it is open, which tells it from one whose process was killed.
/// Dropping it deletes it.
pub struct Draft(NamedTempFile);

impl Draft {
    pub fn write(folder: &Path, readers: Readers, bytes: &[u8]) -> io::Result<Self> {
        sweep(folder);
        let mut naming = tempfile::Builder::new();
        naming.prefix(PREFIX).suffix(SUFFIX);
        loop {
            let mut draft = naming.make_in(folder, |path| create(path, readers))?;
            // Another process may have swept it up before it was locked.
            let is_swept = matches!(draft.as_file().try_lock(), Err(TryLockError::WouldBlock));
            if !is_swept && draft.path().exists() {
                draft.as_file_mut().write_all(bytes)?;
                draft.as_file().sync_all()?;
                return Ok(Self(draft));
            }
        }
    }

    /// Takes the name `path` if nothing has it, and otherwise comes back.
    pub fn take_free_name(self, path: &Path) -> io::Result<Option<Self>> {
        match self.0.persist_noclobber(path) {
            Ok(file) => {
                drop(file);
                sync_folder_of(path);
                Ok(None)
            }
            Err(it) if it.error.kind() == io::ErrorKind::AlreadyExists => Ok(Some(Self(it.file))),
            Err(it) => Err(it.error),
        }
    }

    /// Takes the place of `old`, the file at `target`.
    pub fn replace(mut self, target: &Path, old: Option<&Metadata>) -> Result<(), Cause> {
        let path = self.0.path().to_owned();
        if !rename_over(self.0.as_file(), &path, target, old)? {
            // Under this name no sweep takes it, so a crash in the copying leaves a whole file.
            let spare = path.with_extension("whole");
            fs::rename(&path, &spare)?;
            let copied = copy_over(self.0.as_file_mut(), &spare, target);
            if !matches!(copied, Err(Cause::Torn { .. })) {
                fs::remove_file(&spare)?;
            }
            copied?;
        }
        self.0.disable_cleanup(true);
        drop(self);
        sync_folder_of(target);
        Ok(())
    }
}

pub fn create(path: &Path, readers: Readers) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    let mode = match readers {
        Readers::Usual => 0o666,
        Readers::Owner => 0o600,
    };
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    #[cfg(not(unix))]
    let _ = mode;
    // FILE_SHARE_READ | FILE_SHARE_DELETE: others may read it, and we may rename it.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0x1 | 0x4);
    options.open(path)
}

/// Renames `file`, which is at `path`. False if that would lose something of `old`, or cannot be.
pub fn rename_over(
    file: &File,
    path: &Path,
    target: &Path,
    old: Option<&Metadata>,
) -> io::Result<bool> {
    if let Some(old) = old
        && !inherit(file, old)?
    {
        return Ok(false);
    }
    // Windows refuses for as long as a virus scanner is reading either file.
    let mut retries = if cfg!(windows) { 100 } else { 0 };
    loop {
        match fs::rename(path, target) {
            Ok(()) => return Ok(true),
            // A single file that is mounted into a container.
            Err(why) if why.kind() == io::ErrorKind::ResourceBusy => return Ok(false),
            Err(why) if retries == 0 => return Err(why),
            Err(_) => retries -= 1,
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Gives `file` the owner and the mode of `old`. False if it cannot stand in for it.
#[cfg(unix)]
fn inherit(file: &File, old: &Metadata) -> io::Result<bool> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let new = file.metadata()?;
    let is_same_owner = new.uid() == old.uid() && new.gid() == old.gid();
    Ok(old.nlink() == 1
        && (is_same_owner || fchown(file, Some(old.uid()), Some(old.gid())).is_ok())
        && (new.mode() == old.mode() || file.set_permissions(old.permissions()).is_ok()))
}

/// Here the standard library tells of neither owners nor hard links.
#[cfg(not(unix))]
fn inherit(_: &File, _: &Metadata) -> io::Result<bool> {
    Ok(true)
}

/// Puts the bytes of `source`, which is at `path`, in the file at `target`, which stays the same file.
pub fn copy_over(source: &mut File, path: &Path, target: &Path) -> Result<(), Cause> {
    let mut file = File::options().write(true).open(target)?;
    lock::claim(&file)?;
    let new_size = source.metadata()?.len();
    // What needs more room goes first, so that a full disk stops it while it can be undone.
    let old_size = file.seek(SeekFrom::End(0))?;
    source.seek(SeekFrom::Start(old_size))?;
    if let Err(why) = io::copy(source, &mut file).and_then(|_| file.sync_all()) {
        file.set_len(old_size)?;
        return Err(why.into());
    }
    let mut overwrite = || {
        source.rewind()?;
        file.rewind()?;
        io::copy(&mut source.take(old_size), &mut file)?;
        file.set_len(new_size)?;
        file.sync_all()
    };
    overwrite().map_err(|why| Cause::Torn { why, whole: path.into() })
}

/// Makes a new name outlast a power cut, on the systems that can.
fn sync_folder_of(path: &Path) {
    if let Ok(folder) = File::open(folder_of(path)) {
        let _ = folder.sync_all();
    }
}

/// Deletes the drafts that killed processes left in a folder. Writing a whole file there does too.
pub fn sweep(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with(PREFIX)
            && name.ends_with(SUFFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
