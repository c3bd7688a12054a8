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

mod error;
mod failures;
mod kind;
mod lock;
mod new_file;
mod overwrite;
mod path;
mod protection;
mod stream;
mod target;
mod temp_file;
mod update;
mod whole_file;

pub use error::{Cause, Error};
pub use failures::{note_unwritten, unwritten};
pub use kind::Kind;
pub use lock::Lock;
pub use new_file::{create_folder, create_new, create_new_folder, create_secret};
pub use protection::{protect, protected_as};
pub use stream::Stream;
pub use temp_file::remove_stale_temp_files;
pub use update::{Update, editable};
pub use whole_file::{check, check_folder, remove, replace, reserve};
