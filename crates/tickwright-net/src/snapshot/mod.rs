//! Snapshots: what is replicated, as deltas against what a client has acknowledged.
//! docs/protocol.md describes their bits.
//!
//! A snapshot tells of rows of numbers: row 0 holds the resources, and row N + 1 the entity with
//! index N. Each number is a start and a rate, so whatever keeps to a straight path is not
//! mentioned again. The host tracks every state that the client may hold, and sends a delta when
//! the world departs from them.

mod bits;
mod client_row;
mod cues;
mod decoder;
mod delta;
mod delta_cache;
mod encoder;
mod samples;
mod scene;
#[cfg(test)]
pub(crate) mod tests;
mod track;
mod visibility;

pub use decoder::SnapshotDecoder;
pub use delta_cache::DeltaCache;
pub use encoder::{Delivery, SnapshotEncoder, SnapshotSource};
pub use samples::WorldSamples;
pub use scene::Scene;
pub use visibility::Visibility;

/// Ticks from one snapshot to the next. A snapshot's tick is its sequence number.
pub const INTERVAL: u64 = 3;

/// A client whose players change nothing may send nothing in this many ticks in a row.
pub const MAX_SILENT_TICKS: u64 = INTERVAL;

/// An acknowledgement tells of this many snapshots before the newest. Of older ones, none will come.
const ACK_BITS: u64 = 32;
