//! Parses a command line, or a page's address, into plain configuration, and picks a front.

#![cfg_attr(target_family = "wasm", allow(dead_code, reason = "a page has few of the commands"))]

#[cfg(any(target_family = "wasm", test))]
mod address;
mod arguments;
mod configuration;
#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(not(target_family = "wasm"))]
mod find;
#[cfg(not(target_family = "wasm"))]
mod mod_check;
mod output;
#[cfg(target_family = "wasm")]
mod page;
#[cfg(not(target_family = "wasm"))]
mod tools;
mod usage;
#[cfg(not(target_family = "wasm"))]
#[cfg_attr(not(feature = "client"), path = "no_window.rs")]
mod window;

#[cfg(not(target_family = "wasm"))]
pub use desktop::main;
#[cfg(target_family = "wasm")]
pub use page::main;
#[cfg(not(feature = "client"))]
pub use window::MenuMakers;
