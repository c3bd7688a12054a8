//! Choosing the input delay.

use super::HostOptions;
use crate::TICK;
use crate::peer::Quality;
use std::time::Duration;
use tickwright_sim::Mode;

/// The delay of an online match on a fast network, and the least that it adapts to.
const MIN_TICKS: u8 = 2;
const MAX_TICKS: u8 = 60;
/// Ticks that are allowed for besides the round trip. Each lost packet costs one more, until the
/// next packet repeats it.
const MARGIN: u128 = 1;
const LOSSY_MARGIN: u128 = 4;
/// The delay falls by one tick in this long, so that it does not flap.
const DECREASE_INTERVAL: Duration = Duration::from_millis(500);

/// The ticks between an input and its effect, the same for everyone.
pub struct InputDelay {
    ticks: u8,
    follows_latency: bool,
    /// When the delay last changed, or was last found to be needed in full.
    adjusted_at: Duration,
}

impl InputDelay {
    pub fn new(options: &HostOptions) -> Self {
        let default = if options.online && options.mode != Mode::Snapshot { MIN_TICKS } else { 0 };
        let is_online_lockstep = options.online && options.mode == Mode::Lockstep;
        Self {
            ticks: options.input_delay.unwrap_or(default),
            follows_latency: is_online_lockstep && options.input_delay.is_none(),
            adjusted_at: Duration::ZERO,
        }
    }

    pub fn ticks(&self) -> u8 {
        self.ticks
    }

    /// In lockstep a frame has to reach the slowest guest, and its next intent has to come back,
    /// within the delay.
    pub fn adapt(&mut self, now: Duration, links: impl Iterator<Item = Quality>) {
        if !self.follows_latency {
            return;
        }
        let slowest = links.map(ticks_needed).max().unwrap_or(0);
        let needed = slowest.clamp(MIN_TICKS.into(), MAX_TICKS.into()) as u8;
        if needed >= self.ticks || now >= self.adjusted_at + DECREASE_INTERVAL {
            self.ticks = needed.max(self.ticks - 1);
            self.adjusted_at = now;
        }
    }
}

fn ticks_needed(link: Quality) -> u128 {
    let with_jitter = link.round_trip + link.round_trip / 8;
    let margin = if link.is_lossy { LOSSY_MARGIN } else { MARGIN };
    with_jitter.as_nanos().div_ceil(TICK.as_nanos()) + margin
}
