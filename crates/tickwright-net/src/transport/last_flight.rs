//! Repeating a guest's last packet of the handshake.
//!
//! Until that arrives the host can read nothing else, and QUIC waits three round trips to send it
//! again: six, if an earlier packet was lost too.

use super::Route;
use std::time::Duration;
use web_time::Instant;

const MAX_REPEATS: u32 = 3;
const MIN_INTERVAL: Duration = Duration::from_millis(100);

pub struct LastFlight {
    packet: Vec<u8>,
    route: Route,
    sent_at: Instant,
    interval: Duration,
    repeats: u32,
}

impl LastFlight {
    pub fn new(now: Instant, round_trip: Duration, route: Route, packet: &[u8]) -> Self {
        let interval = (round_trip + round_trip / 2).max(MIN_INTERVAL);
        Self { packet: packet.into(), route, sent_at: now, interval, repeats: 0 }
    }

    /// When it is next to be repeated, if at all.
    pub fn due(&self) -> Option<Instant> {
        (self.repeats < MAX_REPEATS).then(|| self.sent_at + self.interval)
    }

    /// Puts it into `packet` if it is due, and says where to.
    pub fn repeat(&mut self, now: Instant, packet: &mut Vec<u8>) -> Option<Route> {
        if now < self.due()? {
            return None;
        }
        self.repeats += 1;
        self.sent_at = now;
        packet.clone_from(&self.packet);
        Some(self.route)
    }
}
