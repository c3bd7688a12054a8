use super::archive::RATIO_LIMIT;
use super::{FILE_COUNT_LIMIT, FILE_SIZE_LIMIT, TOTAL_SIZE_LIMIT};
use crate::messages::one_line;
use std::io;
use zip::result::ZipError;

/// Why a folder or a zip file cannot be read as a mod. The message follows the mod's name.
#[derive(Debug, thiserror::Error)]
pub enum PackageError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Zip(#[from] ZipError),
    #[error("it is neither a folder nor a zip file ({0})")]
    NotAZip(ZipError),
    #[error("it has two files of one name; zip the mod again")]
    DuplicateName,
    #[error(
        "{} and {} are one path, in which letter case does not count; remove either",
        one_line(.first),
        one_line(.second)
    )]
    SamePath { first: String, second: String },
    #[error("its file {} would lie outside it", one_line(.0))]
    PathEscapes(String),
    #[error("it has over {FILE_COUNT_LIMIT} files")]
    TooManyFiles,
    #[error("{} is larger than {} MiB", one_line(.0), FILE_SIZE_LIMIT >> 20)]
    FileTooLarge(String),
    #[error("its files are larger than {} MiB in all", TOTAL_SIZE_LIMIT >> 20)]
    TooLarge,
    #[error("it unpacks to over {RATIO_LIMIT} times its size, as a zip bomb does")]
    ZipBomb,
    #[error("{}: {cause}", one_line(.path))]
    UnreadableFile { path: String, cause: Box<dyn std::error::Error> },
    #[error("{}: it is not of the size that the zip says", one_line(.0))]
    WrongSize(String),
    #[error("its files do not have the hash that they should")]
    WrongHash,
}

impl PackageError {
    pub fn unreadable(path: &str, cause: impl std::error::Error + 'static) -> Self {
        Self::UnreadableFile { path: path.into(), cause: Box::new(cause) }
    }
}
