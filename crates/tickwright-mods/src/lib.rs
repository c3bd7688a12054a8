//! A game's files with mods laid over them, and the readers for what people write by hand: text,
//! JSON and Lua.
//!
//! Everything here reports bad input as [`Error::Data`], with the file and the place.

mod blueprints;
mod json;
mod lua;
mod text;
mod vfs;

pub use blueprints::{Blueprint, Blueprints};
pub use json::{from_value, nearest_name, read_json, standard_json, unknown_name};
pub use lua::LuaData;
pub use text::decode_text;
pub use tickwright_sim::Error;
pub use vfs::Vfs;
