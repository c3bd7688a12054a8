//! How Tickwright writes files, so that none is lost.
//!
//! | To | Use |
//! |---|---|
//! | Keep other writes off a file or a folder | [`protect`] |
//! | Learn before a match that an output cannot be written | [`reserve`], [`check`], [`check_folder`] |
//! | Write a whole file | [`replace`] |
//! | Write one under a name that nothing has | [`create_new`], [`create_new_folder`], [`create_secret`] |
//! | Write bit by bit, as a match runs | [`Stream`] |
//! | Change a file that people and other processes change too | [`Update`] |
//! | Delete one | [`remove`] |
//!
//! Every write says what [`Kind`] of file it makes, and is refused if the file is protected as
//! another kind. A write that fails leaves the old file whole, and is listed by [`unwritten`], from
//! which the process takes its exit code. Symbolic links, hard links, modes and owners are kept.

#![allow(clippy::disallowed_methods, reason = "waiting for a lock needs a clock")]

mod draft;
mod error;
mod fresh;
mod lock;
mod protection;
mod stream;
mod target;
mod update;
mod whole;

pub use draft::sweep;
pub use error::{Cause, Error, note_unwritten, unwritten};
pub use fresh::{create_folder, create_new, create_new_folder, create_secret};
pub use lock::Lock;
pub use protection::{Kind, protect, protected_as};
pub use stream::Stream;
pub use update::{Update, editable};
pub use whole::{check, check_folder, remove, replace, reserve};
