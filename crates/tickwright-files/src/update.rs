//! Changing a file that others change too.

use crate::error::attempt;
use crate::target::folder_of;
use crate::{Error, Kind, Lock, replace};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// An update takes milliseconds, so only a process that was suspended in one takes this long.
const PATIENCE: Duration = Duration::from_secs(10);
const LIMIT_MIB: u64 = 64;

/// A file as it is now, which no other update can change until this one is committed or dropped.
///
/// ```
/// # use tickwright_files::{Kind, Update};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("bans.txt");
/// let update = Update::begin(&path, Kind::Bans)?;
/// let mut bytes = update.old().unwrap_or_default().to_vec();
/// bytes.extend(b"192.0.2.1\n");
/// update.commit(&bytes)?;
/// # Ok::<(), tickwright_files::Error>(())
/// ```
#[derive(Debug)]
pub struct Update {
    path: PathBuf,
    kind: Kind,
    old: Option<Vec<u8>>,
    _lock: Lock,
}

impl Update {
    /// Makes the folder, waits for any other update of the file, and reads it.
    pub fn begin(path: &Path, kind: Kind) -> Result<Self, Error> {
        attempt(path, || {
            fs::create_dir_all(folder_of(path))?;
            let lock = Lock::wait_for(path, PATIENCE)?;
            Ok(Self { path: path.into(), kind, old: read(path)?, _lock: lock })
        })
    }

    /// What the file holds, if there is one.
    pub fn old(&self) -> Option<&[u8]> {
        self.old.as_deref()
    }

    /// Writes the file as [`replace`] does, unless it already holds these bytes.
    pub fn commit(self, bytes: &[u8]) -> Result<(), Error> {
        if self.old() == Some(bytes) {
            return Ok(());
        }
        attempt(&self.path, || Ok(within_limit(bytes)?))?;
        replace(&self.path, self.kind, bytes)
    }
}

/// A text file with no byte order mark, in which ASCII is ASCII. UTF-16 becomes UTF-8. Other bytes
/// stay as they are, so a comment in any code page outlasts an update.
pub fn editable(bytes: &[u8]) -> Vec<u8> {
    let mut decoder =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    let mut text = Vec::new();
    decoder.read_to_end(&mut text).expect("reading memory does not fail");
    text
}

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let file = match File::open(path) {
        Err(why) if why.kind() == ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    let mut bytes = Vec::new();
    file.take((LIMIT_MIB << 20) + 1).read_to_end(&mut bytes)?;
    within_limit(&bytes)?;
    Ok(Some(bytes))
}

fn within_limit(bytes: &[u8]) -> io::Result<()> {
    if bytes.len() as u64 > LIMIT_MIB << 20 {
        return Err(io::Error::other(format!("it is larger than {LIMIT_MIB} MiB")));
    }
    Ok(())
}
