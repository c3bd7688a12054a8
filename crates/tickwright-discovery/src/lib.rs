//! Matches on a LAN, by multicast DNS.
//!
//! A host keeps an [`Announcer`], and a player who looks for one keeps a [`Search`]. Each has a
//! thread for its sockets, so its caller never waits for the network.
//!
//! Anyone on the LAN can announce anything. What a search gives is safe to show, and proves nothing.
#![allow(clippy::disallowed_methods, reason = "it keeps to real time, outside any simulation")]
#![cfg_attr(target_family = "wasm", expect(dead_code, reason = "a page has only the plain types"))]

mod announcement;
#[cfg(not(target_family = "wasm"))]
mod announcer;
#[cfg(not(target_family = "wasm"))]
mod daemon;
#[cfg(not(target_family = "wasm"))]
mod error;
mod match_list;
#[cfg(not(target_family = "wasm"))]
mod search;

pub use announcement::{Activity, Announcement, Build};
#[cfg(not(target_family = "wasm"))]
pub use announcer::Announcer;
#[cfg(not(target_family = "wasm"))]
pub use error::Error;
pub use match_list::FoundMatch;
#[cfg(not(target_family = "wasm"))]
pub use search::Search;

/// The DNS-SD service of every game on this engine.
const SERVICE_TYPE: &str = "_tickwright._udp.local.";
