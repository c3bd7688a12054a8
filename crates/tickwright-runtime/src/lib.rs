//! Starts a match from plain configuration, and drives it.
//!
//! A [`Launcher`] holds what the matches of one process share: the game, the home folder, the
//! settings and the mods. It makes a [`Match`], which does nothing until [`Match::poll`] is called.
//! The caller brings the clock and the [`Network`], so the same match runs on UDP in real time and
//! on a simulated wire in virtual time. Nothing here starts a thread, or knows of a command line
//! or a window.
#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it drives a simulation from outside"
)]

mod config;
mod error;
pub mod home;
mod invite;
mod known_hosts;
mod launcher;
pub mod mods;
pub mod network;
mod outputs;
mod party;
mod probe;
mod profiles;
mod running;
pub mod saves;
pub mod settings;
mod summary;
pub mod tracy;

pub use config::{JoinConfig, MatchConfig, OutputPaths, RunConfig, Venue, check_password};
pub use error::Error;
pub use invite::Invite;
pub use launcher::{Launcher, Opening};
pub use mods::read_map;
pub use network::Network;
pub use outputs::{OutputConfig, Outputs, StreamOpener};
pub use probe::probe;
pub use profiles::Profiles;
pub use running::Match;
pub use summary::{OtherMods, Summary};
