//! A room's share of a worker's time.

use std::time::Duration;

/// The share of one worker that a room may take for any length of time.
const SHARE: f64 = 0.8;

#[derive(Default)]
pub struct TimeBudget {
    /// The time that the room has taken beyond its share. Idle time works it off.
    excess: Duration,
    last_update_ended: Duration,
}

impl TimeBudget {
    /// Counts an update that ran from `began` to `ended`, but no more than `cap` of it. The clock
    /// also runs while the process is suspended, and the watchdog deals with an update that hangs.
    pub fn charge(&mut self, began: Duration, ended: Duration, cap: Duration) {
        let idle = began.saturating_sub(self.last_update_ended);
        let busy = (ended - began).min(cap);
        let allowed = (idle + busy).mul_f64(SHARE);
        self.excess = (self.excess + busy).saturating_sub(allowed);
        self.last_update_ended = ended;
    }

    pub fn excess(&self) -> Duration {
        self.excess
    }
}

#[test]
fn slow_ticks_exceed_the_budget_and_a_suspended_process_does_not() {
    let second = Duration::from_secs(1);
    let hour = 3600 * second;
    let mut budget = TimeBudget::default();

    budget.charge(Duration::ZERO, hour, second);
    assert!(budget.excess() < second);

    let slow_update = 3 * second;
    for update in 0..30 {
        let began = hour + update * slow_update;
        budget.charge(began, began + slow_update, second);
    }
    assert!(budget.excess() > 5 * second);
}
