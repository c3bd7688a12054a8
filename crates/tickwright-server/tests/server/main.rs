//! The server on loopback, with a toy game.
#![expect(clippy::disallowed_methods, reason = "it runs in real time")]

mod agones;
mod bans;
mod harness;
mod hostile;
mod quota;
mod rematches;
mod rooms;
mod saving;
mod scoreboard;
mod toy;
