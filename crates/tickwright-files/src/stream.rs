//! Files that are written bit by bit.

use crate::draft::{self, Readers};
use crate::error::{attempt, note_unwritten};
use crate::fresh::first_free;
use crate::target::Target;
use crate::{Cause, Error, Kind, lock};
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
    replaces: Option<Replacement>,
}

#[derive(Debug)]
struct Replacement {
    unfinished: PathBuf,
    target: PathBuf,
    old: Metadata,
    /// The old file, which others may no more write than the new one.
    claimed: File,
}

impl Stream {
    /// Starts the file at `path`, whose folder must exist.
    pub fn create(path: &Path, kind: Kind) -> Result<Self, Error> {
        attempt(path, || {
            let mut replaces = None;
            let file = match Target::find(path, kind)? {
                Target::Device => File::options().write(true).open(path)?,
                Target::Vacant(target) => start(&target, Readers::Usual)?,
                Target::Taken(target, old) => {
                    let claimed = File::options().write(true).open(&target)?;
                    lock::claim(&claimed)?;
                    let unfinished = target.with_added_extension("unfinished");
                    if let Target::Taken(..) = Target::find(&unfinished, kind)? {
                        fs::remove_file(&unfinished)?;
                    }
                    let file = start(&unfinished, Readers::Owner)?;
                    replaces = Some(Replacement { unfinished, target, old, claimed });
                    file
                }
            };
            Ok(Self { file, path: path.into(), replaces })
        })
    }

    /// Starts a file that is named as [`create_new`](crate::create_new) names one.
    pub fn create_new(folder: &Path, stem: &str, extension: &str) -> Result<Self, Error> {
        let (path, file) =
            first_free(folder, stem, extension, |path| draft::create(path, Readers::Usual))?;
        attempt(&path, || lock::claim(&file))?;
        Ok(Self { file, path, replaces: None })
    }

    /// Where the finished file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts it in the place of the file that was in the way, if one was.
    pub fn finish(mut self) -> Result<(), Error> {
        let Some(Replacement { unfinished, target, old, claimed }) = self.replaces else {
            return Ok(());
        };
        drop(claimed);
        attempt(&self.path, || {
            self.file.sync_all()?;
            if !draft::rename_over(&self.file, &unfinished, &target, Some(&old))? {
                draft::copy_over(&mut self.file, &unfinished, &target)?;
                fs::remove_file(&unfinished)?;
            }
            Ok(())
        })
    }
}

fn start(path: &Path, readers: Readers) -> Result<File, Cause> {
    match draft::create(path, readers) {
        Ok(file) => lock::claim(&file).map(|()| file),
        Err(why) if why.kind() == ErrorKind::AlreadyExists => Err(Cause::InUse),
        Err(why) => Err(why.into()),
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes);
        if written.as_ref().is_err_and(|why| why.kind() != ErrorKind::Interrupted) {
            note_unwritten(&self.path);
        }
        written
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
