//! Files that are written bit by bit.

use super::lock::exclude_writers;
use super::new_file::create_at_first_free_path;
use super::overwrite::{copy_over, rename_over};
use super::target::Target;
use super::temp_file::{Visibility, create_exclusive};
use crate::error::{Cause, Error};
use crate::failures::{note_unwritten, track_failure};
use crate::kind::Kind;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// A file that grows as a match runs, and that others can read meanwhile but not write. It has no
/// buffer, so a process that is killed leaves all that it wrote.
///
/// Where a file is in the way, the stream is `NAME.unfinished` until [`finish`](Self::finish). So a
/// failure or a crash leaves both the old file and the start of the new one.
#[derive(Debug)]
pub struct Stream {
    file: File,
    path: PathBuf,
    replacement: Option<Replacement>,
}

/// How a stream takes the place of a file that was in its way.
#[derive(Debug)]
struct Replacement {
    /// Where the stream is until then.
    unfinished: PathBuf,
    target: PathBuf,
    old_metadata: Metadata,
    /// It is kept open, so that others may no more write it than the new one.
    old_file: File,
}

impl Stream {
    /// Starts the file at `path`, whose folder must exist.
    pub fn create(path: &Path, kind: Kind) -> Result<Self, Error> {
        track_failure(path, || {
            let mut replacement = None;
            let file = match Target::find(path, kind)? {
                Target::Device => File::options().write(true).open(path)?,
                Target::Vacant { path: target } => create_locked(&target, Visibility::Usual)?,
                Target::Existing { path: target, metadata } => {
                    let prepared = Replacement::prepare(target, metadata, kind)?;
                    let file = create_locked(&prepared.unfinished, Visibility::OwnerOnly)?;
                    replacement = Some(prepared);
                    file
                }
            };
            Ok(Self { file, path: path.into(), replacement })
        })
    }

    /// Starts a file that is named as [`create_new`](crate::create_new) names one.
    pub fn create_new(folder: &Path, stem: &str, extension: &str) -> Result<Self, Error> {
        let (path, file) = create_at_first_free_path(folder, stem, extension, |path| {
            create_exclusive(path, Visibility::Usual)
        })?;
        track_failure(&path, || exclude_writers(&file))?;
        Ok(Self { file, path, replacement: None })
    }

    /// Where the finished file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts it in the place of the file that was in the way, if one was.
    pub fn finish(mut self) -> Result<(), Error> {
        match self.replacement {
            Some(replacement) => track_failure(&self.path, || replacement.commit(&mut self.file)),
            None => Ok(()),
        }
    }
}

impl Replacement {
    /// Locks the old file, and deletes any `NAME.unfinished` that an earlier run has left.
    fn prepare(target: PathBuf, old_metadata: Metadata, kind: Kind) -> Result<Self, Cause> {
        let old_file = File::options().write(true).open(&target)?;
        exclude_writers(&old_file)?;

        let unfinished = target.with_added_extension("unfinished");
        if let Target::Existing { .. } = Target::find(&unfinished, kind)? {
            fs::remove_file(&unfinished)?;
        }
        Ok(Self { unfinished, target, old_metadata, old_file })
    }

    fn commit(self, new_file: &mut File) -> Result<(), Cause> {
        let Self { unfinished, target, old_metadata, old_file } = self;
        drop(old_file);
        new_file.sync_all()?;

        let is_renamed = rename_over(new_file, &unfinished, &target, Some(&old_metadata))?;
        if !is_renamed {
            copy_over(new_file, &unfinished, &target)?;
            fs::remove_file(&unfinished)?;
        }
        Ok(())
    }
}

fn create_locked(path: &Path, visibility: Visibility) -> Result<File, Cause> {
    let file = match create_exclusive(path, visibility) {
        Ok(file) => file,
        Err(error) if error.kind() == ErrorKind::AlreadyExists => return Err(Cause::InUse),
        Err(error) => return Err(error.into()),
    };
    exclude_writers(&file)?;
    Ok(file)
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let result = self.file.write(bytes);
        if let Err(error) = &result
            && error.kind() != ErrorKind::Interrupted
        {
            note_unwritten(&self.path);
        }
        result
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
