use crate::role::Quality;
use crate::{HostOptions, Mode, TICK};
use std::time::Duration;

const ON_A_LAN: u8 = 2;
const MOST: u8 = 60;
/// The delay falls by one tick in this long, so that it does not flap.
const EASING: Duration = Duration::from_millis(500);

/// The ticks between an input and its effect, the same for everyone.
pub struct InputDelay {
    ticks: u8,
    follows_latency: bool,
    needed_at: Duration,
}

impl InputDelay {
    pub fn new(options: &HostOptions) -> Self {
        Self {
            ticks: options.input_delay.unwrap_or(
                if options.online && options.mode != Mode::Snapshot { ON_A_LAN } else { 0 },
            ),
            follows_latency: options.online
                && options.input_delay.is_none()
                && options.mode == Mode::Lockstep,
            needed_at: Duration::ZERO,
        }
    }

    pub fn ticks(&self) -> u8 {
        self.ticks
    }

    /// In lockstep a frame has to reach the slowest guest, and its next intent has to come back,
    /// within the delay.
    pub fn follow(&mut self, now: Duration, links: impl Iterator<Item = Quality>) {
        if !self.follows_latency {
            return;
        }
        let need = |link: Quality| {
            let travel =
                (link.round_trip + link.round_trip / 8).as_nanos().div_ceil(TICK.as_nanos());
            // Each lost packet costs a tick, until the next one repeats it.
            travel + if link.lossy { 4 } else { 1 }
        };
        let needed = links.map(need).max().unwrap_or(0).clamp(ON_A_LAN.into(), MOST.into()) as u8;
        if needed >= self.ticks || now >= self.needed_at + EASING {
            self.ticks = needed.max(self.ticks - 1);
            self.needed_at = now;
        }
    }
}
