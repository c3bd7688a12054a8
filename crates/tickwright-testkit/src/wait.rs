//! Waiting for another process or thread.
#![expect(clippy::disallowed_methods, reason = "it waits in real time")]

use std::time::{Duration, Instant};

/// Only so that a test that has failed ends.
const TIMEOUT: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Calls `attempt` until it gives a value, and returns that. `what` says what is waited for.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(began.elapsed() < TIMEOUT, "gave up waiting until {what}");
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// Waits until `condition` is true. `what` says what that means.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    eventually(what, || condition().then_some(()));
}
