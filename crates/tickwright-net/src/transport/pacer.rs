//! Metering the data on a connection's streams.

use std::time::Duration;
use web_time::Instant;

/// Rates, in bytes a second.
const INITIAL_RATE: f64 = 64e3;
const MIN_RATE: f64 = 16e3;
const MAX_RATE: f64 = 16e6;
/// What the rate is multiplied by in each round trip in which it holds data back.
const INCREASE: f64 = 1.25;
/// The range of what it is multiplied by instead, when a queue is building.
const SHARPEST_DECREASE: f64 = 0.4;
const MILDEST_DECREASE: f64 = 0.75;
/// How often a stream with a backlog is fed.
const INTERVAL: Duration = Duration::from_millis(4);
/// The rate changes at most this often.
const MIN_ADJUSTMENT_INTERVAL: Duration = Duration::from_millis(20);
/// Bytes that may always be sent at once: four packets.
const BURST: f64 = 4800.0;
/// The most bytes that are ever unacknowledged.
const MAX_WINDOW: f64 = 1e6;
/// A round trip this much over the shortest, and a quarter of that, means that a queue is building.
const QUEUE_DELAY: Duration = Duration::from_millis(25);

/// A round trip that is under this share of the last is falling.
const FALLING: f64 = 0.97;

/// Meters stream data by delay, so that a big world does not fill a slow uplink's queue, which
/// inputs have to pass through too.
pub struct Pacer {
    rate: f64,
    /// Bytes that may be written now.
    credit: f64,
    credited_at: Instant,
    adjusted_at: Instant,
    /// The round-trip time then. Before the first time, nothing of ours can have queued.
    last_round_trip: Duration,
    /// Whether the rate has held something back since it was last adjusted.
    was_limiting: bool,
}

impl Pacer {
    pub fn new(now: Instant) -> Self {
        Self {
            rate: INITIAL_RATE,
            credit: BURST,
            credited_at: now,
            adjusted_at: now,
            last_round_trip: Duration::MAX,
            was_limiting: false,
        }
    }

    /// How many bytes may be written now.
    pub fn allowance(&mut self, now: Instant, round_trip: Duration, shortest: Duration) -> usize {
        let max_credit = BURST + 2.0 * self.rate * INTERVAL.as_secs_f64();
        let income = self.rate * (now - self.credited_at).as_secs_f64();
        self.credit = (self.credit + income).clamp(0.0, max_credit);
        self.credited_at = now;

        // The effect of a change shows a round trip later.
        if now - self.adjusted_at >= round_trip.max(MIN_ADJUSTMENT_INTERVAL) {
            if self.was_limiting {
                self.adjust_rate(round_trip, shortest);
            }
            self.was_limiting = false;
            self.adjusted_at = now;
            self.last_round_trip = round_trip;
        }
        self.credit as usize
    }

    fn adjust_rate(&mut self, round_trip: Duration, shortest: Duration) {
        let is_queueing = round_trip > shortest + shortest / 4 + QUEUE_DELAY;
        // Then the queue is draining, or never was one: a packet that is lost in the handshake leaves
        // the measure too high for a while.
        let is_falling = round_trip < self.last_round_trip.mul_f64(FALLING);
        let factor = if is_queueing && is_falling {
            1.0
        } else if is_queueing {
            shortest.div_duration_f64(round_trip).clamp(SHARPEST_DECREASE, MILDEST_DECREASE)
        } else {
            INCREASE
        };
        self.rate = (self.rate * factor).clamp(MIN_RATE, MAX_RATE);
    }

    /// The most bytes that may be unacknowledged. The measured round trip is slow to show a queue;
    /// this bounds the queue until it does.
    pub fn window(&self, shortest: Duration) -> u64 {
        let tolerated_round_trip = shortest + 2 * QUEUE_DELAY;
        (self.rate * tolerated_round_trip.as_secs_f64()).clamp(BURST, MAX_WINDOW) as u64
    }

    /// Notes how many bytes were written, and how many had to go on waiting.
    pub fn spend(&mut self, written: usize, still_queued: usize) {
        self.credit -= written as f64;
        self.was_limiting |= still_queued > 0;
    }

    /// When to ask again, if data is waiting.
    pub fn wake(&self) -> Instant {
        self.credited_at + INTERVAL
    }
}
