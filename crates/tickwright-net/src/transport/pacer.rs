use std::time::{Duration, Instant};

/// Bytes a second.
const FIRST_RATE: f64 = 64e3;
const RATES: [f64; 2] = [16e3, 16e6];
/// How often a stream with a backlog is fed.
const INTERVAL: Duration = Duration::from_millis(4);
const BURST: f64 = 4800.0;
/// A round trip this much over the shortest means that a queue is building.
const QUEUE: Duration = Duration::from_millis(25);

/// Meters stream data by delay, so that a big world does not fill a slow uplink's queue, which
/// inputs have to pass through too.
pub struct Pacer {
    rate: f64,
    credit: f64,
    filled_at: Instant,
    judged_at: Instant,
    /// Whether the rate held something back since it was last judged.
    limited: bool,
}

impl Pacer {
    pub fn new(now: Instant) -> Self {
        Self { rate: FIRST_RATE, credit: BURST, filled_at: now, judged_at: now, limited: false }
    }

    /// How many bytes may be written now.
    pub fn allowance(&mut self, now: Instant, round_trip: Duration, shortest: Duration) -> usize {
        let most = BURST + 2.0 * self.rate * INTERVAL.as_secs_f64();
        self.credit =
            (self.credit + self.rate * (now - self.filled_at).as_secs_f64()).clamp(0.0, most);
        self.filled_at = now;
        // The effect of a change shows a round trip later.
        if now - self.judged_at >= round_trip.max(5 * INTERVAL) {
            if std::mem::take(&mut self.limited) {
                let factor = if round_trip > shortest + shortest / 4 + QUEUE {
                    shortest.div_duration_f64(round_trip).clamp(0.4, 0.75)
                } else {
                    1.25
                };
                self.rate = (self.rate * factor).clamp(RATES[0], RATES[1]);
            }
            self.judged_at = now;
        }
        self.credit as usize
    }

    /// The most bytes that may be unacknowledged. The measured round trip is slow to show a queue;
    /// this bounds the queue until it does.
    pub fn window(&self, shortest: Duration) -> u64 {
        (self.rate * (shortest + 2 * QUEUE).as_secs_f64()).clamp(BURST, 1e6) as u64
    }

    /// `more` is whether data is still waiting.
    pub fn spend(&mut self, bytes: usize, more: bool) {
        self.credit -= bytes as f64;
        self.limited |= more;
    }

    /// When to ask again, if data is waiting.
    pub fn wake(&self) -> Instant {
        self.filled_at + INTERVAL
    }
}
