//! Keeping guests from flooding the log, or from forging lines in it.
//!
//! What the server itself does, and every loss of data, goes straight to `tracing`, and so is
//! neither left out nor shortened.

use crate::threads::lock;
use std::fmt::Display;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use tickwright_net::parts::clean_line;
use tracing::{info, warn};

/// Guests can cause this many lines at once, and then one in each interval.
const BURST: u32 = 200;
const INTERVAL: Duration = Duration::from_millis(50);

/// The log for whatever a guest can bring about. It is rate-limited, and its lines are cleaned and
/// shortened.
pub struct GuestLog {
    limiter: Mutex<RateLimiter>,
}

struct RateLimiter {
    /// When the whole burst is available again.
    refilled_at: Instant,
    /// Lines that have been left out since that was last reported.
    suppressed: u64,
}

impl GuestLog {
    pub fn new() -> Self {
        let limiter = RateLimiter { refilled_at: Instant::now(), suppressed: 0 };
        Self { limiter: Mutex::new(limiter) }
    }

    pub fn info(&self, message: impl Display) {
        if self.allows_line() {
            info!("{}", clean_line(&message.to_string()));
        }
    }

    pub fn warn(&self, message: impl Display) {
        if self.allows_line() {
            warn!("{}", clean_line(&message.to_string()));
        }
    }

    /// Logs how many lines have been left out, if any have.
    pub fn report_suppressed(&self) {
        let count = std::mem::take(&mut lock(&self.limiter).suppressed);
        if count > 0 {
            warn!("{count} lines about guests were left out of the log");
        }
    }

    fn allows_line(&self) -> bool {
        let now = Instant::now();
        let mut limiter = lock(&self.limiter);
        if limiter.refilled_at >= now + INTERVAL * BURST {
            limiter.suppressed += 1;
            return false;
        }
        limiter.refilled_at = limiter.refilled_at.max(now) + INTERVAL;
        true
    }
}

/// Replaces control characters with spaces. Text from outside, such as a panic's message or a path,
/// passes through this on its way to the log.
pub fn one_line(text: impl Display) -> String {
    text.to_string().replace(char::is_control, " ")
}
