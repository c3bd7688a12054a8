//! Matches between machines, and matches on file.
//!
//! One host orders every seat's input into confirmed frames; guests simulate the same frames, and
//! a replay is a world plus those frames. Nothing here does I/O or reads a clock: a [`Session`]
//! is given packets and the time, and is asked for packets. [`Lan`] drives sessions over a
//! simulated network in virtual time.
//!
//! Only what the `tickwright` crate re-exports is a stable interface.

mod carryover;
mod code;
mod controls;
mod disconnect;
mod error;
mod frame_log;
mod guest;
mod handshake;
mod host;
mod identity;
mod lan;
mod lobby_edit;
mod maps;
mod match_info;
mod migration;
mod mode;
mod moderation;
mod mods;
mod observer;
mod old_cues;
mod peer;
mod players;
mod rate_limit;
mod refusal;
mod replay;
mod request;
mod results;
mod role;
mod rooms;
mod round;
#[cfg(test)]
mod secrecy_test;
mod session;
mod sliding_window;
mod snapshot;
mod status;
mod succession;
mod sync_test;
mod text;
mod timeline;
mod transport;
pub mod tunnel;
mod wire;

pub use code::{CodeError, JoinCode, MAX_RELAYS};
pub use controls::Pilot;
pub use disconnect::Disconnect;
pub use error::{DebugError, Error, FileError, NoSuccessor, ProtocolError};
pub use guest::JoinOptions;
pub use host::HostOptions;
pub use identity::{Fingerprint, HostKey, PlayerId};
pub use lan::{Conditions, Journal, Lan, Station, Traffic};
#[doc(hidden)]
pub use lan::{TamperedMatch, TortureReport, tamper};
pub use lobby_edit::{EditAnswer, LobbyEdit};
pub use maps::{MapLibrary, Offer, list_maps, map_name};
pub use match_info::{MatchId, MatchInfo, SeatInfo, SeatOwner};
pub use mode::check_mode;
pub use moderation::{GuestInfo, HeldSeat, Moderate, Moderation};
pub use mods::{DOWNLOAD_LIMIT, ModStore};
pub use observer::{Confirmed, Desync, DesyncWorlds, EndedMatch, Notice, Observer};
pub use players::{LocalPlayer, MAX_LOCAL_PLAYERS};
pub use refusal::Refusal;
pub use replay::{Comparison, Overview, Recorder, Replay, compare, encode_save, encode_save_with};
pub use request::{DebugCommand, Request};
pub use results::Results;
pub use rooms::{
    DEFAULT_ROOM, ListedRoom, Listing, RoomNameError, RoomOptions, RoomRequest, room_name,
};
pub use session::Session;
pub use status::{
    CodeState, Counters, Download, Health, Outage, Phase, Playhead, Status, TickSpan,
};
pub use sync_test::SyncTest;
pub use tickwright_sim::Mode;
pub use timeline::{PresentedCue, Timeline};
#[doc(hidden)]
pub use transport::Splitter;

/// The parts of a host, for a server that puts many behind one socket.
pub mod parts {
    pub use crate::handshake::{Access, Handshake, VerifiedGuest};
    pub use crate::identity::{Confirmations, PasswordExchange, Secret, Side};
    pub use crate::peer::{
        Channel, Credentials, DatagramBytes, Incoming, Outgoing, PeerId, Quality,
    };
    pub use crate::rate_limit::RateLimit;
    pub use crate::snapshot::INTERVAL as SNAPSHOT_INTERVAL;
    pub use crate::text::{InvisibleName, check_name, clean_line, clean_name};
    pub use crate::transport::{
        ByDirection, Limits, Losses, Route, Totals, Transport, address_block,
    };
    pub use crate::wire::PROTOCOL;
    pub use bytes::Bytes;
}

/// The length of a tick, to the nanosecond.
pub const TICK: std::time::Duration =
    std::time::Duration::from_nanos(1_000_000_000 / tickwright_sim::TICK_RATE as u64);
