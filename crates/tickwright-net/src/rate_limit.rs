//! A token bucket.

use std::ops::Add;
use std::time::Duration;

/// Allows a burst of events at once, and then one in each interval.
///
/// `T` is the type of the caller's clock readings.
pub struct RateLimit<T> {
    burst: u32,
    interval: Duration,
    /// When the whole burst will be available again.
    full_at: T,
}

impl<T: Copy + Ord + Add<Duration, Output = T>> RateLimit<T> {
    /// A limit whose whole burst is available from `now` on.
    pub fn new(now: T, burst: u32, interval: Duration) -> Self {
        Self { burst, interval, full_at: now }
    }

    /// Counts an event, unless it is over the limit. Returns whether it is allowed.
    pub fn try_take(&mut self, now: T) -> bool {
        if self.full_at >= now + self.interval * self.burst {
            return false;
        }
        self.full_at = self.full_at.max(now) + self.interval;
        true
    }
}
