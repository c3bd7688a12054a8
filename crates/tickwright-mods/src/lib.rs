//! A game's files with mods laid over them, the readers for what people write by hand (text, JSON
//! and Lua), and the scripts that run during a match.
//!
//! Everything here reports bad input as [`Error::Data`], with the file and the place.
//!
//! Only what the `tickwright` crate re-exports is a stable interface.

mod account;
mod blueprints;
mod definitions;
mod json;
mod lua;
mod names;
mod package;
mod scripts;
mod text;
mod vfs;

pub use account::{Account, Entry, Finding, Survey, Verdict};
pub use blueprints::{Blueprint, Blueprints};
pub use definitions::Definitions;
pub use json::{RepeatedKey, from_value, read_json, read_json_with_repeats};
pub use lua::{LuaData, probe};
pub use names::{suggestion, unknown_name};
pub use package::Mod;
pub use scripts::{Id, Scripting, Scripts, program};
pub use text::{decode_text, warn_once};
pub use tickwright_sim::Error;
pub use vfs::Vfs;
