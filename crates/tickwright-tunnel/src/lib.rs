//! Carries a match to peers behind NAT, and finds its host by a code.
//!
//! [`IrohTunnel`] sends the match's own QUIC packets as datagrams of iroh, which punches a hole
//! where it can and goes through a relay otherwise. Every peer has an endpoint with a random key.
//! A host has a second one, whose key follows from the code, and there it gives the match's pass
//! to whoever proves that they know the rest of the code.
//!
//! `docs/relay.md` has the wire format. Only what the `tickwright` crate re-exports is a stable
//! interface.

#![allow(clippy::disallowed_methods, reason = "it keeps to real time, outside any simulation")]

mod code_exchange;
mod connections;
mod endpoint;
mod guess_limit;
mod inbox;
mod message;
mod node;
mod peers;
mod relays;
#[cfg_attr(target_family = "wasm", path = "page_runner.rs")]
mod runner;
mod task;
mod transport;
mod trust;
mod tunnel;
mod unproved;
mod watchdog;
mod worker;

pub use tunnel::{IrohTunnel, TunnelConfig};
