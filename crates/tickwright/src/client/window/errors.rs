//! The ways in which a display can fail, as errors.

use std::fmt::Display;
use tickwright_runtime::Error;
use tickwright_sim::{catch_panic, silence_panics};

pub fn cannot_open_window(error: impl Display) -> Error {
    let text = error.to_string();
    Error::about("cannot open a window (--headless runs without one)", without_location(&text))
}

/// winit puts its own file and line first.
fn without_location(text: &str) -> &str {
    if let Some(rest) = text.strip_prefix("os error at ")
        && let Some((_location, cause)) = rest.split_once(": ")
    {
        return cause;
    }
    text
}

#[cfg(not(target_family = "wasm"))]
pub fn display_lost() -> Error {
    Error::about("the window has closed", "the connection to the display was lost")
}

/// Runs calls to winit, which panics if the X server does not answer.
pub fn catch_display_panic<R>(calls: impl FnOnce() -> R) -> Result<R, Error> {
    silence_panics(|| catch_panic(calls))
        .map_err(|panic| Error::about("the display has failed", panic))
}
