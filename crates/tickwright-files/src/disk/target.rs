//! The checks that a write passes before it begins.

use super::lock::exclude_writers;
use super::path::{is_device, resolve};
use super::protection::check_protection;
use crate::error::Cause;
use crate::kind::Kind;
use std::fs::{File, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// A place that a write has been allowed to go. Its path is resolved.
pub enum Target {
    /// Such as `/dev/null` or a pipe, which is written to and not replaced.
    Device,
    /// No file is there yet.
    Vacant { path: PathBuf },
    /// An ordinary file, which we may write and which nobody else is writing.
    Existing { path: PathBuf, metadata: Metadata },
}

impl Target {
    pub fn find(path: &Path, kind: Kind) -> Result<Self, Cause> {
        let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
        if path.is_dir() || ends_in_separator {
            return Err(Cause::IsFolder);
        }
        if is_device(path) {
            return Ok(Self::Device);
        }

        let path = resolve(path)?;
        check_protection(&path, kind)?;

        // A rename would get past a file's being read-only, so ask the file itself.
        match File::options().write(true).open(&path) {
            Ok(file) => {
                exclude_writers(&file)?;
                Ok(Self::Existing { path, metadata: file.metadata()? })
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::Vacant { path }),
            Err(error) => Err(error.into()),
        }
    }
}
