//! Showing text that comes from a mod.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// In characters.
const LINE_LIMIT: usize = 400;
/// How many different warnings one process logs.
const WARNING_LIMIT: usize = 2000;

/// `text` on one line of a readable length, with no control characters to steer a terminal.
pub(crate) fn one_line(text: &str) -> String {
    let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
    text.chars().take(LINE_LIMIT).map(printable).collect()
}

/// Logs a warning, unless this process has already. Data is loaded again for each match and reload.
pub fn warn_once(text: &str) {
    static LOGGED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

    let text = one_line(text);
    let mut logged = LOGGED.lock().unwrap_or_else(PoisonError::into_inner);
    if logged.len() < WARNING_LIMIT && logged.insert(text.clone()) {
        tracing::warn!("{text}");
    }
}
