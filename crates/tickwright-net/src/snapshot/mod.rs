//! Snapshots: what is replicated, as deltas against what a client has acknowledged.
//! docs/protocol.md describes their bits.
//!
//! Each number of an entity is a start and a rate, so whatever keeps to a straight path is not
//! mentioned again. The host tracks every state that the client may hold, and speaks up when the
//! truth departs from them.

mod bits;
mod cues;
mod receiver;
mod record;
#[cfg(test)]
mod secrecy;
mod sender;
mod sight;
#[cfg(test)]
mod tests;
mod track;
mod truth;

pub use receiver::{Receiver, Scene};
pub use sender::{Sender, Terms};
pub use sight::Sight;
pub use truth::Truth;

/// Ticks from one snapshot to the next. A snapshot's tick is its sequence number.
pub const INTERVAL: u64 = 3;
