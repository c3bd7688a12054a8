//! The window, its menus, and a match as the player sees and hears it.
//!
//! `window` feeds events to an `App`, which builds each rendered frame with the game's menus.
//! Those see the client only through a `Session`.
//! The match runs on a thread of its own, or between a page's events, and a `LiveMatch` follows it.
//! In this module a *frame* is always a rendered one, never the simulation's `Frame` of inputs.

mod app;
mod asset_cache;
mod backdrop;
mod debug;
mod input;
mod join_attempt;
mod live_match;
mod local_players;
#[cfg_attr(target_family = "wasm", path = "page_match_runner.rs")]
mod match_runner;
mod match_thread;
pub mod public;
mod rebinding;
#[cfg(not(target_family = "wasm"))]
mod screenshot;
mod session;
mod state;
mod style;
#[cfg(test)]
mod tests;
mod text;
mod toasts;
mod view_list;
mod views;
mod widgets;
mod window;

pub use input::Device;
pub use input::bindings::check_control;
pub use join_attempt::{JoinAttempt, LanMatch};
#[cfg(not(target_family = "wasm"))]
pub use screenshot::screenshot;
pub use session::{
    About, AbsentPlayer, Audience, Binding, CodeState, FileKind, Guest, GuestId, Guests, Hosting,
    Invitation, ListedMod, Lobby, LogKind, LogLine, MatchResults, MatchSetup, MatchStatus,
    MenuMakers, Menus, MissingGamepad, OtherMods, Playback, Player, ReplayOverview, ResultRow,
    Room, Route, Score, ScoredPlayer, Screen, SeatStatus, Server, Session, Settings, SetupLimits,
    StoredFile, Verdict,
};
pub use widgets::{Severity, StatusMessage};
#[cfg(target_family = "wasm")]
pub use window::Launch;
pub use window::show;

/// Whether the game runs in a web page, which has no LAN, no ports, no folders and no way to quit.
pub const IS_PAGE: bool = cfg!(target_family = "wasm");
