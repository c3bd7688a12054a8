//! Putting a complete file in the place of another: by renaming it, or else by copying it.

use super::lock::exclude_writers;
use crate::error::Cause;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;

/// Windows refuses to rename for as long as a virus scanner is reading either file.
const RENAME_RETRIES: u32 = if cfg!(windows) { 100 } else { 0 };
const RENAME_RETRY_INTERVAL: Duration = Duration::from_millis(20);

/// Renames `file` from `path` to `target`, and returns true. It returns false if the file has to be
/// copied instead: when `old` would lose its owner, its mode or a hard link, or cannot be replaced.
pub fn rename_over(
    file: &File,
    path: &Path,
    target: &Path,
    old: Option<&Metadata>,
) -> io::Result<bool> {
    if let Some(old) = old
        && !inherit_attributes(file, old)?
    {
        return Ok(false);
    }

    let mut retries_left = RENAME_RETRIES;
    loop {
        match fs::rename(path, target) {
            Ok(()) => return Ok(true),
            // A single file that is mounted into a container.
            Err(error) if error.kind() == ErrorKind::ResourceBusy => return Ok(false),
            Err(error) if retries_left == 0 => return Err(error),
            Err(_) => retries_left -= 1,
        }
        std::thread::sleep(RENAME_RETRY_INTERVAL);
    }
}

/// Gives `file` the owner and the mode of `old`. False if it cannot stand in for it.
#[cfg(unix)]
fn inherit_attributes(file: &File, old: &Metadata) -> io::Result<bool> {
    use std::os::unix::fs::{MetadataExt, fchown};

    let new = file.metadata()?;
    let has_other_hard_links = old.nlink() != 1;
    if has_other_hard_links {
        return Ok(false);
    }

    let has_same_owner = new.uid() == old.uid() && new.gid() == old.gid();
    if !has_same_owner && fchown(file, Some(old.uid()), Some(old.gid())).is_err() {
        return Ok(false);
    }
    if new.mode() != old.mode() && file.set_permissions(old.permissions()).is_err() {
        return Ok(false);
    }
    Ok(true)
}

/// Here the standard library tells of neither owners nor hard links.
#[cfg(not(unix))]
fn inherit_attributes(_: &File, _: &Metadata) -> io::Result<bool> {
    Ok(true)
}

/// Puts the bytes of `source` in the file at `target`, which stays the same file.
pub fn copy_over(source: &mut File, source_path: &Path, target: &Path) -> Result<(), Cause> {
    let mut destination = File::options().write(true).open(target)?;
    exclude_writers(&destination)?;
    let new_size = source.metadata()?.len();
    let old_size = destination.seek(SeekFrom::End(0))?;

    // What needs more space goes first, so that a full disk stops it while it can be undone.
    source.seek(SeekFrom::Start(old_size))?;
    if let Err(error) = append_rest(source, &mut destination) {
        destination.set_len(old_size)?;
        return Err(error.into());
    }

    overwrite_start(source, &mut destination, old_size, new_size)
        .map_err(|error| Cause::PartlyWritten { error, complete_copy: source_path.into() })
}

fn append_rest(source: &mut File, destination: &mut File) -> io::Result<()> {
    io::copy(source, destination)?;
    destination.sync_all()
}

fn overwrite_start(
    source: &mut File,
    destination: &mut File,
    old_size: u64,
    new_size: u64,
) -> io::Result<()> {
    source.rewind()?;
    destination.rewind()?;
    io::copy(&mut source.take(old_size), destination)?;
    destination.set_len(new_size)?;
    destination.sync_all()
}
