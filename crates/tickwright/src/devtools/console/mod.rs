//! Commands from the terminal, the window and the debug overlay.

mod action;
mod commands;
mod error;
mod inspection;
mod interpreter;
#[cfg(not(target_family = "wasm"))]
mod line_editor;
mod moderation;
mod outbox;
mod saving;
#[cfg_attr(target_family = "wasm", path = "no_terminal.rs")]
mod terminal;

pub(super) use interpreter::Interpreter;
#[cfg(feature = "client")]
pub use moderation::path_of;
pub(super) use outbox::Outbox;
pub use terminal::Terminal;
#[cfg(not(target_family = "wasm"))]
pub use terminal::TerminalHandle;
