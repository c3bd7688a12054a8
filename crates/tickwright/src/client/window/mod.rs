//! The window: its events go to the [`App`](super::app::App), whose frames it shows.

mod errors;
mod event_handler;
#[cfg_attr(target_family = "wasm", path = "page.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
mod event_loop;
mod graphics;
mod open_window;
mod readout;
#[cfg_attr(target_family = "wasm", path = "page_surround.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop_surround.rs")]
mod surround;
#[cfg(target_os = "linux")]
mod xlib;

#[cfg(target_family = "wasm")]
pub use event_loop::Launch;
pub use event_loop::show;
