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
//!
//! In a page the same calls go to the browser's storage. So the home folder is also read through
//! this crate, by [`open`], [`details`] and [`list_folder`].

#![allow(clippy::disallowed_methods, reason = "waiting for a lock needs a clock")]

mod details;
mod error;
mod failures;
mod kind;
mod names;
#[cfg_attr(target_family = "wasm", path = "page/mod.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "disk/mod.rs")]
mod store;
mod update;

pub use details::Details;
pub use error::{Cause, Error};
pub use failures::{note_unwritten, unwritten};
pub use kind::Kind;
pub use store::*;
pub use update::{Update, editable};
