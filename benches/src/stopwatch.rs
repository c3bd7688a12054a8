//! Timing each system of a tick.

use crate::measure::ms_since;
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};
use std::time::Instant;
use tickwright_sim::Probe;

/// Milliseconds, by the name of a system.
pub type SystemTimes = BTreeMap<&'static str, f64>;

/// Adds up the time that each system takes in the program that it is attached to.
pub struct Stopwatch {
    state: Mutex<State>,
}

struct State {
    running: Option<RunningSystem>,
    times: SystemTimes,
}

struct RunningSystem {
    name: &'static str,
    began: Instant,
}

impl Stopwatch {
    pub const fn new() -> Self {
        Self { state: Mutex::new(State { running: None, times: BTreeMap::new() }) }
    }

    pub fn reset(&self) {
        self.lock().times.clear();
    }

    /// What each system has taken since the last reset.
    pub fn times(&self) -> SystemTimes {
        self.lock().times.clone()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("only one thread uses it")
    }
}

impl Probe for Stopwatch {
    fn begin(&self, name: &'static str) {
        self.lock().running = Some(RunningSystem { name, began: Instant::now() });
    }

    fn end(&self) {
        let mut state = self.lock();
        if let Some(system) = state.running.take() {
            *state.times.entry(system.name).or_default() += ms_since(system.began);
        }
    }
}
