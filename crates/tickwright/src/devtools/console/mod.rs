//! Commands from the terminal, the window and the debug overlay.

mod action;
mod commands;
mod error;
mod inspection;
mod interpreter;
mod moderation;
mod outbox;
mod saving;
mod terminal;

pub(super) use interpreter::Interpreter;
#[cfg(feature = "client")]
pub use moderation::path_of;
pub(super) use outbox::Outbox;
pub use terminal::{Terminal, TerminalHandle};
