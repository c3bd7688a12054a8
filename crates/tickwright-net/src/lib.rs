//! Matches between machines, and matches on file.
//!
//! One host orders every seat's input into confirmed frames; guests simulate the same frames, and
//! a replay is a world plus those frames. Nothing here does I/O or reads a clock: a [`Session`]
//! is given packets and the time, and is asked for packets. [`Lan`] drives sessions over a
//! simulated wire in virtual time.

mod error;
mod feed;
mod guest;
mod host;
mod lan;
mod local;
mod mods;
mod observer;
mod replay;
mod role;
mod session;
mod snapshot;
mod status;
mod sync_test;
mod timeline;
mod transport;
mod wire;

pub use error::Error;
pub use guest::JoinOptions;
pub use host::HostOptions;
#[doc(hidden)]
pub use lan::tamper;
pub use lan::{Conditions, Journal, Lan, Station, Traffic};
pub use local::Pilot;
pub use mods::ModStore;
pub use observer::{Confirmed, Desync, Notice, Observer};
pub use replay::{Comparison, Recorder, Replay, compare, encode_save};
pub use session::Session;
pub use status::{Counters, Health, Phase, Playhead, Request, Status, Steer};
pub use sync_test::SyncTest;
pub use tickwright_sim::Mode;
pub use timeline::{PresentedCue, Timeline};
#[doc(hidden)]
pub use transport::Splitter;

/// The length of a tick, to the nanosecond.
pub const TICK: std::time::Duration =
    std::time::Duration::from_nanos(1_000_000_000 / tickwright_sim::TICK_RATE as u64);
