//! Whether the process has been told to end. Any thread may ask, or tell it.

use std::sync::atomic::{AtomicBool, Ordering};

/// The exit code of a run that a signal cut short.
#[cfg(not(target_family = "wasm"))]
pub const INTERRUPTED_CODE: u8 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static QUITTING: AtomicBool = AtomicBool::new(false);

/// Does what a signal does.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

/// Ends the match and the process, as the player has asked.
pub fn quit() {
    QUITTING.store(true, Ordering::Relaxed);
}

/// Whether a signal has come.
pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Whether the process is to end, for a signal or because the player has asked.
pub fn is_requested() -> bool {
    is_interrupted() || QUITTING.load(Ordering::Relaxed)
}
