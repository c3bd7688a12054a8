use serde::{Deserialize, Serialize};
use std::{fmt, ops};

/// Ticks in a second of game time.
pub const TICK_RATE: u32 = 60;
/// The length of a tick in seconds.
pub const TICK_SECONDS: f32 = 1.0 / TICK_RATE as f32;

/// How many frames a world has been stepped through. A new world is at tick 0.
///
/// ```
/// # use tickwright_sim::*;
/// let fired = Tick(90);
/// let reloaded = fired + u64::from(TICK_RATE);
/// assert_eq!(reloaded, Tick(150));
/// assert_eq!(reloaded.since(fired), 60);
/// assert_eq!(fired.since(reloaded), 0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub u64);

impl Tick {
    /// Game time since the match began.
    pub fn seconds(self) -> f32 {
        self.0 as f32 * TICK_SECONDS
    }

    /// Ticks from `earlier` to this one; 0 if `earlier` is later.
    pub fn since(self, earlier: Tick) -> u64 {
        self.0.saturating_sub(earlier.0)
    }
}

impl ops::Add<u64> for Tick {
    type Output = Tick;

    fn add(self, ticks: u64) -> Tick {
        Tick(self.0.saturating_add(ticks))
    }
}

impl ops::Sub<u64> for Tick {
    type Output = Tick;

    fn sub(self, ticks: u64) -> Tick {
        Tick(self.0.saturating_sub(ticks))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
