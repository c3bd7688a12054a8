//! A game's files with mods laid over them, the readers for what people write by hand (text, JSON
//! and Lua), and the scripts that run during a match.
//!
//! Everything here reports bad input as [`Error::Data`], with the file and the place.
//!
//! Only what the `tickwright` crate re-exports is a stable interface.

mod blueprints;
mod definitions;
mod finding;
mod json;
mod lua;
mod messages;
mod names;
mod package;
mod scripts;
mod text;
mod usage;
mod vfs;

pub use blueprints::{Blueprint, Blueprints};
pub use definitions::Definitions;
pub use finding::Finding;
pub use json::{from_value, read_json, read_json_with_repeats};
pub use lua::{LuaData, probe};
pub use messages::warn_once;
pub use names::{suggestion, unknown_name};
pub use package::Mod;
pub use scripts::{Id, Scripting, Scripts, program};
pub use text::{TextError, decode_text};
pub use tickwright_sim::Error;
pub use usage::{FileUsage, Usage, UsageReport, UsageTracker};
pub use vfs::Vfs;
