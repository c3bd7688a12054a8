//! Changing a file that others change too.

use crate::error::Error;
use crate::failures::track_failure;
use crate::kind::Kind;
use crate::store::{Lock, lock_for_update, open, replace};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

const MAX_MIB: u64 = 64;
const MAX_BYTES: u64 = MAX_MIB << 20;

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
        track_failure(path, || {
            let lock = lock_for_update(path)?;
            let old = read_if_exists(path)?;
            Ok(Self { path: path.into(), kind, old, _lock: lock })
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
        track_failure(&self.path, || Ok(check_size(bytes)?))?;
        replace(&self.path, self.kind, bytes)
    }
}

/// Makes a text file safe to edit as ASCII. It drops a byte order mark, and turns UTF-16 into UTF-8.
/// Other bytes stay as they are, so a comment in any code page outlasts an update.
pub fn editable(bytes: &[u8]) -> Vec<u8> {
    let mut decoder =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    let mut text = Vec::new();
    decoder.read_to_end(&mut text).expect("reading memory does not fail");
    text
}

fn read_if_exists(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let file = match open(path) {
        Ok(file) => file,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(error),
    };

    // One byte more than the limit shows that the file is over it.
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(&bytes)?;
    Ok(Some(bytes))
}

fn check_size(bytes: &[u8]) -> io::Result<()> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {MAX_MIB} MiB")));
    }
    Ok(())
}
