//! Matches in the real world: files, a socket and a clock around a session.

mod address;
mod driver;
mod launcher;
mod outputs;
mod port;
mod probe;
mod workbench;

#[cfg(feature = "client")]
pub use driver::{Audience, interrupted};
pub use driver::{Match, Summary, catch_interrupts, interrupt};
pub use launcher::{Launcher, Venue, read_map, save};
