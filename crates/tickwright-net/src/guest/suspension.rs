//! Noticing that this process has been suspended, so that the host is not blamed for the silence.

use crate::disconnect::IDLE_TIMEOUT;
use std::time::Duration;

/// The host counts from our last packet, which came up to this long before our last update.
const MARGIN: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct SuspensionDetector {
    last_update: Option<Duration>,
    last_suspension: Option<Suspension>,
}

/// A gap between two updates that is long enough for the host to give up on us.
struct Suspension {
    length: Duration,
    ended_at: Duration,
}

impl SuspensionDetector {
    /// Call it at each update. A connection's timers bring one about several times a second.
    pub fn note_update(&mut self, now: Duration) {
        let gap = now.saturating_sub(self.last_update.unwrap_or(now));
        if gap + MARGIN > IDLE_TIMEOUT {
            self.last_suspension =
                Some(Suspension { length: gap.max(IDLE_TIMEOUT), ended_at: now });
        }
        self.last_update = Some(now);
    }

    /// The length of a suspension that is recent enough to explain a lost connection. It can take
    /// another timeout to find out about the loss.
    pub fn recent_length(&self, now: Duration) -> Option<Duration> {
        let suspension = self.last_suspension.as_ref()?;
        (now <= suspension.ended_at + 2 * IDLE_TIMEOUT).then_some(suspension.length)
    }
}
