//! The window, its menus, and a match as the player sees and hears it.
//!
//! `window` feeds events to an `App`, which builds each rendered frame from the present `Scene`.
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
mod scenes;
#[cfg(not(target_family = "wasm"))]
mod screenshot;
mod state;
mod style;
#[cfg(test)]
mod tests;
mod text;
mod toasts;
mod views;
mod widgets;
mod window;

pub use input::bindings::check_control;
#[cfg(not(target_family = "wasm"))]
pub use screenshot::screenshot;
#[cfg(target_family = "wasm")]
pub use window::Launch;
pub use window::show;

/// A page has no LAN, no ports, no folders and no way to quit.
const IS_PAGE: bool = cfg!(target_family = "wasm");
