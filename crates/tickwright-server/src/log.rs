//! A log that guests cannot flood.

use crate::lock;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tickwright_net::parts::clean_line;

/// Guests can cause this many lines at once, and then one in each interval.
const BURST: u32 = 200;
const INTERVAL: Duration = Duration::from_millis(50);

/// A warning is an `Err`.
#[derive(Clone)]
pub struct Log(Arc<Mutex<Allowance>>);

struct Allowance {
    /// When the whole burst is back.
    whole_at: Instant,
    left_out: u64,
}

impl Log {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Allowance { whole_at: Instant::now(), left_out: 0 })))
    }

    /// For what the server itself does, and for every loss. It is neither left out nor shortened.
    pub fn always(&self, line: Result<String, String>) {
        match line {
            Ok(text) => tracing::info!("{}", text.replace(char::is_control, " ")),
            Err(text) => tracing::warn!("{}", text.replace(char::is_control, " ")),
        }
    }

    /// For what a guest can bring about.
    pub fn limited(&self, line: Result<String, String>) {
        let now = Instant::now();
        let mut allowance = lock(&self.0);
        if allowance.whole_at >= now + INTERVAL * BURST {
            allowance.left_out += 1;
            return;
        }
        allowance.whole_at = allowance.whole_at.max(now) + INTERVAL;
        drop(allowance);
        let clean = |text: String| clean_line(&text);
        self.always(line.map(clean).map_err(clean));
    }

    /// Says how many lines have been left out, if any.
    pub fn own_up(&self) {
        let count = std::mem::take(&mut lock(&self.0).left_out);
        if count > 0 {
            self.always(Err(format!("{count} lines about guests were left out of the log")));
        }
    }
}
