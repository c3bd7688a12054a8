//! A dedicated server, which runs many rooms behind one UDP port.
//!
//! The *main thread*, which is the caller's, has the socket and does all the encryption. The other
//! threads take typed messages from it, and answer with an `Event`:
//!
//! | Thread | Takes | Does |
//! |---|---|---|
//! | `worker` | `RoomMessage` | Runs whichever room is due |
//! | `saver` | `SaveJob` | Writes, reads and deletes rooms' saves |
//! | `tasks` | `Task` | What else is slow: opening a room, and writing its results |
//!
//! Only what the `tickwright` crate re-exports is a stable interface.
#![allow(clippy::disallowed_methods, reason = "it drives simulations from outside")]

mod agones;
mod archive;
mod bans;
mod checkpoint;
mod config;
mod error;
mod event;
mod hosting;
mod http;
mod log;
mod metadata;
mod metrics;
mod pool;
mod quota;
mod room;
mod saver;
mod server;
mod tasks;
mod threads;

pub use archive::Archive;
pub use bans::Bans;
pub use config::{Config, Encode, Timeouts};
pub use error::{BoxError, Error};
pub use hosting::{Hosting, Opened, Records, Resumed};
pub use server::{CommandError, Server};
