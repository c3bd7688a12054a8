//! Why a folder cannot be embedded.

use std::path::PathBuf;
use std::{fmt, io};

#[derive(Debug)]
pub enum Error {
    NotAString,
    UnknownEscape,
    NoVariableName,
    UnsetVariable(String),
    Read { path: PathBuf, source: io::Error },
    NotAFile(PathBuf),
    NotUnicode(PathBuf),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotAString => {
                write!(f, "expected one string literal, such as \"$CARGO_MANIFEST_DIR/data\"")
            }
            Self::UnknownEscape => {
                write!(f, r#"the only escapes that a folder's path can have are \\ and \""#)
            }
            Self::NoVariableName => write!(f, "expected an environment variable's name after `$`"),
            Self::UnsetVariable(name) => write!(f, "the environment variable {name} is not set"),
            Self::Read { path, source } => write!(f, "cannot embed {}: {source}", path.display()),
            Self::NotAFile(path) => {
                write!(f, "cannot embed {}: it is neither a file nor a folder", path.display())
            }
            Self::NotUnicode(path) => {
                write!(f, "cannot embed {}: its path is not Unicode", path.display())
            }
        }
    }
}
