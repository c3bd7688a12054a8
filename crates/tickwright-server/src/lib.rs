//! What a host keeps of its matches: a scoreboard in SQLite.

mod error;
mod finished;
mod scoreboard;

pub use error::Error;
pub use finished::{Finished, Player};
pub use scoreboard::Scoreboard;
