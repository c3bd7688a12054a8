//! A dedicated server, which runs many rooms behind one UDP port, and the scoreboard that any host keeps.
//!
//! One thread, the caller's, has the socket and all the encryption. Workers run the rooms, a saver
//! stores them, and a clerk does what else is slow: opening a room, and writing its results.
//!
//! Only what the `tickwright` crate re-exports is a stable interface.
#![allow(clippy::disallowed_methods, reason = "it drives simulations from outside")]

mod agones;
mod archive;
mod bans;
mod clerk;
mod config;
mod error;
mod finished;
mod front;
mod http;
mod log;
mod metrics;
mod pool;
mod quota;
mod room;
mod saves;
mod scoreboard;
mod socket;

pub use archive::Archive;
pub use bans::Bans;
pub use config::{Config, Encode, Hosting, Opened, Patience, Records, Resumed};
pub use error::Error;
pub use finished::{Finished, Player};
pub use front::Server;
pub use scoreboard::{Added, Scoreboard};
pub use socket::Socket;

/// A panic in one room must not poison the rest.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn spawn(
    name: &str,
    work: impl FnOnce() + Send + 'static,
) -> Result<std::thread::JoinHandle<()>, Error> {
    std::thread::Builder::new()
        .name(name.into())
        .spawn(work)
        .map_err(|why| Error::system("cannot start a thread", why))
}
