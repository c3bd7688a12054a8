//! Whether a room in snapshot mode runs the ticks of each snapshot in a row.
//!
//! The room then wakes, and is fetched into the cache, a third as often. But a snapshot
//! waits for three ticks and not one, so a heavy room runs each tick at its own time.

use std::time::Duration;
use tickwright_net::parts::SNAPSHOT_INTERVAL;
use tickwright_sim::{Mode, Tick};

/// A tick that takes less is light.
const LIGHT_TICK: Duration = Duration::from_micros(250);
/// A room is heavy if it has had no light tick for this long. A single slow one proves little, since
/// another thread may have had the core meanwhile.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct TickGrouping {
    is_on: bool,
    light_until: Duration,
}

impl TickGrouping {
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// Notes that an update in this mode has just taken `tick_time` for each of its ticks.
    pub fn review(&mut self, now: Duration, mode: Mode, tick_time: Duration) {
        if tick_time < LIGHT_TICK {
            self.light_until = now + PATIENCE;
        }
        self.is_on = mode == Mode::Snapshot && now < self.light_until;
    }

    /// The tick at whose time `tick` is to be run.
    pub fn runs_with(&self, tick: Tick) -> Tick {
        if self.is_on { Tick(tick.0.next_multiple_of(SNAPSHOT_INTERVAL)) } else { tick }
    }
}

#[test]
fn ticks_are_grouped_in_snapshot_mode_until_all_have_been_slow_for_a_second() {
    let millis = Duration::from_millis;
    let quick = Duration::from_micros(30);
    let slow = millis(2);
    let mut grouping = TickGrouping::default();

    grouping.review(millis(0), Mode::Rollback, quick);
    assert_eq!(grouping.runs_with(Tick(4)), Tick(4));
    grouping.review(millis(50), Mode::Snapshot, quick);
    assert_eq!(grouping.runs_with(Tick(4)), Tick(6));
    grouping.review(millis(100), Mode::Snapshot, slow);
    assert!(grouping.is_on());
    grouping.review(millis(1100), Mode::Snapshot, slow);
    assert!(!grouping.is_on());
}
