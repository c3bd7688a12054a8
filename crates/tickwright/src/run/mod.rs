//! Matches in the real world: files, a socket and a clock around a session.

mod address;
mod driver;
mod fallbacks;
mod known_hosts;
mod launcher;
mod outputs;
mod port;
mod probe;
mod process;
pub mod saves;
mod serve;
mod streams;
mod visit;
mod workbench;

#[cfg(feature = "client")]
pub use driver::Audience;
pub use driver::{Match, Summary};
pub use launcher::{Launcher, Venue, read_map};
pub use probe::probe;
pub use process::{INTERRUPTED_CODE, OnSignal, catch_interrupts, sharpen_timer};
pub use process::{interrupt, interrupted, quit, signalled};
pub use saves::save_match;
pub use serve::serve;
#[cfg(all(test, feature = "client"))]
pub use serve::start_server;
pub use visit::Visit;
