//! Matches between machines, and matches on file.
//!
//! One host orders every seat's input into confirmed frames; guests simulate the same frames, and
//! a replay is a world plus those frames. Nothing here does I/O or reads a clock: a [`Session`]
//! is given packets and the time, and is asked for packets. [`Lan`] drives sessions over a
//! simulated wire in virtual time.
//!
//! Only what the `tickwright` crate re-exports is a stable interface.

mod door;
mod error;
mod feed;
mod guest;
mod host;
mod identity;
mod lan;
mod lobby;
mod local;
mod match_info;
mod moderation;
mod mods;
mod observer;
mod replay;
mod request;
mod results;
mod role;
mod session;
mod snapshot;
mod status;
mod sync_test;
mod text;
mod timeline;
mod transport;
mod wire;

pub use error::Error;
pub use guest::JoinOptions;
pub use host::HostOptions;
pub use identity::{Fingerprint, HostKey, PlayerId};
#[doc(hidden)]
pub use lan::tamper;
pub use lan::{Conditions, Journal, Lan, Station, Traffic};
pub use lobby::{Errand, ListedRoom, Listing, USUAL_ROOM, Wishes, room_name};
pub use local::Pilot;
pub use match_info::{MatchId, MatchInfo, SeatInfo, SeatOwner};
pub use moderation::{GuestInfo, HeldSeat, Moderate, Moderation};
pub use mods::{DOWNLOAD_LIMIT, ModStore};
pub use observer::{Confirmed, Desync, Notice, Observer};
pub use replay::{Comparison, Recorder, Replay, compare, encode_save, encode_save_with};
pub use request::{Request, Steer};
pub use results::Results;
pub use session::Session;
pub use status::{Counters, Download, Health, Phase, Playhead, Status};
pub use sync_test::SyncTest;
pub use tickwright_sim::Mode;
pub use timeline::{PresentedCue, Timeline};
#[doc(hidden)]
pub use transport::Splitter;

/// The parts of a host, for a server that puts many behind one socket.
pub mod parts {
    pub use crate::door::{Caller, Door, Lock};
    pub use crate::identity::Secret;
    pub use crate::role::{Credentials, Incoming, Lane, Outgoing, PeerId};
    pub use crate::text::{InvisibleName, check_name, clean_line, clean_name};
    pub use crate::transport::{Limits, Route, Totals, Transport, household};
    pub use crate::wire::PROTOCOL;
    pub use bytes::Bytes;
}

/// The length of a tick, to the nanosecond.
pub const TICK: std::time::Duration =
    std::time::Duration::from_nanos(1_000_000_000 / tickwright_sim::TICK_RATE as u64);
