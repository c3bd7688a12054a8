//! Noticing that this process has been stopped, so that the host is not blamed for the silence.

use crate::transport::SILENCE;
use std::time::Duration;

#[derive(Default)]
pub struct SleepDetector {
    last_update: Option<Duration>,
    last_sleep: Option<Sleep>,
}

struct Sleep {
    length: Duration,
    ended_at: Duration,
}

impl SleepDetector {
    /// Call it at each update. A connection's timers bring one about several times a second.
    pub fn note(&mut self, now: Duration) {
        let gap = now.saturating_sub(self.last_update.unwrap_or(now));
        // The host counts from our last packet, which came a little before our last update.
        if gap + Duration::from_secs(1) > SILENCE {
            self.last_sleep = Some(Sleep { length: gap, ended_at: now });
        }
        self.last_update = Some(now);
    }

    /// Why the connection has ended, if it is that we slept. It can take a silence to find out.
    pub fn explain_loss(&self, now: Duration) -> Option<String> {
        let sleep = self.last_sleep.as_ref()?;
        let is_recent = now <= sleep.ended_at + 2 * SILENCE;
        is_recent.then(|| {
            format!(
                "this program was suspended for {} seconds, and the host waits only {}; join again to get your seat back",
                sleep.length.max(SILENCE).as_secs(),
                SILENCE.as_secs()
            )
        })
    }
}
