//! The window, its menus, and a match as the player sees and hears it.
//!
//! `window` feeds events to an `App`, which builds each rendered frame from the present `Scene`.
//! The match runs on a thread of its own, and a `LiveMatch` follows it. In this module a *frame* is
//! always a rendered one, never the simulation's `Frame` of inputs.

mod app;
mod asset_cache;
mod backdrop;
mod debug;
mod input;
mod join_attempt;
mod live_match;
mod match_thread;
mod scenes;
mod screenshot;
mod state;
mod style;
#[cfg(test)]
mod tests;
mod text;
mod toasts;
mod widgets;
mod window;

pub use input::bindings::check_control;
pub use screenshot::screenshot;
pub use window::show;
