//! The finished matches of a home folder, which any host keeps.
//!
//! Only what the `tickwright` crate re-exports is a stable interface.

#![allow(clippy::disallowed_methods, reason = "waiting for a lock needs a clock")]

mod added;
#[cfg(not(target_family = "wasm"))]
mod database;
mod error;
mod finished;
mod local_time;
mod queue;
#[cfg_attr(target_family = "wasm", path = "page_scoreboard.rs")]
mod scoreboard;

pub use added::Added;
pub use error::Error;
pub use finished::{Finished, Player};
pub use local_time::local_time;
pub use scoreboard::Scoreboard;
